package dev.freshet.registry;

import dev.freshet.definition.DatasetName;
import dev.freshet.definition.Json;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** What other processes exchange with an unfinished run: cancellation requests, and its waits. */
public final class RunSignals {
  private final Database database;

  RunSignals(Database database) {
    this.database = database;
  }

  /** Sets {@code cancelled_by}, which the process that executes {@code run} polls. */
  public void askToCancel(long run, String who) {
    database.execute(
        "update runs set cancelled_by = ? where id = ? and " + RunLog.UNFINISHED, who, run);
  }

  /** The unfinished runs that are to be cancelled, each with who asked. */
  public List<Map.Entry<Long, String>> toCancel() {
    return database.query(
        "select id, cancelled_by from runs where cancelled_by not null and " + RunLog.UNFINISHED,
        row -> Map.entry(row.getLong(1), row.getString(2)));
  }

  /** Replaces what the datasets of an unfinished run are waiting for. */
  public void saveWaits(long run, Map<DatasetName, String> waits) {
    database.execute("update runs set waits = ? where id = ?", Json.write(waits), run);
  }

  /** What datasets are waiting for, in any process. For each, the oldest run's wait is given. */
  public Map<DatasetName, String> getWaits() {
    return database
        .query(
            "select wait.key, wait.value from runs, json_each(waits) wait where "
                + RunLog.UNFINISHED
                + " order by runs.id",
            row -> Map.entry(DatasetName.parse(row.getString(1)), row.getString(2)))
        .stream()
        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue, (older, _) -> older));
  }
}
