package dev.freshet.view;

import dev.freshet.definition.Column;
import dev.freshet.definition.ColumnType;
import dev.freshet.definition.Names;
import dev.freshet.store.Version;
import dev.freshet.strategy.ForceRequired;
import java.util.List;
import java.util.Optional;

/**
 * Keeps a computed column from changing to a type that compares differently while other datasets
 * read it. Their queries would still run, with other results.
 */
public final class ColumnTypeGuard {
  private ColumnTypeGuard() {}

  public static void requireCompatibleTypes(Version stored, List<Column> columns) {
    Optional<String> change =
        stored.rowCount() == 0
            ? Optional.empty()
            : findIncompatibleChange(stored.columns(), columns);
    if (change.isPresent()) {
      throw new ForceRequired(
          change.get()
              + " in the queries that read it. Restore its type, or accept the new one with"
              + " --force");
    }
  }

  /** Text may become typed, since that is how a column that fell back to text is corrected. */
  static Optional<String> findIncompatibleChange(List<Column> before, List<Column> after) {
    for (Column old : before) {
      for (Column column : after) {
        if (Names.same(old.name(), column.name())
            && !old.type().equals(ColumnType.TEXT)
            && !old.type().comparesLike(column.type())) {
          return Optional.of(
              "column \"%s\" would change from %s to %s, and then compare differently"
                  .formatted(column.name(), old.type(), column.type()));
        }
      }
    }
    return Optional.empty();
  }
}
