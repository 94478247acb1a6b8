package dev.freshet.suite;

import static dev.freshet.testing.Poll.until;
import static dev.freshet.testing.Vendor.POSTGRES;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.app.Background;
import dev.freshet.app.Freshet;
import dev.freshet.app.Service;
import dev.freshet.definition.DatasetName;
import dev.freshet.registry.RunState;
import dev.freshet.strategy.UpdateOptions;
import dev.freshet.testing.Cli;
import dev.freshet.testing.Served;
import dev.freshet.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Clock;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** Runs of one server beside others that wait on a source. {@code healthy} is a second source. */
class SourceWaitTest extends EndToEnd {
  private static final int READ_LIMIT = Math.max(4, Runtime.getRuntime().availableProcessors());

  private TestDatabase healthy;
  private Served server;
  private Served.Client admin;

  @BeforeEach
  void startServer() throws IOException {
    healthy = vendor.create(directory);
    healthy.execute("create table items (id int primary key)", "insert into items values (1), (2)");
    source.execute("create table orders (id int primary key)", "insert into orders values (7)");
    Files.writeString(directory.resolve("rates.csv"), "rate\n3\n");
    cli.apply(
        """
        connections:
          shop: {%s, max_connections: %d}
          healthy: {%s}
        datasets:
          other.items: {connection: healthy, table: items}
          other.large: {connection: healthy, table: items, steps: [{filter: id > 1}]}
          other.total: {view: select sum(id) as total from other.items}
          other.rates: {file: rates.csv}
        """
            .formatted(source.settings(), READ_LIMIT, healthy.settings()));
    server = new Served(cli);
    admin = server.user("root", "admin");
  }

  @AfterEach
  void stopServer() {
    server.close();
    healthy.close();
  }

  @On(POSTGRES)
  void runsOnLockedTablesDoNotDelayOtherSourcesViewsOrFiles() {
    List<String> names = defineOrderCopies(READ_LIMIT + 3);
    List<Background.Started> runs;
    try (var _ = lockOrders()) {
      runs = names.stream().map(this::startUpdate).toList();
      until(() -> listWaits().size() == names.size() && countLockWaiters() == READ_LIMIT);
      assertThat(listWaits()).contains("a free connection to shop");

      assertHealthyFolderUpdates();
      assertThat(runs).noneMatch(run -> run.report().isDone());
    }
    runs.forEach(SourceWaitTest::assertSucceeds);
    assertThat(listWaits()).isEmpty();
  }

  @On(POSTGRES)
  void stepsCopiesAndConsistentFoldersHoldNoPermitWhileTheyWait() {
    load("plain", "table: orders");
    cli.ok("project", "create", "study");
    cli.ok("project", "add", "study", "sales.plain");
    cli.apply(
        """
        folders: {ledger: {consistent: true}}
        datasets:
          sales.stepped: {connection: shop, table: orders, steps: [{filter: id > 0}]}
          ledger.a: {connection: shop, table: orders}
          ledger.b: {connection: shop, table: orders}
          ledger.c: {connection: shop, table: orders}
          ledger.d: {connection: shop, table: orders}
        """);
    List<Background.Started> runs;
    try (var _ = lockOrders()) {
      runs = Stream.of("sales.stepped", "study.plain", "ledger").map(this::startUpdate).toList();
      until(() -> listWaits().size() == 6);

      assertHealthyFolderUpdates();
      assertThat(runs).noneMatch(run -> run.report().isDone());
    }
    runs.forEach(SourceWaitTest::assertSucceeds);
    assertThat(copy("stepped")).containsExactly("7");
  }

  @On(POSTGRES)
  void blockedDatasetDelaysOnlyItsOwnViewsWithinARun() {
    define("plain", "table: orders");
    cli.apply(
        """
        datasets:
          early.stepped: {connection: shop, table: orders, steps: [{filter: id > 0}]}
          early.joined: {view: 'select o.id + t.total as n from sales.plain o, other.total t'}
        """);
    Background.Started run;
    try (var _ = lockOrders()) {
      run = startUpdate("sales", "early", "other");
      until(() -> listReportedNames(run).size() == 4);
      assertThat(listReportedNames(run)).allMatch(name -> name.startsWith("other."));
    }
    assertSucceeds(run);
    assertThat(select("from early.joined")).containsExactly("10");
  }

  @On(POSTGRES)
  void readsThatStallInMidStreamDoNotDelayOtherSources() {
    source.execute(
        "create table wide as select n as id, md5(n::text) as pad from " + vendor.series(150_000));
    // The rows before the last one reach the engine, and then the server stops sending.
    String sql =
        "select *, case when id = 150000 then pg_advisory_xact_lock_shared(1)::text end as x from"
            + " wide";
    IntStream.range(0, READ_LIMIT).forEach(index -> define("wide" + index, query(sql)));
    Background.Started run;
    try (TestDatabase blocker = source.transaction()) {
      blocker.rows("select pg_advisory_xact_lock(1)");
      run = startUpdate("sales");
      until(() -> countLockWaiters() == READ_LIMIT && listWaits().size() == READ_LIMIT);

      assertHealthyFolderUpdates();
      assertThat(run.report()).isNotDone();
    }
    assertSucceeds(run);
    assertThat(select("select count(*) from sales.wide0")).containsExactly("150000");
  }

