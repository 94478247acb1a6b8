package dev.freshet.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Waiting for what another thread or process does. */
public final class Poll {
  private Poll() {}

  /** Polls for up to half a minute. */
  public static void until(BooleanSupplier condition) {
    Instant deadline = Instant.now().plusSeconds(30);
    while (!condition.getAsBoolean()) {
      assertThat(Instant.now()).as("the end of waiting").isBefore(deadline);
      LockSupport.parkNanos(10_000_000);
    }
  }
}
