package dev.freshet.strategy;

import dev.freshet.FreshetException;
import dev.freshet.definition.ConnectionDefinition;
import dev.freshet.definition.DatasetDefinition;
import dev.freshet.definition.OptIn;
import dev.freshet.source.Description;
import dev.freshet.source.Snapshot;
import java.util.Optional;

/**
 * Refuses to take the rows that row-level security shows for all rows, unless the user opted in.
 */
record RowSecurity(ConnectionDefinition connection, DatasetDefinition dataset) {
  void requireAllRowsVisible(Snapshot snapshot, Description relation) {
    OptIn setting =
        dataset.rowSecurity() == null ? connection.rowSecurity() : dataset.rowSecurity();
    if (setting == OptIn.ALLOW) {
      return;
    }
    Optional<String> cause = snapshot.findRowSecurity(relation);
    if (cause.isPresent()) {
      throw new FreshetException(
          cause.get()
              + ", so the connection's user may not see every row. Connect as a user who bypasses"
              + " it, or set row_security: allow on the dataset or the connection to copy only the"
              + " visible rows");
    }
  }
}
