package dev.freshet.store;

import dev.freshet.definition.DatasetName;
import dev.freshet.definition.Names;
import dev.freshet.lock.Locks;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Reads the failures that checksum verifications have recorded. */
public final class RecordedCorruption {
  private RecordedCorruption() {}

  /**
   * Finds, by dataset key, a current file of the dataset or its layers that failed its last
   * verification. It opens no data file, and the metadata only of tables with a recorded failure.
   */
  public static Map<String, Damage> findByDataset(Store store) {
    Warehouse warehouse = store.warehouse();
    Map<String, Damage> corruption = new HashMap<>();
    store
        .catalog()
        .metadataFiles()
        .forEach(
            (name, metadataFile) -> {
              if (warehouse.holds(metadataFile)
                  && Checksums.hasFailureRecords(warehouse.directoryOf(metadataFile))) {
                findInTable(store, name)
                    .ifPresent(
                        damage -> corruption.putIfAbsent(Names.key(Store.ownerOf(name)), damage));
              }
            });
    return corruption;
  }

  private static Optional<Damage> findInTable(Store store, DatasetName table) {
    try (Locks.Lock _ = store.reading()) {
      return store
          .current(table)
          .flatMap(version -> Checksums.listFailed(version).findFirst())
          .map(file -> Damage.createRecorded(table, Slice.path(file)));
    } catch (Damage damage) {
      return Optional.of(damage);
    }
  }
}
