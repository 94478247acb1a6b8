package dev.freshet.strategy;

import dev.freshet.definition.Column;
import dev.freshet.definition.ColumnType;
import dev.freshet.definition.Names;
import dev.freshet.engine.Session;
import dev.freshet.engine.Sql;
import dev.freshet.engine.StoredTypes;
import dev.freshet.source.Field;
import dev.freshet.source.Misfit;
import dev.freshet.store.Difference;
import dev.freshet.store.Version;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;

/**
 * The columns of a dataset's current version, matched with those that an update is about to store.
 * A renamed column is matched by its id, where the source has ids.
 */
final class StoredColumns {
  /**
   * A larger scale is inferred again by a full update, as it leaves few digits before the point.
   */
  private static final int MAX_INHERITED_SCALE = 9;

  private final Version version;
  private final List<Column> columns;
  private final Map<String, String> sourceTypes;
  private final Map<Integer, Integer> storedPositions = new HashMap<>();

  /** {@code basis} is that of {@code selection}. */
  StoredColumns(Version version, Selection selection, Basis basis) {
    this.version = version;
    this.columns = version.columns();
    Optional<Basis> saved = State.of(version).map(State::basis);
    this.sourceTypes = saved.map(Basis::columns).orElse(Map.of());
    Map<String, String> storedIds = saved.map(Basis::columnIds).orElse(Map.of());
    match(
        selection,
        (name, stored) ->
            storedIds.containsKey(stored)
                && storedIds.get(stored).equals(basis.columnIds().get(name)));
    match(selection, Names::same);
  }

  private void match(Selection selection, BiPredicate<String, String> isSameColumn) {
    List<Column> incoming = selection.columns();
    Set<Integer> matched = new HashSet<>(storedPositions.values());
    for (int i = 0; i < incoming.size(); i++) {
      for (int j = 0; j < columns.size() && !storedPositions.containsKey(i); j++) {
        if (!matched.contains(j)
            && isSameColumn.test(incoming.get(i).name(), columns.get(j).name())) {
          storedPositions.put(i, j);
          matched.add(j);
        }
      }
    }
  }

  Version getVersion() {
    return version;
  }

  /** The stored position of the column at {@code position} of the selection; empty if it is new. */
  Optional<Integer> findStoredPosition(int position) {
    return Optional.ofNullable(storedPositions.get(position));
  }

  Optional<Column> findStoredColumn(int position) {
    return findStoredPosition(position).map(columns::get);
  }

  /** The type that the source declared for a column at the last update. */
  Optional<String> findSourceType(int position) {
    return findStoredColumn(position).map(column -> sourceTypes.get(column.name()));
  }

  /** The stored positions of the columns that the selection lacks. */
  List<Integer> getRemovedPositions() {
    Set<Integer> matched = Set.copyOf(storedPositions.values());
    return IntStream.range(0, columns.size()).filter(i -> !matched.contains(i)).boxed().toList();
  }

  /**
   * A query for the {@code _row} of the {@code storedRows} that {@code loadedRows} lack. Rows match
   * by key, or without one by all columns that both sides have.
   */
  String selectUnmatchedIds(Work work, String storedRows, String loadedRows) {
    List<Integer> key = work.key().positions();
    if (!key.isEmpty() && storedPositions.keySet().containsAll(key)) {
      return "select _row from (select %s, _row from %s o) s anti join %s n on %s"
          .formatted(
              Sql.list(key, i -> castStored(work, i) + " as " + Sql.column(i)),
              storedRows,
              loadedRows,
              work.key().matches("s", "n"));
    }
    List<Integer> shared =
        work.selection().positions().stream().filter(storedPositions::containsKey).toList();
    if (shared.isEmpty()) {
      return "select _row from " + storedRows;
    }
    String side = "(select * from (select %s, _row from %s o) t(%s))";
    String names = Sql.columns(shared.size());
    return "select _row from "
        + Difference.between(
                work.session(),
                shared.stream().map(work.selection()::column).toList(),
                side.formatted(Sql.list(shared, i -> castStored(work, i)), storedRows, names),
                side.formatted(Sql.list(shared, Sql::column), loadedRows, names))
            .removed();
  }

  private String castStored(Work work, int position) {
    return "try_cast(o.%s as %s)"
        .formatted(
            Sql.column(findStoredPosition(position).orElseThrow()),
            StoredTypes.stored(work.selection().field(position).type()));
  }

  /** Starts each column of inferred scale at its stored scale, which usually saves a read. */
  Selection inheritScales(Selection selection) {
    return selection.withTypes(
        i -> {
          Field field = selection.field(i);
          boolean inferred =
              field.scale() == Field.Scale.INFERRED
                  && field.type().equals(ColumnType.decimal(ColumnType.MAX_PRECISION, 0));
          int scale = findStoredColumn(i).map(column -> column.type().scale()).orElse(0);
          return inferred && scale <= MAX_INHERITED_SCALE
              ? ColumnType.decimal(ColumnType.MAX_PRECISION, scale)
              : field.type();
        });
  }

  /**
   * The types for an incremental update, in which stored and selected columns have the same
   * positions. They are the stored ones, except that a number that format 1 stored as text becomes
   * a decimal.
   */
  Selection chooseIncrementalTypes(Work work) {
    Selection declared = work.selection();
    Selection asStored = declared.storedAs(columns);
    return declared.withTypes(
        i -> {
          ColumnType type = asStored.field(i).type();
          if (type.equals(ColumnType.NUMERIC)) {
            return ColumnType.decimal(ColumnType.MAX_PRECISION, measureScale(work.session(), i));
          }
          return declared.isOverridden(i) && type.kind() != ColumnType.Kind.DECIMAL
              ? declared.field(i).type()
              : type;
        });
  }

  private int measureScale(Session session, int position) {
    String query =
        "select max(%s) from %s"
            .formatted(StoredTypes.countFractionDigits(Sql.column(position)), version.rows().sql());
    return Math.min(ColumnType.MAX_PRECISION, session.list(query, row -> row.getInt(1)).getFirst());
  }

  /** Whether stored numbers that the source may have corrected since can explain a mismatch. */
  boolean mayFitAfterReload(Selection selection, Misfit misfit) {
    return misfit.findings().stream()
        .allMatch(
            finding -> {
              ColumnType type = columns.get(selection.findPosition(finding.field())).type();
              return type.equals(ColumnType.NUMERIC)
                  || (finding.scale() != null && type.scale() > MAX_INHERITED_SCALE);
            });
  }
}
