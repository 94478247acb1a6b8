package dev.freshet.http.web;

import dev.freshet.app.Background;
import dev.freshet.app.ForcedRetry;
import dev.freshet.app.Freshet;
import dev.freshet.app.Runs;
import dev.freshet.definition.Method;
import dev.freshet.registry.DatasetReport;
import dev.freshet.registry.RunLog.Run;
import dev.freshet.registry.RunState;
import dev.freshet.run.LiveProgress;
import dev.freshet.strategy.UpdateOptions;
import gg.jte.models.runtime.JteModel;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Starting runs, and watching them. */
public final class RunPages {
  /** A run, and the datasets that it has yet to finish. */
  public record Watched(Run run, List<LiveProgress> progress) {
    public int total() {
      return Math.max(run.asked().size(), run.datasets().size() + progress.size());
    }

    /** From 0 to 100. */
    public int percent() {
      return (int)
          ((100.0 * run.datasets().size() + progress.stream().mapToInt(RunPages::percent).sum())
              / Math.max(1, total()));
    }

    public List<DatasetReport> failures() {
      return run.datasets().stream().filter(dataset -> dataset.state() == RunState.FAILED).toList();
    }
  }

  private record Asked(@Nullable Method method) {}

  private static final int PAGE_SIZE = 25;

  private RunPages() {}

  static void addTo(Router routes) {
    routes.post(
        "/update",
        visit -> {
          UpdateOptions options =
              new UpdateOptions(
                  visit.bind(Asked.class, "method").method(), null, null, false, false);
          List<String> targets = visit.all("targets");
          visit.start(visit.back(), updates -> updates.update(targets, targets.isEmpty(), options));
        });
    routes.get(
        "/runs",
        visit -> {
          List<Run> latest = runs(visit).latest(PAGE_SIZE, visit.number("before"));
          List<Watched> active =
              runs(visit).unfinished().stream().map(run -> watched(visit, run)).toList();
          visit.page(
              Section.RUNS,
              "Runs",
              Visit.HTML.runList(
                  active,
                  latest.stream().filter(run -> run.state().hasEnded()).toList(),
                  latest.size() < PAGE_SIZE
                      ? null
                      : To.of("/runs", "before", latest.get(PAGE_SIZE - 1).run()),
                  To.of("/runs", "before", visit.number("before")),
                  visit.user()));
        });
    routes.get(
        "/runs/{id}",
        visit -> {
          Run run = runs(visit).get(visit.call().id());
          visit.page(
              Section.RUNS,
              "Run " + run.run(),
              Visit.HTML.runPage(watched(visit, run), runs(visit).log(run.run()), visit.user()));
        });
    routes.get(
        "/runs/{id}/banner",
        visit ->
            visit.fragment(
                Visit.HTML.runBanner(
                    watched(visit, runs(visit).get(visit.call().id())), true, visit.user())));
    routes.post(
        "/runs/{id}/cancel",
        visit -> {
          runs(visit).cancel(visit.call().id(), Duration.ofSeconds(5));
          visit.go("/runs/" + visit.call().id());
        });
    routes.post(
        "/runs/{id}/force",
        visit -> {
          Freshet freshet = visit.freshet();
          long id = visit.call().id();
          String dataset = visit.required("dataset", "the dataset to update");
          String page = visit.back().startsWith("/runs/") ? To.dataset(dataset) : visit.back();
          visit.start(page, updates -> new ForcedRetry(freshet, updates).retryDataset(id, dataset));
        });
    routes.post(
        "/runs/{id}/retry",
        visit -> {
          long id = visit.call().id();
          visit.go(
              "/runs/" + Background.start(visit.freshet(), updates -> updates.retry(id)).run());
        });
  }

  /**
   * Whether a failure's message is a refusal that force overrides. The run log stores only text.
   */
  public static boolean requiresForce(@Nullable String message) {
    return message != null && message.contains("--force");
  }

  /** What stands above a page that started a run. Null if the visitor has no such run. */
  static @Nullable JteModel banner(Visit visit, long id) {
    return Attempt.of(
            () -> Visit.HTML.runBanner(watched(visit, runs(visit).get(id)), false, visit.user()))
        .value();
  }

  /** Below 100, since the size is a guess and the rows are still to be committed. */
  public static int percent(LiveProgress live) {
    return live.rowsExpected() == 0
        ? 0
        : (int) Math.min(99, 100 * live.rowsRead() / live.rowsExpected());
  }

  private static Watched watched(Visit visit, Run run) {
    return new Watched(run, runs(visit).progress(run.run()).orElse(List.of()));
  }

  private static Runs runs(Visit visit) {
    return new Runs(visit.freshet());
  }
}
