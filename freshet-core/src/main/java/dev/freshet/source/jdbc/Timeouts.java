package dev.freshet.source.jdbc;

import dev.freshet.source.PassingFault;
import dev.freshet.source.WaitPolicy;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The errors for waits that exceed a limit of their {@link WaitPolicy}. */
final class Timeouts {
  private Timeouts() {}

  /**
   * @param sourceLimit a setting of the source that is shorter than the policy's lock timeout
   */
  static PassingFault createLockError(
      String wait, WaitPolicy policy, @Nullable String sourceLimit) {
    String limit =
        sourceLimit == null
            ? "lock_timeout (" + format(policy.lockTimeout()) + ")"
            : "the source's " + sourceLimit;
    return new PassingFault(
        "the wait for %s exceeded %s. End the transaction that holds the lock, or raise %s"
            .formatted(
                wait,
                limit,
                sourceLimit == null
                    ? "lock_timeout"
                    : "that setting, which is shorter than lock_timeout"),
        null);
  }

  static PassingFault createStallError(String wait, WaitPolicy policy) {
    return createStallError(wait, policy, "Check the source and the network");
  }

  static PassingFault createStallError(String wait, WaitPolicy policy, String advice) {
    return new PassingFault(
        "the wait for %s exceeded stall_timeout (%s). %s, or raise stall_timeout"
            .formatted(wait, format(policy.stallTimeout()), advice),
        null);
  }

  private static String format(Duration timeout) {
    long seconds = timeout.toSeconds();
    return seconds > 0 && seconds % 60 == 0 ? timeout.toMinutes() + "m" : seconds + "s";
  }
}
