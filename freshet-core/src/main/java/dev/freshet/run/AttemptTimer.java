package dev.freshet.run;

import java.time.Duration;

/** Measures the time that counts towards a dataset's {@code timeout}. Thread-safe. */
final class AttemptTimer {
  private Duration accumulated;
  private long resumedNanos = System.nanoTime();
  private boolean paused;

  /** Starts at {@code elapsed}. */
  AttemptTimer(Duration elapsed) {
    this.accumulated = elapsed;
  }

  synchronized Duration getElapsed() {
    return paused ? accumulated : accumulated.plusNanos(System.nanoTime() - resumedNanos);
  }

  /** Runs {@code action}, such as a wait for a local permit, without counting its duration. */
  void runPaused(Runnable action) {
    setPaused(true);
    try {
      action.run();
    } finally {
      setPaused(false);
    }
  }

  private synchronized void setPaused(boolean paused) {
    accumulated = getElapsed();
    resumedNanos = System.nanoTime();
    this.paused = paused;
  }
}
