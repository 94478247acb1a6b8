package dev.freshet.registry;

import dev.freshet.definition.DatasetName;
import dev.freshet.definition.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Each dataset's last successful result, and its last failure if no success has followed. */
final class LastResults {
  private final Database database;

  LastResults(Database database) {
    this.database = database;
  }

  /** Saves a result, unless it is a skip or a cancellation. The caller holds a transaction. */
  void saveResult(RunLog.Result result, DataAge age) {
    DatasetReport report = result.report();
    boolean successful = report.state() == RunState.SUCCEEDED;
    if (successful) {
      deleteResults(report.name());
    } else if (report.state() != RunState.FAILED) {
      return;
    }
    database.execute(
        "replace into last_results values (?, ?, ?, ?, ?, ?, ?)",
        report.name().key(),
        successful,
        result.run(),
        result.finished().toEpochMilli(),
        Json.write(report),
        age.updatedAt().toEpochMilli(),
        age.replicaLag().toMillis());
  }

  void deleteResults(DatasetName dataset) {
    database.execute("delete from last_results where dataset = ?", dataset.key());
  }

  Optional<RunLog.Result> findLatest(DatasetName dataset) {
    return findResult(dataset, "order by successful");
  }

  Optional<RunLog.Result> findSuccess(DatasetName dataset) {
    return findResult(dataset, "and successful");
  }

  Optional<DataAge> findDataAge(DatasetName dataset) {
    return database
        .query(
            "select updated, replica_lag from last_results where dataset = ? and successful",
            row ->
                new DataAge(
                    Instant.ofEpochMilli(row.getLong(1)), Duration.ofMillis(row.getLong(2))),
            dataset.key())
        .stream()
        .findFirst();
  }

  List<DatasetName> listFailedDatasets() {
    return database.query(
        "select dataset from last_results where not successful order by dataset",
        row -> DatasetName.parse(row.getString(1)));
  }

  /** Sets the times that are later than {@code limit} to {@code now}. */
  void clampTimes(Instant limit, Instant now) {
    if (!database
        .query(
            "select 1 from last_results where finished > ? limit 1",
            _ -> true,
            limit.toEpochMilli())
        .isEmpty()) {
      database.execute(
          "update last_results set finished = ?, updated = min(updated, ?) where finished > ?",
          now.toEpochMilli(),
          now.toEpochMilli(),
          limit.toEpochMilli());
    }
  }

  private Optional<RunLog.Result> findResult(DatasetName dataset, String clause) {
    return database
        .query(
            "select run, finished, report from last_results where dataset = ? " + clause,
            RunLog::readResult,
            dataset.key())
        .stream()
        .findFirst();
  }
}
