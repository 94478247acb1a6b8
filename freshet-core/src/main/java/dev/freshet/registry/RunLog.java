package dev.freshet.registry;

import dev.freshet.definition.DatasetName;
import dev.freshet.definition.Definitions;
import dev.freshet.definition.Json;
import dev.freshet.definition.Names;
import dev.freshet.lock.Locks;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Every run and its results. A run holds a lock from its beginning to its end, so one that is
 * unfinished and unlocked has lost its process, and shows as failed.
 */
public final class RunLog {
  /**
   * A run as the log has it.
   *
   * @param request what was asked for, like {@code update sales --full}
   * @param origin who asked, like {@code cli}
   * @param asked the datasets that it was asked for, without the views that follow them
   * @param finished null while it runs, and if its process died
   */
  public record Run(
      long run,
      RunState state,
      String request,
      String origin,
      List<DatasetName> asked,
      Instant started,
      @Nullable Instant finished,
      List<DatasetReport> datasets) {}

  /** One dataset's part in one run. */
  public record Result(long run, Instant finished, DatasetReport report) {}

  private static final String RUNS =
      "select id, state, request, origin, started, finished, asked from runs ";
  static final String UNFINISHED = "state in ('QUEUED', 'RUNNING')";

  private final Database database;
  private final Locks locks;
  private final RunLines lines;
  private final Map<Long, Locks.Lock> running = new ConcurrentHashMap<>();

  private final LastResults lastResults;
  private final Supplier<Definitions> definitions;

  RunLog(Database database, Locks locks, Supplier<Definitions> definitions) {
    this.lastResults = new LastResults(database);
    this.definitions = definitions;
    this.database = database;
    this.locks = locks;
    this.lines = new RunLines(database);
  }

  public RunSignals getSignals() {
    return new RunSignals(database);
  }

  public RunLines lines() {
    return lines;
  }

  /**
   * Adds a queued run and returns its id.
   *
   * @param recipe what it takes to ask for the same again, or null if that cannot be done
   */
  public long begin(
      String request, String origin, Set<DatasetName> asked, @Nullable String recipe) {
    // The lock is taken before the commit, so that no process sees the run without it.
    List<Locks.Lock> acquired = new ArrayList<>();
    try {
      long runId =
          database.transaction(
              () -> {
                long id =
                    database
                        .query(
                            "insert into runs (request, origin, state, started, asked, recipe)"
                                + " values (?, ?, ?, ?, ?, ?) returning id",
                            row -> row.getLong(1),
                            request,
                            origin,
                            RunState.QUEUED.name(),
                            System.currentTimeMillis(),
                            Json.write(asked),
                            recipe)
                        .get(0);
                acquired.add(locks.acquire(lockName(id), () -> {}));
                return id;
              });
      running.put(runId, acquired.removeFirst());
      return runId;
    } finally {
      // After a failed commit, the next run gets the same id and needs this lock.
      acquired.forEach(Locks.Lock::close);
    }
  }

  /** The run has left the queue. */
  public void start(long run) {
    database.execute("update runs set state = ? where id = ?", RunState.RUNNING.name(), run);
  }

  public Optional<String> recipe(long run) {
    return database
        .query(
            "select recipe from runs where id = ? and recipe not null",
            row -> row.getString(1),
            run)
        .stream()
        .findFirst();
  }

  /** Saves a dataset's result. If it has succeeded, its rows are current. */
  public void record(long run, DatasetReport report) {
    record(run, report, DataAge.createCurrent());
  }

  /** Saves a dataset's result. {@code age} applies only if it has succeeded. */
  public void record(long run, DatasetReport report, DataAge age) {
    Result result = new Result(run, Instant.now(), report);
    database.atomically(
        () -> {
          insertResult(result);
          lines.flush();
          lastResults.saveResult(result, age);
        });
  }

  private void insertResult(Result result) {
    database.execute(
        "replace into results values (?, ?, ?, ?)",
        result.run(),
        result.report().name().key(),
        result.finished().toEpochMilli(),
        Json.write(result.report()));
  }

