package dev.freshet.strategy;

import dev.freshet.FreshetException;
import dev.freshet.definition.Column;
import dev.freshet.definition.ColumnType;
import dev.freshet.engine.Session;
import dev.freshet.engine.Sql;
import dev.freshet.source.Field;
import dev.freshet.source.Misfit;
import dev.freshet.source.file.FileSnapshot;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;

/**
 * Refuses to give a loaded column a type that compares differently, such as text for a number,
 * unless {@code types} asks for it. Queries on the column would still run, with other results.
 *
 * @param hasReaders whether views, steps or a search index read the dataset
 */
record TypeChangeGuard(Session session, StoredColumns stored, boolean hasReaders) {
  /** For a selection that was widened to hold the values of {@code misfit}. */
  void checkWidening(Selection wider, Misfit misfit) {
    for (Misfit.Finding finding : misfit.findings()) {
      int position = wider.findPosition(finding.field());
      if (findIncompatibleType(wider, position).isPresent()) {
        throw new FreshetException(
            finding
                + ", and a loaded column keeps its type. "
                + Widening.listChoices(wider.name(position), finding));
      }
    }
  }

  /** For the types that a database declares. Without readers, the copy follows them. */
  void checkDeclaredTypes(Selection selection) {
    if (hasReaders) {
      List<Integer> altered =
          selection.positions().stream()
              .filter(
                  i ->
                      !stored
                          .findSourceType(i)
                          .equals(Optional.of(selection.field(i).column().sourceType())))
              .toList();
      checkColumns(selection, altered, (_, _) -> Optional.empty());
    }
  }

  /** For the types that a read of files has inferred. New file options may change them. */
  void checkInferredTypes(Selection selection, FileSnapshot files) {
    if (hasReaders || !files.hasNewSettings()) {
      checkColumns(selection, selection.positions(), files::describeMismatchedCell);
    }
  }

  private void checkColumns(
      Selection selection,
      List<Integer> positions,
      BiFunction<Field, ColumnType, Optional<String>> describeValue) {
    for (int position : positions) {
      Optional<ColumnType> previous = findIncompatibleType(selection, position);
      if (previous.isPresent()) {
        Field field = selection.field(position);
        String name = selection.name(position);
        throw new FreshetException(
            "column \"%s\" would change from %s to %s%s, and then compare differently. %s"
                .formatted(
                    name,
                    previous.get(),
                    field.type(),
                    describeValue
                        .apply(field, previous.get())
                        .map(" because it holds "::concat)
                        .orElse(""),
                    Widening.listChoices(name, field.type(), previous.get().toString())));
      }
    }
  }

  /**
   * The stored type of a column, if the selection's compares differently. Text and binary may
   * become typed, which undoes the fallback of a first load, and a column without values may take
   * any type.
   */
  private Optional<ColumnType> findIncompatibleType(Selection selection, int position) {
    return stored
        .findStoredColumn(position)
        .map(Column::type)
        .filter(type -> !selection.isOverridden(position) && !type.equals(ColumnType.BINARY))
        .filter(
            type ->
                !type.equals(ColumnType.TEXT)
                    || selection.field(position).type().equals(ColumnType.BINARY))
        .filter(type -> !type.comparesLike(selection.field(position).type()))
        .filter(_ -> hasValues(stored.findStoredPosition(position).orElseThrow()));
  }

  private boolean hasValues(int storedPosition) {
    return session.count(
            "(select 1 from %s where %s is not null limit 1)"
                .formatted(stored.getVersion().rows().sql(), Sql.column(storedPosition)))
        > 0;
  }
}
