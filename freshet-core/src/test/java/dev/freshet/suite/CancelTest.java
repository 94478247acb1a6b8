package dev.freshet.suite;

import static dev.freshet.testing.Poll.until;
import static dev.freshet.testing.Vendor.MARIADB;
import static dev.freshet.testing.Vendor.POSTGRES;
import static dev.freshet.testing.Vendor.SQLITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.Daemons;
import dev.freshet.app.Freshet;
import dev.freshet.app.Runs;
import dev.freshet.app.Updates;
import dev.freshet.registry.RunLog;
import dev.freshet.registry.RunReport;
import dev.freshet.registry.RunState;
import dev.freshet.run.LiveProgress;
import dev.freshet.run.Progress;
import dev.freshet.run.RunQueue;
import dev.freshet.run.RunRefused;
import dev.freshet.strategy.UpdateOptions;
import dev.freshet.testing.Spawned;
import dev.freshet.testing.TestDatabase;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Runs that are cancelled, time out, are tried again or wait in the queue. */
class CancelTest extends EndToEnd {
  private static final String ENDLESS =
      "select sum(hash(i)) as n from range(1000000000000000) r(i)";

  @On({POSTGRES, MARIADB})
  void cancelStopsTheQueryOfAnotherProcessAndRetryFinishesTheWork() {
    defineStalling();
    cli.apply("datasets: {sales.total: {view: select count(*) as n from sales.t}}");
    try (TestDatabase gate = closeGate();
        Spawned update = spawn("UTC", "update", "sales.t")) {
      until(() -> !stalled().isEmpty());
      assertThat(cli.run("retry", "1").expect(2).err()).contains("it has not ended");

      JsonNode run = cli.json("cancel", "1");

      assertThat(run.findValuesAsText("state"))
          .containsExactly("cancelled", "cancelled", "cancelled");
      assertThat(update.process().onExit().join().exitValue()).isEqualTo(1);
      until(() -> stalled().isEmpty());
    }
    assertThat(cli.run("cancel", "1").expect(2).err()).contains("it has ended already");
    assertThat(cli.ok("runs", "1", "--log").out())
        .contains("Cancelling, as cli asked", "sales.t: Cancelled");
    cli.ok("retry", "1");
    assertThat(copy("total")).containsExactly("1");
    assertThat(cli.run("retry", "2").expect(2).err()).contains("it succeeded");
  }

  @On({POSTGRES, MARIADB})
  void timeoutStopsTheQueryAtTheSourceAndIsNotTriedAgain() {
    defineStalling("timeout: 1s", "retries: 3");
    try (TestDatabase gate = closeGate()) {
      assertThat(refusal("t")).contains("longer than its timeout of 1s");
      until(() -> stalled().isEmpty());
    }
    assertThat(cli.ok("runs", "1", "--log").out()).doesNotContain("Retry");
  }

  @On(SQLITE)
  void timeoutStopsAViewAndAQueryOnAFile() {
    cli.apply("datasets: {sales.v: {view: %s, timeout: 1s}}".formatted(text(ENDLESS)));
    define(
        "q",
        "timeout: 1s",
        query(
            "with recursive r(i) as (select 1 union all select i + 1 from r) select max(i) as n"
                + " from r"));

    assertThat(refusal("v")).contains("longer than its timeout of 1s");
    assertThat(refusal("q")).contains("longer than its timeout of 1s");
  }

  @On({POSTGRES, MARIADB})
  void lostConnectionIsTriedAgainButAMistakeIsNot() {
    defineStalling("retries: 2");
    CompletableFuture<JsonNode> update;
    try (TestDatabase gate = closeGate()) {
      update = CompletableFuture.supplyAsync(() -> update("t"), Daemons.POOL);
      until(() -> !stalled().isEmpty());
      source.execute(
          (vendor == POSTGRES ? "select pg_terminate_backend(%s)" : "kill %s")
              .formatted(stalled().get(0)));
    }
    assertThat(update.join().get("rows").asInt()).isEqualTo(1);
    assertThat(cli.ok("runs", "1", "--log").out())
        .contains("sales.t: Retry 1 of 2")
        .doesNotContain("Retry 2");

    define("wrong", "table: missing", "retries: 2");
    refusal("wrong");
    assertThat(cli.ok("runs", "2", "--log").out()).doesNotContain("Retry");
  }

