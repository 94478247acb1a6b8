package dev.freshet.bench;

import static dev.freshet.bench.BenchmarkFailure.requireEqual;

import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.bench.Database.ScratchTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;

/**
 * An incremental update beside a full one, each in a server, after a few changes to lineitem. Each
 * has its own home, so that no full update repairs what an incremental one got wrong.
 */
final class DetectScenario {
  private static final Path LOOPBACK_BYTES = Path.of("/sys/class/net/lo/statistics/rx_bytes");
  private static final String EDIT = "update %s set l_quantity = l_quantity + 1";
  private static final int CLUSTERS = 5;

  /** Conditions for the rows to edit and to delete. */
  private record Change(String edited, String deleted) {}

  /** How an incremental update compares with a full one. */
  private record Outcome(double speed, double percentOfBytes) {}

  private final Setup setup;
  private final Database database;

  DetectScenario(Setup setup) {
    this.setup = setup;
    this.database = setup.database();
  }

  Results postgres() throws IOException, SQLException {
    Results results =
        new Results("detect: lineitem with a grouped view, 0.1% updated and 0.01% deleted");
    try (ScratchTable copy = copy()) {
      String bucket = "abs(hashint8extended(id, %d) %% 10000)";
      Outcome outcome =
          race(
              database.table(copy.name()),
              run -> new Change(bucket.formatted(run) + " < 10", bucket.formatted(run) + " = 10"),
              results);
      results.atLeast("Full update / detect on PostgreSQL", outcome.speed(), 4);
      results.share("Its bytes from the source", outcome.percentOfBytes(), 2);
    }
    return results;
  }

  Results mariadb() throws IOException, SQLException {
    Results results =
        new Results(
            "ranges: lineitem in MariaDB with a grouped view, five runs of 1,000 rows changed");
    SourceTable table = setup.others().mariadb();
    long apart = table.lastId() / CLUSTERS;
    Outcome outcome =
        race(
            table,
            run -> {
              String place = "(id + %d) %% %d".formatted(run * apart / 7, apart);
              return new Change(place + " < 900", place + " between 900 and 999");
            },
            results);
    results.atLeast("Full update / detect on MariaDB", outcome.speed(), 1);
    results.share("Its bytes from the source", outcome.percentOfBytes(), 5);
    return results;
  }

  /** The most that an incremental update can be asked to do. */
  Results everyRow() throws IOException, SQLException {
    Results results = new Results("churn: every row of lineitem changed, once");
    try (ScratchTable copy = copy()) {
      Freshet freshet = new Freshet(setup.freshHome("incremental"), copy.name());
      freshet.sync(database);
      database.execute(EDIT.formatted(copy.name()));
      results.peak(results.timing("update", List.of(freshet.update().measurement())));
      freshet.verify();
    }
    return results;
  }

  private ScratchTable copy() throws IOException, SQLException {
    Lineitem.createIfMissing(database, setup.scale());
    ScratchTable copy = database.scratchTable(Lineitem.TABLE);
    System.err.println("Copying lineitem to " + copy.name());
    database.execute("create table %s (like %s)".formatted(copy.name(), Lineitem.TABLE));
    database.execute(
        "insert into %s select * from %s order by id".formatted(copy.name(), Lineitem.TABLE));
    database.finish(copy.name());
    return copy;
  }

  /** The first run warms the servers, and does not count. */
  private Outcome race(SourceTable table, IntFunction<Change> changes, Results results)
      throws IOException, SQLException {
    Freshet incremental = load(table, "incremental");
    Freshet full = load(table, "full");
    List<Measurement> updates = new ArrayList<>();
    List<Measurement> reloads = new ArrayList<>();
    double percent = 0;
    try (Server updating = Server.start(incremental.home());
        Server reloading = Server.start(full.home())) {
      for (int run = 0; run <= setup.runs(); run++) {
        Change change = changes.apply(run);
        long edited = table.execute(EDIT.formatted(table.name()) + " where " + change.edited());
        long deleted = table.execute("delete from " + table.name() + " where " + change.deleted());
        long start = loopbackBytes();
        Measurement update =
            updating.time(
                () -> {
                  JsonNode result = updating.update("incremental").required(0);
                  requireEqual(
                      "the update's counts",
                      List.of(edited, deleted),
                      List.of(
                          result.required("updated").asLong(),
                          result.required("deleted").asLong()));
                  return result;
                });
        long middle = loopbackBytes();
        Measurement reload = reloading.time(() -> reloading.update("full"));
        if (run > 0) {
          updates.add(update);
          reloads.add(reload);
          percent = Math.max(percent, 100.0 * (middle - start) / (loopbackBytes() - middle));
        }
      }
    }
    incremental.verifyFolder();
    requireEqual(
        "the view",
        full.query("from bench.daily order by all"),
        incremental.query("from bench.daily order by all"));
    double seconds = results.peak(results.timing("Incremental", updates)).seconds();
    return new Outcome(results.peak(results.timing("Full", reloads)).seconds() / seconds, percent);
  }

  private Freshet load(SourceTable table, String home) throws IOException {
    Freshet freshet = new Freshet(setup.freshHome(home), table.name());
    freshet.apply(
        """
        connections: {source: {url: '%s'}}
        datasets:
          bench.%2$s: {connection: source, table: %2$s}
          bench.daily: {view: 'select l_shipdate, count(*) as n, sum(l_quantity) as quantity from bench.%2$s group by all'}
        """
            .formatted(table.url(), table.name()));
    freshet.updateFolder();
    return freshet;
  }

  private static long loopbackBytes() throws IOException {
    return Long.parseLong(Files.readString(LOOPBACK_BYTES).strip());
  }
}
