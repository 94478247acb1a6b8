package dev.freshet.bench;

import java.io.IOException;
import java.io.StringWriter;
import java.io.Writer;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Thousands of small updates of one table with a view. The worn home is then timed in turns with a
 * new one of the same rows, so that both meet the same machine.
 */
final class EnduranceScenario {
  private static final int ROWS = 200_000;

  /** Two rounds of compaction. */
  private static final int TIMED = 16;

  private static final String QUERY = "select count(*), sum(amount), max(note) from bench.t";

  private final Setup setup;
  private final Database database;
  private final Random random = new Random(1);
  private int stamp;

  EnduranceScenario(Setup setup) {
    this.setup = setup;
    this.database = setup.database();
  }

  Results run() throws IOException, SQLException {
    int updates = (int) Math.ceil(5000 * setup.scale());
    try (Database.ScratchTable table = database.scratchTable("busy");
        Connection source = database.connect()) {
      database.execute(
          "create table %s as select n::bigint as id, 0 as stamp, n %% 1000 as shop, n %% 997 as amount, encode(sha512(n::text::bytea), 'hex') as note from generate_series(1, %d) n"
              .formatted(table.name(), ROWS));
      database.execute("create index on %s (stamp)".formatted(table.name()));
      change(source, table.name());
      database.finish(table.name());
      Freshet worn = load("worn", table.name());
      wear(worn, source, updates);
      Freshet fresh = load("fresh", table.name());
      long began = bytes(fresh.home());

      Results results =
          new Results(
              "endurance: %,d updates of 10 rows among %,d, with a view".formatted(updates, ROWS));
      Map<String, List<Measurement>> times = new LinkedHashMap<>();
      for (int i = 0; i < TIMED; i++) {
        change(source, table.name());
        for (Freshet each : List.of(fresh, worn)) {
          String age = each.equals(fresh) ? ", new" : ", worn";
          times
              .computeIfAbsent("update" + age, label -> new ArrayList<>())
              .add(Capped.run(each.home(), 0, "update", "bench").measurement());
          times
              .computeIfAbsent("query" + age, label -> new ArrayList<>())
              .add(Capped.run(each.home(), 0, "query", QUERY).measurement());
        }
      }
      Map<String, Double> medians = new HashMap<>();
      times.forEach((label, runs) -> medians.put(label, results.timing(label, runs).seconds()));
      for (String work : List.of("update", "query")) {
        results.atMost(
            work + ", worn / new",
            medians.getOrDefault(work + ", worn", 0.0) / medians.getOrDefault(work + ", new", 0.0),
            2);
      }
      results.note("disk, new", "%.1f MB".formatted(began / 1e6));
      results.note("disk, every version kept", "%.1f MB".formatted(bytes(worn.home()) / 1e6));
      // As if the versions' time had passed.
      define(worn, "0s");
      change(source, table.name());
      worn.updateFolder();
      results.atMost("disk, once they have expired / new", (double) bytes(worn.home()) / began, 2);
      Capped.run(worn.home(), 0, "verify", "bench");
      return results;
    }
  }

  private Freshet load(String name, String table) throws IOException {
    Freshet freshet = new Freshet(setup.freshHome(name), table);
    define(freshet, "7d");
    freshet.updateFolder();
    return freshet;
  }

  private void define(Freshet freshet, String keep) throws IOException {
    freshet.apply(
        """
        connections: {db: {url: '%s'}}
        datasets:
          bench.t: {connection: db, table: %s, incremental: {cursor: stamp, reconcile: never}, keep_versions: %s}
          bench.shops: {view: 'select shop, sum(amount) as amount from bench.t group by all', keep_versions: %3$s}
        """
            .formatted(database.url(), freshet.table(), keep));
  }

  private void change(Connection source, String table) throws SQLException {
    try (Statement statement = source.createStatement()) {
      statement.execute(
          "update %s set amount = amount + 1, stamp = %d where id in (%s)"
              .formatted(
                  table,
                  ++stamp,
                  random
                      .ints(10, 1, ROWS + 1)
                      .mapToObj(String::valueOf)
                      .collect(Collectors.joining(", "))));
    }
  }

  /** Runs the command line within this process, which spares each update the start of a JVM. */
  private void wear(Freshet freshet, Connection source, int updates)
      throws IOException, SQLException {
    Path app = Path.of(Freshet.launcher()).resolveSibling("freshet-core/target/app");
    List.of("org.sqlite.lib.path", "arrow.cdata.library.path")
        .forEach(property -> System.setProperty(property, app.resolve("lib").toString()));
    ClassLoader own = Thread.currentThread().getContextClassLoader();
    try (URLClassLoader product =
        new URLClassLoader(
            new URL[] {app.resolve("freshet.jar").toUri().toURL()},
            ClassLoader.getPlatformClassLoader())) {
      Thread.currentThread().setContextClassLoader(product);
      Method command =
          product
              .loadClass("dev.freshet.cli.Main")
              .getMethod("run", String[].class, Writer.class, Writer.class);
      String[] update = {"--home", freshet.home().toString(), "update", "bench"};
      long start = System.nanoTime();
      for (int done = 1; done <= updates; done++) {
        change(source, freshet.table());
        Writer errors = new StringWriter();
        if (!command.invoke(null, update, Writer.nullWriter(), errors).equals(0)
            || !errors.toString().isEmpty()) {
          throw new BenchmarkFailure("Update " + done + " failed: " + errors);
        }
        if (done % 250 == 0) {
          System.err.printf(
              "  %,d updates: %.0f s, %.0f MB%n",
              done, (System.nanoTime() - start) / 1e9, bytes(freshet.home()) / 1e6);
        }
      }
    } catch (ReflectiveOperationException e) {
      throw new IOException("Cannot run Freshet within this process", e);
    } finally {
      Thread.currentThread().setContextClassLoader(own);
    }
  }

  private static long bytes(Path home) throws IOException {
    try (Stream<Path> files = Files.walk(home)) {
      return files.filter(Files::isRegularFile).mapToLong(file -> file.toFile().length()).sum();
    }
  }
}
