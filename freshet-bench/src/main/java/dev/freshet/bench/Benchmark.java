package dev.freshet.bench;

import dev.freshet.testbed.PostgresServer;
import dev.freshet.testbed.TempDirectory;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The {@code ./benchmark} command. */
@Command(
    name = "benchmark",
    description = "Times Freshet beside PostgreSQL alone and Spark, and checks the results.",
    sortOptions = false,
    footer = {"", "Examples:", "  ./benchmark", "  ./benchmark load --scale 0.1 --runs 1"})
public final class Benchmark implements Callable<Integer> {
  private enum Scenario {
    LOAD,
    SHAPES,
    WIDE,
    MARIADB,
    SQLITE,
    SYNC,
    CURSOR,
    TENFOLD,
    DETECT,
    RANGES,
    WORN,
    START,
    CHURN,
    VIEWS,
    TYPES,
    CSV,
    XLSX,
    SERVE,
    IDLE,
    PAGES,
    ROWS,
    TABLES,
    COLUMNS,
    VALUE,
    ENDURANCE,
    LIMITS
  }

  @Parameters(
      paramLabel = "SCENARIO",
      description = "Any of ${COMPLETION-CANDIDATES}. Default: those up to START.")
  private List<Scenario> scenarios = List.copyOf(EnumSet.range(Scenario.LOAD, Scenario.START));

  @Option(
      names = "--scale",
      paramLabel = "N",
      description = "1 (the default) is 6 million rows of lineitem, and 2 GB of wide rows.")
  private double scale = 1;

  @Option(names = "--runs", paramLabel = "N", description = "Runs for each median (default: 3).")
  private int runs = 3;

  @Option(
      names = "--url",
      paramLabel = "URL",
      description =
          "Use this database, postgresql://user:password@host:port/db, and its lineitem table,"
              + " which is made if missing and never changed.")
  private @Nullable URI url;

  @Option(
      names = "--only",
      split = ",",
      paramLabel = "NAME",
      description = "In a first load, time only these: floor, freshet, verify, pipe, spark.")
  private Set<Contender> contenders = EnumSet.allOf(Contender.class);

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  public static void main(String[] args) {
    System.exit(
        new CommandLine(new Benchmark())
            .setCaseInsensitiveEnumValuesAllowed(true)
            .setExecutionExceptionHandler(
                (e, command, parsed) -> {
                  if (!(e instanceof BenchmarkFailure || e instanceof SQLException)) {
                    throw e;
                  }
                  command.getErr().println(e.getMessage());
                  return 1;
                })
            .execute(args));
  }

  @Override
  public Integer call() throws IOException, SQLException {
    if (runs < 1 || scale <= 0) {
      throw usageError("--runs and --scale must be greater than 0");
    }
    if (url != null) {
      if (!"postgresql".equals(url.getScheme()) || url.getUserInfo() == null) {
        throw usageError("--url must look like postgresql://user:password@host:port/db");
      }
      run(new Database(url, Path.of("psql")));
    } else {
      try (PostgresServer server = PostgresServer.start("max_wal_size=4GB")) {
        server.createDatabase("bench");
        run(new Database(URI.create(server.url("bench")), server.program("psql")));
      }
    }
    return 0;
  }

  private CommandLine.ParameterException usageError(String message) {
    return new CommandLine.ParameterException(new CommandLine(this), message);
  }

  private void run(Database database) throws IOException, SQLException {
    TempDirectory homes = TempDirectory.create("freshet-bench-");
    Runtime.getRuntime().addShutdownHook(new Thread(homes::close));
    OtherSources others = new OtherSources(homes.path(), scale);
    Runtime.getRuntime().addShutdownHook(new Thread(others::close));
    Setup setup = new Setup(database, homes.path(), scale, runs, contenders, others);
    Freshet.build();
    List<Results> all = new ArrayList<>();
    System.out.printf(
        "%d cores (%s), Java %s, PostgreSQL %s; medians of %d%n",
        Runtime.getRuntime().availableProcessors(),
        System.getProperty("os.arch"),
        System.getProperty("java.version"),
        database.version(),
        runs);
    for (Scenario scenario : scenarios) {
      Results results =
          switch (scenario) {
            case LOAD -> new LoadScenario(setup).lineitem();
            case WIDE -> new LoadScenario(setup).wideRows();
            case SHAPES -> new LoadScenario(setup).shapes();
            case MARIADB -> new LoadScenario(setup).mariadb();
            case SQLITE -> new LoadScenario(setup).sqlite();
            case SYNC -> new SyncScenario(setup).run();
            case CURSOR -> new CursorScenario(setup).besideSpark();
            case TENFOLD -> new CursorScenario(setup).tenfold();
            case WORN -> new CursorScenario(setup).worn();
            case DETECT -> new DetectScenario(setup).postgres();
            case RANGES -> new DetectScenario(setup).mariadb();
            case CHURN -> new DetectScenario(setup).everyRow();
            case START -> new StartScenario(setup).run();
            case PAGES -> new PagesScenario(setup).run();
            case VIEWS -> new ViewsScenario(setup).run();
            case TYPES -> new TypesScenario(setup).run();
            case CSV -> new FileScenario(setup).csv();
            case XLSX -> new FileScenario(setup).xlsx();
            case SERVE -> new ServeScenario(setup).run();
            case IDLE -> new IdleScenario(setup).run();
            case ROWS -> new GrowthScenario(setup).rows();
            case TABLES -> new GrowthScenario(setup).tables();
            case COLUMNS -> new GrowthScenario(setup).columns();
            case VALUE -> new GrowthScenario(setup).value();
            case ENDURANCE -> new EnduranceScenario(setup).run();
            case LIMITS -> new LimitsScenario(setup).run();
          };
      System.out.print("\n" + results.text());
      all.add(results);
    }
    System.out.print("\n" + Results.summary(all));
  }
}
