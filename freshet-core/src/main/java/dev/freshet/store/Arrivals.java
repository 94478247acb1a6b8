package dev.freshet.store;

import dev.freshet.registry.Home;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.PartitionSpec;

/** Moves the staged files of one version into its table, durably. */
final class Arrivals {
  static final String DELETES_SUFFIX = "-deletes";

  private final Staging staging;
  private final Path directory;
  private final long version;
  private int moved;

  Arrivals(Staging staging, Path table, long version) {
    this.staging = staging;
    this.directory = table.resolve(Table.DATA);
    this.version = version;
  }

  /** The same rows, with no file left in staging. */
  Rows move(Rows rows) throws IOException {
    SyncedFileIO.createDirectories(directory);
    PartitionSpec spec = PartitionSpec.unpartitioned();
    List<Slice> slices = new ArrayList<>();
    for (Slice slice : rows.slices()) {
      DataFile data = slice.data();
      DeleteFile deletes = slice.except();
      if (isStaged(data)) {
        data = DataFiles.builder(spec).copy(data).withPath(move(data, "")).build();
      }
      if (deletes != null && isStaged(deletes)) {
        deletes =
            FileMetadata.deleteFileBuilder(spec)
                .copy(deletes)
                .withReferencedDataFile(data.location())
                .withPath(move(deletes, DELETES_SUFFIX))
                .build();
      }
      slices.add(new Slice(data, deletes, null));
    }
    Home.sync(directory);
    return new Rows(rows.schema(), slices);
  }

  private boolean isStaged(ContentFile<?> file) {
    return Slice.path(file).startsWith(staging.directory());
  }

  /** Names sort in the order of writing, and never repeat: readers may cache by name. */
  private String move(ContentFile<?> file, String suffix) throws IOException {
    Path target =
        directory.resolve(
            "%08d-%05d-%s%s%s.parquet"
                .formatted(
                    version,
                    moved++,
                    Warehouse.randomName(),
                    Checksums.computeNamePart(Slice.path(file)),
                    suffix));
    return SyncedFileIO.move(Slice.path(file), target).toString();
  }
}
