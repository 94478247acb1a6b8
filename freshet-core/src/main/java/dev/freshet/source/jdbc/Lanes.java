package dev.freshet.source.jdbc;

import dev.freshet.Cancellation;
import dev.freshet.FreshetException;
import dev.freshet.lock.Locks;
import dev.freshet.source.WaitPolicy;
import dev.freshet.source.jdbc.Pool.Lease;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * The connections of one snapshot: its own, and others that it borrows for one statement while they
 * are free. It never waits for any but its own, so snapshots cannot deadlock each other.
 */
final class Lanes implements AutoCloseable {
  private static final long POLL_MILLIS = 50;

  private static final Duration JOIN_TIMEOUT = Duration.ofSeconds(5);

  private final Pool pool;
  private final Lease own;
  private final Transaction transaction;
  private final Semaphore ownIsFree = new Semaphore(1, true);
  private final AtomicBoolean closed = new AtomicBoolean();
  private volatile boolean shareable;

  Lanes(Pool pool, Lease own, Transaction transaction) {
    this.pool = pool;
    this.own = own;
    this.transaction = transaction;
    this.shareable = transaction.isShareable();
  }

  /** How many statements are worth running at once. */
  int width() {
    return shareable ? Math.min(pool.limit(), Runtime.getRuntime().availableProcessors()) : 1;
  }

  WaitPolicy getWaitPolicy() {
    return own.link().getWaitPolicy();
  }

  /** See {@link Pool#reserve}. */
  List<Locks.Lock> reserve() {
    return pool.reserve();
  }

  /** One use of whichever connection comes free. Any thread may cancel it. */
  final class Turn {
    private final String subject;
    private @Nullable Link link;
    private boolean cancelled;

    /**
     * @param subject what it reads, such as {@code table orders}
     */
    Turn(String subject) {
      this.subject = subject;
    }

    <T> T run(Link.Work<T> work) throws SQLException {
      Lease lease = await();
      try (Cancellation.Watch watch = lease.link().cutIfDeaf(Cancellation.current())) {
        return run(work, lease);
      }
    }

    private <T> T run(Link.Work<T> work, Lease lease) throws SQLException {
      boolean failed = true;
      try {
        use(lease.link());
        T result = lease.link().runMonitored(subject, work);
        failed = false;
        return result;
      } catch (SQLException e) {
        throw Cancellation.current().isStopped() ? e : transaction.explainFailure(e);
      } finally {
        synchronized (this) {
          link = null;
        }
        giveBack(lease, failed);
      }
    }

    synchronized void cancel() {
      cancelled = true;
      if (link != null) {
        link.cancel();
      }
    }

    private synchronized void use(@Nullable Link taken) {
      Cancellation.current().check();
      if (cancelled || closed.get()) {
        throw new CancellationException("the statement was cancelled");
      }
      link = taken;
    }

    private Lease await() {
      try {
        for (long millis = 0;
            !ownIsFree.tryAcquire(millis, TimeUnit.MILLISECONDS);
            millis = POLL_MILLIS) {
          use(null);
          Optional<Lease> borrowed = borrow();
          if (borrowed.isPresent()) {
            return borrowed.get();
          }
        }
        return own;
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new FreshetException("the read was interrupted", e);
      }
    }
  }

  private Optional<Lease> borrow() {
    Optional<Lease> lease = Optional.empty();
    try {
      lease = shareable ? pool.tryAcquire(getWaitPolicy()) : lease;
      if (lease.isPresent()) {
        Link link = lease.get().link();
        // A connection pooler queues the request while snapshots hold all of its connections.
        link.setWaitPolicy(new WaitPolicy(JOIN_TIMEOUT, JOIN_TIMEOUT, getWaitPolicy().listener()));
        try (Cancellation.Watch watch = link.cutIfDeaf(Cancellation.current())) {
          link.runMonitored(
              "an additional connection",
              _ -> {
                transaction.join(link);
                return true;
              });
        }
        link.copyTimeouts(own.link());
      }
      return lease;
    } catch (SQLException | FreshetException refused) {
      // The server is full, or someone queues for a lock behind this snapshot's.
      shareable = false;
      lease.ifPresent(pool::discard);
      return Optional.empty();
    }
  }

  private void giveBack(Lease lease, boolean failed) {
    if (!lease.equals(own)) {
      end(lease);
      return;
    }
    try (Cancellation.Watch _ = failed ? abortIfUnresponsive(own) : () -> {}) {
      own.link().finish();
      if (failed) {
        transaction.recover(own.link());
      }
    } catch (SQLException e) {
      // A cancelled statement may say so again as it closes, and a lost connection will next time.
    } finally {
      ownIsFree.release();
    }
  }

  private static Cancellation.Watch abortIfUnresponsive(Lease lease) {
    return lease
        .link()
        .cutIfDeaf(new Cancellation().part(Address.TIMEOUT, "the source does not answer"));
  }

  private void end(Lease lease) {
    try (Cancellation.Watch _ = abortIfUnresponsive(lease)) {
      lease.link().finish();
      transaction.end(lease.link());
    } catch (SQLException broken) {
      pool.discard(lease);
      return;
    }
    pool.release(lease);
  }

  /** Cancels what still runs on the snapshot's own connection, and returns that to the pool. */
  @Override
  public void close() {
    if (closed.getAndSet(true)) {
      return;
    }
    if (!ownIsFree.tryAcquire()) {
      own.link().cancel();
      ownIsFree.acquireUninterruptibly();
    }
    end(own);
  }
}
