package dev.freshet.registry;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.freshet.definition.DatasetName;
import dev.freshet.definition.Method;
import org.jspecify.annotations.Nullable;

/**
 * What a run did to one dataset. {@code inserted}, {@code updated} and {@code deleted} are null
 * after a full update.
 *
 * @param rowsRead whole rows that came from the source; for a view, the input rows it processed
 * @param rows how many the dataset has now
 * @param sample whether they are a sample, or built on one; left out of JSON where false
 */
public record DatasetReport(
    DatasetName name,
    RunState state,
    @Nullable Method method,
    @Nullable String strategy,
    long rowsRead,
    @Nullable Long inserted,
    @Nullable Long updated,
    @Nullable Long deleted,
    long netAdded,
    long rows,
    @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean sample,
    double seconds,
    @Nullable String message) {
  /** The same, with one more sentence in its message. */
  public DatasetReport with(String remark) {
    return saying(message == null ? remark : message + ". " + remark);
  }

  public DatasetReport saying(@Nullable String other) {
    return new DatasetReport(
        name, state, method, strategy, rowsRead, inserted, updated, deleted, netAdded, rows, sample,
        seconds, other);
  }

  /** The report of this successful update followed by {@code later} in the same run. */
  public DatasetReport mergeWith(DatasetReport later) {
    DatasetReport leading = method == Method.FULL ? this : later;
    return new DatasetReport(
        name,
        later.state,
        leading.method,
        leading.strategy,
        rowsRead + later.rowsRead,
        addCounts(inserted, later.inserted),
        addCounts(updated, later.updated),
        addCounts(deleted, later.deleted),
        netAdded + later.netAdded,
        later.rows,
        later.sample,
        seconds + later.seconds,
        later.message == null ? message : later.message);
  }

  private static @Nullable Long addCounts(@Nullable Long first, @Nullable Long second) {
    return first == null || second == null ? null : first + second;
  }

  /** The report of a dataset that the run left as it was. */
  public static DatasetReport createUnchanged(
      DatasetName name,
      RunState state,
      long rowCount,
      boolean sample,
      double seconds,
      String message) {
    return new DatasetReport(
        name, state, null, null, 0, null, null, null, 0, rowCount, sample, seconds, message);
  }
}
