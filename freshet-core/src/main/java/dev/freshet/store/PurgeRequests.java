package dev.freshet.store;

import dev.freshet.FreshetException;
import dev.freshet.registry.Home;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The durable requests to {@linkplain Upkeep#purgeHistory purge} one dataset's history. Each is a
 * file in the table's directory, so adding one needs no lock.
 *
 * @param dataIds the purged versions that the dataset was computed or copied from
 */
public record PurgeRequests(List<Path> files, Set<String> dataIds) {
  static final String DIRECTORY = "purge";

  /** Adds a request to the table of {@code version}, and returns its file. */
  public static Path add(Version version, Set<String> dataIds) {
    Path file = version.table().directory().resolve(DIRECTORY).resolve(Warehouse.randomName());
    try {
      SyncedFileIO.createDirectories(version.table().directory().resolve(DIRECTORY));
      Home.replace(
          file, Files.write(version.table().directory().resolve(Warehouse.randomName()), dataIds));
      return file;
    } catch (IOException e) {
      throw SyncedFileIO.failure(file.toString(), e);
    }
  }

  /** Reads the requests of the table of {@code version}. The caller holds the dataset's lock. */
  public static PurgeRequests read(Version version) {
    List<Path> files = version.table().listFiles(DIRECTORY);
    Set<String> dataIds = new HashSet<>();
    try {
      for (Path file : files) {
        dataIds.addAll(Files.readAllLines(file));
      }
    } catch (IOException e) {
      throw new FreshetException(FreshetException.describe(e), e);
    }
    return new PurgeRequests(files, dataIds);
  }

  public boolean isEmpty() {
    return files.isEmpty();
  }

  /** Deletes these requests, and leaves those that were added since they were read. */
  public void delete() {
    files.forEach(Swept::deleting);
  }
}
