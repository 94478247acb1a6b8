package dev.freshet.store;

import dev.freshet.definition.Column;
import dev.freshet.engine.Session;
import dev.freshet.engine.Sql;
import dev.freshet.engine.StoredTypes;
import dev.freshet.lock.Locks;
import dev.freshet.registry.OwnerOnly;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.commons.io.FileUtils;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** A directory of Parquet files that no reader knows of. What is not committed goes with it. */
public final class Staging implements AutoCloseable {
  // Row groups are bounded in bytes, or wide rows fill the memory. Bloom filters and large
  // dictionaries cost a sixth of the writing time and win next to nothing.
  private static final String DATA_OPTIONS =
      "format parquet, compression zstd, compression_level 1, row_group_size_bytes '32MB',"
          + " file_size_bytes '512MB', write_bloom_filter false, dictionary_size_limit 4096,"
          + " return_stats";

  private final Path directory;
  private final Locks.Lock lock;
  private final @Nullable TableMetadata table;
  private final AtomicInteger writes = new AtomicInteger();

  /** Starts empty, whatever a killed process left in the directory. */
  Staging(Path directory, @Nullable TableMetadata table, Locks locks, boolean ownerOnly) {
    this.directory = directory;
    this.table = table;
    this.lock = locks.acquire(lockName(directory), () -> {});
    try {
      Swept.deleting(directory);
      Files.createDirectories(directory);
      if (ownerOnly) {
        OwnerOnly.restrict(directory);
      }
    } catch (IOException | RuntimeException e) {
      lock.close();
      throw SyncedFileIO.failure(directory.toString(), e);
    }
  }

  /** Held for as long as the directory is in use. */
  static String lockName(Path directory) {
    return "staging " + directory.getFileName();
  }

  public Path directory() {
    return directory;
  }

  public Rows empty(List<Column> columns) {
    return new Rows(Schemas.next(table, columns), List.of());
  }

  /**
   * Writes the result of a query, whose first columns are these in stored form. Several threads may
   * write at once, each with its own session.
   */
  public Rows write(Session session, List<Column> columns, String query) {
    Schema schema = Schemas.next(table, columns);
    return new Rows(
        schema, write(session, schema, query, next()).stream().map(Slice::whole).toList());
  }

  /** A place for other processes to write rows of these columns. */
  public Annex annex(List<Column> columns) {
    try {
      return new Annex(
          Files.createDirectory(next()).toString(),
          SchemaParser.toJson(Schemas.next(table, columns)));
    } catch (IOException e) {
      throw SyncedFileIO.failure(directory.toString(), e);
    }
  }

  /** Makes the target a directory of data files. */
  static List<DataFile> write(Session session, Schema schema, String query, Path target) {
    List<Column> columns = Schemas.columns(schema);
    int count = columns.size();
    String values =
        Sql.list(
            count,
            i ->
                "cast(#%d as %s) as %s"
                    .formatted(
                        i + 1,
                        StoredTypes.stored(columns.get(i).type()),
                        Sql.identifier(columns.get(i).name())));
    String ids =
        Sql.list(schema.columns(), field -> Sql.identifier(field.name()) + ": " + field.fieldId());
    String copy =
        "copy (select %s from (%s)) to %s (%s, field_ids {%s})"
            .formatted(values, query, Sql.literal(target.toString()), DATA_OPTIONS, ids);
    return session.list(copy, row -> dataFile(schema, row)).stream()
        .filter(file -> file.recordCount() > 0)
        .toList();
  }

  /** Writes the deletes of one data file, from a query for their {@code pos}. */
  DeleteFile writeDeletes(Session session, DataFile data, String positions) {
    int pathId = MetadataColumns.DELETE_FILE_PATH.fieldId();
    // Iceberg wants both columns REQUIRED, which DuckDB writes where it can see that none is NULL.
    String copy =
        ("copy (select %s as file_path, coalesce(pos, 0) as pos from (%s) order by pos) to %s"
                + " (format parquet, compression zstd, return_stats,"
                + " field_ids {file_path: %d, pos: %d})")
            .formatted(
                Sql.literal(data.location()),
                positions,
                Sql.literal(next().toString()),
                pathId,
                MetadataColumns.DELETE_FILE_POS.fieldId());
    Map<Integer, ByteBuffer> bounds =
        Map.of(pathId, Conversions.toByteBuffer(Types.StringType.get(), data.location()));
    return session
        .list(
            copy,
            row ->
                FileMetadata.deleteFileBuilder(PartitionSpec.unpartitioned())
                    .ofPositionDeletes()
                    .withPath(row.getString("filename"))
                    .withFormat(FileFormat.PARQUET)
                    .withFileSizeInBytes(row.getLong("file_size_bytes"))
                    .withReferencedDataFile(data.location())
                    .withMetrics(
                        new Metrics(row.getLong("count"), null, null, null, null, bounds, bounds))
                    .build())
        .get(0);
  }

  private static DataFile dataFile(Schema schema, ResultSet row) throws SQLException {
    return DataFiles.builder(PartitionSpec.unpartitioned())
        .withPath(row.getString("filename"))
        .withFormat(FileFormat.PARQUET)
        .withFileSizeInBytes(row.getLong("file_size_bytes"))
        .withMetrics(
            FileMetrics.of(
                schema, row.getLong("count"), (Map<?, ?>) row.getObject("column_statistics")))
        .build();
  }

  private Path next() {
    return directory.resolve(String.valueOf(writes.incrementAndGet()));
  }

  /** Leaves files that cannot be deleted to maintenance: they must not fail a committed update. */
  @Override
  public void close() {
    try (lock) {
      FileUtils.deleteQuietly(directory.toFile());
    }
  }
}
