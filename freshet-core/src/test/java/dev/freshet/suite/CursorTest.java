package dev.freshet.suite;

import static dev.freshet.testing.Poll.until;
import static dev.freshet.testing.Vendor.H2;
import static dev.freshet.testing.Vendor.MARIADB;
import static dev.freshet.testing.Vendor.POSTGRES;
import static dev.freshet.testing.Vendor.SQLITE;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.testing.TestDatabase;

/** The edges at which a cursor could lose or double a row. */
class CursorTest extends EndToEnd {
  /** With nothing to make up for a wrong bound. */
  private static final String BARE = "incremental: {cursor: m, lookback: 0, reconcile: never}";

  private void create(String cursorType) {
    source.execute("create table t (id int primary key, m %s)".formatted(cursorType));
  }

  /** Loads the table with its key and without, and returns a check that updates both. */
  private Runnable loadBothWays(String incremental) {
    define("keyed", "table: t", incremental);
    define("keyless", query("select * from t"), incremental);
    cli.ok("update", "sales");
    return () -> {
      assertThat(cli.json("update", "sales").findValuesAsText("strategy")).containsOnly("cursor");
      assertCopyEquals("keyed", "select * from t");
      assertCopyEquals("keyless", "select * from t");
    };
  }

  @On
  void rowThatTiesWithTheSavedValueComesOnce() {
    create("date");
    source.execute("insert into t values (1, '2025-04-07'), (2, '2025-04-08')");
    Runnable check = loadBothWays(BARE);
    source.execute("insert into t values (3, '2025-04-08')");

    check.run();
    check.run();
  }

  @On(except = SQLITE)
  void commitBehindTheCursorIsFound() {
    create(vendor.timestamp());
    source.execute("insert into t values (1, '2025-04-08 08:59:00')");
    Runnable check;
    try (TestDatabase late = source.transaction()) {
      late.execute(
          "insert into t values (10, '2025-04-08 09:00:00')",
          "update t set m = '2025-04-08 09:00:01' where id = 1");
      source.execute("insert into t values (11, '2025-04-08 09:00:05')");
      check = loadBothWays("incremental: {cursor: m}");
      late.execute("commit");
    }

    check.run();
  }

  @On({POSTGRES, MARIADB})
  void boundReachesBackToATransactionThatWasOpen() {
    create("int");
    source.execute("insert into t values (1, 1)");
    Runnable check = loadBothWays(BARE);
    try (TestDatabase late = source.transaction()) {
      late.execute("insert into t values (2, 2)");
      source.execute("insert into t values (3, 3)");
      check.run();
      source.execute("insert into t values (4, 4)");
      check.run();
      late.execute("commit");
    }

    check.run();
  }

  @On({POSTGRES, MARIADB})
  void timeBoundReachesBackToATransactionThatWasOpen() {
    create(vendor.timestamp());
    String insert = "insert into t values (%d, current_timestamp(6))";
    String utc = vendor == POSTGRES ? "set timezone = 'UTC'" : "set time_zone = '+00:00'";
    source.execute(utc, insert.formatted(1));
    Runnable check = loadBothWays(BARE);
    source.execute("begin", insert.formatted(2));
    try (TestDatabase early = source.session()) {
      early.execute(utc, insert.formatted(3));
    }
    cli.ok("update", "sales");
    source.execute("commit");

    check.run();
  }

  @On(SQLITE)
  void reconcilingByPeriodHappensOnceItIsDue() {
    create("int");
    source.execute("insert into t values (1, 1), (2, 2)");
    load("t", "table: t", "incremental: {cursor: m, reconcile: 1s}");
    source.execute("delete from t where id = 1");

    until(() -> update("t").get("deleted").asInt() == 1);

    assertThat(copy("t")).containsExactly("2|2");
  }

  @On
  void rowsWithoutACursorValueComeOnce() {
    create(vendor.timestamp());
    source.execute("insert into t values (1, '2025-02-01 08:00:00'), (2, null)");
    Runnable check = loadBothWays("incremental: {cursor: m}");
    source.execute("insert into t values (3, null)");

    check.run();
    check.run();
  }

  @On
  void boundKeepsAllSixDigitsOfASecond() {
    create(vendor.timestamp());
    source.execute("insert into t values (1, '2025-06-01 12:00:00.100001')");
    Runnable check = loadBothWays(BARE);
    source.execute("insert into t values (2, '2025-06-01 12:00:00.100002')");

    check.run();

    assertThat(cli.ok("explain", "sales.keyed").out()).contains("12:00:00.100002");
    assertThat(update("keyed").get("rows_read").asInt()).isEqualTo(1);
  }

  @On(zones = {"Asia/Tokyo", "America/Denver"})
  void boundDoesNotMoveWithTheZone() {
    create(vendor.timestamp());
    source.execute("insert into t values (0, '2025-07-01 02:59:00'), (1, '2025-07-01 03:00:00')");
    Runnable check = loadBothWays(BARE);
    source.execute("insert into t values (2, '2025-07-01 03:10:00')");

    assertThat(update("keyed").get("rows_read").asInt()).isEqualTo(2);
    check.run();
  }

  @On(zones = "Europe/Berlin")
  void boundMayLieInTheHourThatClocksSkip() {
    create(vendor.timestamp());
    source.execute("insert into t values (1, '2025-03-30 02:20:00')");
    load("t", "table: t", BARE);
    source.execute("insert into t values (2, '2025-03-30 02:40:00')");

    update("t");

    assertThat(copy("t"))
        .containsExactlyInAnyOrder("1|2025-03-30 02:20:00", "2|2025-03-30 02:40:00");
  }

