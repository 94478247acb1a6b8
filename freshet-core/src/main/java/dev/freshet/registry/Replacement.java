package dev.freshet.registry;

import dev.freshet.FreshetException;
import dev.freshet.lock.Locks;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/**
 * Puts other contents in place of a home's, whole or not at all. They are gathered beside the old
 * ones. Once they are complete, whoever opens the home next finishes what a crash cut short.
 */
public final class Replacement implements AutoCloseable {
  private static final String GATHERED = ".restoring";
  private static final String READY = ".restoring-ready";
  private static final String CLEARED = ".restoring-cleared";
  private static final String LOCK = "restore";

  private final Home home;
  private final Locks.Lock lock;

  /** Starts with nothing gathered. */
  public Replacement(Home home) throws IOException {
    this.home = home;
    this.lock =
        home.locks()
            .tryAcquire(LOCK)
            .orElseThrow(() -> new FreshetException("another restore is at work on this home"));
    try {
      home.enter().close();
      discard(home);
    } catch (IOException | RuntimeException e) {
      lock.close();
      throw e;
    }
  }

  /** Where to gather the contents of the home's directory. */
  public Path forHome() {
    return home.directory().resolve(GATHERED);
  }

  /** The same for its warehouse, which may be on another disk. */
  public Path forWarehouse() {
    return home.warehouse().directory().resolve(GATHERED);
  }

  /** Refuses if any process has the home open. */
  public void commit() throws IOException {
    for (Path root : List.of(forHome(), forWarehouse())) {
      try (Stream<Path> paths = Files.walk(Files.createDirectories(root))) {
        for (Path path : paths.toList()) {
          Home.sync(path);
        }
      }
    }
    try (Locks.Lock door = home.lockDoor()) {
      requireUnused();
      home.write(home.directory().resolve(READY), new byte[0]);
      finish(home);
    }
  }

  /** Throws if any process has the home open. */
  public void requireUnused() {
    if (home.locks().hasJoined(Locks.Group.USERS, Instant.now().plus(Duration.ofDays(1)))) {
      throw new FreshetException(
          "the home is in use. Stop the server and let other commands end, or restore into another"
              + " home");
    }
  }

  /** For the holder of the door. Each step can be repeated. */
  static void finish(Home home) throws IOException {
    Path ready = home.directory().resolve(READY);
    Path cleared = home.directory().resolve(CLEARED);
    Path warehouse = home.warehouse().directory();
    if (Files.exists(ready)) {
      for (Path old :
          Stream.concat(home.replaceable().stream(), home.warehouse().contents().stream())
              .toList()) {
        if (!old.endsWith(GATHERED)) {
          delete(old);
        }
      }
      Home.sync(warehouse);
      Files.move(ready, cleared, StandardCopyOption.ATOMIC_MOVE);
      Home.sync(home.directory());
    }
    if (Files.exists(cleared)) {
      moveUp(warehouse.resolve(GATHERED), warehouse);
      moveUp(home.directory().resolve(GATHERED), home.directory());
      Files.delete(cleared);
      Home.sync(home.directory());
    }
  }

  /** Directories are united, so the home keeps the drivers that it has. */
  private static void moveUp(Path from, Path to) throws IOException {
    for (Path entry : Home.list(from)) {
      Path target = to.resolve(from.relativize(entry));
      if (Files.isDirectory(target)) {
        moveUp(entry, target);
      } else {
        Files.move(entry, target, StandardCopyOption.ATOMIC_MOVE);
      }
    }
    Home.sync(to);
    Files.deleteIfExists(from);
  }

  /** Deletes what a killed restore had gathered. The caller has entered the home. */
  public static void sweep(Home home) throws IOException {
    Optional<Locks.Lock> free = home.locks().tryAcquire(LOCK);
    if (free.isPresent()) {
      try (Locks.Lock held = free.get()) {
        discard(home);
      }
    }
  }

  private static void discard(Home home) throws IOException {
    if (Stream.of(READY, CLEARED).map(home.directory()::resolve).allMatch(Files::notExists)) {
      delete(home.directory().resolve(GATHERED));
      delete(home.warehouse().directory().resolve(GATHERED));
    }
  }

  private static void delete(Path path) throws IOException {
    if (Files.exists(path)) {
      FileUtils.forceDelete(path.toFile());
    }
  }

  @Override
  public void close() throws IOException {
    try (lock) {
      discard(home);
    }
  }
}
