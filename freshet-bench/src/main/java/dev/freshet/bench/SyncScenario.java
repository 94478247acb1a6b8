package dev.freshet.bench;

import static dev.freshet.bench.BenchmarkFailure.requireEqual;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** A whole database of small tables, and the same again with no change. */
final class SyncScenario {
  private static final int TABLES = 200;
  private static final int ROWS = 1000;

  private final Setup setup;
  private final Database database;

  SyncScenario(Setup setup) {
    this.setup = setup;
    this.database = setup.database();
  }

  Results run() throws IOException, SQLException {
    String prefix = "small_" + System.currentTimeMillis() + "_";
    List<String> tables =
        IntStream.range(0, (int) Math.ceil(TABLES * setup.scale()))
            .mapToObj(i -> prefix + i)
            .toList();
    try {
      for (String table : tables) {
        database.execute(
            "create table %s as select id, %s from generate_series(1, %d::bigint) id"
                .formatted(table, Shape.fiveColumns(), ROWS));
        database.finish(table);
      }
      return race(prefix + "*", tables);
    } finally {
      database.execute("drop table if exists " + String.join(", ", tables));
    }
  }

  private Results race(String pattern, List<String> tables) throws IOException, SQLException {
    Freshet freshet = new Freshet(setup.homes().resolve("sync"), pattern);
    Path sparks = setup.homes().resolve("spark");
    List<Measurement> first = new ArrayList<>();
    List<Measurement> again = new ArrayList<>();
    List<Measurement> spark = new ArrayList<>();
    while (spark.size() < setup.runs()) {
      setup.freshHome("sync");
      first.add(freshet.sync(database).measurement());
      again.add(freshet.sync(database).measurement());
      spark.add(SparkLoad.run(database.jdbcUrl(), tables, ROWS, setup.freshHome("spark")));
    }
    freshet.verifyFolder();
    requireEqual("the number of datasets", tables.size(), freshet.updateFolder().size());
    try (Spark reader = new Spark()) {
      for (String table : List.of(tables.get(0), tables.get(tables.size() - 1))) {
        TableDigest.of(reader.stored(freshet.home(), table))
            .requireEqualTo(TableDigest.of(reader.stored(sparks, table)), table);
      }
    }
    Results results = new Results("sync: %d tables of %,d rows".formatted(tables.size(), ROWS));
    double theirs = results.timing("Spark", spark).seconds();
    results.atLeast(
        "Spark / sync of small tables",
        theirs / results.peak(results.timing("sync", first)).seconds(),
        5);
    results.atLeast(
        "Spark / sync again, no change",
        theirs / results.timing("sync again", again).seconds(),
        20);
    return results;
  }
}
