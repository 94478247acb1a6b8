package dev.freshet.bench;

import static dev.freshet.bench.BenchmarkFailure.requireEqual;

import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.bench.Database.ScratchTable;
import dev.freshet.testbed.LineitemRows;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.SparkSession;

/** Small updates by a cursor, in a server, on {@code lineitem} with an indexed time of change. */
final class CursorScenario {
  private static final int CHANGED = 6000;
  private static final int WARM_UPS = 5;
  private static final int WEAR = 100;

  private final Setup setup;
  private final Database database;
  private int round;

  CursorScenario(Setup setup) {
    this.setup = setup;
    this.database = setup.database();
  }

  Results besideSpark() throws IOException, SQLException {
    Results results =
        new Results("cursor: %,d changed rows of lineitem, in a server".formatted(CHANGED));
    try (ScratchTable table = create(1);
        Spark spark = new Spark()) {
      Freshet freshet = load(table, "cursor");
      Path sparks = setup.freshHome("spark");
      SparkSession session = spark.open(sparks);
      long lastId = database.lastId(table.name());
      SparkLoad.copy(session, database.jdbcUrl(), table.name(), lastId);
      try (Server server = Server.start(freshet.home())) {
        for (boolean recent : List.of(true, false)) {
          List<Measurement> ours = new ArrayList<>();
          List<Measurement> theirs = new ArrayList<>();
          for (int i = 0; i < WARM_UPS + setup.runs(); i++) {
            String since = change(table, lastId, recent);
            ours.add(update(server));
            theirs.add(merge(session, table.name(), since));
          }
          String rows = recent ? "recent rows" : "scattered rows";
          double seconds = results.peak(results.timing("Freshet, " + rows, timed(ours))).seconds();
          results.atLeast(
              "Spark's MERGE / cursor, " + rows,
              results.timing("Spark, " + rows, timed(theirs)).seconds() / seconds,
              recent ? 10 : 5);
        }
      }
      TableDigest.of(spark.stored(freshet.home(), table.name()))
          .requireEqualTo(TableDigest.of(spark.stored(sparks, table.name())), "Freshet");
    }
    return results;
  }

  Results tenfold() throws IOException, SQLException {
    Results results =
        new Results("tenfold: %,d recent rows changed, in a server".formatted(CHANGED));
    try (ScratchTable usual = create(1);
        ScratchTable large = create(10)) {
      double seconds = recentRows(usual, results);
      results.atMost(
          "Cursor on ten times the rows / usual", recentRows(large, results) / seconds, 1.5);
    }
    return results;
  }

  Results worn() throws IOException, SQLException {
    Results results =
        new Results(
            "worn: a query after %d updates of %,d scattered rows, in a server"
                .formatted(WEAR, CHANGED));
    try (ScratchTable table = create(1);
        Server worn = Server.start(load(table, "worn").home())) {
      long lastId = database.lastId(table.name());
      for (int i = 0; i < WEAR; i++) {
        change(table, lastId, false);
        update(worn);
      }
      try (Server fresh = Server.start(load(table, "fresh").home())) {
        String sql =
            """
            select l_returnflag, l_linestatus, count(*), sum(l_quantity),
              sum(l_extendedprice * (1 - l_discount))
            from bench.%s where l_shipdate < '1998-09-01' group by all order by all
            """
                .formatted(table.name());
        requireEqual("the worn table's answer", fresh.query(sql), worn.query(sql));
        List<Measurement> after = new ArrayList<>();
        List<Measurement> before = new ArrayList<>();
        for (int i = 0; i < WARM_UPS + setup.runs(); i++) {
          after.add(worn.time(() -> worn.query(sql)));
          before.add(fresh.time(() -> fresh.query(sql)));
        }
        results.atMost(
            "Query after 100 updates / fresh",
            results.peak(results.timing("After the updates", timed(after))).seconds()
                / results.timing("Freshly loaded", timed(before)).seconds(),
            1.5);
      }
    }
    return results;
  }

  private double recentRows(ScratchTable table, Results results) throws IOException, SQLException {
    Freshet freshet = load(table, "cursor");
    long lastId = database.lastId(table.name());
    List<Measurement> runs = new ArrayList<>();
    try (Server server = Server.start(freshet.home())) {
      for (int i = 0; i < WARM_UPS + setup.runs(); i++) {
        change(table, lastId, true);
        runs.add(update(server));
      }
    }
    String totals = "select count(*) || ' ' || sum(l_quantity) as totals from ";
    requireEqual(
        "the count and sum",
        database.text(totals + table.name()),
        freshet.query(totals + "bench." + table.name()).lines().skip(1).findFirst().orElse(""));
    return results.peak(results.timing("%,d rows".formatted(lastId), timed(runs))).seconds();
  }

  private ScratchTable create(int copies) throws IOException, SQLException {
    Lineitem.createIfMissing(database, setup.scale());
    ScratchTable table = database.scratchTable("changing");
    System.err.println("Generating " + table.name());
    database.execute(
        "create unlogged table %s (like lineitem, modified timestamp)".formatted(table.name()));
    long rows = database.lastId(Lineitem.TABLE);
    for (long first = 0; first < copies * rows; first += rows) {
      database.execute(
          "insert into %1$s select id + %2$d, %3$s, timestamp '2020-01-01' + (id + %2$d) * interval '1 s' from lineitem order by id"
              .formatted(table.name(), first, String.join(", ", LineitemRows.names())));
    }
    database.execute("create index on %s (modified)".formatted(table.name()));
    database.finish(table.name());
    return table;
  }

  private Freshet load(ScratchTable table, String home) throws IOException {
    Freshet freshet = new Freshet(setup.freshHome(home), table.name());
    freshet.apply(
        """
        connections: {source: {url: '%s'}}
        datasets:
          bench.%2$s: {connection: source, table: %2$s, incremental: {cursor: modified, lookback: 0s, reconcile: never}}
        """
            .formatted(database.url(), table.name()));
    freshet.update();
    return freshet;
  }

  /** Returns a time that only the changed rows are past. */
  private String change(ScratchTable table, long lastId, boolean recent) throws SQLException {
    String since = database.text("select localtimestamp");
    long step = Math.max(1, lastId / CHANGED);
    String which =
        recent
            ? "id > " + (lastId - CHANGED)
            : "id = any (array(select n * %1$d + 1 + abs(hashint8extended(n, %2$d) %% %1$d) from generate_series(0, %3$d) n))"
                .formatted(step, ++round, CHANGED - 1);
    requireEqual(
        "the number of changed rows",
        (long) CHANGED,
        database.execute(
            "update %s set l_quantity = l_quantity + 1, modified = clock_timestamp() where %s"
                .formatted(table.name(), which)));
    return since;
  }

  private static Measurement update(Server server) throws IOException {
    return server.time(
        () -> {
          JsonNode result = server.update("incremental").required(0);
          requireEqual("the number of updated rows", CHANGED, result.required("updated").asInt());
          return result;
        });
  }

  private Measurement merge(SparkSession session, String table, String since) {
    long start = System.nanoTime();
    Spark.reader(session, database.jdbcUrl())
        .option("query", "select * from %s where modified >= '%s'".formatted(table, since))
        .load()
        .createOrReplaceTempView("changes");
    session.sql(
        "merge into %s t using changes c on t.id = c.id when matched then update set * when not matched then insert *"
            .formatted(Spark.qualified(table)));
    return new Measurement((System.nanoTime() - start) / 1e9, 0);
  }

  private static List<Measurement> timed(List<Measurement> runs) {
    return runs.subList(WARM_UPS, runs.size());
  }
}
