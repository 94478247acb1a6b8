package dev.freshet.lock;

import dev.freshet.Cancellation;
import dev.freshet.FreshetException;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicLong;

/** A number of places within one process, given out first come, first served. */
public final class Line {
  private final NavigableSet<Long> waiting = new TreeSet<>();
  private final AtomicLong arrivals = new AtomicLong();
  private int free;

  public Line(int places) {
    this.free = places;
  }

  /** Waits behind all who came earlier, after calling {@code onWait} if that means waiting. */
  public Locks.Lock enter(Runnable onWait) {
    return enter(arrivals.getAndIncrement(), onWait);
  }

  /**
   * Waits behind all with a lower number, unless the thread's {@link Cancellation} stops it. A line
   * is entered always with numbers, each waiting once at a time, or always without.
   */
  public Locks.Lock enter(long number, Runnable onWait) {
    Cancellation.current().check();
    try {
      if (!join(number)) {
        onWait.run();
      }
      await(number);
    } finally {
      stopWaiting(number);
    }
    return this::leave;
  }

  /** Takes a permit if one is free that no waiting thread needs. Never blocks. */
  public synchronized Optional<Locks.Lock> tryEnter() {
    return free > waiting.size() ? Optional.of(forceEnter()) : Optional.empty();
  }

  /** Like {@link #forceEnter}, but empty if the limit is exceeded by {@code maxExcess} already. */
  public synchronized Optional<Locks.Lock> tryForceEnter(int maxExcess) {
    return free > -maxExcess ? Optional.of(forceEnter()) : Optional.empty();
  }

  /** Takes a permit at once. If that exceeds the limit, waiting threads wait for the excess too. */
  public synchronized Locks.Lock forceEnter() {
    free--;
    return this::leave;
  }

  private synchronized boolean join(long number) {
    waiting.add(number);
    return hasPlace(number);
  }

  private boolean hasPlace(long number) {
    return free > 0 && waiting.headSet(number).size() < free;
  }

  private synchronized void await(long number) {
    try {
      while (!hasPlace(number)) {
        wait(4 * Cancellation.POLL_MILLIS);
        Cancellation.current().check();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new FreshetException("interrupted while waiting its turn", e);
    }
    free--;
  }

  private synchronized void stopWaiting(long number) {
    waiting.remove(number);
    notifyAll();
  }

  private synchronized void leave() {
    free++;
    notifyAll();
  }
}
