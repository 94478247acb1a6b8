package dev.freshet.bench;

import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** How long a server takes to send its pages, with many datasets and a large one. */
final class PagesScenario {
  private static final int DATASETS = 1000;
  private static final String LARGE = "/datasets/bench.lineitem";
  private static final List<String> PAGES =
      List.of(
          "/",
          "/catalog",
          "/catalog?q=copy_99",
          "/schedules",
          "/runs",
          "/runs/1",
          "/sql",
          "/discover",
          "/connections/source",
          "/datasets/many.copy_1/lineage",
          LARGE,
          LARGE + "?page=100000",
          LARGE + "?sort=l_extendedprice&desc=true",
          LARGE + "?column=l_comment&test=contains&value=slyly+final",
          LARGE + "/columns",
          LARGE + "/updates",
          LARGE + "/versions",
          LARGE + "/settings",
          "/charts?dataset=bench.lineitem&kind=bar&x=l_shipmode&aggregate=sum&y=l_quantity");

  private final Setup setup;

  PagesScenario(Setup setup) {
    this.setup = setup;
  }

  Results run() throws IOException, SQLException {
    Database database = setup.database();
    Lineitem.createIfMissing(database, setup.scale());
    int count = (int) Math.ceil(DATASETS * setup.scale());
    Results results =
        new Results(
            "pages: %,d datasets and lineitem; milliseconds, first and then median"
                .formatted(count));
    try (Database.ScratchTable small = database.scratchTable("pages")) {
      database.execute(
          "create table %s as select generate_series(1, 10::bigint) as id".formatted(small.name()));
      Freshet freshet = new Freshet(setup.freshHome("pages"), Lineitem.TABLE);
      freshet.apply(
          "connections: {source: {url: '%s'}}\ndatasets:\n  bench.lineitem: {connection: source, table: lineitem}\n"
                  .formatted(database.url())
              + IntStream.rangeClosed(1, count)
                  .mapToObj(
                      i ->
                          "  many.copy_%d: {connection: source, table: %s, schedules: [{name: weekly, every: 7d}]}\n"
                              .formatted(i, small.name()))
                  .collect(Collectors.joining()));
      freshet.run("update", "update", "--all");
      try (Server server = Server.start(freshet.home())) {
        for (String page : PAGES) {
          double first = server.time(() -> whole(server, page)).seconds();
          Latencies later = new Latencies();
          while (later.count() < 3 * setup.runs()) {
            later.time(() -> whole(server, page));
          }
          results.note(page, "%.0f, %.0f".formatted(first * 1000, later.millis(50)));
        }
        results.note("Peak memory", server.peakMegabytes() + " MB");
      }
    }
    return results;
  }

  private static String whole(Server server, String page) throws IOException {
    String html = server.get(page);
    BenchmarkFailure.requireEqual(
        "whether " + page + " shows a problem", false, html.contains("role=\"alert\""));
    return html;
  }
}
