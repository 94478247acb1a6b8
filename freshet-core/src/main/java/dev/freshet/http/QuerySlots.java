package dev.freshet.http;

import dev.freshet.BusyException;
import dev.freshet.Cancellation;
import dev.freshet.FreshetException;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/**
 * Bounds users' queries: a few run at once, each for a limited time, and the others wait in order.
 * Updates take no slot, so they never wait for a query.
 */
public final class QuerySlots {
  private static final int AT_ONCE = Math.max(4, Runtime.getRuntime().availableProcessors());
  private static final int MOST_WAITING = 200;

  private final Semaphore slots = new Semaphore(AT_ONCE, true);
  private final Cancellation all = new Cancellation();
  private final Duration time;

  QuerySlots(Duration time) {
    this.time = time;
  }

  <T> T run(Supplier<T> work) {
    if (slots.getQueueLength() >= MOST_WAITING || !acquire()) {
      throw new BusyException("Too many queries are running. Try again in a moment");
    }
    Cancellation limit =
        all.part(
            time,
            "it took longer than the %d s that this server allows. Narrow it, make it a view, or have an admin raise --query-timeout"
                .formatted(time.toSeconds()));
    try {
      return limit.call(work);
    } catch (FreshetException e) {
      throw limit
          .reason()
          .map(why -> new FreshetException("The query was stopped: " + why, e))
          .orElse(e);
    } catch (OutOfMemoryError e) {
      throw new FreshetException("The result's values are too large to send. Narrow it", e);
    } finally {
      slots.release();
    }
  }

  void stop() {
    all.stop("the server is stopping");
  }

  private boolean acquire() {
    try {
      return slots.tryAcquire(time.toMillis(), TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }
}
