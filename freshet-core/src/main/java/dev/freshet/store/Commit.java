package dev.freshet.store;

import dev.freshet.Daemons;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.LocationProviders;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.RewriteFiles;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SnapshotUpdate;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;
import org.jspecify.annotations.Nullable;

/**
 * Builds a table's next metadata in memory. The catalog then swaps it in for exactly the metadata
 * that it was built on, so creating a table, changing its columns and changing its rows are one
 * step, and a stale writer fails instead of being rebased.
 */
final class Commit implements TableOperations {
  private static final Map<String, String> PROPERTIES =
      Map.of(
          TableProperties.FORMAT_VERSION, "2",
          TableProperties.MANIFEST_MIN_MERGE_COUNT, "8",
          TableProperties.METADATA_DELETE_AFTER_COMMIT_ENABLED, "true",
          TableProperties.METADATA_PREVIOUS_VERSIONS_MAX, "10");

  private final FileIO io = new SyncedFileIO();
  private TableMetadata metadata;

  private Commit(TableMetadata metadata) {
    this.metadata = metadata;
  }

  /** The metadata in which {@code after} has taken the place of {@code before}. */
  static TableMetadata next(
      @Nullable TableMetadata base, String location, Rows before, Rows after, Summary summary) {
    TableMetadata table =
        base == null
            ? TableMetadata.newTableMetadata(
                after.schema(), PartitionSpec.unpartitioned(), location, PROPERTIES)
            : base;
    return CommitClock.applyMonotonically(
        table, shifted -> applyDelta(shifted, before, after, summary));
  }

  private static TableMetadata applyDelta(
      TableMetadata base, Rows before, Rows after, Summary summary) {
    Commit commit = new Commit(withSchema(base, after.schema()));
    RowDelta delta = new BaseTable(commit, base.location()).newRowDelta();
    forEachOnlyIn(before, after, Slice::data, delta::removeRows);
    forEachOnlyIn(before, after, Slice::except, delta::removeDeletes);
    forEachOnlyIn(after, before, Slice::data, delta::addRows);
    forEachOnlyIn(after, before, Slice::except, delta::addDeletes);
    if (base.currentSnapshot() != null) {
      delta.validateFromSnapshot(base.currentSnapshot().snapshotId());
    }
    return commit.apply(delta, summary);
  }

  /** The same where no row changes, so that other engines' incremental readers pass over it. */
  static TableMetadata rewriting(TableMetadata base, Rows before, Rows after, Summary summary) {
    return CommitClock.applyMonotonically(
        base, shifted -> applyRewrite(shifted, before, after, summary));
  }

  private static TableMetadata applyRewrite(
      TableMetadata base, Rows before, Rows after, Summary summary) {
    Commit commit = new Commit(base);
    RewriteFiles rewrite = new BaseTable(commit, base.location()).newRewrite();
    forEachOnlyIn(before, after, Slice::data, (DataFile file) -> rewrite.deleteFile(file));
    forEachOnlyIn(before, after, Slice::except, (DeleteFile file) -> rewrite.deleteFile(file));
    forEachOnlyIn(after, before, Slice::data, (DataFile file) -> rewrite.addFile(file));
    rewrite.validateFromSnapshot(base.currentSnapshot().snapshotId());
    return commit.apply(rewrite, summary);
  }

  private TableMetadata apply(SnapshotUpdate<?> update, Summary summary) {
    // Iceberg's own pools shut down on SIGTERM, while a server still lets its runs commit.
    update.scanManifestsWith(Daemons.POOL);
    update.writeManifestsWith(Daemons.POOL, 1);
    update.set(Summary.PROPERTY, summary.json());
    update.commit();
    return metadata;
  }

  private static TableMetadata withSchema(TableMetadata table, Schema schema) {
    // A new table numbers its fields afresh, and linked files may hold other ids.

    return TableMetadata.buildFrom(table)
        .setCurrentSchema(schema, Math.max(table.lastColumnId(), schema.highestFieldId()))
        .build();
  }

  private static <F extends ContentFile<F>> void forEachOnlyIn(
      Rows rows, Rows others, Function<Slice, @Nullable F> kind, Consumer<F> action) {
    Map<String, F> files = byLocation(rows.slices(), kind);
    files.keySet().removeAll(byLocation(others.slices(), kind).keySet());
    files.values().forEach(action);
  }

  private static <F extends ContentFile<F>> Map<String, F> byLocation(
      List<Slice> slices, Function<Slice, @Nullable F> kind) {
    Map<String, F> files = new HashMap<>();
    for (Slice slice : slices) {
      F file = kind.apply(slice);
      if (file != null) {
        files.put(file.location(), file);
      }
    }
    return files;
  }

  @Override
  public TableMetadata current() {
    return metadata;
  }

  @Override
  public TableMetadata refresh() {
    return metadata;
  }

  @Override
  public void commit(TableMetadata base, TableMetadata next) {
    metadata = next;
  }

  @Override
  public FileIO io() {
    return io;
  }

  @Override
  public String metadataFileLocation(String fileName) {
    return metadata.location() + "/metadata/" + fileName;
  }

  @Override
  public LocationProvider locationProvider() {
    return LocationProviders.locationsFor(metadata.location(), metadata.properties());
  }
}
