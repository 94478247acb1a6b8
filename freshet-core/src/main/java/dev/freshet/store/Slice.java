package dev.freshet.store;

import dev.freshet.engine.Session;
import dev.freshet.engine.Sql;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.util.ContentFileUtil;
import org.jspecify.annotations.Nullable;

/**
 * Some of a data file's rows. In a version, each data file has at most one file of position
 * deletes, which serves it alone.
 *
 * @param except positions that are left out
 * @param within if present, the only positions that are taken
 */
record Slice(DataFile data, @Nullable DeleteFile except, @Nullable DeleteFile within) {
  private static final long FEWEST_BITS = 200_000;

  /** DuckDB makes no longer bitmap. */
  private static final long MOST_BITS = 1_000_000_000;

  static Slice whole(DataFile data) {
    return new Slice(data, null, null);
  }

  static Path path(ContentFile<?> file) {
    return Path.of(file.location());
  }

  /** A query for each {@code pos} in a delete file. */
  static String positions(DeleteFile deletes) {
    return "select pos from read_parquet(%s, hive_partitioning = false)"
        .formatted(Sql.path(path(deletes)));
  }

  /** A query for a bitmap of the deleted rows, if the file is large enough to be worth one. */
  Optional<String> deletedBits() {
    return except == null
            || within != null
            || data.recordCount() < FEWEST_BITS
            || data.recordCount() >= MOST_BITS
        ? Optional.empty()
        : Optional.of(
            "select bitstring_agg(pos, 0, %d) from (%s)"
                .formatted(data.recordCount(), positions(except)));
  }

  /** A query for the {@code pos} of each row, where there is a {@link #within}. */
  String taken() {
    String all = positions(Objects.requireNonNull(within));
    return except == null
        ? all
        : "from (%s) anti join (%s) using (pos)".formatted(all, positions(except));
  }

  long deleted() {
    return except == null ? 0 : except.recordCount();
  }

  /** Exact without {@link #within}; with it, where it holds all of {@link #except}. */
  long count() {
    return Math.max(0, (within == null ? data.recordCount() : within.recordCount()) - deleted());
  }

  boolean sameDeletes(Slice other) {
    return (except == null || other.except == null)
        ? deleted() == other.deleted()
        : except.location().equals(other.except.location());
  }

  Stream<Path> files() {
    return contents().map(Slice::path);
  }

  Stream<ContentFile<?>> contents() {
    return Stream.<ContentFile<?>>of(data, except, within).filter(Objects::nonNull);
  }

  /** The path of the data file, as a delete file has it. */
  static String target(DeleteFile deletes) {
    return ContentFileUtil.referencedDataFileLocation(deletes);
  }

  Slice withOwnDeletes(Session session, Staging staging) {
    if (except == null || target(except).equals(data.location())) {
      return this;
    }
    // A damaged file is carried along, so that it is named when it is read.
    DeleteFile own =
        Checksums.isIntact(except)
            ? staging.writeDeletes(session, data, positions(except))
            : FileMetadata.deleteFileBuilder(PartitionSpec.unpartitioned())
                .copy(except)
                .withReferencedDataFile(data.location())
                .build();
    return new Slice(data, own, within);
  }

  /** Slices of one shape can be read by one scan. */
  int shape() {
    return (except == null ? 1 : 0) + (within == null ? 0 : 2);
  }
}
