package dev.freshet.source.jdbc.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.testbed.DatabaseServer;
import dev.freshet.testbed.MariaDbServer;
import dev.freshet.testing.Cli;
import dev.freshet.testing.Servers;
import dev.freshet.testing.TestDatabase;
import java.io.IOException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Lock timeouts, time zones, privileges and packet limits, through the command line. */
class MySqlSettingsTest extends MySqlCliTestBase {
  private TestDatabase database;

  @BeforeEach
  void createTable() {
    database = TestDatabase.on(Servers.mariadb());
    database.execute("create table t (id int primary key)", "insert into t values (1)");
  }

  @AfterEach
  void disconnect() {
    if (database != null) {
      database.close();
    }
  }

  @Test
  void lockWaitFailsAfterLockTimeoutAndNamesTable() {
    define(database.settings(), "table: t, lock_timeout: 1s");
    try (TestDatabase locker = database.session()) {
      locker.execute("lock tables t write");
      assertThat(getUpdateError()).contains("a lock on table t of db exceeded lock_timeout (1s)");

      define(database.settings(), "query: select * from t, lock_timeout: 1s");
      assertThat(getUpdateError())
          .contains("a lock on a table in a query of db", "lock_timeout (1s)");
    }
    cli.ok("update", "s.t");
    assertThat(queryRows("from s.t")).containsExactly("1");
  }

  @ParameterizedTest
  @CsvSource({
    "lock_wait_timeout=1, lock_wait_timeout = 1s",
    "max_statement_time=1, statement timeout of 1s"
  })
  void shorterLimitOfServerAppliesToLockWait(String variable, String expected) {
    define(
        database
            .settings()
            .replace(database.url(), database.url() + "?sessionVariables=" + variable),
        "table: t");
    try (TestDatabase locker = database.session()) {
      locker.execute("lock tables t write");
      assertThat(getUpdateError()).contains("table t", "the source's " + expected);
    }
  }

  @Test
  void timeZoneAppliesToQueriesOrIsRefused() {
    database.execute(
        "create table events (at timestamp)", "insert into events values ('2026-03-02 03:00:00')");
    String query = "query: 'select date(at) as day, at from events'";
    define(database.settings() + ", time_zone: Etc/GMT+5", query);
    cli.ok("update", "s.t");
    assertThat(queryRows("select day, hour(t.at) from s.t")).containsExactly("2026-03-01,3");

    define(database.settings() + ", time_zone: Asia/Kolkata", query);
    assertThat(getUpdateError()).contains("Asia/Kolkata", "time zone tables", "time_zone");

    database.execute(
        "insert into mysql.time_zone values (900, 'N')",
        "insert into mysql.time_zone_name values ('Asia/Kolkata', 900)",
        "insert into mysql.time_zone_transition_type values (900, 0, 19800, 0, 'IST')");
    cli.ok("update", "s.t");
    assertThat(queryRows("select day, hour(t.at) from s.t")).containsExactly("2026-03-02,3");
  }

  @Test
  void syncCopiesReadableColumnsAndReportsTheRest() {
    database.execute(
        "create table staff (id int primary key, name text, salary int)",
        "insert into staff values (1, 'a', 10)",
        "create table visits (day int, patient int, room int, primary key (day, patient))",
        "insert into visits values (1, 1, 7), (1, 2, 7)",
        "create table notes like visits",
        "insert into notes select * from visits");
    String url =
        createUser(
            database,
            "select (id, name), insert on staff",
            "select (day, room) on visits",
            "select (day, room), insert on notes",
            "insert on t");

    Cli.Result sync = cli.ok("sync", url, "--into", "s");

    assertThat(sync.out() + sync.err()).contains("salary", "no SELECT privilege");
    assertThat(queryRows("from s.staff")).containsExactly("1,a");
    assertThat(queryRows("from s.visits")).containsExactly("1,7", "1,7");
    assertThat(queryRows("from s.notes")).containsExactly("1,7", "1,7");
    assertThat(cli.json("list")).hasSize(3);
    cli.ok("verify", "s");
  }

  @Test
  void detectsEditOfRowThatHasSeparatorAndExceedsMaxAllowedPacket() {
    try (DatabaseServer server = MariaDbServer.start("max-allowed-packet=1M");
        TestDatabase small = TestDatabase.on(server)) {
      small.execute(
          "create table t (id int primary key, n int, a longtext, b longtext)",
          "insert into t select seq, 0, 'a', 'b' from seq_1_to_30000",
          "update t set a = concat(repeat('a', 600000), char(31)), b = repeat('b', 600000) where id"
              + " = 7777",
          "analyze table t");
      define(small.settings(), "table: t");
      cli.ok("update", "s.t");

      small.execute("update t set n = 5 where id = 7777");

      assertThat(cli.json("update", "s.t").at("/datasets/0/rows_read").asInt())
          .isBetween(1, 10_000);
      assertThat(queryRows("select id, n from s.t where n > 0")).containsExactly("7777,5");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "table: items, '1,0000803F'",
    "query: select * from items, '1,0000803F'",
    "'table: items, exclude: [embedding]', 1"
  })
  void readsVectorColumnAsBinary(String dataset, String expected) throws IOException {
    database.execute(
        "create table items (id int primary key, embedding blob)",
        "insert into items values (1, x'0000803f')");
    try (VectorTypeProxy proxy = new VectorTypeProxy(Servers.mariadb().port())) {
      define(
          database
              .settings()
              .replace(":" + Servers.mariadb().port() + "/", ":" + proxy.getPort() + "/"),
          dataset);
      cli.ok("update", "s.t");

      assertThat(proxy.getRewriteCount()).isPositive();
      assertThat(queryRows("select hex(columns(*)) from s.t")).containsExactly(expected);
    }
  }
}
