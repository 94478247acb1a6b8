package dev.freshet.app;

import static dev.freshet.testing.Poll.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.DeniedException;
import dev.freshet.NotFoundException;
import dev.freshet.definition.DatasetName;
import dev.freshet.definition.Json;
import dev.freshet.definition.Schedule;
import dev.freshet.registry.Right;
import dev.freshet.registry.Role;
import dev.freshet.registry.RunLog;
import dev.freshet.registry.RunState;
import dev.freshet.testing.SqliteCase;
import dev.freshet.testing.TestClock;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Schedules and status, through the command line and a running service. */
class ServiceTest extends SqliteCase {
  private final List<String> problems = new CopyOnWriteArrayList<>();

  @BeforeEach
  void fill() {
    db.execute("create table t (id integer primary key, n int)");
    db.execute("insert into t values (1, 10)");
  }

  @Test
  void realScheduleRefreshesATableAndItsView() {
    try (Freshet freshet = Freshet.open(cli.home());
        Service service = Service.start(freshet, Clock.systemUTC(), problems::add)) {
      define(
          """
          s.t: {connection: db, table: t, retries: 3, schedules: [{name: often, every: 1s}]}
          s.total: {view: select sum(n) as total from s.t}
          """);
      until(() -> freshet.store().current(DatasetName.parse("s.total")).isPresent());
      db.execute("insert into t values (2, 5)");
      until(() -> rows("from s.total").equals(List.of("15")));
    }
    assertThat(cli.json("runs", "1").get("origin").asText()).isEqualTo("schedule often");
    assertThat(problems).isEmpty();
  }

  @Test
  void everyKindOfOwnerFiresWithItsMethod() {
    define("s.t: {connection: db, table: t}");
    update("s.t");
    cli.ok("project", "create", "p");
    cli.ok("project", "add", "p", "s.t");
    cli.apply(
        """
        schedules: [{name: all, every: 1h}]
        folders: {s: {schedules: [{name: rebuild, every: 1h, method: full}]}}
        datasets:
          p.t: {from: s.t, schedules: [{name: copy, every: 1h}]}
          v.n: {view: select count(*) as n from s.t, follow: false, schedules: [{name: view, every: 1h}]}
        """);
    db.execute("insert into t values (2, 5)");
    try (Freshet freshet = Freshet.open(cli.home());
        Service service =
            Service.start(
                freshet, new TestClock(Instant.now().plus(Duration.ofHours(5))), problems::add)) {
      Supplier<List<String>> done =
          () ->
              new Runs(freshet)
                  .latest(10).stream()
                      .filter(
                          run ->
                              run.origin().startsWith("schedule")
                                  && run.state() == RunState.SUCCEEDED)
                      .map(RunLog.Run::request)
                      .toList();
      until(() -> done.get().size() == 4);
      assertThat(done.get())
          .containsExactlyInAnyOrder("update --all", "update s --full", "update p.t", "update v.n");
    }
    assertThat(rows("select count(*) from p.t")).containsExactly("2");
    assertThat(problems).isEmpty();
  }

  @Test
  void stopLeavesAFiringThatItCutShortOwed() {
    define(
        "s.v: {view: 'select sum(hash(i)) as n from range(1000000000000000) r(i)', schedules:"
            + " [{name: once, every: 1h, runs: 1}]}");
    try (Freshet freshet = Freshet.open(cli.home());
        Service service =
            Service.start(
                freshet, new TestClock(Instant.now().plus(Duration.ofHours(2))), problems::add)) {
      until(() -> new Status(freshet).report().datasets().get(0).running());
      assertThat(cli.ok("status").out()).contains("running", "update s.v");
      assertThat(cli.json("schedules").at("/0/state").asText()).isEqualTo("ended");
    }
    assertThat(cli.json("runs", "1").get("state").asText()).isEqualTo("cancelled");
    assertThat(cli.json("schedules").at("/0/fired").asInt()).isZero();
  }