  @On(POSTGRES)
  void readsThatAllResumeAtOnceSucceedWithoutRetries() {
    // On up to four cores, these are more reads than may be active, so some start again.
    int datasetCount = 14;
    String sql =
        "select pg_advisory_xact_lock_shared(1)::text as locked, repeat('x', 20000) as pad,"
            + " pg_sleep(0.05)::text as pause from generate_series(1, 30)";
    cli.apply(
        IntStream.range(0, datasetCount)
                .mapToObj(index -> "c%d: {%s}".formatted(index, source.settings()))
                .collect(Collectors.joining(", ", "connections: {", "}\n"))
            + IntStream.range(0, datasetCount)
                .mapToObj(
                    index -> "burst.t%1$d: {connection: c%1$d, %2$s}".formatted(index, query(sql)))
                .collect(Collectors.joining(", ", "datasets: {", "}")));
    Background.Started run;
    try (TestDatabase blocker = source.transaction()) {
      blocker.rows("select pg_advisory_xact_lock(1)");
      run = startUpdate("burst");
      until(() -> countLockWaiters() == datasetCount && listWaits().size() == datasetCount);
    }
    assertSucceeds(run);
    assertThat(run.report().join().datasets())
        .hasSize(datasetCount)
        .allMatch(report -> report.rows() == 30);
  }

  @On(POSTGRES)
  void queuedReadHoldsNoSnapshotOfItsSource() {
    // These reads keep every permit, because their source never pauses for a second.
    String sql =
        "select repeat('x', 20000) as pad, pg_sleep(0.05)::text as pause from generate_series(1,"
            + " 20000)";
    IntStream.range(0, READ_LIMIT).forEach(index -> define("slow" + index, query(sql)));
    Background.Started slow = startUpdate("sales");
    until(
        () ->
            source
                    .rows(
                        "select 1 from pg_stat_activity where wait_event = 'PgSleep' and datname ="
                            + " current_database()")
                    .size()
                == READ_LIMIT);

    Background.Started queued = startUpdate("other.items");
    until(() -> cli.json("runs", "" + queued.run()).get("state").asText().equals("running"));
    healthy.execute(
        "set lock_timeout = '10s'",
        "alter table items add note text",
        "insert into items values (3)");

    cli.ok("cancel", "" + slow.run());
    assertSucceeds(queued);
    assertThat(select("select id, note from other.items order by id"))
        .containsExactly("1|∅", "2|∅", "3|∅");
  }

  @On(POSTGRES)
  void statusNamesTheLockedTableInEveryInterface() {
    define("orders", "table: orders");
    String expected = "a lock on table orders of shop";
    Served.Client viewer = server.user("ann", "viewer", "read other");
    try (var _ = lockOrders();
        var _ = spawn("UTC", "update", "sales.orders")) {
      until(() -> listWaits().equals(List.of(expected)));

      assertThat(cli.ok("status").out()).contains("sales.orders: waiting for " + expected);
      assertThat(admin.get("status").json().findValuesAsText("waiting_for")).contains(expected);
      assertThat(admin.get("/").text()).contains("Waiting for " + expected);
      assertThat(admin.get("/metrics").text())
          .contains("freshet_dataset_waiting{dataset=\"sales.orders\"} 1");
      assertThat(cli.ok("runs", "1", "--log").out()).contains("Waiting for " + expected);
      assertThat(viewer.get("status").text()).doesNotContain("orders");
    }
    assertThat(listWaits()).isEmpty();
  }

  @On(POSTGRES)
  void lockTimeoutAppliesToTablesStepsCopiesAndVerify() {
    load("plain", "table: orders", "lock_timeout: 1s");
    cli.ok("project", "create", "study");
    cli.ok("project", "add", "study", "sales.plain");
    define(
        "stepped", "table: orders", "lock_timeout: 1s", "retries: 1", "steps: [{filter: id > 0}]");
    String expected = "exceeded lock_timeout (1s)";
    try (var _ = lockOrders()) {
      JsonNode run = cli.run("update", "sales", "study", "--json").expect(1).json();
      assertThat(run.findValuesAsText("message"))
          .hasSize(3)
          .allMatch(message -> message.contains(expected));
      assertThat(cli.ok("runs", run.get("run").asText(), "--log").out())
          .contains("sales.stepped: Retry 1 of 1");
      Cli.Result verification = cli.run("verify", "sales.plain").expect(1);
      assertThat(verification.out() + verification.err()).contains(expected);
    }
  }

  @On(POSTGRES)
  void killedRunFailsItsDatasetsUnlessALaterRunHasUpdatedThem() {
    load("first", "table: orders");
    load("second", "table: orders");
    try (var _ = lockOrders();
        var _ = spawn("UTC", "update", "sales")) {
      until(() -> countLockWaiters() == 2);
    }
    update("second");

    JsonNode status = cli.run("status", "--check", "--json").expect(1).json();
    assertThat(status.at("/datasets/4/state").asText()).isEqualTo("failed");
    assertThat(status.at("/datasets/4/reason").asText())
        .contains("sales.first", "the process of run 3 ended");
    assertThat(status.at("/datasets/5/state").asText()).isEqualTo("ok");
    cli.ok("retry", "3");
    cli.ok("status", "--check");
  }

