package dev.freshet.run;

import dev.freshet.definition.DatasetName;
import dev.freshet.registry.DatasetReport;

/** Hears how a run is going. Calls come from several threads, and must return quickly. */
public interface Progress {
  Progress NONE = new Progress() {};

  /** The run has its id, and may now have to wait for its turn. */
  default void queued(long run) {}

  /** The run has this many datasets to update, before any views that follow them. */
  default void begin(int datasets) {}

  /** Another update of the dataset is under way, and this one waits its turn. */
  default void waiting(DatasetName name) {}

  /** A wait on a source has begun. {@code description} is a noun phrase. */
  default void reportSourceWait(String description) {}

  default void started(DatasetName name) {}

  /** A read of the whole source starts, or starts again. The number is a guess, or 0. */
  default void expecting(DatasetName name, long rows) {}

  /** So many more rows have come. */
  default void read(DatasetName name, long rows) {}

  /** All of the dataset's rows are about to be indexed for search. */
  default void indexing(DatasetName name) {}

  /** A passing fault has stopped the dataset's update, which will be tried again. */
  default void retrying(DatasetName name, String cause) {}

  /** What lies behind a failure that is about to be reported. */
  default void failed(DatasetName name, Throwable cause) {}

  default void finished(DatasetReport report) {}

  /** Something went wrong after the run, and does not change its outcome. */
  default void warn(String message) {}
}
