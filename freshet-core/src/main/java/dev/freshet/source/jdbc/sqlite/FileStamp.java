package dev.freshet.source.jdbc.sqlite;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.locks.LockSupport;

/**
 * What the file system knows of a database's last write. The files are never opened here: closing
 * one would release the locks that SQLite holds on it in this process.
 */
final class FileStamp {
  /** Two writes within this may get the same time. */
  private static final Duration TICK = Duration.ofMillis(20);

  /** The same, where times are whole seconds. */
  private static final Duration COARSE_TICK = Duration.ofSeconds(2);

  private FileStamp() {}

  /** Empty if a later write might leave it as it is. */
  static Optional<String> of(Path file) {
    try {
      Path real = file.toRealPath();
      StringBuilder stamp = new StringBuilder();
      for (Path part : List.of(real, log(real))) {
        if (part.toFile().length() > 0) {
          // No program can set a ctime back. But a log's moves whenever root opens it.
          String time = part.equals(real) ? "ctime" : "lastModifiedTime";
          Map<String, Object> facts =
              new TreeMap<>(Files.readAttributes(part, "unix:ino,size," + time));
          if (!isPast(((FileTime) Objects.requireNonNull(facts.get(time))).toInstant())) {
            return Optional.empty();
          }
          stamp.append(facts);
        }
      }
      return Optional.of(stamp.toString());
    } catch (IOException | UnsupportedOperationException e) {
      return Optional.empty();
    }
  }

  private static Path log(Path file) {
    return file.resolveSibling(file.getFileName() + "-wal");
  }

  /** Waits out a short tick. */
  private static boolean isPast(Instant written) {
    Instant safe =
        written.plus(written.truncatedTo(ChronoUnit.SECONDS).equals(written) ? COARSE_TICK : TICK);
    Duration left = Duration.between(Instant.now(), safe);
    if (left.compareTo(TICK) <= 0) {
      LockSupport.parkNanos(left.isNegative() ? 0 : left.toNanos() + 1_000_000);
    }
    return Instant.now().isAfter(safe);
  }
}
