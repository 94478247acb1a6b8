package dev.freshet.store;

import dev.freshet.definition.DatasetName;
import dev.freshet.engine.Engine;
import dev.freshet.engine.Session;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;

/**
 * Makes a table valid in the directory that it was moved or copied to, and never opens the one it
 * came from. Other engines follow absolute paths, so the current version gets new manifests and
 * delete files, under its old number. Older versions go on a shelf, which only Freshet reads.
 */
final class Relocation {
  private Relocation() {}

  /** Takes the table's metadata file, at its new place. */
  static void run(Store store, Engine engine, DatasetName name, Path file) {
    TableMetadata old = Table.read(name, file);
    String location = Warehouse.tableDirectory(file).toString();
    Table table =
        new Table(name, MetadataJson.edit(old, json -> json.put("location", location)), s -> s);
    Version current = table.current();
    try (Staging staging = store.warehouse().staging(name, old);
        Session session = engine.session()) {
      Rows rows =
          new Arrivals(staging, table.directory(), current.number())
              .move(current.rows().withOwnDeletes(session, staging));
      recommitCurrent(store, table, rows, archiveOlderVersions(table));
    } catch (IOException | UncheckedIOException e) {
      throw SyncedFileIO.failure(location, e);
    }
  }

  /**
   * Commits the current version of {@code table} again, under its own number and time, with new
   * manifests that list only {@code rows}. Of the older versions, only those on {@code shelves}
   * remain.
   */
  static void recommitCurrent(Store store, Table table, Rows rows, List<String> shelves) {
    Version current = table.current();
    TableMetadata next =
        Commit.next(
            blank(table, shelves), current.location(), rows.none(), rows, current.summary());
    store.catalog().point(table.name(), backdated(next, current.snapshot()));
  }

  /** Returns the names of all of the table's shelves. */
  private static List<String> archiveOlderVersions(Table table) {
    List<Snapshot> listed = table.listed();
    List<String> shelves = new ArrayList<>(Shelf.namesIn(table.metadata()));
    List<Snapshot> older = listed.subList(1, listed.size());
    if (!older.isEmpty()) {
      shelves.add(0, Shelf.write(table, older));
    }
    return shelves;
  }

  /** The table as it would be just before its current version, with none listed. */
  private static TableMetadata blank(Table table, List<String> shelves) {
    return MetadataJson.edit(
        table.metadata(),
        json -> {
          json.remove(
              List.of("current-snapshot-id", "refs", "snapshots", "snapshot-log", "metadata-log"));
          json.put("last-sequence-number", table.current().number() - 1);
          if (shelves.isEmpty()) {
            MetadataJson.retainSchemas(json, Set.of(table.metadata().currentSchemaId()));
          }
          json.withObjectProperty("properties").put(Shelf.PROPERTY, String.join(",", shelves));
        });
  }

  private static TableMetadata backdated(TableMetadata next, Snapshot original) {
    return MetadataJson.edit(
        next,
        json -> {
          json.withObject("/snapshots/0").put("timestamp-ms", original.timestampMillis());
          json.withObject("/snapshot-log/0").put("timestamp-ms", original.timestampMillis());
          if (DataOperations.REPLACE.equals(original.operation())) {
            json.withObject("/snapshots/0/summary").put("operation", DataOperations.REPLACE);
          }
        });
  }
}
