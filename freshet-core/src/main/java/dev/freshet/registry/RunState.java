package dev.freshet.registry;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** How a run, or one dataset's part in it, ended. Only a run can be queued or running. */
public enum RunState {
  QUEUED,
  RUNNING,
  SUCCEEDED,
  FAILED,
  SKIPPED,
  CANCELLED;

  /** How a run with these results has ended. */
  public static RunState of(List<DatasetReport> datasets) {
    return Stream.of(FAILED, CANCELLED)
        .filter(worst -> datasets.stream().anyMatch(it -> it.state() == worst))
        .findFirst()
        .orElse(SUCCEEDED);
  }

  public boolean hasEnded() {
    return this != QUEUED && this != RUNNING;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
