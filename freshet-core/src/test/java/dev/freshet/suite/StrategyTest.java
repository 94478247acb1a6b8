package dev.freshet.suite;

import static dev.freshet.testing.Poll.until;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import org.junit.jupiter.api.BeforeEach;

/** The cycle of each strategy: load, change nothing, change something. */
class StrategyTest extends EndToEnd {
  @BeforeEach
  void createTable() {
    source.execute(
        "create table t (id int primary key, sold date, qty int, rev int)",
        """
        insert into t values (1, '2025-04-01', 10, 1), (2, '2025-04-02', 20, 2),
          (3, '2025-04-03', 30, 3), (4, '2025-04-03', 40, 4), (5, '2025-04-04', 50, 5)
        """);
  }

  private void insertUpdateAndDelete() {
    source.execute(
        "insert into t values (6, '2025-04-04', 60, 6)",
        "update t set qty = null, rev = 7 where id = 3",
        "delete from t where id = 4");
  }

  @On
  void detectFindsInsertsUpdatesAndDeletes() {
    assertThat(summary(load("t", "table: t"))).isEqualTo("full");
    source.execute("update t set qty = qty");
    assertThat(summary(update("t"))).isEqualTo("detect +0 ~0 -0");

    insertUpdateAndDelete();

    assertThat(summary(update("t"))).isEqualTo("detect +1 ~1 -1");
    assertCopyEquals("t", "select * from t");
  }

  @On
  void detectWithoutAKeyCountsEqualRows() {
    load("t", "table: t", "columns: [sold]");
    source.execute("delete from t where id = 4", "insert into t values (6, '2025-04-01', 0, 0)");

    assertThat(summary(update("t"))).isEqualTo("detect +1 ~0 -1");
    assertCopyEquals("t", "select sold from t");
  }

  @On
  void cursorReadsOnlyRecentRowsAndReconcilesKeys() {
    load("t", "table: t", "incremental: {cursor: rev}");
    assertThat(summary(update("t"))).isEqualTo("cursor +0 ~0 -0");
    insertUpdateAndDelete();

    JsonNode report = update("t");

    assertThat(summary(report)).isEqualTo("cursor +1 ~1 -1");
    assertThat(report.get("rows_read").asInt()).isEqualTo(3);
    assertCopyEquals("t", "select * from t");
  }

  @On
  void cursorWithoutAKeyReplacesItsWindow() {
    load("t", "table: t", "exclude: id", "incremental: {cursor: sold, lookback: 1d}");
    insertUpdateAndDelete();

    JsonNode report = update("t");

    assertThat(summary(report)).isEqualTo("cursor +2 ~0 -2");
    assertThat(report.get("rows_read").asInt()).isEqualTo(3);
    assertCopyEquals("t", "select sold, qty, rev from t");
  }

  @On
  void scriptDeletesAndThenInserts() {
    load(
        "t",
        "table: t",
        "exclude: id",
        """
        incremental: {
          delete: "select sold from t where sold >= '2025-04-03';",
          insert: "select * from t where sold >= '2025-04-03' -- two days"}
        """);
    insertUpdateAndDelete();

    JsonNode report = update("t");

    assertThat(report.get("net_added").asInt()).isZero();
    assertThat(report.get("rows_read").asInt()).isEqualTo(3);
    assertCopyEquals("t", "select sold, qty, rev from t");
  }

  @On
  void scriptEmptiesADayThatTheSourceNoLongerHas() {
    source.execute("create table redo (sold date)", "insert into redo values ('2025-04-03')");
    load(
        "t",
        "table: t",
        """
        incremental: {
          delete: select sold from redo,
          insert: select * from t where sold in (select sold from redo)}
        """);
    source.execute("delete from t where sold = '2025-04-03'");

    assertThat(summary(update("t"))).isEqualTo("script +0 ~0 -2");
    assertCopyEquals("t", "select * from t");
  }

  @On
  void checkpointsAreBoundInTheirOwnTypesAndSurviveAnEmptyRun() {
    load(
        "t",
        "table: t",
        """
        incremental: {
          lookback: 0s,
          checkpoint: {REV: select max(rev) from t, SOLD: select max(sold) from t},
          insert: "select * from t where rev > \\"$(REV)\\" or sold > '$(SOLD)' or rev > $(REV)"}
        """);
    assertThat(update("t").get("rows_read").asInt()).isZero();
    source.execute("insert into t values (6, '2025-04-01', 0, 10), (7, '2025-04-05', 0, 0)");

    JsonNode report = update("t");

    assertThat(summary(report)).isEqualTo("script +2 ~0 -0");
    assertThat(report.get("rows_read").asInt()).isEqualTo(2);
    assertThat(update("t").get("rows_read").asInt()).isZero();
    assertCopyEquals("t", "select * from t");
  }

  @On(zones = {"Asia/Tokyo", "America/Denver"})
  void updateTimesAreByTheSourcesClock() {
    String now =
        switch (vendor) {
          case POSTGRES -> "now() at time zone 'UTC'";
          case MARIADB -> "utc_timestamp(6)";
          case SQLITE -> "current_timestamp";
          case H2 -> "localtimestamp(6)";
        };
    source.execute(
        "create table log (id int, written %s)".formatted(vendor.timestamp()),
        "insert into log values (1, '2025-01-01 00:00:00')");
    load(
        "log",
        "table: log",
        """
        incremental: {insert: select * from log
          where written >= $(last_update_time) and written < $(current_update_time)}
        """);
    source.execute("insert into log values (2, %s), (3, '2999-01-01 00:00:00')".formatted(now));

    // SQLite's clock moves by whole seconds.
    until(() -> update("log").get("rows").asInt() > 1);
    update("log");

    assertThat(select("select id from sales.log")).containsExactlyInAnyOrder("1", "2");
  }

  @On
  void filterUpsertsFromAnotherTable() {
    source.execute(
        "create table archive (id int primary key, sold date, qty int, rev int)",
        "insert into archive values (0, '2020-01-01', 1, 0), (1, '2025-04-01', 11, 1)");
    load("t", "table: t");

    assertThat(summary(update("t", "--table", "archive"))).isEqualTo("filter +1 ~1 -0");

    assertThat(summary(update("t"))).isEqualTo("detect +0 ~1 -1");
    assertCopyEquals("t", "select * from t");
  }

  @On
  void filterUpsertsOnlyTheRowsThatMatch() {
    load("t", "table: t");
    insertUpdateAndDelete();

    assertThat(summary(update("t", "--where", "id = 3 or id = 4"))).isEqualTo("filter +0 ~1 -0");
    assertThat(summary(update("t"))).isEqualTo("detect +1 ~0 -1");
    assertCopyEquals("t", "select * from t");
  }
}
