package dev.freshet.run;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.Daemons;
import dev.freshet.app.Background;
import dev.freshet.app.Freshet;
import dev.freshet.app.Updates;
import dev.freshet.definition.DatasetName;
import dev.freshet.engine.Session;
import dev.freshet.lock.Locks;
import dev.freshet.registry.RunReport;
import dev.freshet.registry.RunState;
import dev.freshet.store.ChangeSet;
import dev.freshet.store.Draft;
import dev.freshet.store.Version;
import dev.freshet.strategy.UpdateOptions;
import dev.freshet.testing.SqliteCase;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class RunnerTest extends SqliteCase {
  @BeforeEach
  void defineADiamond() {
    db.execute(
        """
        create table a(id integer primary key, n int, note text);
        insert into a values (1, 10, ''), (2, 20, '');
        create table b(id integer primary key);
        """);
    define(
        """
        s.a: {connection: db, table: a}
        s.b: {connection: db, table: b}
        v.total: {view: select sum(n) as total from s.a}
        v.rows: {view: 'select id, n from s.a'}
        v.both: {view: 'select id, (n * 100 / total)::int as share from v.rows, v.total'}
        v.on_b: {view: select count(*) as n from s.b}
        """);
    cli.ok("update", "--all");
  }

  @Test
  void eachViewIsUpdatedOnceAfterAllOfItsInputs() {
    db.execute("insert into a values (3, 70, '')");
    assertThat(cli.json("update", "s.a").findValuesAsText("name"))
        .containsExactly("s.a", "v.rows", "v.total", "v.both");
    assertThat(rows("select share from v.both order by id")).containsExactly("10", "20", "70");
  }

  @Test
  void aViewGoesByItsPolicyAndExplainSaysSo() {
    define(
        """
        v.first: {view: from s.a, policy: once}
        v.whole: {view: from s.a, policy: full}
        """);
    cli.ok("update", "--all");
    db.execute("insert into a values (3, 70, '')");
    JsonNode run = cli.json("update", "--all");
    assertThat(states(run)).contains("v.first skipped");
    assertThat(report(run, "v.whole").get("method").asText()).isEqualTo("full");
    assertThat(rows("select count(*) from v.first")).containsExactly("2");
    cli.ok("update", "v.first");
    assertThat(rows("select count(*) from v.first")).containsExactly("3");

    define("v.total: {view: select max(n) as total from s.a}");
    assertThat(Stream.of("v.rows", "v.whole", "v.total"))
        .map(name -> cli.json("explain", name).get("method").asText())
        .containsExactly("incremental", "full", "full");
  }

  @Test
  void aViewThatNoLongerFitsItsInputSaysWhatChanged() {
    db.execute("alter table a rename n to amount");
    JsonNode run = cli.run("update", "s.a", "--json").expect(1).json();
    assertThat(report(run, "s.a").get("message").asText())
        .contains("\"amount\" is new and column \"n\" is gone");
    assertThat(report(run, "v.total").get("message").asText())
        .contains("columns of an input have changed", "edit its definition", "\"n\"");
  }

  @Test
  void workStopsWhereNothingChanged() {
    assertThat(states(cli.json("update", "s.a"))).containsExactly("s.a succeeded");
    assertThat(states(cli.json("update", "s.a", "--full"))).containsExactly("s.a succeeded");
    db.execute("update a set note = 'unseen by the views'");
    assertThat(cli.json("update", "s.a").findValuesAsText("name")).doesNotContain("v.both");
  }

  @Test
  void aFailureStopsOnlyTheViewsThatDependOnIt() {
    db.execute("drop table a; insert into b values (1)");
    JsonNode run = cli.run("update", "s", "--json").expect(1).json();
    assertThat(states(run))
        .containsExactly(
            "s.a failed",
            "s.b succeeded",
            "v.both skipped",
            "v.on_b succeeded",
            "v.rows skipped",
            "v.total skipped");
    assertThat(report(run, "v.both").get("message").asText()).contains("stale", "s.a failed");
    assertThat(rows("from v.total")).containsExactly("30");
  }

  @Test
  void viewsAreStaleFromTheFailureOfAnInputToItsRecovery() {
    db.execute("alter table a rename to away");
    failure("s.a");
    assertThat(stale())
        .containsExactly("v.both: s.a failed", "v.rows: s.a failed", "v.total: s.a failed");
    assertThat(cli.ok("list").out())
        .containsPattern("s.a +table +failed")
        .containsPattern("v.both +view +stale")
        .containsPattern("v.on_b +view +ok");
    assertThat(cli.ok("show", "v.both").out()).contains("Stale:        s.a failed");
    assertThat(cli.json("show", "v.both").get("stale").asBoolean()).isTrue();

    db.execute("alter table away rename to a");
    update("s.a");
    assertThat(stale()).isEmpty();
  }

  @Test
  void aViewThatFailedRecoversWhenItsInputIsRolledBack() {
    define("v.total: {view: select sum(n)::tinyint as total from s.a}");
    update("v.total");
    db.execute("update a set n = 100");
    cli.run("update", "s.a").expect(1);
    assertThat(stale()).contains("v.both: v.total failed");
    cli.ok("rollback", "s.a");
    assertThat(stale()).isEmpty();
    assertThat(cli.ok("list").out()).doesNotContain("failed");
  }

  @Test
  void explainGivesThePlanOrWhatForcesARecompute() {
    assertThat(cli.ok("explain", "v.rows").out()).contains("Strategy:    delta", "read s.a");
    assertThat(cli.ok("explain", "v.total").out())
        .contains("Strategy:    recompute", "an aggregate without GROUP BY");
  }

  @Test
  void aViewThatDoesNotFollowWaitsToBeNamed() {
    define("v.total: {view: select sum(n) as total from s.a, follow: false}");
    db.execute("update a set n = 1");
    cli.ok("update", "--all");
    assertThat(rows("from v.total")).containsExactly("30");
    assertThat(stale()).hasSize(2).allMatch(line -> line.contains(": v.total is behind"));
    assertThat(cli.json("update", "v.total").findValuesAsText("name"))
        .containsExactly("v.total", "v.both");
    assertThat(rows("select share from v.both")).containsExactly("50", "50");
  }

  @Test
  void viewsFollowRollbackClearAndRepair() {
    db.execute("update a set n = 1");
    cli.ok("verify", "s.a", "--repair");
    assertThat(rows("from v.total")).containsExactly("2");
    cli.ok("rollback", "s.a");
    assertThat(rows("from v.total")).containsExactly("30");
    cli.ok("clear", "s.a", "--yes");
    assertThat(rows("from v.both")).isEmpty();
    cli.ok("verify", "v");
  }

  @Test
  void viewsThatACrashLeftBehindCatchUpBeforeTheirReaders() {
    try (Freshet freshet = Freshet.open(cli.home());
        Draft draft = freshet.store().draft(DatasetName.parse("s.a"), () -> {});
        Session session = freshet.engine().session()) {
      Version base = draft.base().orElseThrow();
      var rows = draft.staging().write(session, base.columns(), "select 7, 5, ''");
      draft.commit(session, ChangeSet.replace(rows), base.note());
    }
    assertThat(stale()).hasSize(3).allMatch(line -> line.contains("is behind its inputs"));
    cli.run("verify", "v.total").expect(1);
    cli.ok("update", "v.both");
    assertThat(rows("from v.both")).containsExactly("7,100");
    assertThat(stale()).isEmpty();
  }

  @Test
  void aFolderBringsItsSubfoldersAndTheGlobalUpdateLeavesOutThoseThatSaySo() {
    cli.apply(
        """
        folders: {child: {parent: s}, apart: {in_global_update: false}}
        datasets:
          child.b: {connection: db, table: b}
          apart.b: {connection: db, table: b}
        """);
    assertThat(cli.json("update", "s").findValuesAsText("name")).contains("child.b");
    assertThat(cli.json("update", "--all").findValuesAsText("name")).doesNotContain("apart.b");
    assertThat(states(cli.json("update", "apart"))).containsExactly("apart.b succeeded");
    cli.run("update").expect(2);
    assertThat(cli.run("update", "s.c").expect(2).err()).contains("no dataset");
  }

  @Test
  void anUpdateWaitsItsTurnAndThenSeesWhatTheSourceHasByThen() throws Exception {
    CountDownLatch waits = new CountDownLatch(1);
    Progress progress =
        new Progress() {
          @Override
          public void waiting(DatasetName name) {
            waits.countDown();
          }
        };
    try (Freshet freshet = Freshet.open(cli.home())) {
      CompletableFuture<RunReport> run;
      try (Locks.Lock held = freshet.store().lock(DatasetName.parse("S.B"), () -> {})) {
        Updates updates = new Updates(freshet, "test", progress);
        run =
            CompletableFuture.supplyAsync(
                () -> updates.update(List.of("s.b"), false, UpdateOptions.BY_POLICY), Daemons.POOL);
        waits.await();
        db.execute("insert into b values (1)");
      }
      assertThat(run.get().state()).isEqualTo(RunState.SUCCEEDED);
    }
    assertThat(rows("from v.on_b")).containsExactly("1");
  }

  @Test
  void updateThatWaitedDoesNotStoreAColumnThatWasExcludedMeanwhile() {
    db.execute("update a set note = 'confidential'");
    try (Freshet freshet = Freshet.open(cli.home())) {
      Background.Started run;
      try (var _ = freshet.store().lock(DatasetName.parse("s.a"), () -> {})) {
        run =
            Background.start(
                freshet, updates -> updates.update(List.of("s.a"), false, UpdateOptions.BY_POLICY));
        define("s.a: {connection: db, table: a, exclude: [note]}");
      }
      assertThat(run.report().join().state()).isEqualTo(RunState.CANCELLED);
      assertThat(run.report().join().datasets().getFirst().message())
          .contains("definition changed");
    }
    assertThat(rows("from s.a")).noneMatch(row -> row.contains("confidential"));
  }

  private List<String> stale() {
    return cli.json("list")
        .valueStream()
        .filter(dataset -> dataset.get("stale").asBoolean())
        .map(dataset -> dataset.get("name").asText() + ": " + dataset.get("stale_because").asText())
        .toList();
  }
}
