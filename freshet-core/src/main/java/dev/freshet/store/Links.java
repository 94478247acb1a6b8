package dev.freshet.store;

import dev.freshet.definition.DatasetName;
import dev.freshet.engine.Session;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.PartitionSpec;

/**
 * Gives a table another's data files as hard links, so that neither names the other's paths and
 * each can be removed alone. Files keep their names, by which those that came before are known.
 */
final class Links {
  private final Session session;
  private final Staging staging;
  private final Path directory;
  private final Map<String, DeleteFile> heldDeletes = new HashMap<>();

  /** Takes the table's data directory, and the rows that it has now. */
  Links(Session session, Staging staging, Path directory, Rows held) {
    this.session = session;
    this.staging = staging;
    this.directory = directory;
    held.slices().stream()
        .flatMap(slice -> Stream.ofNullable(slice.except()))
        .forEach(deletes -> heldDeletes.put(Checksums.stripNamePart(Slice.path(deletes)), deletes));
  }

  /** The same rows, in the directory. They keep their field ids, which the files hold. */
  Rows to(Version source) {
    Rows rows = source.rows();
    List<Slice> slices = new ArrayList<>();
    try {
      SyncedFileIO.createDirectories(directory);
      for (Slice slice : rows.slices()) {
        DataFile data = link(slice.data());
        slices.add(
            new Slice(
                data,
                slice.except() == null
                    ? null
                    : rewrite(source.table().name(), slice.except(), data),
                null));
      }
    } catch (IOException e) {
      throw SyncedFileIO.failure(directory.toString(), e);
    }
    return new Rows(rows.schema(), slices);
  }

  private DataFile link(DataFile data) throws IOException {
    Path original = Slice.path(data);
    Path target = directory.resolve(original.getFileName());
    if (Files.notExists(target)) {
      try {
        Files.createLink(target, original);
      } catch (FileSystemException | UnsupportedOperationException noHardLinks) {
        Path copy = Files.copy(original, staging.directory().resolve(original.getFileName()));
        SyncedFileIO.move(copy, target);
      }
      Checksums.copyRecord(original, target);
    }
    return DataFiles.builder(PartitionSpec.unpartitioned())
        .copy(data)
        .withPath(target.toString())
        .build();
  }

  /** A delete file holds the path of its data file, and so cannot be shared. */
  private DeleteFile rewrite(DatasetName source, DeleteFile deletes, DataFile data)
      throws IOException {
    // Delete files whose names differ only in the checksum have the same positions.
    String name = Checksums.stripNamePart(Slice.path(deletes));
    DeleteFile held = heldDeletes.get(name);
    if (held != null) {
      return held;
    }
    Checksums.verify(source, deletes);
    DeleteFile staged = staging.writeDeletes(session, data, Slice.positions(deletes));
    String namePart = Checksums.computeNamePart(Slice.path(staged));
    Path target =
        directory.resolve(
            name.replace(Arrivals.DELETES_SUFFIX, namePart + Arrivals.DELETES_SUFFIX));
    SyncedFileIO.move(Slice.path(staged), target);
    return FileMetadata.deleteFileBuilder(PartitionSpec.unpartitioned())
        .copy(staged)
        .withReferencedDataFile(data.location())
        .withPath(target.toString())
        .withFileSizeInBytes(Files.size(target))
        .build();
  }
}
