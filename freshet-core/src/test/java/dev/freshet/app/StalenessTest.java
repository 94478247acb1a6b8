package dev.freshet.app;

import static dev.freshet.testing.Poll.until;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpServer;
import dev.freshet.definition.DatasetName;
import dev.freshet.definition.Json;
import dev.freshet.registry.RunLog;
import dev.freshet.testbed.PostgresServer;
import dev.freshet.testing.Served;
import dev.freshet.testing.Servers;
import dev.freshet.testing.SqliteCase;
import dev.freshet.testing.SqliteFile;
import dev.freshet.testing.TestClock;
import dev.freshet.testing.TestDatabase;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** When {@code status}, metrics and notifications report a dataset as stale. */
class StalenessTest extends SqliteCase {
  @TempDir Path directory;

  @BeforeEach
  void createTable() {
    db.execute("create table t (id integer primary key); insert into t values (1)");
  }

  @Test
  void scheduledDatasetIsStaleAfterTwoFiringsWithoutAnUpdate() {
    cli.apply(
        """
        schedules: [{name: all, every: 10h}]
        folders:
          grouped: {schedules: [{name: folder, every: 3h}]}
          manual: {in_global_update: false}
        datasets:
          global.t: {connection: db, table: t}
          global.own: {connection: db, table: t, schedules: [{name: own, every: 1h}]}
          grouped.t: {connection: db, table: t}
          grouped.never: {connection: db, table: t, stale_after: never}
          grouped.once: {connection: db, table: t, policy: once}
          grouped.weekly: {connection: db, table: t, stale_after: 1w}
          manual.t: {connection: db, table: t}
          manual.paused: {connection: db, table: t, schedules: [{name: paused, every: 1h}]}
          manual.single: {connection: db, table: t, schedules: [{name: single, every: 1h, runs: 1}]}
        """);
    update("global", "grouped", "manual");
    cli.ok("pause", "paused");
    define("grouped.unloaded: {connection: db, table: t}");

    assertThat(listStaleAfterMinutes(110)).isEmpty();
    assertThat(listStaleAfterMinutes(130)).containsExactly("global.own");
    assertThat(listStaleAfterMinutes(370))
        .containsExactly("global.own", "grouped.t", "grouped.unloaded");
    assertThat(listStaleAfterMinutes(1210))
        .containsExactly("global.own", "global.t", "grouped.t", "grouped.unloaded");
  }

  @Test
  void firingsDuringAPauseDoNotCount() {
    define("s.t: {connection: db, table: t, schedules: [{name: own, every: 1h}]}");
    update("s.t");
    cli.ok("pause", "own");
    try (Freshet freshet = Freshet.open(cli.home())) {
      new Schedules(freshet, createClockAfterMinutes(630)).resume("own");
    }
    assertThat(listStaleAfterMinutes(700)).isEmpty();
    assertThat(listStaleAfterMinutes(730)).containsExactly("s.t");
  }

  @Test
  void missedFiringsReachCheckMetricsAndNotifications() throws IOException {
    List<String> received = new CopyOnWriteArrayList<>();
    HttpServer receiver =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    receiver.createContext(
        "/",
        exchange -> {
          try (exchange) {
            received.add(Json.MAPPER.readTree(exchange.getRequestBody()).get("text").asText());
            exchange.sendResponseHeaders(200, -1);
          }
        });
    receiver.start();
    try (Served served = new Served(cli)) {
      define(
          "s.t: {connection: db, table: t, schedules: [{name: own, every: 1s}]}\n"
              + "s.other: {connection: db, table: t}");
      update("s");
      cli.apply(
          "notify: [{webhook: 'http://127.0.0.1:%d/'}]".formatted(receiver.getAddress().getPort()));
      until(() -> cli.run("status", "--check").exitCode() == 1);
      assertThat(cli.ok("status").out())
          .contains("s.t was not updated within two consecutive firings");
      assertThat(served.user("root", "admin").get("/metrics").text())
          .contains("freshet_dataset_stale{dataset=\"s.t\"} 1");

      // A run whose lock is free has lost its process.
      try (Freshet killed = Freshet.open(cli.home())) {
        RunLog runs = killed.registry().runs();
        runs.start(runs.begin("update s.other", "cli", Set.of(DatasetName.parse("s.other")), null));
      }
      Alerts alerts = new Alerts(served.freshet(), Clock.systemUTC());
      alerts.examineAging(served.freshet().definitions());
      alerts.courier().deliver(received::add);
      assertThat(received)
          .singleElement()
          .asString()
          .contains("s.t became stale", "s.other failed");
    } finally {
      receiver.stop(0);
    }
  }

