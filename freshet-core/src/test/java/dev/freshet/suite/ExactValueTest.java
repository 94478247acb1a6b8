package dev.freshet.suite;

import static dev.freshet.testing.Vendor.H2;
import static dev.freshet.testing.Vendor.MARIADB;
import static dev.freshet.testing.Vendor.POSTGRES;
import static dev.freshet.testing.Vendor.SQLITE;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.util.List;

/** Values that are easily rounded, shifted or nulled between a source and a query. */
class ExactValueTest extends EndToEnd {
  /**
   * Stores a column's values, and returns them as a query shows them. They come once in a full
   * update, and once after another in incremental ones.
   */
  private List<String> stored(String type, String... literals) {
    source.execute("create table t (id int primary key, v %s)".formatted(type));
    define("stepwise", "table: t");
    for (int i = 0; i < literals.length; i++) {
      source.execute("insert into t values (%d, %s)".formatted(i, literals[i]));
      update("stepwise");
    }
    List<String> values = loadValues();
    assertThat(copy("stepwise")).containsExactlyInAnyOrderElementsOf(copy("t"));
    return values;
  }

  /** Like {@link #stored}, for values that only a first load may store, in a wider type. */
  private List<String> storeInFirstLoad(String type, String... literals) {
    source.execute("create table t (id int primary key, v %s)".formatted(type));
    for (int i = 0; i < literals.length; i++) {
      source.execute("insert into t values (%d, %s)".formatted(i, literals[i]));
    }
    return loadValues();
  }

  private List<String> loadValues() {
    load("t", "table: t");
    assertThat(summary(update("t"))).isEqualTo("detect +0 ~0 -0");
    return select("select v from sales.t order by id");
  }

  @On(zones = "Europe/Berlin")
  void localTimeThatClocksSkipOrRepeatIsStoredAsWritten() {
    assertThat(stored(vendor.timestamp(), "'2025-03-30 02:20:00'", "'2025-10-26 02:20:00'"))
        .containsExactly("2025-03-30 02:20:00", "2025-10-26 02:20:00");
  }

  @On(zones = "Pacific/Apia")
  void dayThatAZoneSkippedIsStoredAsWritten() {
    assertThat(stored("date", "'2011-12-30'", "'1582-10-10'"))
        .containsExactly("2011-12-30", "1582-10-10");
  }

  @On(
      value = {POSTGRES, SQLITE, H2},
      zones = {"America/Denver", "Asia/Tokyo"})
  void onlyATimestampWithAZoneIsAnInstant() {
    source.execute(
        "create table t (a timestamp, b timestamp with time zone)",
        "insert into t values ('2025-01-15 18:00:00', '2025-01-15 12:30:00+00:00')");
    if (vendor != SQLITE) {
      source.execute("update t set b = '2025-01-15 18:00:00+05:30'");
    }

    load("t", "table: t");

    assertThat(columns("t", "type")).containsExactly("timestamp", "timestamptz");
    assertThat(copy("t")).containsExactly("2025-01-15 18:00:00|2025-01-15 12:30:00+00");
  }

  @On(
      value = MARIADB,
      zones = {"America/Denver", "Asia/Tokyo"})
  void timestampOfMariaDbIsAnInstant() {
    source.execute("set time_zone = '+05:30'");

    assertThat(stored("timestamp null", "'2025-01-15 18:00:00'"))
        .containsExactly("2025-01-15 12:30:00+00");
  }

  /** Native code, DuckDB's for one, takes its zone from the environment and not from the JVM. */
  @On(except = H2)
  void processesInThreeZonesAgree() {
    String zoned = vendor == MARIADB ? "timestamp null" : "timestamp with time zone";
    String row = "(%d, '%2$s', '%2$s %3$s', '%2$s %3$s" + (vendor == MARIADB ? "')" : "+00:00')");
    source.execute(
        "create table t (id int primary key, d date, m %s, z %s)"
            .formatted(vendor.timestamp(), zoned),
        "insert into t values " + row.formatted(1, "2025-03-30", "02:20:00"));
    define("t", "table: t", "incremental: {cursor: [m, z], lookback: 0, reconcile: never}");
    define("keyless", "table: t", "exclude: id", "incremental: {cursor: z, lookback: 0}");
    spawn("Europe/Berlin", "update", "sales").finish();
    source.execute("insert into t values " + row.formatted(2, "2025-03-30", "02:30:00"));
    spawn("Asia/Tokyo", "update", "sales").finish();

    String both = "select d, m, z from sales.t union all from sales.keyless order by m";
    String first = "2025-03-30,2025-03-30 02:20:00,2025-03-30 02:20:00+00";
    String second = "2025-03-30,2025-03-30 02:30:00,2025-03-30 02:30:00+00";
    assertThat(spawn("America/Denver", "query", both, "--format", "csv").finish().lines().skip(1))
        .containsExactly(first, first, second, second);
  }

