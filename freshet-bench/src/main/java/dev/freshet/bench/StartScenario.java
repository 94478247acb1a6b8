package dev.freshet.bench;

import static dev.freshet.bench.BenchmarkFailure.requireEqual;

import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** Commands that do next to nothing, beside a Java program that only opens DuckDB. */
final class StartScenario {
  private final Setup setup;

  StartScenario(Setup setup) {
    this.setup = setup;
  }

  Results run() throws IOException, SQLException {
    Freshet freshet = new Freshet(setup.freshHome("start"), "");
    freshet.run("demo", "demo");
    List<Measurement> bare = new ArrayList<>();
    List<Measurement> help = new ArrayList<>();
    List<Measurement> list = new ArrayList<>();
    List<Measurement> query = new ArrayList<>();
    while (bare.size() < 3 * setup.runs()) {
      bare.add(TimedProcess.run("DuckDB", BareDuckDb.command("select 1")).measurement());
      help.add(freshet.run("--help", "--help").measurement());
      list.add(freshet.run("list", "list").measurement());
      TimedProcess answer =
          freshet.run(
              "query", "query", "select count(*) as n from coffee.countries", "--format", "csv");
      requireEqual("the answer", List.of("n", "30"), answer.output().lines().toList());
      query.add(answer.measurement());
    }
    Results results = new Results("start: commands on the demo's home");
    double seconds = results.timing("Java and DuckDB", bare).seconds();
    results.atMost("--help / bare DuckDB", results.timing("--help", help).seconds() / seconds, 1);
    results.atMost("list / bare DuckDB", results.timing("list", list).seconds() / seconds, 1);
    results.atMost(
        "One-row query / bare DuckDB",
        results.peak(results.timing("query", query)).seconds() / seconds,
        2.5);
    return results;
  }
}
