package dev.freshet.source.jdbc;

import dev.freshet.Cancellation;
import dev.freshet.FreshetException;
import dev.freshet.lock.Locks;
import dev.freshet.lock.Locks.Lock;
import dev.freshet.source.WaitPolicy;
import dev.freshet.source.batch.Task;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A source's connections. Each open one holds a numbered lock, so the limit counts all processes.
 *
 * <p>A pool with waiting threads holds one more lock, the turn. Other pools take no slot while it
 * does, and close the connections that they are not using.
 */
final class Pool implements AutoCloseable {
  private static final long POLL_MILLIS = 20;
  private static final Duration MAX_IDLE = Duration.ofSeconds(30);

  /**
   * An open connection and its slot.
   *
   * @param idleSince when it was last returned, by {@link System#nanoTime}; 0 if it is new
   */
  record Lease(Link link, Lock slot, long idleSince) {
    boolean isNew() {
      return idleSince == 0;
    }
  }

  /** The right to a connection, which may still have to be opened. */
  @FunctionalInterface
  private interface Claim {
    Lease redeem();
  }

  private final String name;
  private final int limit;
  private final Locks locks;
  private final Dialect dialect;
  private final Failures failures;
  private final Deque<Lease> idle = new ArrayDeque<>();
  private final AtomicInteger openCount = new AtomicInteger();
  private int waiting;
  private @Nullable Lock turn;
  private boolean watched;
  private boolean closed;

  Pool(String name, int limit, Locks locks, Dialect dialect, Failures failures) {
    this.name = name;
    this.limit = limit;
    this.locks = locks;
    this.dialect = dialect;
    this.failures = failures;
  }

  int limit() {
    return limit;
  }

  /**
   * Waits for a connection. A thread that holds one must use {@link #tryAcquire} instead.
   *
   * @throws PassingFault if other pools hold every slot for the policy's stall timeout. The leases
   *     of this pool end by their own timeouts, so time spent waiting for those does not count.
   */
  Lease acquire(WaitPolicy policy) {
    Claim claim;
    try (WaitMonitor _ = WaitMonitor.startReporting(policy, describeSlotWait())) {
      claim = awaitClaim(policy);
    }
    return redeem(claim, policy);
  }

  private String describeSlotWait() {
    return "a free connection to %s (max_connections is %d)".formatted(name, limit);
  }

  /** A connection, if one is free and nobody is waiting. */
  Optional<Lease> tryAcquire(WaitPolicy policy) {
    Optional<Claim> claim;
    synchronized (this) {
      claim = waiting > 0 || othersWait() ? Optional.empty() : claim();
    }
    return claim.map(granted -> redeem(granted, policy));
  }

  /** The slots that are free while nobody is waiting, for connections that are opened elsewhere. */
  synchronized List<Lock> reserve() {
    if (waiting > 0 || othersWait()) {
      return List.of();
    }
    while (!idle.isEmpty()) {
      discard(idle.pop());
    }
    return IntStream.range(0, limit).boxed().flatMap(i -> trySlot(i).stream()).toList();
  }

  private Optional<Lock> trySlot(int number) {
    return locks.tryAcquire("connection " + name + " slot " + number);
  }

  private Lease redeem(Claim claim, WaitPolicy policy) {
    try (WaitMonitor _ = WaitMonitor.startReporting(policy, "a connection to " + name)) {
      return new Task<>(claim::redeem).awaitOrLeave(this::discard);
    }
  }

  private synchronized Claim awaitClaim(WaitPolicy policy) {
    waiting++;
    long lastOpenNanos = System.nanoTime();
    try {
      while (true) {
        Cancellation.current().check();
        turn = turn == null ? tryTurn().orElse(null) : turn;
        Optional<Claim> claim = turn == null ? Optional.empty() : claim();
        if (claim.isPresent()) {
          return claim.get();
        }
        if (openCount.get() > 0) {
          lastOpenNanos = System.nanoTime();
        } else if (Duration.ofNanos(System.nanoTime() - lastOpenNanos)
                .compareTo(policy.stallTimeout())
            >= 0) {
          throw Timeouts.createStallError(
              describeSlotWait(), policy, "Stop the other runs on that connection");
        }
        wait(POLL_MILLIS);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new FreshetException("interrupted while waiting for a connection to " + name, e);
    } finally {
      if (--waiting == 0 && turn != null) {
        turn.close();
        turn = null;
      }
    }
  }

  private Optional<Claim> claim() {
    Lease kept = idle.poll();
    if (kept != null) {
      return Optional.of(() -> kept);
    }
    for (int i = 0; i < limit; i++) {
      Optional<Lock> slot = trySlot(i);
      if (slot.isPresent()) {
        return Optional.of(() -> open(slot.get()));
      }
    }
    return Optional.empty();
  }

  private Lease open(Lock slot) {
    try {
      Link link = new Link(name, dialect.connect(), dialect);
      openCount.incrementAndGet();
      return new Lease(link, slot, 0);
    } catch (SQLException e) {
      slot.close();
      throw failures.connecting(e);
    } catch (RuntimeException | Error e) {
      slot.close();
      throw e;
    }
  }

  private Optional<Lock> tryTurn() {
    return locks.tryAcquire("connection " + name + " turn");
  }

  private boolean othersWait() {
    if (turn != null) {
      return false;
    }
    Optional<Lock> free = tryTurn();
    free.ifPresent(Lock::close);
    return free.isEmpty();
  }

  /** Takes back a connection that is in no transaction. */
  synchronized void release(Lease lease) {
    if (closed || !dialect.keepsConnections() || othersWait()) {
      discard(lease);
      return;
    }
    idle.push(new Lease(lease.link(), lease.slot(), System.nanoTime() | 1));
    notifyAll();
    if (!watched) {
      watched = true;
      Thread watcher = new Thread(this::watchIdle, "freshet-pool");
      watcher.setDaemon(true);
      watcher.start();
    }
  }

  /** Closes a connection in any state. */
  void discard(Lease lease) {
    try {
      lease.link().connection().close();
    } catch (SQLException e) {
      // It is gone either way.
    } finally {
      lease.slot().close();
      openCount.decrementAndGet();
    }
    synchronized (this) {
      notifyAll();
    }
  }

  private synchronized void watchIdle() {
    try {
      while (!idle.isEmpty()) {
        if (othersWait() || System.nanoTime() - idle.getLast().idleSince() > MAX_IDLE.toNanos()) {
          discard(idle.removeLast());
        }
        wait(2 * POLL_MILLIS);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      watched = false;
    }
  }

  /** Closes the idle connections now, and the others as they come back. */
  @Override
  public synchronized void close() {
    closed = true;
    while (!idle.isEmpty()) {
      discard(idle.pop());
    }
  }
}
