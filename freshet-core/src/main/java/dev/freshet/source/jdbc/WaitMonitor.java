package dev.freshet.source.jdbc;

import dev.freshet.Daemons;
import dev.freshet.source.WaitPolicy;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Watches one blocking operation from another thread, until closed. It reports a pause in progress
 * to the policy's listener, and runs an action once the pause exceeds the stall timeout.
 */
final class WaitMonitor implements AutoCloseable {
  private static final long POLL_MILLIS = 100;
  private static final Duration REPORT_DELAY = Duration.ofSeconds(1);

  private final WaitPolicy policy;
  private final Supplier<String> description;
  private final LongSupplier progress;
  private final CountDownLatch closed = new CountDownLatch(1);
  private WaitPolicy.@Nullable Wait reported;
  private volatile @Nullable String stalledOn;

  private WaitMonitor(WaitPolicy policy, Supplier<String> description, LongSupplier progress) {
    this.policy = policy;
    this.description = description;
    this.progress = progress;
  }

  /**
   * Starts watching.
   *
   * @param description what the operation currently waits for
   * @param progress any number that changes while the operation is not waiting
   * @param onStall runs at most once, on the monitor's thread
   */
  static WaitMonitor start(
      WaitPolicy policy,
      Supplier<String> description,
      LongSupplier progress,
      Consumer<WaitMonitor> onStall) {
    WaitMonitor monitor = new WaitMonitor(policy, description, progress);
    Daemons.POOL.execute(() -> monitor.poll(onStall));
    return monitor;
  }

  /** Only reports a wait, for an operation that enforces its own limit. */
  static WaitMonitor startReporting(WaitPolicy policy, String description) {
    return start(policy, () -> description, () -> 0, _ -> {});
  }

  private void poll(Consumer<WaitMonitor> onStall) {
    long lastProgress = progress.getAsLong();
    long pauseStart = System.nanoTime();
    while (!awaitClose(Duration.ofMillis(POLL_MILLIS))) {
      long currentProgress = progress.getAsLong();
      if (currentProgress != lastProgress) {
        lastProgress = currentProgress;
        pauseStart = System.nanoTime();
        endReport();
      }
      Duration pause = Duration.ofNanos(System.nanoTime() - pauseStart);
      if (pause.compareTo(REPORT_DELAY) >= 0) {
        beginReport();
      }
      if (pause.compareTo(policy.stallTimeout()) >= 0 && stalledOn == null) {
        stalledOn = description.get();
        onStall.accept(this);
      }
    }
  }

  /** Returns whether the monitor was closed within {@code timeout}. */
  boolean awaitClose(Duration timeout) {
    try {
      return closed.await(timeout.toMillis(), TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return true;
    }
  }

  boolean isOpen() {
    return closed.getCount() > 0;
  }

  /** The description of the wait that exceeded the stall timeout, if one has. */
  Optional<String> getStalledWait() {
    return Optional.ofNullable(stalledOn);
  }

  private synchronized void beginReport() {
    if (reported == null && isOpen()) {
      reported = policy.listener().beginWait(description.get());
    }
  }

  private synchronized void endReport() {
    if (reported != null) {
      reported.close();
      reported = null;
    }
  }

  @Override
  public synchronized void close() {
    closed.countDown();
    endReport();
  }
}
