package dev.freshet.source.file;

import dev.freshet.definition.ColumnType;
import dev.freshet.source.Field;
import java.util.List;
import java.util.Optional;

/** The rows of one file. Its columns are a guess until a scan has left them as they were. */
interface Table {
  List<FileColumn> columns();

  /** Starts a scan, and returns the relation that its values come from. */
  String from(Scan scan);

  /** The expression for a field in its stored form, unless the file lacks that column. */
  Optional<String> value(Field field, Scan scan);

  /** Whether the last scan read every value rightly. If not, the next one does better. */
  default boolean heldGuess() {
    return true;
  }

  /** Fails if a field's values could mean two things. */
  default void requireClear(List<Field> fields) {}

  /** A cell that shows why a field does not have the type {@code expected}, if it does not. */
  default Optional<String> findMismatchedCell(Field field, ColumnType expected) {
    return Optional.empty();
  }

  /** See {@link Cells#mend}. */
  default boolean mend() {
    return false;
  }

  /** What the user should know about how these fields were read, each fit to start a sentence. */
  default List<String> remarks(List<Field> fields) {
    return List.of();
  }
}
