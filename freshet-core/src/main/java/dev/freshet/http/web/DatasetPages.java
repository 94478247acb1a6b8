package dev.freshet.http.web;

import dev.freshet.app.Datasets;
import dev.freshet.app.Graph;
import dev.freshet.app.History;
import dev.freshet.app.Redefinition;
import dev.freshet.app.Remove;
import dev.freshet.app.Runs;
import dev.freshet.app.Undo;
import dev.freshet.app.Verify;
import dev.freshet.engine.Page;
import dev.freshet.registry.RunLog;
import dev.freshet.strategy.UpdateOptions;
import gg.jte.models.runtime.JteModel;
import java.util.List;
import java.util.function.BiFunction;

/** The tabs of a dataset that tell about it, and the actions on it as a whole. */
final class DatasetPages {
  private static final String PATH = "/datasets/{name}";
  private static final int RESULTS = 40;
  private static final int VERSIONS = 25;
  private static final int CHANGED_ROWS = 200;

  private DatasetPages() {}

  static void addTo(Router routes) {
    tab(routes, "columns", (visit, subject) -> Visit.HTML.datasetColumns(subject));
    routes.get(
        PATH + "/profile",
        visit ->
            visit.fragment(
                Visit.HTML.datasetProfile(
                    visit
                        .call()
                        .bounded(() -> new Datasets(visit.freshet()).profile(visit.name())))));
    tab(
        routes,
        "updates",
        (visit, subject) -> {
          List<RunLog.Result> results =
              new Runs(visit.freshet()).results(subject.name(), RESULTS, null);
          return Visit.HTML.datasetUpdates(subject, results, Plot.history(results));
        });
    tab(
        routes,
        "versions",
        (visit, subject) -> {
          List<History.Entry> versions = new History(visit.freshet()).versions(subject.name());
          Pager pager = Pager.of(visit, subject.url("versions"), VERSIONS, versions.size());
          return Visit.HTML.datasetVersions(subject, pager.slice(versions), pager);
        });
    routes.get(
        PATH + "/changes",
        visit ->
            visit
                .call()
                .bounded(
                    () -> {
                      new History(visit.freshet())
                          .changes(
                              visit.name(),
                              visit.number("version"),
                              changed ->
                                  visit.fragment(
                                      Visit.HTML.datasetChanges(
                                          changed,
                                          Page.of(changed.rows().first(CHANGED_ROWS)),
                                          CHANGED_ROWS)));
                      return true;
                    }));
    tab(
        routes,
        "lineage",
        (visit, subject) ->
            Visit.HTML.datasetLineage(
                subject, Drawing.of(Graph.around(visit.freshet(), subject.name()))));
    tab(routes, "verify", (visit, subject) -> Visit.HTML.datasetVerify(subject));
    routes.post(
        PATH + "/verify",
        visit -> {
          UpdateOptions options =
              new UpdateOptions(
                  null,
                  visit.optional("where"),
                  null,
                  visit.checked("force"),
                  visit.checked("repair"));
          Subject subject = Subject.of(visit);
          visit.fragment(
              Visit.HTML.datasetVerdict(
                  subject,
                  new Verify(visit.freshet(), visit.call().updates())
                      .run(List.of(subject.name()), false, options)
                      .datasets()
                      .get(0),
                  options.where()));
        });
    tab(routes, "reload", (visit, subject) -> Visit.HTML.datasetReload(subject));
    tab(routes, "access", (visit, subject) -> AccessPages.of(visit, subject.folder()));

    routes.post(
        PATH + "/rollback",
        visit -> {
          Undo.Outcome outcome = undo(visit).rollback(visit.name(), visit.number("version"));
          visit.go(
              To.dataset(visit.name(), "versions"),
              "Rolled back to version %d, with %s."
                  .formatted(outcome.restores(), Show.count(outcome.rows(), "row")));
        });
    routes.post(
        PATH + "/clear",
        visit -> {
          undo(visit).clear(visit.name(), true);
          visit.go(
              To.dataset(visit.name(), "versions"),
              "Cleared. The next update is a full one, and you can still roll back.");
        });
    routes.post(
        PATH + "/remove",
        visit -> {
          Subject subject = Subject.of(visit);
          new Remove(visit.freshet(), Redefinition.Mode.DELETE_DATA, () -> {})
              .dataset(subject.name());
          visit.go(
              subject.folder().project() ? To.listing(subject.folder()) : "/catalog",
              "Removed " + subject.name() + ".");
        });
  }

  static void tab(Router routes, String tab, BiFunction<Visit, Subject, JteModel> body) {
    routes.get(
        tab.isEmpty() ? PATH : PATH + "/" + tab,
        visit -> {
          Subject subject = Subject.of(visit);
          subject.show(visit, tab, body.apply(visit, subject));
        });
  }

  private static Undo undo(Visit visit) {
    return new Undo(visit.freshet(), visit.call().updates(), () -> {});
  }
}