  @On(POSTGRES)
  void globalScheduleKeepsUpdatingOtherSourcesWhileOneIsLocked() {
    define("plain", "table: orders");
    cli.apply(
        """
        folders: {ledger: {consistent: true}}
        datasets:
          ledger.orders: {connection: shop, table: orders}
          ledger.items: {connection: healthy, table: items}
          other.joined: {view: 'select o.id + t.total as n from sales.plain o, other.total t'}
        """);
    cli.ok("update", "--all");
    try (Freshet secondServer = Freshet.open(cli.home());
        var _ = Service.start(secondServer, Clock.systemUTC());
        var _ = Service.start(server.freshet(), Clock.systemUTC())) {
      try (var _ = lockOrders()) {
        cli.apply("schedules: [{name: all, every: 1s}]");
        until(() -> countLockWaiters() == 2 && listWaits().size() == 3);
        until(
            () ->
                cli.json("runs", "2")
                    .get("datasets")
                    .findValuesAsText("name")
                    .contains("ledger.items"));
        healthy.execute("insert into items values (10)");
        until(() -> select("from other.total").equals(List.of("13")));
        healthy.execute("insert into items values (20)");
        until(() -> select("from other.total").equals(List.of("33")));

        assertThat(select("select count(*) from ledger.items")).containsExactly("2");
        assertThat(select("from other.joined")).containsExactly("10");
        assertThat(server.freshet().registry().runs().unfinished())
            .filteredOn(run -> run.asked().contains(DatasetName.parse("sales.plain")))
            .hasSize(1);
      }
      until(() -> select("from other.joined").equals(List.of("40")));
      until(() -> select("select count(*) from ledger.items").equals(List.of("4")));
    }
  }

  @On(POSTGRES)
  void firingStaysDueWhileAllOfItsDatasetsAreWaiting() {
    define("plain", "table: orders");
    try (var _ = Service.start(server.freshet(), Clock.systemUTC())) {
      try (var _ = lockOrders()) {
        cli.apply(
            """
            folders:
              sales: {schedules: [{name: blocked, every: 1s, runs: 2}]}
              other: {schedules: [{name: reference, every: 1s, runs: 4}]}
            """);
        until(() -> cli.json("schedules").findValuesAsText("state").contains("ended"));
        assertThat(cli.json("schedules").findValuesAsText("fired")).containsExactly("1", "4");
      }
      until(() -> cli.json("schedules").findValuesAsText("fired").contains("2"));
    }
  }

  @On(POSTGRES)
  void datasetQueuedBehindBlockedReadsShowsItsWait() {
    defineOrderCopies(READ_LIMIT);
    define("queued", "table: orders");
    cli.apply("datasets: {sales.report: {view: from sales.queued}}");
    Background.Started run;
    try (var _ = lockOrders()) {
      run = startUpdate("sales");
      until(() -> countLockWaiters() == READ_LIMIT && listWaits().size() == READ_LIMIT + 2);

      assertThat(listWaits()).contains("earlier reads of shop", "its input sales.queued");
      assertThat(admin.get("/metrics").text())
          .contains("freshet_dataset_waiting{dataset=\"sales.queued\"} 1");
    }
    assertSucceeds(run);
    assertThat(listWaits()).isEmpty();
  }

  private List<String> defineOrderCopies(int count) {
    IntStream.range(0, count).forEach(index -> define("orders" + index, "table: orders"));
    return IntStream.range(0, count).mapToObj(index -> "sales.orders" + index).toList();
  }

  private TestDatabase lockOrders() {
    TestDatabase blocker = source.transaction();
    blocker.execute("lock table orders");
    return blocker;
  }

  private int countLockWaiters() {
    return source
        .rows(
            "select 1 from pg_stat_activity where wait_event_type = 'Lock' and datname ="
                + " current_database()")
        .size();
  }

  private List<String> listWaits() {
    return cli.json("status").findValues("waiting_for").stream()
        .filter(JsonNode::isTextual)
        .map(JsonNode::asText)
        .toList();
  }

  private List<String> listReportedNames(Background.Started run) {
    return cli.json("runs", "" + run.run()).get("datasets").findValuesAsText("name");
  }

  private Background.Started startUpdate(String... names) {
    return Background.start(
        server.freshet(),
        updates -> updates.update(List.of(names), false, UpdateOptions.BY_POLICY));
  }

  private void assertHealthyFolderUpdates() {
    assertSucceeds(startUpdate("other"));
    assertThat(select("select total, rate, id from other.total, other.rates, other.large"))
        .containsExactly("3|3|2");
  }

  private static void assertSucceeds(Background.Started run) {
    until(run.report()::isDone);
    assertThat(run.report().join().datasets())
        .allMatch(report -> report.state() == RunState.SUCCEEDED);
  }
}
