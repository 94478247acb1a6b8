package dev.freshet.app;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.freshet.registry.RunReport;
import dev.freshet.source.SourceTable;
import dev.freshet.source.TableAccess;
import java.util.List;
import java.util.Optional;

/** The run of a {@code sync}, and what it left out because the user cannot read it. */
public record SyncReport(@JsonUnwrapped RunReport report, List<Skipped> skipped) {

  /**
   * A table, or some of its columns.
   *
   * @param table as a dataset's {@code table} would name it
   * @param columns empty if the whole table was skipped
   */
  public record Skipped(String table, List<String> columns, String reason) {

    /** Empty if all of {@code table} is readable. */
    static Optional<Skipped> of(SourceTable table) {
      TableAccess access = table.access();
      if (access.denial() != null) {
        return Optional.of(new Skipped(table.reference(), List.of(), access.denial()));
      }
      return access.deniedColumns().isEmpty()
          ? Optional.empty()
          : Optional.of(
              new Skipped(
                  table.reference(),
                  access.deniedColumns(),
                  "the user has no SELECT privilege on them"));
    }

    /** Such as {@code columns ssn, salary of staff: the user has no SELECT privilege on them}. */
    public String describe() {
      return (columns.isEmpty() ? "" : "columns " + String.join(", ", columns) + " of ")
          + table
          + ": "
          + reason;
    }
  }
}
