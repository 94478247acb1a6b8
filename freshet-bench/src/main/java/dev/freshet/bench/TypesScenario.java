package dev.freshet.bench;

import static java.util.stream.Collectors.joining;

import dev.freshet.bench.Database.ScratchTable;
import dev.freshet.testbed.TypeSample;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.function.Function;

/** Spark reads awkward values of every kind of type, after a load and again after updates. */
final class TypesScenario {
  /** Enough rows, each with a digest, that their file is neither rewritten nor compacted. */
  private static final int ROWS = 50_000;

  private static final int SAMPLE_ROWS =
      TypeSample.ALL.stream().mapToInt(sample -> sample.values().size()).max().orElseThrow();

  private final Setup setup;
  private final Database database;

  TypesScenario(Setup setup) {
    this.setup = setup;
    this.database = setup.database();
  }

  Results run() throws IOException, SQLException {
    try (ScratchTable scratch = database.scratchTable("types");
        Spark spark = new Spark()) {
      String table = scratch.name();
      create(table);
      Path home = setup.freshHome("types");
      Freshet freshet = new Freshet(home, table);
      freshet.sync(database);
      int filters = new ValueCheck(database, table, spark.stored(home, table)).run();

      // One update for each row puts each value alone in a file, where it is both bounds.
      for (int id = 0; id < SAMPLE_ROWS; id++) {
        setSamples(table, id, (id + 1) % SAMPLE_ROWS);
        database.execute("delete from %s where id = %d".formatted(table, ROWS / 2 + id));
        freshet.update();
      }
      long deleteFiles = spark.stored(home, table + ".delete_files").where("content = 1").count();
      if (deleteFiles == 0) {
        throw new BenchmarkFailure("Cannot check position deletes: the updates left none");
      }
      filters += new ValueCheck(database, table, spark.stored(home, table)).run();
      return new Results(
          "types: Spark agrees on %d columns, under %d filters, with %d position delete files"
              .formatted(TypeSample.ALL.size(), filters, deleteFiles));
    }
  }

  private void create(String table) throws SQLException {
    String columns = eachColumn(sample -> sample.column() + " " + sample.sourceType());
    database.execute("create table %s (id bigint, digest text, %s)".formatted(table, columns));
    database.execute(
        "insert into %s (id, digest) select n, md5(n::text) from generate_series(0, %d) n"
            .formatted(table, ROWS - 1));
    for (int id = 0; id < SAMPLE_ROWS; id++) {
      setSamples(table, id, id);
    }
    database.finish(table);
  }

  private void setSamples(String table, int id, int index) throws SQLException {
    String assignments = eachColumn(sample -> sample.column() + " = " + sample.literal(index));
    database.execute("update %s set %s where id = %d".formatted(table, assignments, id));
  }

  private static String eachColumn(Function<TypeSample, String> sql) {
    return TypeSample.ALL.stream().map(sql).collect(joining(", "));
  }
}
