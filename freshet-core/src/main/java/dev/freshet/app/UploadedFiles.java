package dev.freshet.app;

import dev.freshet.definition.DatasetName;
import dev.freshet.definition.Names;
import dev.freshet.lock.Locks;
import dev.freshet.registry.Home;
import dev.freshet.registry.User;
import dev.freshet.store.Swept;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.io.FileUtils;

/**
 * Where the uploads of one dataset are kept. Each keeps its name there, so that a file which is
 * appended again replaces its own rows.
 */
final class UploadedFiles {
  private static final Duration PATIENCE = Duration.ofDays(1);

  private static final String BACKUP_NAME = ".replaced";

  private UploadedFiles() {}

  static Path directory(Home home, DatasetName dataset) {
    return home.uploads().resolve("datasets").resolve(safeName(dataset.key()));
  }

  /** Whether a definition's absolute path names a file that was uploaded for this dataset. */
  static boolean holds(Home home, DatasetName dataset, String file) {
    return directory(home, dataset).equals(Path.of(file).normalize().getParent());
  }

  /** Where a user's uploads wait to be loaded. */
  static Path waiting(Home home, User user) {
    return waiting(home).resolve(safeName(Names.key(user.name())));
  }

  private static Path waiting(Home home) {
    return home.uploads().resolve("waiting");
  }

  /** Deletes every user's uploads that have waited too long to be loaded. */
  static Swept sweep(Home home) throws IOException {
    long cutoff = Instant.now().minus(PATIENCE).toEpochMilli();
    Swept swept = Swept.NOTHING;
    try (Locks.Lock alone = home.locks().acquire("waiting uploads", () -> {})) {
      for (Path user : Home.list(waiting(home))) {
        for (Path upload : Home.list(user)) {
          if (upload.toFile().lastModified() < cutoff) {
            swept = swept.plus(Swept.deleting(upload));
          }
        }
      }
    }
    return swept;
  }

  /** Copies {@code upload} to {@code target}, and keeps a backup of the file that it overwrites. */
  static void installFile(Path upload, Path target) throws IOException {
    Files.createDirectories(Objects.requireNonNull(target.getParent()));
    if (Files.exists(target)) {
      Files.move(target, target.resolveSibling(BACKUP_NAME), StandardCopyOption.ATOMIC_MOVE);
    }
    Home.sync(Files.copy(upload, target));
  }

  /** Undoes {@link #installFile}, wherever it was interrupted. */
  static void uninstallFile(Path target, boolean existedBefore) throws IOException {
    Path backup = target.resolveSibling(BACKUP_NAME);
    if (!existedBefore) {
      Files.deleteIfExists(target);
    } else if (Files.exists(backup)) {
      Files.move(backup, target, StandardCopyOption.ATOMIC_MOVE);
    }
  }

  static void deleteBackup(Path target) throws IOException {
    Files.deleteIfExists(target.resolveSibling(BACKUP_NAME));
  }

  /** Deletes the dataset's uploads that are not among {@code retained}. */
  static void retainFiles(Home home, DatasetName dataset, List<Path> retained) throws IOException {
    for (Path file : Home.list(directory(home, dataset))) {
      if (!retained.contains(file)) {
        Files.delete(file);
      }
    }
  }

  static void drop(Home home, DatasetName dataset) {
    FileUtils.deleteQuietly(directory(home, dataset).toFile());
  }

  private static String safeName(String name) {
    return DigestUtils.sha256Hex(name).substring(0, 32);
  }
}
