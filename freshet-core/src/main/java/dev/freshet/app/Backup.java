package dev.freshet.app;

import dev.freshet.FreshetException;
import dev.freshet.UsageException;
import dev.freshet.definition.DatasetName;
import dev.freshet.lock.Locks;
import dev.freshet.registry.Home;
import dev.freshet.registry.OwnerOnly;
import dev.freshet.store.Holdings;
import dev.freshet.store.Store;
import dev.freshet.store.Swept;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Writes all of a home to one file, as it was at one moment, while others go on using it. */
public final class Backup {
  /** A backup that is whole and on disk. */
  public record Written(String file, int datasets, long bytes) {}

  private final Freshet freshet;
  private final Home home;

  public Backup(Freshet freshet) {
    this.freshet = freshet;
    this.home = freshet.home();
  }

  /**
   * Takes the place of any such file, once it is whole. Calls {@code onWait} if another backup is
   * at work.
   */
  public Written to(Path given, Runnable onWait) {
    freshet.guard().requireAdmin("back up the home");
    Path file = given.toAbsolutePath().normalize();
    try {
      Path directory = requireFit(file);
      Store store = freshet.store();
      Path copies = freshet.engine().newTemporaryPath();
      // One name for each home, so that the next backup clears up after one that was killed.
      Path partial =
          directory.resolve(
              ".freshet-%08x.partial".formatted(home.directory().toString().hashCode()));
      try (Locks.Lock alone = store.lockForBackup(onWait);
          Locks.Lock reading = store.reading()) {
        try {
          int datasets = write(OwnerOnly.create(partial), Files.createDirectory(copies));
          Home.replace(file, partial);
          return new Written(file.toString(), datasets, Files.size(file));
        } finally {
          Files.deleteIfExists(partial);
          Swept.deleting(copies);
        }
      }
    } catch (IOException e) {
      throw new FreshetException(
          "Cannot back up to " + given + ": " + FreshetException.describe(e), e);
    } catch (FreshetException e) {
      throw freshet.addRemediation(e).whileTrying("back up to " + given);
    }
  }

  /** Returns the file's directory. */
  private Path requireFit(Path file) throws IOException {
    if (Files.exists(file) && !Files.isRegularFile(file)) {
      throw new UsageException("it is not a file. Name one, like freshet.zip");
    }
    Path directory = Objects.requireNonNull(file.getParent()).toRealPath();
    if (directory.startsWith(home.directory())
        || directory.startsWith(home.warehouse().directory())) {
      throw new UsageException("it would be lost with the home. Name a file outside it");
    }
    return directory;
  }

  private int write(Path file, Path copies) throws IOException {
    Path registry = copies.resolve("registry.db");
    // No dataset is removed between the two copies, as that takes a transaction of the registry.
    Holdings holdings = freshet.registry().copyTo(registry, () -> freshet.store().holdings(copies));
    try (Archive.Writer archive = new Archive.Writer(file)) {
      for (Path part : home.carried()) {
        add(archive, part);
      }
      for (Path database : List.of(registry, holdings.catalog())) {
        archive.add(copies.relativize(database).toString(), database);
      }
      for (DatasetName table : holdings.tables()) {
        for (Map.Entry<String, Path> entry : holdings.files(table).entrySet()) {
          archive.add(Archive.WAREHOUSE + entry.getKey(), entry.getValue());
        }
      }
      int datasets =
          (int) holdings.tables().stream().filter(table -> !Store.isLayer(table)).count();
      archive.finish(datasets);
      return datasets;
    }
  }

  private void add(Archive.Writer archive, Path part) throws IOException {
    if (Files.isDirectory(part)) {
      for (Path entry : Home.list(part)) {
        add(archive, entry);
      }
    } else {
      archive.add(home.directory().relativize(part).toString(), part);
    }
  }
}
