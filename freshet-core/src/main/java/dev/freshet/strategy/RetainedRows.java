package dev.freshet.strategy;

import dev.freshet.definition.DatasetDefinition;
import dev.freshet.definition.Incremental;
import dev.freshet.definition.Names;
import dev.freshet.definition.Policy;
import dev.freshet.definition.Reconcile;
import dev.freshet.engine.Session;
import dev.freshet.engine.Sql;
import dev.freshet.engine.StoredTypes;
import dev.freshet.source.file.KnownFile;
import dev.freshet.store.Difference;
import dev.freshet.store.Version;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.commons.lang3.ObjectUtils;

/**
 * Protects the data that only a stored version of a source has when another version replaces it
 * without an {@link Update}: the rows that a script or a cursor has retained, soft-deleted rows,
 * and the rows of missing files.
 */
public final class RetainedRows {
  /** The operations after which a version may lack such rows of its predecessor. */
  private static final Set<String> DISCARDING_OPERATIONS =
      Set.of("full", "repair", "clear", "rollback");

  private final Session session;
  private final Version before;
  private final Version after;
  private final State state;

  /** The position in {@code after} of each column of {@code before} that both have. */
  private final Map<Integer, Integer> positions = new TreeMap<>();

  private RetainedRows(Session session, Version before, Version after, State state) {
    this.session = session;
    this.before = before;
    this.after = after;
    this.state = state;
    Map<String, String> idsAfter =
        State.of(after).map(saved -> saved.basis().columnIds()).orElse(Map.of());
    for (int i = 0; i < before.columns().size(); i++) {
      String name = before.columns().get(i).name();
      String id = state.basis().columnIds().get(name);
      int position = i;
      findColumn(after, other -> id != null && id.equals(idsAfter.get(other)))
          .or(() -> findColumn(after, other -> Names.same(name, other)))
          .ifPresent(found -> positions.put(position, found));
    }
  }

  /**
   * Whether a source dataset with this definition can hold rows that its source no longer has.
   *
   * @param optedIn whether its rows are meant to be replaced by full updates
   */
  public static boolean canRetainRows(DatasetDefinition definition, boolean optedIn) {
    Incremental incremental = definition.incremental();
    boolean ignoresPurges =
        incremental != null
            && (incremental.isScript() || Reconcile.NEVER.equals(incremental.reconcile()));
    return definition.keepsDeleted()
        || definition.file() != null
        || (ignoresPurges && !optedIn && definition.policyOrDefault() != Policy.FULL);
  }

  /**
   * Whether {@code later} was derived from the rows of {@code earlier} by incremental updates
   * alone.
   */
  public static boolean followsIncrementally(Version later, Version earlier) {
    return later
        .goingBack()
        .filter(
            version ->
                version.dataId().equals(earlier.dataId())
                    || (!version.isCompaction()
                        && DISCARDING_OPERATIONS.contains(version.note().operation())))
        .findFirst()
        .filter(version -> version.dataId().equals(earlier.dataId()))
        .isPresent();
  }

  /**
   * Fails if {@code after} lacks rows or values that only {@code before} has.
   *
   * @throws ForceRequired with their count
   */
  public static void requirePreserved(Session session, Version before, Version after) {
    State.of(before)
        .ifPresent(state -> new RetainedRows(session, before, after, state).checkRows());
  }

  private void checkRows() {
    String rows = before.rows().sql();
    List<Integer> sourceColumns =
        IntStream.range(0, state.basis().columns().size()).boxed().toList();
    List<Integer> identity =
        before.keyPositions().isEmpty() ? sourceColumns : before.keyPositions();
    List<String> lostIds = new ArrayList<>();
    if (state.basis().keepsDeleted()
        || state.mayHoldPurgedRows(before.note().key().isEmpty(), false)) {
      lostIds.add(selectUnmatchedIds(rows, identity));
    }
    List<String> irreplaceable = new ArrayList<>();
    if (state.basis().keepsDeleted()) {
      irreplaceable.add(
          "(from %s where %s is not null)"
              .formatted(rows, Sql.column(before.columns().size() - 1)));
    }
    selectRowsOfMissingFiles().ifPresent(irreplaceable::add);
    for (String candidates : irreplaceable) {
      lostIds.add(selectUnmatchedIds(candidates, sourceColumns));
      sourceColumns.stream()
          .filter(position -> !positions.containsKey(position))
          .forEach(
              position ->
                  lostIds.add(
                      "select _row from %s where %s is not null"
                          .formatted(candidates, Sql.column(position))));
    }
    long rowCount =
        lostIds.isEmpty() ? 0 : session.count("(" + String.join(" union ", lostIds) + ")");
    if (rowCount > 0) {
      throw new ForceRequired(
          "it would discard or overwrite %,d row(s) that only this copy has kept. Run it again with --force to discard them"
              .formatted(rowCount));
    }
  }

  /** The rows of files that no longer exist, and of which {@code after} has no later revision. */
  private Optional<String> selectRowsOfMissingFiles() {
    Map<String, KnownFile> filesAfter = new HashMap<>();
    FileDataset.inventory(Optional.of(after))
        .files()
        .forEach(file -> filesAfter.put(file.path(), file));
    List<String> labels = new ArrayList<>();
    for (KnownFile file : FileDataset.inventory(Optional.of(before)).files()) {
      KnownFile counterpart = filesAfter.get(file.path());
      // Without a counterpart, a load has replaced the file on purpose.
      if (counterpart != null
          && ObjectUtils.compare(counterpart.stamp().modified(), file.stamp().modified()) <= 0
          && Files.notExists(Path.of(file.path()))) {
        labels.add(file.label());
      }
    }
    if (labels.isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(FileDataset.selectRowsOfFiles(before.rows(), labels));
  }

  /** A query for the {@code _row} of the {@code candidates} that have no equal in {@code after}. */
  private String selectUnmatchedIds(String candidates, List<Integer> compared) {
    List<Integer> shared = compared.stream().filter(positions::containsKey).toList();
    if (shared.isEmpty()) {
      return "select _row from " + candidates;
    }
    List<Integer> targets = shared.stream().map(this::getPositionAfter).toList();
    String side = "(select * from (select %s, _row from %s) t(%s))";
    String names = Sql.columns(shared.size());
    Difference difference =
        Difference.between(
            session,
            targets.stream().map(after.columns()::get).toList(),
            side.formatted(Sql.list(shared, this::castToTypeAfter), candidates, names),
            side.formatted(Sql.list(targets, Sql::column), after.rows().sql(), names));
    return "select _row from " + difference.removed();
  }

  private int getPositionAfter(int position) {
    return Objects.requireNonNull(positions.get(position));
  }

  private String castToTypeAfter(int position) {
    return "try_cast(%s as %s)"
        .formatted(
            Sql.column(position),
            StoredTypes.stored(after.columns().get(getPositionAfter(position)).type()));
  }

  private static Optional<Integer> findColumn(Version version, Predicate<String> matchesName) {
    return IntStream.range(0, version.columns().size())
        .filter(i -> matchesName.test(version.columns().get(i).name()))
        .boxed()
        .findFirst();
  }
}
