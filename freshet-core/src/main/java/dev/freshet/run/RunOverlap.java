package dev.freshet.run;

import dev.freshet.definition.DatasetName;
import java.util.Set;

/** Lets the runs of one schedule overlap without updating the same datasets. */
public interface RunOverlap {
  /** For a run that no schedule started. */
  RunOverlap NONE = new RunOverlap() {};

  /** Returns those of {@code datasets} that this run must leave to another run of its schedule. */
  default Set<DatasetName> findExcluded(Set<DatasetName> datasets) {
    return Set.of();
  }

  /**
   * Called repeatedly, on the thread that started the run.
   *
   * @param unfinished the datasets that the run may still update
   * @param blocked whether all of the run's remaining tasks are waiting
   */
  default void reportProgress(Set<DatasetName> unfinished, boolean blocked) {}
}
