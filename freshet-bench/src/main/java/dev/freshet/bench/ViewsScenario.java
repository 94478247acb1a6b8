package dev.freshet.bench;

import static dev.freshet.bench.BenchmarkFailure.requireEqual;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.freshet.bench.Database.ScratchTable;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Incremental updates of views beside rebuilds, after the newest rows of lineitem change. Each view
 * is defined twice, so that no rebuild repairs what an incremental update got wrong.
 */
final class ViewsScenario {
  /** A view, and whether it is of a kind that must beat its rebuild tenfold. */
  private record Shape(String name, boolean tenfold, String sql) {}

  private static final int CHANGED_ROWS = 1_000;
  private static final double TENFOLD_FROM_SCALE = 5;
  private static final String REBUILT = "_rebuilt";
  private static final List<Shape> SHAPES =
      List.of(
          new Shape(
              "filter",
              false,
              """
              select id, l_orderkey, l_shipdate, l_quantity, l_extendedprice * (1 - l_discount) as net
              from bench.lineitem where l_shipmode in ('AIR', 'RAIL')
              """),
          new Shape(
              "join",
              true,
              """
              select l.id, l_orderkey, o_orderdate, c_name, c_mktsegment, l_quantity, l_extendedprice
              from bench.lineitem l
              join bench.orders on o_orderkey = l_orderkey
              join bench.customer on c_custkey = o_custkey
              """),
          new Shape(
              "many_groups",
              true,
              """
              select o_orderkey, o_orderdate, count(*) as lines, sum(l_quantity) as quantity,
                sum(l_extendedprice * (1 - l_discount)) as revenue
              from bench.lineitem join bench.orders on o_orderkey = l_orderkey group by all
              """),
          new Shape(
              "left_join",
              true,
              """
              select c_custkey, c_name, count(l_orderkey) as lines, sum(l_quantity) as quantity,
                max(l_shipdate) as last_shipped
              from bench.customer
              left join bench.orders on o_custkey = c_custkey
              left join bench.lineitem on l_orderkey = o_orderkey group by all
              """),
          new Shape(
              "window",
              false,
              """
              select l_orderkey, l_linenumber, l_quantity from bench.lineitem
              qualify row_number() over (partition by l_orderkey order by l_quantity desc, id) = 1
              """),
          new Shape(
              "few_groups",
              false,
              """
              select l_returnflag, l_linestatus, count(*) as lines, sum(l_quantity) as quantity,
                sum(l_extendedprice * (1 - l_discount)) as revenue, avg(l_discount) as discount
              from bench.lineitem where l_shipdate <= date '1998-09-02' group by all
              """));

  private final Setup setup;
  private final Database database;

  ViewsScenario(Setup setup) {
    this.setup = setup;
    this.database = setup.database();
  }

  Results run() throws IOException, SQLException {
    try (ScratchTable lineitem = database.scratchTable(Lineitem.TABLE);
        ScratchTable orders = database.scratchTable("orders");
        ScratchTable customer = database.scratchTable("customer")) {
      Lineitem.create(database, lineitem.name(), setup.scale());
      Orders.create(database, orders.name(), setup.scale());
      Orders.createCustomers(database, customer.name(), setup.scale());
      Path home = setup.freshHome("views");
      define(home, Map.of(Lineitem.TABLE, lineitem, "orders", orders, "customer", customer));
      return run(home, lineitem.name());
    }
  }

  private void define(Path home, Map<String, ScratchTable> tables) throws IOException {
    Map<String, Map<String, Object>> datasets = new HashMap<>();
    tables.forEach(
        (name, table) ->
            datasets.put(dataset(name), Map.of("connection", "tpch", "table", table.name())));
    for (Shape shape : SHAPES) {
      datasets.put(dataset(shape.name()), Map.of("view", shape.sql()));
      datasets.put(dataset(shape.name() + REBUILT), Map.of("view", shape.sql(), "policy", "full"));
    }
    Map<String, Object> connections = Map.of("tpch", Map.of("url", database.url().toString()));
    String yaml =
        new ObjectMapper()
            .writeValueAsString(Map.of("connections", connections, "datasets", datasets));
    new Freshet(home, Lineitem.TABLE).apply(yaml);
    System.err.println("Loading the tables and building the views");
    new Freshet(home, Lineitem.TABLE).updateFolder();
  }

  private Results run(Path home, String table) throws IOException, SQLException {
    Freshet lineitem = new Freshet(home, Lineitem.TABLE);
    List<Map<String, Freshet.Run>> runs = new ArrayList<>();
    for (int run = 1; run <= setup.runs(); run++) {
      System.err.printf("Changing the newest rows, run %d of %d%n", run, setup.runs());
      database.execute(
          "update %s set l_quantity = 51 - l_quantity + %d where id > %d"
              .formatted(table, 2 * run, database.lastId(table) - CHANGED_ROWS));
      runs.add(lineitem.updateFolder());
    }
    Results results =
        new Results(
            "views: %,d rows of lineitem, the newest %,d changed"
                .formatted(database.rows(table), CHANGED_ROWS));
    for (Shape shape : SHAPES) {
      String digest = "select count(*), sum(hash(v)) from %s v";
      requireEqual(
          "the rows of " + shape.name(),
          lineitem.query(digest.formatted(dataset(shape.name() + REBUILT))),
          lineitem.query(digest.formatted(dataset(shape.name()))));
      reportWithinRuns(shape, runs, results);
      timeAsProcesses(shape, home, results);
    }
    return results;
  }

  private void reportWithinRuns(Shape shape, List<Map<String, Freshet.Run>> runs, Results results) {
    String name = shape.name();
    double update = results.timing(name + ", update", parts(runs, name, "incremental")).seconds();
    double rebuild =
        results.timing(name + ", rebuild", parts(runs, name + REBUILT, "full")).seconds();
    if (shape.tenfold() && setup.scale() >= TENFOLD_FROM_SCALE) {
      results.atLeast(name + ": rebuild / update", rebuild / update, 10);
    } else {
      results.atMost(name + ": update / rebuild", update / rebuild, 1.2);
    }
  }

  /** A view's seconds in each run's report, with the memory of that whole run. */
  private static List<Measurement> parts(
      List<Map<String, Freshet.Run>> runs, String view, String method) {
    List<Measurement> parts = new ArrayList<>();
    for (Map<String, Freshet.Run> run : runs) {
      Freshet.Run part = Objects.requireNonNull(run.get(dataset(view)));
      requireEqual("the method of " + view, method, part.method());
      System.err.printf("%s: %.2f s, %,d rows read%n", view, part.seconds(), part.rowsRead());
      parts.add(new Measurement(part.seconds(), part.measurement().peakBytes()));
    }
    return parts;
  }

  /** Repeats the last update and rebuild, each with a cold JVM of its own. */
  private static void timeAsProcesses(Shape shape, Path home, Results results) throws IOException {
    Freshet view = new Freshet(home, shape.name());
    view.rollback();
    results.timing(shape.name() + ", update (process)", List.of(view.update().measurement()));
    results.timing(
        shape.name() + ", rebuild (process)",
        List.of(new Freshet(home, shape.name() + REBUILT).updateInFull().measurement()));
  }

  private static String dataset(String name) {
    return Freshet.FOLDER + "." + name;
  }
}
