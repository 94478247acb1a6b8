package dev.freshet.bench;

import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** What a server costs while it waits for many schedules. */
final class IdleScenario {
  private static final int DATASETS = 1000;
  private static final Duration MINUTE = Duration.ofMinutes(1);
  private static final double MOST_PERCENT = 1;

  private final Setup setup;

  IdleScenario(Setup setup) {
    this.setup = setup;
  }

  Results run() throws IOException, SQLException {
    Database database = setup.database();
    int count = (int) Math.ceil(DATASETS * setup.scale());
    Results results =
        new Results("idle: %,d loaded datasets, each with a daily schedule".formatted(count));
    try (Database.ScratchTable table = database.scratchTable("idle")) {
      database.execute(
          "create table %s as select n::bigint as id from generate_series(1, 10) n"
              .formatted(table.name()));
      database.finish(table.name());
      int hour = LocalTime.now(ZoneOffset.UTC).plusHours(12).getHour();
      String definitions =
          "connections: {source: {url: '%s'}}\ndatasets:\n".formatted(database.url())
              + IntStream.range(0, count)
                  .mapToObj(
                      i ->
                          """
                            bench.copy_%1$d:
                              {connection: source, table: %2$s, stale_after: 26h, schedules: [{name: daily, cron: '%3$d %4$d * * *', zone: UTC}]}
                          """
                              .formatted(i, table.name(), i % 60, hour))
                  .collect(Collectors.joining());
      Freshet freshet = new Freshet(setup.freshHome("idle"), table.name());
      freshet.apply(definitions);
      freshet.updateFolder();
      try (Server server = Server.start(freshet.home())) {
        // By then it has looked at every dataset once, and has maintained the home.
        rest(MINUTE.multipliedBy(3).dividedBy(2));
        Duration before = server.cpu();
        rest(MINUTE);
        long millis = server.cpu().minus(before).toMillis();
        double percent = 100.0 * millis / MINUTE.toMillis();
        results.note("CPU to start, and the first 90 s", before.toMillis() + " ms");
        results.note("CPU in the next minute", millis + " ms");
        results.note("Peak memory", server.peakMegabytes() + " MB");
        results.target(
            "Share of one core",
            String.format(Locale.ROOT, "%.2f%%", percent),
            "under 1%",
            percent < MOST_PERCENT);
      }
    }
    return results;
  }

  private static void rest(Duration time) throws IOException {
    try {
      Thread.sleep(time.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IOException(e);
    }
  }
}