  @On(MARIADB)
  void zeroDatesAreNeverRolledToANearbyDay() {
    source.execute("set sql_mode = ''");

    assertThat(
            storeInFirstLoad(
                "date not null", "'2019-06-11'", "'0000-00-00'", "'2019-00-11'", "'2019-06-00'"))
        .containsExactly("2019-06-11", "0000-00-00", "2019-00-11", "2019-06-00");
    load("dates", "table: t", "types: {v: date or null}");
    assertThat(copy("dates")).containsExactlyInAnyOrder("0|2019-06-11", "1|∅", "2|∅", "3|∅");
  }

  @On(MARIADB)
  void timeOutsideOneDayKeepsItsHoursAndSign() {
    assertThat(comparable(stored("time(3)", "'49:15:00.250'", "'-00:45:00'", "'838:59:59'")))
        .containsExactly("-00:45:00", "49:15:00.25", "838:59:59");
  }

  @On(POSTGRES)
  void infiniteAndDistantTimestampsArePreserved() {
    storeInFirstLoad(
        "timestamp",
        "'2025-01-01 00:00'",
        "'12000-01-01 00:00'",
        "'0200-05-05 00:00 BC'",
        "'infinity'",
        "'-infinity'");

    assertCopyEquals("t", "select * from t");
  }

  @On(MARIADB)
  void tinyintOfOneDigitIsANumber() {
    assertThat(stored("tinyint(1)", "0", "1", "7", "-4", "null"))
        .containsExactly("0", "1", "7", "-4", "∅");
  }

  @On(POSTGRES)
  void numericWithoutPrecisionIsNeverRounded() {
    List<String> values = List.of("8", "0.0625", "1e-20", "1e15");
    List<String> stored = stored("numeric", values.toArray(String[]::new));
    load("total", query("select sum(v) from t"));

    assertThat(stored)
        .map(BigDecimal::new)
        .usingElementComparator(BigDecimal::compareTo)
        .containsExactlyElementsOf(values.stream().map(BigDecimal::new).toList());
    assertCopyEquals("total", "select sum(v) from t");
  }

  @On(POSTGRES)
  void arraysKeepTheirShapeAndTheirNulls() {
    source.execute(
        "create type hue as enum ('red', 'teal')",
        "create table t (a text[], h hue[])",
        "insert into t values ('{}', '{teal,NULL}'), ('{{p,q},{r,s}}', null), ('{\"NULL\",NULL}',"
            + " '{}')");

    load("t", "table: t");

    assertCopyEquals("t", "select * from t");
  }

  @On
  void jsonKeepsEveryDigitAndItsOwnNull() {
    String json = vendor == H2 ? "json " : "";
    List<String> stored =
        stored(
            vendor == POSTGRES ? "jsonb" : "json",
            json + "'{\"ref\":9007199254740993}'",
            json + "'null'",
            "null");

    assertThat(stored)
        .map(value -> value.replace(" ", ""))
        .containsExactly("{\"ref\":9007199254740993}", "null", "∅");
  }

  @On(SQLITE)
  void valueThatBeliesAnIntegerColumnWidensIt() {
    assertThat(storeInFirstLoad("integer", "3", "2.75", "'n/a'"))
        .containsExactly("3", "2.75", "n/a");
  }

  @On(SQLITE)
  void numberInATimestampColumnIsNotGuessedAt() {
    assertThat(storeInFirstLoad("timestamp", "'2025-03-04 05:06:07'", "1741064767", "null"))
        .containsExactly("2025-03-04 05:06:07", "1741064767", "∅");
  }
}