  @Test
  void updateTimeInTheFutureIsClamped() {
    define("s.t: {connection: db, table: t, stale_after: 1h}");
    update("s.t");
    new SqliteFile(cli.home().resolve("registry.db"))
        .execute(
            "update last_results set finished = finished + %1$d, updated = updated + %1$d"
                .formatted(Duration.ofDays(365).toMillis()));

    assertThat(Instant.parse(cli.json("status").at("/datasets/0/fresh_as_of").asText()))
        .isBeforeOrEqualTo(Instant.now());
    assertThat(listStaleAfterMinutes(70)).containsExactly("s.t");
  }

  @Test
  void stepsThatFollowAnInputLeaveTheSourceRowsNoFresher() {
    define(
        """
        s.lookup: {connection: db, table: t}
        s.stepped: {connection: db, table: t, steps: [{filter: id in (from s.lookup)}]}
        """);
    update("s");
    JsonNode expected = cli.json("status").at("/datasets/1/fresh_as_of");
    db.execute("insert into t values (2)");
    assertThat(states(cli.json("update", "s.lookup"))).contains("s.stepped succeeded");
    assertThat(cli.json("status").at("/datasets/1/fresh_as_of")).isEqualTo(expected);
  }

  @Test
  void stepsThatFollowAnInputDoNotClearAFailureOfTheirSource() {
    db.execute("create table orders (id integer primary key); insert into orders values (1)");
    db.execute("create table names (id integer primary key, name text)");
    define(
        """
        s.names: {connection: db, table: names}
        s.orders: {connection: db, table: orders, steps: [{join: {dataset: s.names, on: id}}]}
        """);
    update("s");
    db.execute("drop table orders; insert into names values (1, 'first')");
    assertThat(failure("s.orders")).contains("has no table orders");

    JsonNode run = cli.run("update", "s.names", "--json").json();

    assertThat(states(run)).containsExactly("s.names succeeded", "s.orders failed");
    assertThat(cli.run("status", "--check").expect(1).out()).contains("s.orders");
  }

  @Test
  void loadedFileThatDisappearsIsStaleUnlessDisabled() throws IOException {
    Path file = Files.writeString(directory.resolve("rates.csv"), "rate\n3\n");
    cli.ok("load", file.toString(), "--as", "s.rates");
    cli.ok("status", "--check");

    Files.delete(file);
    assertThat(cli.run("status", "--check").expect(1).out())
        .contains("s.rates: stale", "rates.csv no longer exists", "stale_after: never");
    define("s.rates: {file: '%s', stale_after: never}".formatted(file));
    assertThat(cli.json("status", "--check").at("/datasets/0/stale_after").asText())
        .isEqualTo("never");
  }

  @Test
  void datasetAndItsViewsAreOnlyAsFreshAsTheirReplica() {
    Servers.postgres();
    try (PostgresServer primary = PostgresServer.start();
        TestDatabase database = TestDatabase.on(primary);
        PostgresServer standby = primary.startStandby()) {
      database.execute("create table t (id int primary key)", "insert into t values (1)");
      standby.waitForReplay();
      cli.apply(
          """
          connections: {replica: {%s}}
          datasets:
            r.plain: {connection: replica, table: t, stale_after: 2s}
            r.stepped: {connection: replica, table: t, stale_after: 2s, steps: [{filter: id > 0}]}
            r.tolerant: {connection: replica, table: t, stale_after: 1h}
            r.view: {view: from r.plain}
          """
              .formatted(database.settings().replace(":" + primary.port(), ":" + standby.port())));
      standby.pauseReplay();
      database.execute("insert into t values (2)");
      standby.waitForReceipt();
      until(
          () ->
              update("r.tolerant")
                  .path("message")
                  .asText()
                  .matches(".*a lag of ([3-9]|\\d\\d) seconds"));
      update("r");

      JsonNode status = cli.run("status", "--check", "--json").expect(1).json();
      assertThat(status.get("datasets").findValuesAsText("state"))
          .containsExactly("stale", "stale", "ok", "stale");
      assertThat(status.findValuesAsText("reason"))
          .filteredOn(reason -> reason.contains("a replica with a lag of"))
          .hasSize(3);
      assertThat(status.at("/datasets/3/fresh_as_of").asText())
          .isLessThan(cli.json("runs").at("/0/started").asText());

      standby.resumeReplay();
      standby.waitForReplay();
      Clock beforeUpdate = new TestClock(Instant.now());
      update("r");
      assertThat(listStale(beforeUpdate)).isEmpty();
    }
  }

  private static Clock createClockAfterMinutes(int minutes) {
    return Clock.offset(Clock.systemUTC(), Duration.ofMinutes(minutes));
  }

  private List<String> listStaleAfterMinutes(int minutes) {
    return listStale(createClockAfterMinutes(minutes));
  }

  private List<String> listStale(Clock clock) {
    try (Freshet freshet = Freshet.open(cli.home())) {
      return new Status(freshet, clock)
          .report().datasets().stream()
              .filter(Status.Health::stale)
              .map(health -> health.name().toString())
              .toList();
    }
  }
}
