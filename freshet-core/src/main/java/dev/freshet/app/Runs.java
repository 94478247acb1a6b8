package dev.freshet.app;

import dev.freshet.Cancellation;
import dev.freshet.NotFoundException;
import dev.freshet.UsageException;
import dev.freshet.access.Clearance;
import dev.freshet.definition.DatasetName;
import dev.freshet.registry.Right;
import dev.freshet.registry.RunLines;
import dev.freshet.registry.RunLog;
import dev.freshet.registry.RunLog.Run;
import dev.freshet.run.LiveProgress;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What ran in a home, and what is running. */
public final class Runs {
  private final Freshet freshet;

  public Runs(Freshet freshet) {
    this.freshet = freshet;
  }

  /** Newest first. */
  public List<Run> latest(int limit) {
    return latest(limit, null);
  }

  /** The page of runs that follows the one with this id, or for null the first page. */
  public List<Run> latest(int limit, @Nullable Long beforeId) {
    Guard guard = freshet.guard();
    RunLog log = freshet.registry().runs();
    List<Run> runs =
        guard.isAdmin()
            ? log.list(checked(limit), bound(beforeId))
            : log.list(checked(limit), bound(beforeId), guard.visible().datasets().keySet());
    return runs.stream().flatMap(run -> guard.shown(run).stream()).toList();
  }

  /** Those that are queued or running, oldest first. */
  public List<Run> unfinished() {
    Guard guard = freshet.guard();
    return freshet.registry().runs().unfinished().stream()
        .flatMap(run -> guard.shown(run).stream())
        .toList();
  }

  /** One dataset's results, newest first, in pages as for {@link #latest}. */
  public List<RunLog.Result> results(String dataset, int limit, @Nullable Long beforeId) {
    Guard guard = freshet.guard();
    DatasetName name = guard.dataset(dataset, Right.READ).name();
    return freshet.registry().runs().results(name, checked(limit), bound(beforeId)).stream()
        .map(
            result ->
                new RunLog.Result(result.run(), result.finished(), guard.shown(result.report())))
        .toList();
  }

  private static int checked(int limit) {
    if (limit < 1) {
      throw new UsageException("Cannot list " + limit + " runs: the limit must be at least 1");
    }
    return limit;
  }

  private static long bound(@Nullable Long beforeId) {
    return Objects.requireNonNullElse(beforeId, Long.MAX_VALUE);
  }

  /** What a run has done so far, oldest first. */
  public List<RunLines.Line> log(long id) {
    Guard guard = freshet.guard();
    Run run = get(id);
    return freshet.registry().runs().lines().of(id).stream()
        .filter(line -> line.dataset() == null || guard.seesThrough(line.dataset()))
        .map(
            line ->
                line.dataset() == null && line.text().startsWith("Ended")
                    ? new RunLines.Line(line.time(), null, "Ended: " + run.state())
                    : line)
        .toList();
  }

  /** The datasets that a run has yet to finish. Empty unless it is under way in this process. */
  public Optional<List<LiveProgress>> progress(long id) {
    Clearance clearance = freshet.guard().clearance();
    return freshet
        .queue()
        .progress(id)
        .map(all -> all.stream().filter(live -> clearance.mayRead(live.name())).toList());
  }

  /**
   * Stops a run of any process. What it has committed stays.
   *
   * @param patience how long to wait for it to end
   * @return the run as it is then
   */
  public Run cancel(long id, Duration patience) {
    Run run = controlled(id);
    if (run.state().hasEnded()) {
      throw new UsageException(
          "Cannot cancel run " + id + ": it has ended already, as " + run.state());
    }
    freshet.registry().runs().getSignals().askToCancel(id, freshet.caller().name());
    Cancellation wait = new Cancellation().part(patience, "the run goes on");
    while (!run.state().hasEnded() && !wait.isStopped()) {
      wait.sleep(Duration.ofMillis(Cancellation.POLL_MILLIS));
      run = get(id);
    }
    return get(id);
  }

  public Run get(long id) {
    return freshet
        .registry()
        .runs()
        .get(id)
        .flatMap(freshet.guard()::shown)
        .orElseThrow(
            () -> new NotFoundException("There is no run " + id + ". See what ran: freshet runs"));
  }

  /** The whole of a run that the caller may cancel or retry. */
  Run controlled(long id) {
    Run run = freshet.registry().runs().get(get(id).run()).orElseThrow();
    freshet.guard().requireControl(run);
    return run;
  }
}
