package dev.freshet.bench;

import static dev.freshet.bench.Contender.FLOOR;
import static dev.freshet.bench.Contender.FRESHET;
import static dev.freshet.bench.Contender.PIPE;
import static dev.freshet.bench.Contender.SPARK;
import static dev.freshet.bench.Contender.VERIFY;

import dev.freshet.bench.Database.ScratchTable;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/** A first load of a whole table into an empty home. */
final class LoadScenario {
  private static final int WIDE_ROWS = 100_000;
  private static final int WIDE_CHARACTERS = 20_000;
  private static final int CHECK_FETCH_SIZE = 2_000;

  private final Setup setup;
  private final Database database;

  LoadScenario(Setup setup) {
    this.setup = setup;
    this.database = setup.database();
  }

  Results lineitem() throws IOException, SQLException {
    Lineitem.createIfMissing(database, setup.scale());
    Results results =
        new Results("load: TPC-H lineitem, %,d rows".formatted(database.rows(Lineitem.TABLE)));
    Map<Contender, Measurement> medians =
        race(database.table(Lineitem.TABLE), "", EnumSet.allOf(Contender.class), results);
    ratio(medians, FRESHET, FLOOR)
        .ifPresent(it -> results.atMost("Load from PostgreSQL / the floor", it, 1.6));
    ratio(medians, SPARK, FRESHET)
        .ifPresent(it -> results.atLeast("Spark / load from PostgreSQL", it, 3));
    ratio(medians, PIPE, FRESHET)
        .ifPresent(it -> results.atLeast("psql into DuckDB / load", it, 1));
    ratio(medians, VERIFY, FRESHET).ifPresent(it -> results.atMost("verify / load", it, 1.3));
    return results;
  }

  Results shapes() throws IOException, SQLException {
    Results results = new Results("shapes: first loads from PostgreSQL");
    for (Shape shape : Shape.values()) {
      try (ScratchTable table = database.scratchTable("shape")) {
        shape.create(database, table.name(), setup.scale());
        besideSpark(database.table(table.name()), shape.label(), results);
      }
    }
    return results;
  }

  Results wideRows() throws IOException, SQLException {
    long rows = (long) Math.ceil(WIDE_ROWS * setup.scale());
    try (ScratchTable table = database.scratchTable("wide")) {
      SplittableRandom random = new SplittableRandom(1);
      database.create(table.name(), "body text", Stream.generate(() -> noise(random)).limit(rows));
      return besideSpark(
          database.table(table.name()),
          "long text",
          new Results("wide: %,d rows of 20 KB".formatted(rows)));
    }
  }

  Results mariadb() throws IOException, SQLException {
    return besideSpark(
        setup.others().mariadb(), "from MariaDB", new Results("mariadb: first load of lineitem"));
  }

  /** Then updates the last home, with the file as it was. */
  Results sqlite() throws IOException, SQLException {
    Results results =
        besideSpark(
            setup.others().sqlite(), "from SQLite", new Results("sqlite: first load of lineitem"));
    if (setup.contenders().contains(FRESHET)) {
      List<Measurement> runs = new ArrayList<>();
      long read = 0;
      while (runs.size() < setup.runs()) {
        Freshet.Run update =
            new Freshet(setup.homes().resolve(FRESHET.name()), Lineitem.TABLE).update();
        runs.add(update.measurement());
        read += update.rowsRead();
      }
      results.timing("update, file unchanged", runs);
      results.target(
          "Rows read of an unchanged SQLite file", Long.toString(read), "none", read == 0);
    }
    return results;
  }

  private static String noise(SplittableRandom random) {
    byte[] bytes = new byte[WIDE_CHARACTERS / 4 * 3];
    random.nextBytes(bytes);
    return Base64.getEncoder().encodeToString(bytes);
  }

  private Results besideSpark(SourceTable table, String what, Results results)
      throws IOException, SQLException {
    ratio(race(table, ", " + what, EnumSet.of(FRESHET, SPARK), results), SPARK, FRESHET)
        .ifPresent(it -> results.atLeast("Spark / load, " + what, it, 2));
    return results;
  }

  private static Optional<Double> ratio(
      Map<Contender, Measurement> medians, Contender one, Contender other) {
    return Optional.ofNullable(medians.get(one))
        .flatMap(
            first ->
                Optional.ofNullable(medians.get(other))
                    .map(second -> first.seconds() / second.seconds()));
  }

  /** The contenders take turns, so that a slow spell of the machine falls on all of them. */
  private Map<Contender, Measurement> race(
      SourceTable table, String suffix, Set<Contender> contenders, Results results)
      throws IOException, SQLException {
    contenders.retainAll(setup.contenders());
    if (!contenders.contains(FRESHET)) {
      contenders.remove(VERIFY);
    }
    Map<Contender, List<Measurement>> runs = new EnumMap<>(Contender.class);
    for (int run = 1; run <= setup.runs(); run++) {
      System.err.printf("Loading %s, run %d of %d%n", table.name(), run, setup.runs());
      for (Contender contender : contenders) {
        runs.computeIfAbsent(contender, c -> new ArrayList<>())
            .add(load(contender, table, setup.freshHome(contender.name())));
      }
    }
    check(table, contenders);
    Map<Contender, Measurement> medians = new EnumMap<>(Contender.class);
    runs.forEach(
        (contender, its) ->
            medians.put(contender, results.timing(contender.label() + suffix, its)));
    Stream.of(FRESHET, VERIFY).map(medians::get).filter(Objects::nonNull).forEach(results::peak);
    return medians;
  }

  private Measurement load(Contender contender, SourceTable table, Path home)
      throws IOException, SQLException {
    return switch (contender) {
      case FLOOR -> Floor.read(database, table.name());
      case FRESHET -> new Freshet(home, table.name()).sync(table.url()).measurement();
      case VERIFY -> new Freshet(setup.homes().resolve(FRESHET.name()), table.name()).verify();
      case PIPE -> PipedDuckDb.run(database, table.name(), home);
      case SPARK -> SparkLoad.run(table.jdbcUrl(), List.of(table.name()), table.lastId(), home);
    };
  }

  /** Where Spark has made a copy, that stands for its read of the source. */
  private void check(SourceTable table, Set<Contender> contenders) throws SQLException {
    System.err.println("Comparing every column");
    try (Spark spark = new Spark()) {
      TableDigest source =
          TableDigest.of(
              contenders.contains(SPARK)
                  ? spark.stored(setup.homes().resolve(SPARK.name()), table.name())
                  : Spark.source(
                      spark.session(),
                      table.jdbcUrl(),
                      table.name(),
                      table.lastId(),
                      CHECK_FETCH_SIZE));
      if (contenders.contains(FRESHET)) {
        TableDigest.of(spark.stored(setup.homes().resolve(FRESHET.name()), table.name()))
            .requireEqualTo(source, FRESHET.label());
      }
      if (contenders.contains(PIPE)) {
        TableDigest.of(
                spark.session().read().parquet(setup.homes().resolve(PIPE.name()).toString()))
            .requireEqualTo(source, PIPE.label());
      }
    }
  }
}
