package dev.freshet.app;

import java.time.Duration;

/** Ends the runs of this process before it exits. */
public final class RunShutdown {
  private RunShutdown() {}

  /** Cancels all runs and refuses new ones. Returns when they have ended. */
  public static void cancelRuns(Freshet freshet, String reason) {
    freshet.queue().stop(Duration.ZERO, reason);
  }
}
