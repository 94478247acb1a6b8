package dev.freshet.run;

import dev.freshet.FreshetException;
import dev.freshet.definition.DatasetName;
import dev.freshet.registry.DataAge;
import dev.freshet.registry.DatasetReport;
import dev.freshet.registry.RunLog;
import dev.freshet.registry.RunState;
import dev.freshet.source.PassingFault;
import dev.freshet.store.Counts;
import dev.freshet.store.Store;
import dev.freshet.store.Version;
import dev.freshet.strategy.Meter;
import dev.freshet.strategy.Outcome;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.lang3.ObjectUtils;
import org.apache.commons.lang3.StringUtils;

/** Tells the run log and all who watch how a run is going, from any thread. */
final class Ledger {
  private final RunLog log;
  private final Ticket ticket;
  private final long run;
  private final Store store;
  private final Progress progress;
  private final Map<DatasetName, DatasetReport> reports = new ConcurrentHashMap<>();
  private final Set<DatasetName> changed = ConcurrentHashMap.newKeySet();
  private final Map<DatasetName, DatasetName> blockers = new ConcurrentHashMap<>();

  private final Map<DatasetName, Duration> replicaLags = new ConcurrentHashMap<>();
  private final Set<DatasetName> retainingDataAge = ConcurrentHashMap.newKeySet();
  private final Map<DatasetName, String> loggedWaits = new ConcurrentHashMap<>();

  Ledger(RunLog log, Ticket ticket, Store store, Progress progress) {
    this.log = log;
    this.ticket = ticket;
    this.run = ticket.run();
    this.store = store;
    this.progress = progress;
  }

  Progress progress() {
    return progress;
  }

  /** Shows how far a dataset's read has come. */
  Meter meter(DatasetName name) {
    return new Meter() {
      @Override
      public void expect(long rows) {
        ticket.showRunning(name, rows);
        progress.expecting(name, rows);
      }

      @Override
      public void add(long rows) {
        ticket.showRead(name, rows);
        progress.read(name, rows);
      }
    };
  }

  void waiting(DatasetName name) {
    note(name, "Waiting for another update of it");
    ticket.showWaiting(name);
    progress.waiting(name);
  }

  void connecting(DatasetName name) {
    note(name, "Taking a snapshot of the source");
    ticket.showRunning(name, 0);
  }

  /** Logs a wait on a source, unless it repeats the dataset's previous one. */
  void logWait(List<DatasetName> names, String description) {
    progress.reportSourceWait(description);
    for (DatasetName name : names) {
      if (!description.equals(loggedWaits.put(name, description))) {
        note(name, "Waiting for " + description);
      }
    }
  }

  /** Records the lag of a snapshot that the current attempt reads. The greatest one counts. */
  void recordReplicaLag(DatasetName name, Duration lag) {
    replicaLags.merge(name, lag, ObjectUtils::max);
  }

  /** Declares that an update of {@code name} that reads no source leaves its rows no fresher. */
  void retainDataAge(DatasetName name) {
    retainingDataAge.add(name);
  }

  void started(DatasetName name) {
    replicaLags.remove(name);
    note(name, "Updating");
    ticket.showRunning(name, 0);
    progress.started(name);
  }

  void indexing(DatasetName name) {
    note(name, "Building its search index");
    progress.indexing(name);
  }

  void postpone(DatasetName name, PassingFault fault, int retry, int limit) {
    String cause = FreshetException.describe(fault);
    note(name, "Retry %d of %d will follow, after: %s".formatted(retry, limit, cause));
    ticket.showWaiting(name);
    progress.retrying(name, cause);
  }

  void postponeWithReason(DatasetName name, String reason) {
    note(name, reason);
    ticket.showWaiting(name);
  }

  void succeed(DatasetName name, Optional<Version> before, Outcome outcome, double seconds) {
    note(name, summary(outcome));
    Version after = outcome.version();
    if (before.filter(version -> version.dataId().equals(after.dataId())).isEmpty()) {
      changed.add(name);
    }
    Optional<Counts> counts = Optional.ofNullable(outcome.counts());
    DatasetReport report =
        new DatasetReport(
            name,
            RunState.SUCCEEDED,
            outcome.method(),
            outcome.strategy(),
            outcome.rowsRead(),
            counts.map(Counts::inserted).orElse(null),
            counts.map(Counts::updated).orElse(null),
            counts.map(Counts::deleted).orElse(null),
            after.rowCount() - before.map(Version::rowCount).orElse(0L),
            after.rowCount(),
            after.note().sample(),
            seconds,
            StringUtils.trimToNull(String.join(". ", outcome.remarks())));
    DataAge age = new DataAge(Instant.now(), replicaLags.getOrDefault(name, Duration.ZERO));
    if (age.isLagging()) {
      report = report.with("Read from a replica with a lag of " + age.formatLag());
    }
    if (retainingDataAge.contains(name) && !replicaLags.containsKey(name)) {
      age = log.findDataAge(name).orElse(age);
    }
    DatasetReport earlier = reports.get(name);
    record(earlier == null ? report : earlier.mergeWith(report), age);
  }