  @On
  void runWithNoRowsKeepsTheState() {
    create("int");
    source.execute("insert into t values (1, 1), (2, 2), (3, 3)");
    load("t", "table: t", BARE);
    source.execute("delete from t where id = 3");
    assertThat(update("t").get("rows_read").asInt()).isZero();
    source.execute("insert into t values (4, 4)");

    JsonNode report = update("t");

    assertThat(summary(report)).isEqualTo("cursor +1 ~0 -0");
    assertThat(report.get("rows_read").asInt()).isEqualTo(1);
    assertThat(copy("t")).hasSize(4);
  }

  @On(POSTGRES)
  void infinityDoesNotHideLaterRows() {
    create("timestamp");
    source.execute("insert into t values (1, '2025-01-01'), (2, 'infinity'), (3, '-infinity')");
    Runnable check = loadBothWays(BARE);
    source.execute("insert into t values (4, '2025-01-02')");

    check.run();
  }

  @On(MARIADB)
  void unsignedKeyBeyondALongWorksAsCursor() {
    source.execute(
        "create table t (m bigint unsigned primary key, n int unsigned)",
        "insert into t values (7, 0), (9223372036854775808, 3000000001)");
    Runnable check = loadBothWays("incremental: {cursor: m}");
    source.execute("insert into t values (18446744073709551615, 4294967295), (8, 1)");
    assertThat(summary(update("keyed"))).isEqualTo("cursor +2 ~0 -0");
    source.execute("delete from t where m = 8");

    check.run();
  }

  @On
  void nullInAKeyMatchesItself() {
    source.execute(
        "create table t (shop varchar(9), aisle int, qty int, m int)",
        "insert into t values ('north', null, 4, 1), ('north', 1, 5, 1)");
    load("cursor", "table: t", "key: [shop, aisle]", "incremental: {cursor: m}");
    load("detected", "table: t", "key: [shop, aisle]");
    source.execute("update t set qty = 9, m = 2 where aisle is null");

    assertThat(summary(update("cursor"))).isEqualTo("cursor +0 ~1 -0");
    assertThat(summary(update("detected"))).isEqualTo("detect +0 ~1 -0");
    assertCopyEquals("cursor", "select * from t");
    assertCopyEquals("detected", "select * from t");
  }

  @On
  void greaterCursorWinsARepeatedKeyAndWithNoneTheUpdateFails() {
    source.execute(
        "create table t (id int, m int, note varchar(9))",
        "insert into t values (7, 3, 'new'), (7, 2, 'old')");
    load("t", "table: t", "key: id", "incremental: {cursor: m}");
    assertThat(copy("t")).containsExactly("7|3|new");

    source.execute("insert into t values (7, 5, 'newest'), (7, 4, 'newer')");
    assertThat(summary(update("t"))).isEqualTo("cursor +0 ~1 -0");
    assertThat(copy("t")).containsExactly("7|5|newest");

    define("undecided", "table: t", "key: id");
    assertThat(refusal("undecided")).containsIgnoringCase("id = 7");
  }

  @On({POSTGRES, MARIADB})
  void keysThatOnlyTheSourceTellsApartStayTwoRows() {
    if (vendor == POSTGRES) {
      // In the C locale, it ignores the case of ASCII letters alone.
      source.execute("create extension citext");
    }
    source.execute(
        "create table t (id %s primary key, m int)"
            .formatted(vendor == POSTGRES ? "citext" : vendor.caselessText()),
        "insert into t values ('ß', 1), ('ẞ', 2), ('x', 3), ('y', 4)");
    load("cursor", "table: t", "incremental: {cursor: m}");
    load("detected", "table: t");
    source.execute("update t set m = 5 where m = 1", "delete from t where id = 'x'");

    assertThat(summary(update("cursor"))).isEqualTo("cursor +0 ~1 -1");
    assertThat(summary(update("detected"))).isEqualTo("detect +0 ~1 -1");
    assertCopyEquals("cursor", "select * from t");
    assertCopyEquals("detected", "select * from t");
  }

  @On(MARIADB)
  void turkishKeyHasTwoKindsOfI() {
    source.execute(
        "create table t (id varchar(8) collate utf8mb4_turkish_ci primary key, m int)",
        "insert into t values ('SIR', 1), ('sir', 2), ('x', 3)");
    load("t", "table: t", BARE);
    source.execute("update t set m = 4 where m = 1");

    assertThat(summary(update("t"))).isEqualTo("cursor +0 ~1 -0");
  }

  @On({MARIADB, SQLITE, H2})
  void keyThatChangesOnlyItsCaseStaysOneRow() {
    source.execute(
        "create table t (id %s primary key, m int)".formatted(vendor.caselessText()),
        "insert into t values ('kiwi', 1), ('lime', 1)");
    Runnable check = loadBothWays("incremental: {cursor: m, lookback: 5, reconcile: never}");
    load("detected", "table: t");
    source.execute("update t set id = 'KIWI', m = 2 where id = 'kiwi'");

    update("detected");
    assertCopyEquals("detected", "select * from t");
    cli.ok("remove", "sales.detected", "--yes");
    check.run();
  }
}