  /**
   * Ends a run. Its report has the datasets in the order in which they were recorded.
   *
   * @param broke whether it has failed, whatever its datasets did
   */
  public RunReport finish(long run, boolean broke) {
    try {
      List<DatasetReport> datasets = reports(run);
      RunState state = broke ? RunState.FAILED : RunState.of(datasets);
      lines.add(run, null, "Ended: " + state);
      database.atomically(
          () -> {
            lines.flush();
            database.execute(
                "update runs set state = ?, finished = ?, waits = '{}' where id = ?",
                state.name(),
                System.currentTimeMillis(),
                run);
          });
      return new RunReport(run, state, datasets);
    } finally {
      Optional.ofNullable(running.remove(run)).ifPresent(Locks.Lock::close);
    }
  }

  /** The newest runs with an id below {@code before}, newest first. */
  public List<Run> list(int limit, long before) {
    failOrphans();
    return database.query(
        RUNS + "where id < ? order by id desc limit ?", this::readRun, before, limit);
  }

  /** The same, of those that were asked for one of the datasets or have a result for it. */
  public List<Run> list(int limit, long before, Set<DatasetName> among) {
    failOrphans();
    return database.query(
        "with among as (select value from json_each(?)) "
            + RUNS
            + "where id < ? and (exists (select 1 from results where run = runs.id and +dataset in"
            + " among) or exists (select 1 from json_each(asked) where lower(value) in among))"
            + " order by id desc limit ?",
        this::readRun,
        Json.write(among.stream().map(DatasetName::key).toList()),
        before,
        limit);
  }

  /** A dataset's results in the runs with an id below {@code before}, newest first. */
  public List<Result> results(DatasetName dataset, int limit, long before) {
    return database.query(
        "select run, finished, report from results where dataset = ? and run < ?"
            + " order by run desc limit ?",
        RunLog::readResult,
        dataset.key(),
        before,
        limit);
  }

  /** The runs of any process that are queued or running, oldest first. */
  public List<Run> unfinished() {
    failOrphans();
    return database.query(RUNS + "where " + UNFINISHED + " order by id", this::readRun);
  }

  /** The datasets that a run of any process has taken up and not finished. */
  public Set<DatasetName> underWay() {
    failOrphans();
    Set<DatasetName> names = new HashSet<>();
    unfinishedIds().forEach(run -> names.addAll(listUnfinishedDatasets(run, List.of())));
    return names;
  }

  /** The datasets without a result, among {@code requested} and those in the run's log lines. */
  private Set<DatasetName> listUnfinishedDatasets(long run, List<DatasetName> requested) {
    Set<DatasetName> names = new TreeSet<>(requested);
    lines.of(run).forEach(line -> Optional.ofNullable(line.dataset()).ifPresent(names::add));
    reports(run).forEach(report -> names.remove(report.name()));
    return names;
  }

  public Optional<Run> get(long run) {
    failOrphans();
    return database.query(RUNS + "where id = ?", this::readRun, run).stream().findFirst();
  }

  /**
   * The last time that a dataset was updated or failed to be. Being skipped or cancelled does not
   * count.
   */
  public Optional<Result> last(DatasetName dataset) {
    return lastResults.findLatest(dataset);
  }

  /** Whether an update of the dataset failed, and none has succeeded since. */
  public boolean hasFailed(DatasetName dataset) {
    return last(dataset).filter(last -> last.report().state() == RunState.FAILED).isPresent();
  }

  public Optional<Result> lastSuccess(DatasetName dataset) {
    return lastResults.findSuccess(dataset);
  }

  /** Empty if no update of {@code dataset} has succeeded. */
  public Optional<DataAge> findDataAge(DatasetName dataset) {
    return lastResults.findDataAge(dataset);
  }

  /** The datasets for which {@link #hasFailed} is true, with their names in lower case. */
  public List<DatasetName> listFailedDatasets() {
    failOrphans();
    return lastResults.listFailedDatasets();
  }

  void clampTimes(Instant limit, Instant now) {
    lastResults.clampTimes(limit, now);
  }

