package dev.freshet.http.web;

import dev.freshet.app.Datasets;
import dev.freshet.app.Query;
import dev.freshet.definition.DatasetName;
import dev.freshet.engine.Page;
import dev.freshet.http.Urls;
import java.util.ArrayList;
import java.util.List;

/** The SQL console. */
final class ConsolePage {
  private static final int MOST_ROWS = 1_000;

  /** Jetty takes 8 KB of address and headers. */
  private static final int LONGEST_ADDRESS = 6_000;

  private ConsolePage() {}

  static void addTo(Router routes) {
    routes.get(
        "/sql",
        visit -> {
          Datasets datasets = new Datasets(visit.freshet());
          String dataset = visit.optional("dataset");
          visit.page(
              Section.SQL,
              "SQL",
              Visit.HTML.consolePage(
                  datasets.names(null).stream().map(DatasetName::toString).toList(),
                  dataset == null ? "" : datasets.show(dataset).startQuery()));
        });
    routes.post(
        "/sql",
        visit -> {
          String sql = visit.required("sql", "a query");
          List<String> notices = new ArrayList<>();
          long start = System.nanoTime();
          Page rows =
              visit
                  .call()
                  .bounded(() -> new Query(visit.freshet(), notices::add).page(sql, MOST_ROWS + 1));
          boolean more = rows.rows().size() > MOST_ROWS;
          visit.fragment(
              Visit.HTML.consoleResult(
                  rows.first(MOST_ROWS),
                  more,
                  (System.nanoTime() - start) / 1e9,
                  notices,
                  Urls.encode(sql).length() > LONGEST_ADDRESS ? null : sql,
                  visit.user()));
        });
    routes.get("/sql/export", visit -> DataPage.export(visit, "result", visit.text("sql")));
  }
}
