package dev.freshet.source.batch;

import dev.freshet.Cancellation;
import dev.freshet.Daemons;
import dev.freshet.FreshetException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Work on another thread, so that its caller can be interrupted though a driver cannot. */
public final class Task<T> {
  private static final long POLL_MILLIS = Cancellation.POLL_MILLIS;

  private final Cancellation cancellation = Cancellation.current();
  private final Future<T> future;

  /** The work has its caller's {@link Cancellation}. */
  public Task(Supplier<T> work) {
    future = Daemons.POOL.submit(() -> cancellation.call(work));
  }

  /**
   * Like {@link #await}, for work that nothing can stop. A cancelled caller leaves it behind.
   *
   * @param discard gets the result that comes too late
   */
  public T awaitOrLeave(Consumer<T> discard) {
    return await(
        () -> {
          if (cancellation.isStopped()) {
            Daemons.POOL.execute(() -> discardLate(discard));
            cancellation.check();
          }
        });
  }

  private void discardLate(Consumer<T> discard) {
    try {
      discard.accept(await(() -> {}));
    } catch (RuntimeException e) {
      // There is no result to discard, and nobody to tell.
    }
  }

  /**
   * Waits until the work has ended, come what may, and returns or throws what it did.
   *
   * @param cancel called again and again once this thread is interrupted or cancelled, since a
   *     database ignores a cancellation that comes before its statement
   */
  public T await(Runnable cancel) {
    return await(() -> false, cancel);
  }

  T await(BooleanSupplier unwanted, Runnable cancel) {
    boolean interrupted = false;
    try {
      while (true) {
        try {
          return future.get(POLL_MILLIS, TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
          interrupted = true;
        } catch (TimeoutException e) {
          if (interrupted || cancellation.isStopped() || unwanted.getAsBoolean()) {
            cancel.run();
          }
        }
      }
    } catch (ExecutionException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      if (!interrupted && e.getCause() instanceof RuntimeException failure) {
        throw failure;
      }
      throw new FreshetException("the read was interrupted", e);
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