  /**
   * Deletes the ended runs that began before a time or are not among the newest, with their results
   * and lines, and returns how many. Those that gave a dataset its last results stay.
   */
  public int trim(Instant before, int newest) {
    failOrphans();
    return database
        .query(
            """
            delete from runs where state not in (?, ?) and id not in (select run from last_results)
            and (started < ? or id <= (select id from runs order by id desc limit 1 offset ?)) returning id
            """,
            row -> row.getLong(1),
            RunState.QUEUED.name(),
            RunState.RUNNING.name(),
            before.toEpochMilli(),
            newest)
        .size();
  }

  /** Forgets a dataset's last results. Its runs stay. */
  public void forget(DatasetName dataset) {
    lastResults.deleteResults(dataset);
  }

  /** Takes all that they say of a folder's datasets out of the runs. */
  public void erase(String folder) {
    List<String> named =
        database.query(
            "select dataset from results union select dataset from run_lines where dataset not null"
                + " union select value from runs, json_each(asked)",
            row -> row.getString(1));
    for (String name : named) {
      if (Names.same(DatasetName.parse(name).folder(), folder)) {
        database.execute("delete from results where dataset = ?", name);
        database.execute("delete from run_lines where dataset = ?", name);
        database.execute(
            "update runs set asked = (select json_group_array(value) from json_each(asked) where"
                + " value <> ?) where ? in (select value from json_each(asked))",
            name,
            name);
      }
    }
  }

  /** Lets go of unfinished runs, as the end of the process would. */
  void abandon() {
    running.values().forEach(Locks.Lock::close);
    running.clear();
  }

  static Result readResult(ResultSet row) throws SQLException {
    return new Result(
        row.getLong(1),
        Instant.ofEpochMilli(row.getLong(2)),
        Json.read(row.getString(3), DatasetReport.class));
  }

  private List<Long> unfinishedIds() {
    return database.query("select id from runs where " + UNFINISHED, row -> row.getLong(1));
  }

  /** Fails the runs whose process has died, and the datasets that they left unfinished. */
  public void failOrphans() {
    for (long run : unfinishedIds()) {
      Optional<Locks.Lock> free = locks.tryAcquire(lockName(run));
      free.ifPresent(Locks.Lock::close);
      if (free.isPresent()) {
        database.atomically(() -> failOrphan(run));
      }
    }
  }

  private void failOrphan(long run) {
    if (unfinishedIds().contains(run)) {
      Run orphan = database.query(RUNS + "where id = ?", this::readRun, run).getFirst();
      if (orphan.state() == RunState.RUNNING) {
        listUnfinishedDatasets(run, orphan.asked()).stream()
            .filter(definitions.get().datasets()::containsKey)
            .forEach(name -> failOrphanedDataset(orphan, name));
      }
      database.execute("update runs set state = ? where id = ?", RunState.FAILED.name(), run);
      lines.add(run, null, "Found failed: its process ended before it did");
      lines.flush();
    }
  }

  private void failOrphanedDataset(Run orphan, DatasetName name) {
    Optional<Result> last = last(name);
    String message =
        "Cannot update %s: the process of run %d ended before the update finished. Run: freshet update %s"
            .formatted(name, orphan.run(), name);
    long rowCount = last.map(previous -> previous.report().rows()).orElse(0L);
    boolean isSample = last.filter(previous -> previous.report().sample()).isPresent();
    Result result =
        new Result(
            orphan.run(),
            Instant.now(),
            DatasetReport.createUnchanged(name, RunState.FAILED, rowCount, isSample, 0, message));
    insertResult(result);
    if (last.filter(other -> other.run() > orphan.run()).isEmpty()) {
      lastResults.saveResult(result, DataAge.createCurrent());
    }
  }

  private Run readRun(ResultSet row) throws SQLException {
    return new Run(
        row.getLong(1),
        RunState.valueOf(row.getString(2)),
        row.getString(3),
        row.getString(4),
        List.of(Json.read(row.getString(7), DatasetName[].class)),
        Instant.ofEpochMilli(row.getLong(5)),
        row.getObject(6) == null ? null : Instant.ofEpochMilli(row.getLong(6)),
        reports(row.getLong(1)));
  }

  private List<DatasetReport> reports(long run) {
    return database.query(
        "select report from results where run = ? order by rowid",
        row -> Json.read(row.getString(1), DatasetReport.class),
        run);
  }

  private static String lockName(long run) {
    return "run " + run;
  }
}
