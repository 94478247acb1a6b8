package dev.freshet.run;

import dev.freshet.definition.DatasetName;

/**
 * How far a run has come with a dataset that it has not finished.
 *
 * @param rowsExpected a guess, or 0
 */
public record LiveProgress(DatasetName name, State state, long rowsRead, long rowsExpected) {
  public enum State {
    WAITING,
    RUNNING
  }
}
