package dev.freshet.registry;

import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** Words for what goes wrong with the home's own databases. */
public final class SqliteFailure {
  private static final long LEAST_ROOM = 1 << 20;

  private SqliteFailure() {}

  /** The cause, and the way out if one is known. */
  public static String describe(Throwable failure, Path file) {
    String message = String.valueOf(ExceptionUtils.getRootCause(failure).getMessage());
    // A full disk shows as many other errors too.
    if (message.contains("SQLITE_FULL")
        || (Files.exists(file) && file.toFile().getUsableSpace() < LEAST_ROOM)) {
      return "the disk is full. Free some room, and try again";
    }
    return message.contains("SQLITE_CORRUPT") || message.contains("SQLITE_NOTADB")
        ? "it is damaged. Put a backup in its place: freshet restore FILE --yes"
        : message;
  }
}
