package dev.freshet.source.jdbc.sqlite;

import dev.freshet.Cancellation;
import dev.freshet.source.jdbc.Link;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import org.sqlite.BusyHandler;

/**
 * Retries a locked file until the lock timeout. Unlike {@code busy_timeout}, it can be cancelled.
 */
final class LockWait extends BusyHandler {
  private static final Duration RETRY_INTERVAL = Duration.ofMillis(10);

  private final Link link;
  private long startNanos;

  private LockWait(Link link) {
    this.link = link;
  }

  /** Runs {@code work}, which may have to wait until a writer releases the file. */
  static <T> T run(Link link, Link.Work<T> work) throws SQLException {
    BusyHandler.setHandler(link.connection(), new LockWait(link));
    return link.awaitLock(link.getSubject(), work);
  }

  @Override
  protected int callback(int retryCount) {
    if (retryCount == 0) {
      startNanos = System.nanoTime();
    }
    LockSupport.parkNanos(RETRY_INTERVAL.toNanos());
    boolean timedOut =
        Duration.ofNanos(System.nanoTime() - startNanos)
                .compareTo(link.getWaitPolicy().lockTimeout())
            >= 0;
    return timedOut || link.isStalled() || Cancellation.current().isStopped() ? 0 : 1;
  }
}
