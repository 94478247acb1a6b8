package dev.freshet.suite;

import static dev.freshet.testing.Vendor.POSTGRES;
import static dev.freshet.testing.Vendor.SQLITE;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;

/** A cursor on a table or query without a key leaves the copy equal to the source. */
class KeylessCursorTest extends EndToEnd {
  @On
  void findsAnEditADeleteAndALateRow() {
    source.execute(
        "create table t (id int, rev int)",
        "insert into t values (1, 10), (2, 20), (3, 30), (3, 30), (4, 40)");
    load("t", "table: t", "incremental: {cursor: rev}");
    load("q", query("select * from t"), "incremental: {cursor: rev}");
    source.execute(
        "update t set rev = 50 where id = 2",
        "delete from t where id = 1",
        "insert into t values (5, 30)");

    for (String name : List.of("t", "q")) {
      assertThat(summary(update(name))).isEqualTo("cursor +2 ~0 -2");
      assertCopyEquals(name, "select * from t");
      assertThat(update(name).get("rows_read").asInt()).isEqualTo(1);
    }
  }

  @On(POSTGRES)
  void reconcilesACursorThatARuleChose() {
    cli.apply(
        "connections: {shop: {%s, rules: [{tables: '*', cursor: changed}]}}"
            .formatted(source.settings()));
    source.execute(
        "create table t (id int, changed timestamptz)",
        "insert into t values (1, '2025-01-01'), (2, '2025-02-01'), (3, '2025-03-01')");
    load("t", "table: t");
    source.execute(
        "update t set changed = '2025-04-01' where id = 1", "delete from t where id = 2");

    assertThat(summary(update("t"))).isEqualTo("cursor +1 ~0 -2");

    cli.ok("verify", "sales.t");
  }

  @On(SQLITE)
  void comparesEveryRowWhenManyLateRowsArrive() {
    source.execute("create table t (id int)", "insert into t values (100000)");
    load("t", "table: t", "incremental: {cursor: id}");
    source.execute("insert into t select n from " + vendor.series(12_000));

    assertThat(summary(update("t"))).isEqualTo("cursor +12000 ~0 -0");
  }

  @On
  void equalsTheSourceAfterRandomChanges() {
    long seed = Long.getLong("seed", 5);
    Random random = new Random(seed);
    source.execute("create table t (id int, created int, changed int)");
    load("t", "table: t", "incremental: {cursor: [created, changed]}");
    int clock = 100;
    for (int round = 0; round < 6; round++) {
      for (int i = 0; i < 4; i++) {
        // Each write has a value of its own, and every other one is below the saved cursor.
        int value = random.nextBoolean() ? ++clock : - ++clock;
        source.change(
            "insert into t values (?, ?, ?)",
            random.nextInt(10),
            value,
            random.nextInt(5) == 0 ? null : value);
      }
      source.change(
          "update t set changed = ?, id = id + 1 where id = ?", ++clock, random.nextInt(10));
      source.change("delete from t where id = ?", random.nextInt(10));

      update("t");

      assertThat(comparable(copy("t")))
          .as("seed %d, round %d", seed, round)
          .isEqualTo(comparable(source.rows("select * from t")));
    }
  }
}
