package dev.freshet.source.jdbc.sqlserver;

import dev.freshet.FreshetException;
import dev.freshet.source.jdbc.Address;
import dev.freshet.source.jdbc.CatalogTable;
import java.util.List;

/**
 * Chooses the isolation level in which all of a snapshot's relations show one moment.
 *
 * @param memoryOptimized those of the relations that are memory-optimized tables
 */
record Isolation(Address address, List<CatalogTable> memoryOptimized, int relationCount) {
  /**
   * Returns the level as SQL, or fails if the only one would block writers without permission.
   *
   * @param snapshotAllowed the database's {@code ALLOW_SNAPSHOT_ISOLATION}
   * @param readOnly whether the database is read-only, and so has no writers to block
   */
  String chooseLevel(boolean snapshotAllowed, boolean readOnly) {
    if (!memoryOptimized.isEmpty()) {
      if (memoryOptimized.size() < relationCount) {
        throw new FreshetException(
            "SQL Server cannot read the memory-optimized %s in one snapshot with disk-based tables or queries. Keep its dataset out of a consistent folder, and give it no script"
                .formatted(memoryOptimized.getFirst().getSubject()));
      }
      // These tables reject the SNAPSHOT level, and get their snapshot from a table hint.
      return "read committed";
    }
    if (snapshotAllowed) {
      return "snapshot";
    }
    if (readOnly || address.options().mayBlockWriters()) {
      return "serializable";
    }
    throw new FreshetException(
        "the database of %s does not allow snapshot isolation, so a read would block its writers until the update ends. Run ALTER DATABASE CURRENT SET ALLOW_SNAPSHOT_ISOLATION ON there, or set block_writers: allow on the connection"
            .formatted(address.name()));
  }
}
