package dev.freshet.bench;

import dev.freshet.bench.Database.ScratchTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The same work at the usual size and at ten times that, with the heap of a 2 GB machine. */
final class GrowthScenario {
  private static final int FACTOR = 10;

  private interface Work {
    void at(int times) throws IOException, SQLException;
  }

  private final Setup setup;
  private final Database database;
  private final Map<String, TimedProcess> steps = new LinkedHashMap<>();
  private Path home;

  GrowthScenario(Setup setup) {
    this.setup = setup;
    this.database = setup.database();
    this.home = setup.homes();
  }

  Results rows() throws IOException, SQLException {
    return compare(
        "rows: lineitem at scale %s and %s".formatted(setup.scale(), FACTOR * setup.scale()),
        times -> {
          try (ScratchTable table = database.scratchTable(Lineitem.TABLE)) {
            Lineitem.create(database, table.name(), times * setup.scale());
            sync("first load", table.name());
            view(
                "select l_orderkey, sum(l_quantity) as quantity from bench.%s group by all"
                    .formatted(table.name()));
            String bucket = " where abs(hashint8(id) % 10000) ";
            database.execute(
                "update " + table.name() + " set l_quantity = l_quantity + 1" + bucket + "< 10");
            database.execute("delete from " + table.name() + bucket + "= 10");
            step("update 0.1%, and the view", "update", "bench");
            step("verify", "verify", "bench");
          }
        });
  }

  Results tables() throws IOException, SQLException {
    return compare(
        "tables: %,d and %,d tables of 100 rows".formatted(size(200, 1), size(200, FACTOR)),
        times -> {
          String prefix = "many_" + System.currentTimeMillis() + "_";
          int count = size(200, times);
          String rows = "select n as id, md5(n::text) as note from generate_series(1, 100) n";
          forEach(
              count,
              prefix,
              "create table %1$s as " + rows + "; alter table %1$s add primary key (id)");
          sync("first load", prefix + "*");
          forEach(count, prefix, "update %s set note = 'new' where id = 1");
          step("update each", "update", "bench");
          step("list", "list");
          step("maintain", "maintain");
          step("verify", "verify", "bench");
          forEach(count, prefix, "drop table %s");
        });
  }

  Results columns() throws IOException, SQLException {
    int rows = size(100_000, 1);
    return compare(
        "columns: %,d rows of 100 and of 1,000 columns".formatted(rows),
        times -> {
          List<String> kinds =
              List.of("n * %d %% 9973", "(n %% %d)::text", "current_date - n %% %d");
          String values =
              IntStream.range(1, 100 * times)
                  .mapToObj(i -> kinds.get(i % kinds.size()).formatted(i) + " as v" + i)
                  .collect(Collectors.joining(", "));
          loadAndChange(
              "select n::bigint as id, %s from generate_series(1, %d) n".formatted(values, rows),
              "v3 = -1 where id % 1000 = 1");
        });
  }

  Results value() throws IOException, SQLException {
    return compare(
        "value: one text of 10 MB and of 100 MB, among 1,000 small ones",
        times ->
            loadAndChange(
                ("select id::bigint, (select string_agg(md5(n::text), '') from generate_series(1,"
                        + " case id when 1 then %d else 1 end) n) as body from"
                        + " generate_series(1, 1000) id")
                    .formatted(times * 10_000_000 / 32),
                "body = body || 'x' where id <= 2"));
  }

  private void loadAndChange(String query, String change) throws IOException, SQLException {
    try (ScratchTable table = database.scratchTable("large")) {
      database.execute("create table " + table.name() + " as " + query);
      database.finish(table.name());
      sync("first load", table.name());
      view("from bench." + table.name());
      database.execute("update " + table.name() + " set " + change);
      step("update, and the view", "update", "bench");
      step("verify", "verify", "bench");
    }
  }

  private Results compare(String title, Work work) throws IOException, SQLException {
    Map<String, TimedProcess> usual = measure(work, 1);
    Results results = new Results(title);
    measure(work, FACTOR)
        .forEach(
            (step, large) -> {
              TimedProcess small = usual.getOrDefault(step, large);
              results.timing(step, List.of(small.measurement()));
              results.timing("  ten times the size", List.of(large.measurement()));
              results.atMost(step + ", CPU", large.cpuSeconds() / small.cpuSeconds(), FACTOR);
              Capped.check(results, "  peak memory", large.measurement());
            });
    return results;
  }

  private Map<String, TimedProcess> measure(Work work, int times) throws IOException, SQLException {
    home = setup.freshHome("growth");
    steps.clear();
    work.at(times);
    return new LinkedHashMap<>(steps);
  }

  private void sync(String label, String tables) throws IOException {
    step(label, "sync", database.url().toString(), "--into", "bench", "--tables", tables);
  }

  private void view(String sql) throws IOException {
    Path file =
        Files.writeString(
            setup.homes().resolve("view.yaml"), "datasets: {bench.derived: {view: '" + sql + "'}}");
    Capped.run(home, 0, "apply", file.toString());
    step("build a view", "update", "bench.derived");
  }

  private void step(String label, String... arguments) throws IOException {
    steps.put(label, Capped.run(home, 0, arguments));
  }

  private void forEach(int count, String prefix, String statement) throws SQLException {
    for (int from = 0; from < count; from += 100) {
      database.execute(
          IntStream.range(from, Math.min(count, from + 100))
              .mapToObj(i -> statement.formatted(prefix + i))
              .collect(Collectors.joining("; ")));
    }
  }

  private int size(int usual, int times) {
    return (int) Math.ceil(usual * times * setup.scale());
  }
}
