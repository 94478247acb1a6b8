package dev.freshet.suite;

import static dev.freshet.testing.Vendor.MARIADB;
import static dev.freshet.testing.Vendor.POSTGRES;
import static dev.freshet.testing.Vendor.SQLITE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.testbed.PostgresServer;
import dev.freshet.testing.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;

/** A script gets each row once, also from a transaction that commits after an update began. */
class LateCommitTest extends EndToEnd {
  private static final String BY_TIME =
      "incremental: {insert: 'select * from t where updated >= $(last_update_time)'}";
  private static final String BY_CHECKPOINT =
      "incremental: {checkpoint: {ID: select max(id) from t}, insert: 'select * from t where id >"
          + " $(ID)'}";

  private void loadWithAndWithoutKey(String incremental) {
    source.execute(
        "create table t (id int, updated %s default current_timestamp(6))"
            .formatted(vendor == POSTGRES ? "timestamptz" : "timestamp(6)"),
        "insert into t (id) values (1)");
    load("keyed", "table: t", "key: id", incremental);
    load("keyless", "table: t", incremental);
  }

  private void assertBothUpdateTo(String... expectedIds) {
    cli.ok("update", "sales");
    assertThat(select("select id from sales.keyed")).containsExactlyInAnyOrder(expectedIds);
    assertThat(select("select id from sales.keyless")).containsExactlyInAnyOrder(expectedIds);
  }

  private void assertLateRowArrivesOnce(TestDatabase writer) {
    try (TestDatabase late = writer.transaction()) {
      late.execute("insert into t (id) values (2)");
      // Longer than the margin for rounding, which would otherwise cover the late row.
      writer.execute(
          vendor == POSTGRES ? "select pg_sleep(3)" : "do sleep(3)",
          "insert into t (id) values (3)");
      assertBothUpdateTo("1", "3");
      late.execute("commit");
    }
    assertBothUpdateTo("1", "2", "3");
    assertBothUpdateTo("1", "2", "3");
  }

  @On({POSTGRES, MARIADB})
  void lastUpdateTimeReachesBackToTheOldestOpenTransaction() {
    loadWithAndWithoutKey(BY_TIME);
    assertLateRowArrivesOnce(source);
  }

  @On({POSTGRES, MARIADB})
  void checkpointStaysBehindAnOpenTransaction() {
    loadWithAndWithoutKey(BY_CHECKPOINT);
    assertLateRowArrivesOnce(source);
  }

  @On(POSTGRES)
  void timestampCheckpointCoversATransactionThatWasOpenDuringTheFirstLoad() {
    source.execute("create table t (id int, updated timestamptz default now())");
    String script =
        "incremental: {checkpoint: {AT: select max(updated) from t}, insert: 'select * from t where"
            + " updated > $(AT)'}";
    try (TestDatabase late = source.transaction()) {
      late.execute("insert into t values (1)");
      source.execute("insert into t values (2)");
      load("keyed", "table: t", "key: id", script);
      load("keyless", "table: t", script);
      late.execute("commit");
    }

    assertBothUpdateTo("1", "2");
  }

  @On({POSTGRES, MARIADB})
  void numericCheckpointCoversATransactionThatWasOpenDuringTheFirstLoad() {
    source.execute("create table t (id int)");
    try (TestDatabase late = source.transaction()) {
      late.execute("insert into t values (1)");
      source.execute("insert into t values (2)");
      load("keyed", "table: t", "key: id", BY_CHECKPOINT);
      load(
          "keyless",
          query("select * from t"),
          BY_CHECKPOINT.replace("id > $(ID)", "coalesce($(ID), 0) < id"));
      load(
          "deleting",
          "table: t",
          BY_CHECKPOINT.replace("insert:", "delete: select id from t where id = 2, insert:"));
      assertBothUpdateTo("2");
      late.execute("commit");
    }
    source.execute("insert into t values (3)");

    assertBothUpdateTo("1", "2", "3");
    assertBothUpdateTo("1", "2", "3");
    assertThat(copy("deleting")).containsExactlyInAnyOrder("1", "3");
  }

  @On(POSTGRES)
  void lookbackCoversTransactionsThatTheUserMayNotSee() {
    loadWithAndWithoutKey(BY_TIME);
    source.execute(
        "create role late_reader login password 'late-secret'", "grant select on t to late_reader");
    cli.apply(
        "connections: {shop: {url: '%s', user: late_reader, password: late-secret, time_zone: UTC}}"
            .formatted(source.url()));

    assertLateRowArrivesOnce(source);
  }

  @On(POSTGRES)
  void rowsArriveFromAStandbyWhoseReplayWasPaused() throws SQLException {
    try (PostgresServer primary = PostgresServer.start()) {
      primary.createDatabase("shop");
      try (Connection writer = primary.connect("shop");
          Statement statement = writer.createStatement()) {
        statement.execute(
            "create table t (id int, updated timestamptz default now()); insert into t values (1)");
        try (PostgresServer standby = primary.startStandby()) {
          cli.apply("connections: {shop: {url: '%s'}}".formatted(standby.url("shop")));
          String withoutLookback = BY_TIME.replace("insert:", "lookback: 0s, insert:");
          load("keyed", "table: t", "key: id", withoutLookback);
          load("keyless", "table: t", withoutLookback);
          standby.pauseReplay();
          statement.execute("insert into t values (2)");
          statement.execute("select pg_sleep(3)");
          standby.waitForReceipt();
          assertBothUpdateTo("1");
          standby.resumeReplay();
          standby.waitForReplay();

          assertBothUpdateTo("1", "2");
        }
      }
    }
  }

  @On(SQLITE)
  void equalRowsWithoutAKeyAllArrive() {
    source.execute(
        "create table t (id int, updated timestamp)", "insert into t values (1, datetime('now'))");
    load("t", "table: t", BY_TIME);
    source.execute("insert into t select * from t");

    assertThat(summary(update("t"))).isEqualTo("script +1 ~0 -0");
    assertThat(summary(update("t"))).isEqualTo("script +0 ~0 -0");
  }

  @On(SQLITE)
  void refusesRowsThatCannotBeToldFromStoredOnes() {
    source.execute(
        "create table t (id int, updated timestamp)", "insert into t values (1, datetime('now'))");
    load("t", "table: t", "exclude: [updated]", BY_TIME);

    assertThat(refusal("t")).contains("equal stored ones", "Set \"key\"");
  }
}
