package dev.freshet.registry;

import java.time.Duration;
import java.time.Instant;
import org.apache.commons.lang3.time.DurationFormatUtils;

/**
 * How current a successful update left a dataset's rows.
 *
 * @param updatedAt the end of the last update that read its source or inputs
 * @param replicaLag how far that source was behind its primary
 */
public record DataAge(Instant updatedAt, Duration replicaLag) {
  /** The age of rows that have just been read from a primary. */
  public static DataAge createCurrent() {
    return new DataAge(Instant.now(), Duration.ZERO);
  }

  /** The time up to which the rows have all of the primary's commits. */
  public Instant getFreshAsOf() {
    return updatedAt.minus(replicaLag);
  }

  /** Whether the lag is long enough to report: at least one second. */
  public boolean isLagging() {
    return replicaLag.toSeconds() > 0;
  }

  /** The lag in words, such as {@code 2 minutes 5 seconds}. */
  public String formatLag() {
    return DurationFormatUtils.formatDurationWords(replicaLag.toMillis(), true, true);
  }
}
