package dev.freshet.strategy;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.testing.SqliteCase;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class UpdateRulesTest extends SqliteCase {
  @BeforeEach
  void fill() {
    db.execute(
        """
        create table t(id integer primary key, v text, modified datetime);
        insert into t values (1, 'a', '2025-01-01 10:00:00'), (2, 'b', '2025-01-02 10:00:00'),
          (3, 'c', '2025-01-03 10:00:00');
        """);
  }

  @Test
  void aRowReadAgainUnchangedIsNoChangeAndMakesNoVersion() {
    define("s.t: {connection: db, table: t}");
    JsonNode first = update("s.t");
    assertThat(first.get("inserted").isNull()).isTrue();
    assertThat(first.get("net_added").asInt()).isEqualTo(3);
    db.execute("vacuum");
    assertThat(summary(update("s.t"))).isEqualTo("detect 3/0/0/0");
    assertThat(cli.json("history", "s.t")).hasSize(1);
  }

  @Test
  void aMethodThatIsAskedForOverridesThePolicies() {
    define(
        """
        s.a: {connection: db, table: t, policy: full}
        s.b: {connection: db, table: t, policy: incremental}
        s.c: {connection: db, table: t, policy: once}
        """);
    assertThat(cli.json("update", "--all", "--incremental").findValuesAsText("method"))
        .containsOnly("full");
    assertThat(cli.json("update", "--all").findValuesAsText("method"))
        .containsExactly("full", "incremental", "null");
    assertThat(cli.json("update", "s", "--full").findValuesAsText("method")).containsOnly("full");
    assertThat(cli.json("update", "s", "--incremental").findValuesAsText("method"))
        .containsOnly("incremental");
  }

  @Test
  void aDatasetShowsTheReportOfItsLastUpdate() {
    define("s.t: {connection: db, table: t}");
    update("s.t");
    db.execute("delete from t where id = 1");
    JsonNode report = update("s.t");
    JsonNode last = cli.json("show", "s.t").get("last_update");
    for (String field : new String[] {"seconds", "method", "strategy", "net_added"}) {
      assertThat(last.get(field)).as(field).isEqualTo(report.get(field));
    }
    assertThat(last.hasNonNull("time")).isTrue();
  }

  @Test
  void aChangedDefinitionOrColumnTakesAFullUpdateAndSaysWhy() {
    define("s.t: {connection: db, table: t, incremental: {cursor: modified}}");
    update("s.t");
    define("s.t: {connection: db, table: t, where: id > 1, incremental: {cursor: modified}}");
    assertThat(update("s.t").get("message").asText()).contains("full update", "\"where\" changed");
    assertThat(rows("select id from s.t order by 1")).containsExactly("2", "3");
    db.execute("alter table t drop column v");
    assertThat(update("s.t").get("message").asText()).contains("column \"v\" is gone");
    define("s.t: {connection: db, table: t, where: id > 1, incremental: {cursor: id}}");
    assertThat(update("s.t").get("message").asText()).contains("cursor id");
    define(
        "s.t: {connection: db, table: t, where: id > 1, incremental: {cursor: id, lookback: 1}}");
    assertThat(summary(update("s.t"))).isEqualTo("cursor 2/0/0/0");
  }

  @Test
  void rulesGiveCursorsByPatternAndADatasetsOwnSettingWins() {
    db.execute(
        """
        create table t_text(id integer primary key, modified_by text);
        create table t_two(id integer primary key, modified_at date, modified_count int);
        create table other(id integer primary key, modified datetime);
        """);
    cli.apply(
        """
        connections:
          db: {url: source.db, rules: [{tables: "T*", cursor: "modified*", lookback: 1d}]}
        datasets:
          s.t: {connection: db, table: t}
          s.own: {connection: db, table: t_two, incremental: {cursor: id}}
          s.text: {connection: db, table: t_text}
          s.other: {connection: db, table: other}
          x.two: {connection: db, table: t_two}
        """);
    update("s");
    JsonNode run = cli.json("update", "s");
    assertThat(summary(report(run, "s.t"))).isEqualTo("cursor 2/0/0/0");
    assertThat(report(run, "s.own").get("strategy").asText()).isEqualTo("cursor");
    assertThat(report(run, "s.text").get("strategy").asText()).isEqualTo("detect");
    assertThat(report(run, "s.other").get("strategy").asText()).isEqualTo("detect");
    assertThat(failure("x.two")).contains("\"modified_at\" and \"modified_count\"");
  }

  @Test
  void noUpdateDropsAKeptRowAndOneThatReturnsIsLiveAgain() {
    define("s.t: {connection: db, table: t, keep_deleted: true}");
    update("s.t");
    db.execute("delete from t where id in (1, 2)");
    update("s.t");
    String kept = "select id, v, _deleted_at from s.t where _deleted_at is not null order by id";
    var marked = rows(kept);
    assertThat(marked).hasSize(2);

    db.execute("vacuum");
    assertThat(summary(update("s.t"))).isEqualTo("detect 1/0/0/0");
    update("s.t", "--full");
    db.execute("update t set v = 'z'");
    cli.ok("verify", "s.t", "--repair");
    db.execute("alter table t add column extra int");
    update("s.t");
    assertThat(rows(kept)).isEqualTo(marked);
    cli.ok("verify", "s.t");

    db.execute("insert into t(id, v) values (1, 'back'); delete from t where id = 3");
    update("s.t", "--full");
    assertThat(rows("select id, v, _deleted_at is null from s.t order by id"))
        .containsExactly("1,back,true", "2,b,false", "3,z,false");
    db.execute("insert into t(id, v) values (2, 'b')");
    assertThat(summary(update("s.t"))).isEqualTo("detect 2/0/1/0");
    cli.ok("clear", "s.t", "--yes");
    update("s.t");
    assertThat(rows("select id from s.t order by id")).containsExactly("1", "2");
  }

  @Test
  void aKeptRowThatANewTypeCannotHoldFailsTheUpdate() {
    define("s.t: {connection: db, table: t, keep_deleted: true}");
    update("s.t");
    db.execute("drop table t; create table t(id integer primary key, v int, modified datetime)");
    assertThat(failure("s.t")).contains("column \"v\"", "types: {v: text}");
    define("s.t: {connection: db, table: t, keep_deleted: true, types: {v: text}}");
    assertThat(update("s.t").get("rows").asInt()).isEqualTo(3);
  }

  @Test
  void losingMostOfALargeDatasetNeedsForce() {
    db.execute(
        "with recursive n(i) as (select 4 union all select i + 1 from n where i < 2000)"
            + " insert into t(id) select i from n");
    define(
        """
        s.t: {connection: db, table: t}
        s.strict: {connection: db, table: t, max_shrink: 10%}
        """);
    update("s");
    db.execute("delete from t where id > 1000");
    assertThat(failure("s.strict")).contains("1,000 of its 2,000 rows", "10%", "--force");
    db.execute("delete from t where id > 3");
    assertThat(failure("s.t")).contains("max_shrink");
    assertThat(failure("s.t", "--full")).contains("max_shrink");
    assertThat(rows("select count(*) from s.t")).containsExactly("2000");
    assertThat(summary(update("s.t", "--force"))).isEqualTo("detect 3/0/0/1997");
  }

  @Test
  void aFilterUpsertsOnlyTheRowsThatMatchAndKeepsTheCursor() {
    define("s.t: {connection: db, table: t, incremental: {cursor: modified, reconcile: never}}");
    assertThat(failure("s.t", "--where", "id = 1")).contains("fully loaded");
    update("s.t");
    db.execute("update t set v = 'new'; insert into t values (0, 'old', '2020-01-01 00:00:00')");
    assertThat(summary(update("s.t", "--where", "id < 2 -- backfill"))).isEqualTo("filter 2/1/1/0");
    assertThat(rows("select v from s.t order by id")).containsExactly("old", "new", "b", "c");
    assertThat(summary(update("s.t"))).isEqualTo("cursor 1/0/1/0");
    cli.run("update", "s.t", "--where", "id = 1", "--full").expect(2);
    cli.run("update", "s", "--where", "id = 1").expect(2);

    define("s.keyless: {connection: db, query: select v from t}");
    update("s.keyless");
    assertThat(failure("s.keyless", "--where", "v = 'a'")).contains("Set \"key\"");
  }

  @Test
  void anotherTableIsReadOnceAndVoidsTheState() {
    db.execute(
        """
        create table archive(id integer primary key, v text, modified datetime);
        insert into archive values (9, 'old', '2030-01-01 00:00:00');
        create table unlike(id integer primary key, modified datetime);
        """);
    define("s.t: {connection: db, table: t, incremental: {cursor: modified}}");
    update("s.t");
    assertThat(failure("s.t", "--table", "unlike")).contains("column \"v\"");
    assertThat(summary(update("s.t", "--table", "archive"))).isEqualTo("filter 1/1/0/0");
    assertThat(summary(update("s.t"))).isEqualTo("full 3");
    assertThat(summary(update("s.t", "--table", "archive", "--full"))).isEqualTo("full 1");
    assertThat(summary(update("s.t"))).isEqualTo("full 3");
  }

  @Test
  void aListOfCursorsReadsARowWhenAnyOfThemMoves() {
    db.execute("alter table t add column shipped datetime");
    define(
        "s.t: {connection: db, table: t, incremental: {cursor: [modified, shipped], lookback: 0,"
            + " reconcile: never}}");
    update("s.t");
    db.execute("update t set shipped = '2024-06-01 00:00:00' where id = 1");
    assertThat(summary(update("s.t"))).isEqualTo("cursor 2/0/1/0");
  }

  @Test
  void reconcilingByPeriodWaitsUntilItIsDue() {
    define("s.t: {connection: db, table: t, incremental: {cursor: modified, reconcile: 1d}}");
    update("s.t");
    db.execute("delete from t where id = 1");
    assertThat(summary(update("s.t"))).isEqualTo("cursor 1/0/0/0");
    define("s.t: {connection: db, table: t, incremental: {cursor: modified, reconcile: always}}");
    assertThat(summary(update("s.t"))).isEqualTo("cursor 1/0/0/1");
  }

  @Test
  void withoutAKeyTheWindowAndTheNullCursorsAreReplaced() {
    db.execute(
        """
        create table visits(day text, n int);
        insert into visits values ('2025-01-01', 1), ('2025-01-02', 2), ('2025-01-05', 5),
          ('2025-01-05', 5), (null, 0);
        """);
    define("s.v: {connection: db, table: visits, incremental: {cursor: day, lookback: 3d}}");
    update("s.v");
    db.execute("update visits set n = n + 10 where day is not '2025-01-05'");
    assertThat(summary(update("s.v"))).isEqualTo("cursor 4/2/0/2");
    assertThat(rows("select n from s.v order by n")).containsExactly("1", "5", "5", "10", "12");
  }

  @Test
  void aLookbackOfTheWrongKindIsRefused() {
    define("s.t: {connection: db, table: t, incremental: {cursor: id, lookback: 1h}}");
    assertThat(failure("s.t")).contains("lookback 1h", "a number");
  }

  @Test
  void twoRowsWithOneKeyAndNoCursorShowTheKey() {
    define("s.t: {connection: db, table: t, key: v}");
    update("s.t");
    db.execute("update t set v = 'a' where id = 2");
    assertThat(failure("s.t")).contains("two rows have the key v = a");
    assertThat(failure("s.t", "--full")).contains("v = a");
    assertThat(rows("select v from s.t order by id")).containsExactly("a", "b", "c");
  }
}