  @Test
  void pauseAndResumeDecideEachDatasetsNextUpdate() {
    cli.apply(
        """
        schedules: [{name: yearly, cron: 0 0 1 1 *, zone: UTC, start: 2090-01-01}]
        folders: {s: {schedules: [{name: yearly, at: 2080-01-01T00:00Z}]}}
        datasets:
          s.t: {connection: db, table: t, schedules: [{name: own, at: 2070-01-01T00:00Z}]}
          v.n: {view: from s.t}
          v.alone: {view: from s.t, follow: false}
        """);
    Supplier<List<String>> next =
        () ->
            cli.json("list").findValuesAsText("next_update").stream()
                .map(it -> it.substring(0, 4))
                .toList();
    assertThat(next.get()).containsExactly("2070", "null", "2070");
    assertThat(cli.json("schedules", "--next", "2").at("/2/next").toString())
        .isEqualTo("[\"2090-01-01T00:00:00Z\",\"2091-01-01T00:00:00Z\"]");

    assertThat(cli.ok("pause", "own").out()).contains("s.t/own", "paused");
    assertThat(next.get()).containsExactly("2080", "null", "2080");
    cli.ok("pause", "S");
    assertThat(next.get()).containsExactly("2090", "null", "2090");
    cli.ok("pause", "/yearly");
    cli.ok("resume", "s.t");
    assertThat(cli.json("schedules").findValuesAsText("state"))
        .containsExactly("active", "paused", "paused");

    assertThat(cli.run("pause", "yearly").expect(2).err())
        .contains("Give one of: /yearly, s/yearly");
    assertThat(cli.run("pause", "v.n").expect(2).err()).contains("no schedule of its own");
    assertThat(cli.run("resume", "s/yerly").expect(2).err()).contains("Did you mean \"s/yearly\"");
    assertThat(cli.run("schedules", "--next", "0").expect(2).err()).contains("1 to 1000");
  }

  @Test
  void unsavedScheduleShowsItsFiringsOrItsFault() {
    try (Freshet freshet = Freshet.open(cli.home())) {
      Schedules schedules =
          new Schedules(freshet, new TestClock(Instant.parse("2030-01-01T00:00:00Z")));
      assertThat(
              schedules.preview(Json.read("{\"every\": \"2h\", \"runs\": 2}", Schedule.class), 5))
          .containsExactly(
              Instant.parse("2030-01-01T02:00:00Z"), Instant.parse("2030-01-01T04:00:00Z"));
      assertThatThrownBy(
              () -> schedules.preview(Json.read("{\"cron\": \"often\"}", Schedule.class), 5))
          .hasMessageContaining("five fields");
    }
  }

  @Test
  void checkFindsWhatHasFailedOrIsStale() {
    define(
        """
        s.t: {connection: db, table: t, stale_after: 1h}
        s.v: {view: from s.t, stale_after: 3h}
        s.other: {connection: db, table: t}
        """);
    assertThat(cli.run("status", "--check").expect(1).out())
        .contains("2 stale, 1 not loaded", "s.t was never loaded");
    update("s.t");
    update("s.t");
    JsonNode fine = cli.json("status", "--check");
    assertThat(fine.get("ok").asBoolean()).isTrue();
    assertThat(fine.at("/datasets/2/fresh_as_of"))
        .as("a view whose input had no change")
        .isEqualTo(fine.at("/datasets/1/fresh_as_of"));

    try (Freshet freshet = Freshet.open(cli.home())) {
      Status later = new Status(freshet, Clock.offset(Clock.systemUTC(), Duration.ofHours(2)));
      assertThat(later.report().datasets())
          .extracting(Status.Health::state)
          .containsExactly(Status.State.NOT_LOADED, Status.State.STALE, Status.State.OK);
    }

    db.execute("drop table t");
    failure("s.t");
    assertThat(cli.ok("status").out()).contains("s.t: failed", "s.v: stale", "s.t failed");
    assertThat(cli.run("status", "--check", "--json").expect(1).json().get("ok").asBoolean())
        .isFalse();
  }

  @Test
  void viewThatDoesNotFollowMayBeBehind() {
    define("s.t: {connection: db, table: t}\ns.v: {view: from s.t, follow: false}");
    update("s.t", "s.v");
    db.execute("insert into t values (2, 5)");
    update("s.t");
    assertThat(cli.json("show", "s.v").get("stale").asBoolean()).isTrue();
    assertThat(cli.ok("status", "--check").out()).contains("2 ok");
  }

  @Test
  void userSeesOnlyGrantedSchedulesAndStatesAndAViewerCannotPause() {
    cli.apply(
        """
        schedules: [{name: all, every: 1h}]
        datasets:
          hidden.t: {connection: db, table: missing, schedules: [{name: a, every: 1h}]}
          s.v: {view: from hidden.t, stale_after: 1h, schedules: [{name: b, every: 1h}]}
        """);
    failure("hidden.t");
    try (Freshet owner = Freshet.open(cli.home())) {
      new Users(owner).add("ann", Role.VIEWER, null);
      new Sharing(owner).grant("ann", Right.READ, "s");
      Freshet ann = owner.as(new Users(owner).find("ann"));
      assertThat(Json.write(new Status(ann).report()))
          .contains("s.v/b")
          .doesNotContain("hidden", "/all");
      assertThatThrownBy(() -> new Schedules(ann).pause("a")).isInstanceOf(NotFoundException.class);
      assertThatThrownBy(() -> new Schedules(ann).pause("b")).isInstanceOf(DeniedException.class);
    }
  }
}
