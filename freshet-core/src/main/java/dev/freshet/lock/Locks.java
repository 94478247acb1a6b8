package dev.freshet.lock;

import dev.freshet.Cancellation;
import dev.freshet.FreshetException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * Named locks that hold between threads and between processes. Each is the operating system's lock
 * on one byte of one file, so it dies with its process.
 */
public final class Locks {
  /** A held lock, which any thread may release. */
  public interface Lock extends AutoCloseable {
    @Override
    void close();
  }

  /** Those who may all be at work together, and whom some other work must wait out. */
  public enum Group {
    /** They may open any file of a version that was kept when they joined. */
    READERS,
    /** They have the home open. */
    USERS
  }

  private static final long POLL_MILLIS = 20;

  // Named locks lie below this position. Above it, each group has some bytes for each millisecond.
  private static final long FIRST_GROUP = 1L << 62;
  private static final int GROUP_BITS = 56;
  private static final int MILLISECOND_BITS = 10;

  // Closing any channel to a file drops all of the process's locks on it. So there is one channel
  // for each file, never closed, and of the kind that an interrupt does not close.
  private static final Map<Path, AsynchronousFileChannel> CHANNELS = new HashMap<>();

  private final AsynchronousFileChannel channel;
  private final Map<String, List<Object>> lines = new ConcurrentHashMap<>();

  /**
   * Opens the locks of one file.
   *
   * @param file created if missing, in a directory that exists
   */
  public Locks(Path file) {
    try {
      Path real =
          file.toAbsolutePath().resolveSibling(".").toRealPath().resolve(file.getFileName());
      synchronized (CHANNELS) {
        AsynchronousFileChannel open = CHANNELS.get(real);
        if (open == null) {
          open =
              AsynchronousFileChannel.open(
                  real, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
          CHANNELS.put(real, open);
        }
        channel = open;
      }
    } catch (IOException e) {
      throw new FreshetException("Cannot open the lock file " + file + ": " + e, e);
    }
  }

  /** Takes the lock if it is free. */
  public Optional<Lock> tryAcquire(String name) {
    long position =
        UUID.nameUUIDFromBytes(name.getBytes(StandardCharsets.UTF_8)).getLeastSignificantBits()
            & (Long.MAX_VALUE >> 1);
    return tryAcquire(position, 1);
  }

  /** Joins a group until the lock is closed. No member waits for another. */
  public Lock join(Group group) {
    for (int seat = 0; ; seat = (seat + 1) % (1 << MILLISECOND_BITS)) {
      Optional<Lock> lock =
          tryAcquire(start(group) + (System.currentTimeMillis() << MILLISECOND_BITS) + seat, 1);
      if (lock.isPresent()) {
        return lock.get();
      }
    }
  }

  /** Whether any present member of a group joined it at or before a time. */
  public boolean hasJoined(Group group, Instant time) {
    Optional<Lock> free = tryAcquire(start(group), (time.toEpochMilli() + 1) << MILLISECOND_BITS);
    free.ifPresent(Lock::close);
    return free.isEmpty();
  }

  private static long start(Group group) {
    return FIRST_GROUP + (group == Group.READERS ? 0 : 1L << GROUP_BITS);
  }

  private Optional<Lock> tryAcquire(long position, long size) {
    try {
      return Optional.ofNullable(channel.tryLock(position, size, false))
          .map(held -> () -> release(held));
    } catch (OverlappingFileLockException heldByThisProcess) {
      return Optional.empty();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Takes the lock, and first calls {@code onWait} once if that means waiting. Threads get it in
   * the order in which they came, and the thread's {@link Cancellation} ends the wait.
   */
  public Lock acquire(String name, Runnable onWait) {
    Object waiter = new Object();
    lines.merge(
        name,
        List.of(waiter),
        (line, last) -> Stream.concat(line.stream(), last.stream()).toList());
    try {
      Optional<Lock> lock = tryInTurn(name, waiter);
      if (lock.isEmpty()) {
        onWait.run();
      }
      while (lock.isEmpty()) {
        Cancellation.current().check();
        Thread.sleep(POLL_MILLIS);
        lock = tryInTurn(name, waiter);
      }
      return lock.get();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new FreshetException("interrupted while waiting for " + name, e);
    } finally {
      lines.computeIfPresent(
          name,
          (same, line) ->
              line.size() == 1 ? null : line.stream().filter(it -> !it.equals(waiter)).toList());
    }
  }

  private Optional<Lock> tryInTurn(String name, Object waiter) {
    return lines.getOrDefault(name, List.of()).indexOf(waiter) == 0
        ? tryAcquire(name)
        : Optional.empty();
  }

  private static void release(FileLock lock) {
    try {
      lock.release();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