  private static String summary(Outcome outcome) {
    Counts counts = outcome.counts();
    return "Succeeded, %s: %d read, %s%d stored"
        .formatted(
            Objects.requireNonNullElse(outcome.strategy(), "full"),
            outcome.rowsRead(),
            counts == null
                ? ""
                : "%d inserted, %d updated, %d deleted, "
                    .formatted(counts.inserted(), counts.updated(), counts.deleted()),
            outcome.version().rowCount());
  }

  /** The log gets the cause only if it is {@code harmless}: sure to quote no row. */
  void fail(DatasetName name, Throwable cause, double seconds, boolean harmless) {
    String why = FreshetException.describe(cause);
    note(name, harmless ? "Failed: " + why : "Failed. Its result has the cause");
    progress.failed(name, cause);
    blockers.put(name, name);
    recordUnchanged(name, RunState.FAILED, seconds, "Cannot update " + name + ": " + why);
  }

  void cancel(DatasetName name, double seconds) {
    cancel(name, seconds, ticket.cancellation().reason().orElseThrow());
  }

  void cancel(DatasetName name, double seconds, String why) {
    note(name, "Cancelled");
    if (hasSucceeded(name)) {
      // Only the repetition with its consistent folder is cancelled; the first commit remains.
      ticket.showFinished(name);
      return;
    }
    blockers.put(name, name);

    recordUnchanged(name, RunState.CANCELLED, seconds, "Kept as it was: " + why);
  }

  void skip(DatasetName name, String why) {
    note(name, "Skipped. " + why);
    recordUnchanged(name, RunState.SKIPPED, 0, why);
  }

  /** Adds to the message of a dataset's result, if the run has one. */
  void remark(DatasetName name, String remark) {
    Optional.ofNullable(reports.computeIfPresent(name, (same, report) -> report.with(remark)))
        .ifPresent(
            report ->
                log.record(run, report, log.findDataAge(name).orElseGet(DataAge::createCurrent)));
  }

  boolean hasResult(DatasetName name) {
    return reports.containsKey(name);
  }

  boolean hasSucceeded(DatasetName name) {
    DatasetReport report = reports.get(name);
    return report != null && report.state() == RunState.SUCCEEDED;
  }

  Set<DatasetName> changed() {
    return Set.copyOf(changed);
  }

  /** Skips a view, and in turn those that read it. */
  void block(DatasetName view, DatasetName failed) {
    blockers.put(view, failed);
    note(view, "Skipped, as an input was not updated");
    recordUnchanged(
        view, RunState.SKIPPED, 0, "Kept as it was, and now stale, because " + failed + " failed");
  }

  /**
   * The dataset whose failure or cancellation kept this one from being updated, which may be
   * itself.
   */
  Optional<DatasetName> blocker(DatasetName name) {
    return Optional.ofNullable(blockers.get(name));
  }

  boolean hasChanged(DatasetName name) {
    return changed.contains(name);
  }

  private void recordUnchanged(DatasetName name, RunState state, double seconds, String message) {
    Optional<Version> current;
    try {
      current = store.current(name);
    } catch (RuntimeException unreadable) {
      current = Optional.empty();
    }
    long rows = current.map(Version::rowCount).orElse(0L);
    boolean sample = current.filter(version -> version.note().sample()).isPresent();
    record(
        DatasetReport.createUnchanged(name, state, rows, sample, seconds, message),
        DataAge.createCurrent());
  }

  private void record(DatasetReport report, DataAge age) {
    log.record(run, report, age);
    boolean isFirstResult = reports.put(report.name(), report) == null;
    ticket.showFinished(report.name());
    if (isFirstResult) {
      progress.finished(report);
    }
  }

  private void note(DatasetName name, String text) {
    log.lines().add(run, name, text);
  }
}
