package dev.freshet.http.web;

import dev.freshet.app.Connections;
import dev.freshet.app.Runs;
import dev.freshet.app.Status;
import dev.freshet.app.demo.Demo;

/** What is stale, failing, running and next; in a new home, how to begin. */
final class OverviewPage {
  private static final int RECENT_RUNS = 6;

  private OverviewPage() {}

  static void addTo(Router routes) {
    routes.get(
        "/",
        visit -> {
          Status.Report status = new Status(visit.freshet()).report();
          boolean begun =
              status.datasets().stream()
                  .anyMatch(
                      dataset ->
                          dataset.state() != Status.State.NOT_LOADED
                              || dataset.waitingFor() != null);
          visit.page(
              Section.OVERVIEW,
              "Overview",
              begun
                  ? Visit.HTML.overviewStatus(
                      status, new Runs(visit.freshet()).latest(RECENT_RUNS), visit.user())
                  : Visit.HTML.overviewStart(
                      visit.user(),
                      new Connections(visit.freshet()).list(),
                      status.datasets().size()));
        });
    routes.post(
        "/demo",
        visit ->
            visit.go(
                To.catalog(
                    new Demo(visit.freshet(), visit.call().updates(), () -> {})
                        .run(scene -> {})
                        .folder()),
                "The sample is loaded. Open a dataset, or search it under Discover."));
  }
}