  @On(POSTGRES)
  void runOfADeadProcessHasFailedAndCanBeRetried() {
    defineStalling();
    try (TestDatabase gate = closeGate();
        Spawned killed = spawn("UTC", "update", "sales.t")) {
      until(() -> !stalled().isEmpty());
      assertThat(cli.json("runs", "1").get("state").asText()).isEqualTo("running");
    }
    assertThat(cli.ok("runs", "1", "--log").out()).contains("State: failed", "its process ended");
    cli.ok("retry", "1");
    assertThat(copy("t")).hasSize(1);
  }

  @On(POSTGRES)
  void runsBeyondTheLimitAreQueuedAndAStopEndsThemAll() {
    cli.apply("connections: {shop: {%s, max_connections: 8}}".formatted(source.settings()));
    int count = RunQueue.RUNS_AT_ONCE + 1;
    for (int i = 1; i <= count; i++) {
      define("t" + i, query("select " + stall() + " as x"));
    }
    try (TestDatabase gate = closeGate();
        Freshet freshet = Freshet.open(cli.home())) {
      Runs runs = new Runs(freshet);
      List<CompletableFuture<RunReport>> reports = new ArrayList<>();
      for (int i = 1; i <= count; i++) {
        int id = i;
        reports.add(start(freshet, "sales.t" + id));
        until(() -> runs.latest(count).size() == id && stalled().size() == Math.min(id, count - 1));
      }
      assertThat(runs.get(count).state()).isEqualTo(RunState.QUEUED);
      assertThat(runs.progress(1).orElseThrow())
          .extracting(LiveProgress::state)
          .containsExactly(LiveProgress.State.RUNNING);
      assertThat(runs.latest(2, 4L)).extracting(RunLog.Run::run).containsExactly(3L, 2L);

      runs.cancel(1, Duration.ofMinutes(1));
      until(() -> runs.get(count).state() == RunState.RUNNING);

      freshet.stopRuns(Duration.ZERO);
      assertThat(reports).allMatch(report -> report.join().state() == RunState.CANCELLED);
      assertThat(runs.results("sales.t2", 10, null))
          .extracting(RunLog.Result::run)
          .containsExactly(2L);
      assertThatThrownBy(start(freshet, "sales.t1")::join).hasCauseInstanceOf(RunRefused.class);
    }
  }

  private static CompletableFuture<RunReport> start(Freshet freshet, String name) {
    Updates updates = new Updates(freshet, "test", Progress.NONE);
    return CompletableFuture.supplyAsync(
        () -> updates.update(List.of(name), false, UpdateOptions.BY_POLICY), Daemons.POOL);
  }

  /** A dataset whose read waits for as long as the gate is closed. */
  private void defineStalling(String... settings) {
    source.execute("create table t (id int primary key)", "insert into t values (1)");
    List<String> all = new ArrayList<>(List.of(settings));
    all.add(query("select id, case when id = 1 then %s end as x from t".formatted(stall())));
    define("t", all.toArray(String[]::new));
  }

  private TestDatabase closeGate() {
    TestDatabase gate = source.transaction();
    gate.rows("select " + stall());
    return gate;
  }

  private String stall() {
    return vendor == POSTGRES ? "pg_advisory_xact_lock(1)::text" : "get_lock(database(), 600)";
  }

  /** The ids of the sessions that wait at the gate. */
  private List<String> stalled() {
    return source.rows(
        vendor == POSTGRES
            ? "select pid from pg_stat_activity where wait_event = 'advisory' and datname ="
                + " current_database()"
            : "select id from information_schema.processlist where state = 'User lock' and db ="
                + " database()");
  }
}
