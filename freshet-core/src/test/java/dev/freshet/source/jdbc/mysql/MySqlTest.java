package dev.freshet.source.jdbc.mysql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.Daemons;
import dev.freshet.FreshetException;
import dev.freshet.definition.ColumnType;
import dev.freshet.source.Condition;
import dev.freshet.source.Description;
import dev.freshet.source.Read;
import dev.freshet.source.Relation;
import dev.freshet.source.Snapshot;
import dev.freshet.source.Source;
import dev.freshet.source.SourceColumn;
import dev.freshet.source.SourceColumn.Matching;
import dev.freshet.source.Value;
import dev.freshet.testing.Servers;
import dev.freshet.testing.TestDatabase;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MySqlTest extends MySqlTestBase {
  private static final String THREE_ROWS = "insert into t select seq from seq_1_to_3";

  @ParameterizedTest
  @ValueSource(strings = {"mysql", "mariadb", "jdbc:mysql", "jdbc:mariadb"})
  void everyFormOfUrlConnects(String scheme) {
    String url = Servers.mariadb().url("mysql").replaceFirst("^\\w+", scheme);

    assertThat(open(url, 1).product()).startsWith("MariaDB 1");
  }

  @Test
  void wrongLoginOrDatabaseSaysWhatToCheck() {
    assertThatThrownBy(() -> open(url() + "x", 1).tables())
        .hasMessageStartingWith("cannot connect to shop: Access denied")
        .hasMessageEndingWith("Check its user and password");
    assertThatThrownBy(() -> open(url().replace("?", "x?"), 1).tables())
        .hasMessageEndingWith("Check the database in its url");
    assertThatThrownBy(() -> open(url() + "&connectTimeout=soon", 1).tables())
        .isInstanceOf(FreshetException.class)
        .hasMessageNotContaining(database.password());
  }

  @Test
  void onlyTheUrlsDatabaseIsListedButOthersCanBeNamed() {
    database.execute(
        "create table t(a int)",
        "create table T(b int)",
        "create view v as select 1",
        "create sequence s");

    assertThat(source("").tables())
        .extracting(table -> table.reference() + (table.view() ? " view" : ""))
        .containsExactlyInAnyOrder("t", "T", "v view");
    Snapshot snapshot = snapshot("");
    assertThat(snapshot.describe(table("T")).columns())
        .extracting(SourceColumn::name)
        .containsExactly("b");
    assertThat(snapshot.describe(table("mysql.db")).columns()).isNotEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          (a int, b int invisible default 0, primary key (b, a));               a b;   b a
          (a text, primary key (a(3)));                               a;     a
          (a int not null unique);                                    a;     ''
          (a int primary key) with system versioning;                 a;     a
          (a int primary key, s timestamp(6) as row start, e timestamp(6) as row end, period for system_time(s, e)) with system versioning; a s e; a
          """)
  void tableHasAllItsColumnsAndAKeyThatIsUnique(String definition, String columns, String key) {
    Description table = after("create table t" + definition).describe(table("t"));

    assertThat(names(table.columns())).isEqualTo(columns);
    assertThat(names(table.primaryKey())).isEqualTo(key);
  }

  private static String names(List<SourceColumn> columns) {
    return columns.stream().map(SourceColumn::name).collect(Collectors.joining(" "));
  }

  @Test
  void keysMatchByTheirCollation() {
    Snapshot snapshot =
        after(
            "create table t(a char(1) collate utf8mb4_general_ci, b char(1) collate utf8mb4_bin, c"
                + " int)");

    for (Relation relation : List.of(table("t"), query("select * from t"))) {
      assertThat(snapshot.describe(relation).columns())
          .extracting(SourceColumn::matching)
          .containsExactly(Matching.CASE, Matching.EXACT, Matching.EXACT);
    }
  }

  @Test
  void rangesOfKeysRoundDownOnBothSidesOfZero() {
    Snapshot snapshot =
        after(
            "create table t(k bigint, u int unsigned)",
            "insert into t values (-65537, 0), (-65536, 1), (-1, 2), (65535, 65535),"
                + " (9223372036854775807, 65536)");
    Read read = all(snapshot, table("t"));

    assertThat(snapshot.countByRange(read, column(read, 0), 16))
        .isEqualTo(Map.of(-2L, 1L, -1L, 2L, 0L, 1L, Long.MAX_VALUE >> 16, 1L));
    assertThat(snapshot.countByRange(read, column(read, 1), 16)).isEqualTo(Map.of(0L, 4L, 1L, 1L));
  }

  @Test
  void timestampsInTheRepeatedHourAreDistinctInstantsAndNoneEscapesABound() {
    database.execute(
        "insert into mysql.time_zone values (9001, 'N')",
        "insert into mysql.time_zone_name values ('Autumn', 9001)",
        "insert into mysql.time_zone_transition_type values (9001, 0, 3600, 0, 'CET'), (9001, 1,"
            + " 7200, 1, 'CEST')",
        "insert into mysql.time_zone_transition values (9001, 1743296400, 1), (9001, 1761440400,"
            + " 0)",
        "create table t(m timestamp primary key)",
        "insert into t values ('2025-10-26 00:10'), ('2025-10-26 00:30'), ('2025-10-26 01:10')");
    Snapshot snapshot = snapshot("time_zone=Autumn");
    Value summer = new Value(ColumnType.TIMESTAMPTZ, "2025-10-26 00:30:00+00", "");

    assertThat(snapshot.time().getOffset()).isEqualTo(ZoneOffset.ofHours(1));
    assertThat(rows(snapshot, query("select @@time_zone"))).containsExactly("Autumn");
    for (Relation relation : List.of(table("t"), query("select m from t"))) {
      Read read = all(snapshot, relation);
      SourceColumn column = column(read, 0);
      Value winter = snapshot.greatest(read, column).orElseThrow();

      assertThat(winter.text()).isEqualTo("2025-10-26 01:10:00+00");
      assertThat(rows(snapshot, read.and(new Condition.AtLeast(column, summer))))
          .containsExactly(summer.text(), winter.text());
      assertThat(rows(snapshot, read.and(new Condition.AtMost(column, summer))))
          .containsExactly("2025-10-26 00:10:00+00", summer.text());
      assertThat(
              rows(
                  snapshot,
                  read.and(new Condition.KeyIn(List.of(column), List.of(List.of(winter))))))
          .containsExactly(winter.text());
    }
  }

  @Test
  void instantInUsersSqlIsTheSessionsLocalTime() {
    Value noon = new Value(ColumnType.TIMESTAMPTZ, "2025-06-01 12:00:00.000001+00", "");
    Relation query = new Relation.Query("select '$(T)' t", Map.of("T", noon), true);

    assertThat(rows(snapshot("time_zone='-03:00'"), query))
        .containsExactly("2025-06-01 09:00:00.000001");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "sql_select_limit=1",
        "max_join_size=2",
        "max_statement_time=0.02",
        "tx_isolation='READ-UNCOMMITTED'",
        "completion_type=2",
        "sql_mode='PAD_CHAR_TO_FULL_LENGTH,EMPTY_STRING_IS_NULL'",
        "sql_mode='ANSI,NO_BACKSLASH_ESCAPES,ONLY_FULL_GROUP_BY,TRADITIONAL'",
        "sql_mode=ORACLE"
      })
  void serversDefaultsNeitherCutNorChangeARead(String variables) {
    database.execute(
        "create table t(c char(4) primary key, n int default 1)",
        "insert into t(c) values (''), ('a'), ('😀')");
    Snapshot snapshot = snapshot(variables, table("t"));
    database.execute("delete from t");
    Read read = all(snapshot, table("t"));
    Value empty = new Value(ColumnType.TEXT, "", "");

    assertThat(rows(snapshot, read.and(new Condition.AtLeast(column(read, 0), empty))))
        .containsExactly("|1", "a|1", "😀|1");
    assertThat(snapshot.countByRange(read, column(read, 1), 4)).isEqualTo(Map.of(0L, 3L));
    assertThat(rows(snapshot, query("select sleep(0.05), @@net_write_timeout")))
        .containsExactly("0|86400");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '→',
      quoteCharacter = '~',
      textBlock =
          """
          ''                   → select "a\\";b" # it's               → a";b
          NO_BACKSLASH_ESCAPES → select 'C:\\';                        → C:\\
          ANSI_QUOTES          → select "a\\" from (select 1 "a\\") t; → 1
          ''                   → select 5--/* minus */2 -- daily       → 7
          ''                   → select 1 a, 2 A, 3 `a``b` order by 1  → 1|2|3
          ''                   → with w as (select 4 n) select n from w → 4
          ''                   → (select 1) union (select 2) order by 1 desc limit 1 → 2
          """)
  void usersSqlMeansWhatItDoesInTheServersOwnClient(String mode, String sql, String expected) {
    assertThat(rows(snapshot("sql_mode=" + mode, query(sql)), query(sql)))
        .containsExactly(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '→',
      quoteCharacter = '~',
      textBlock =
          """
          select 1 into outfile 'FILE'              → cannot have INTO
          select 1 /*!50000 into outfile 'FILE' */  → executable comment
          select 1 /*M! into dumpfile 'FILE' */     → executable comment
          select 1; delete from t                   → more than one statement
          select wipe()                             → a source is only read
          select nextval(s)                         → a source is only read
          """)
  void queryCannotWrite(String sql, String message) {
    database.execute(
        "create table t(n int) engine MyISAM",
        THREE_ROWS,
        "create sequence s",
        "create function wipe() returns int begin delete from t; return 1; end");
    Relation query = query(sql.replace("FILE", directory.resolve("out").toString()));
    Snapshot snapshot =
        closeLater(open(url() + "&allowMultiQueries=true", 1).snapshot(List.of(query)));

    assertThatThrownBy(() -> rows(snapshot, query)).hasMessageContaining(message);
    assertThat(database.rows("select count(*), nextval(s) from t")).containsExactly("3|1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"t", "v", "select n from t"})
  void tableOfASnapshotCannotBeTruncated(String named) {
    database.execute("create table t(n int)", THREE_ROWS, "create view v as select n from t");
    Relation relation = named.contains(" ") ? query(named) : table(named);
    Snapshot snapshot = snapshot("", table("missing"), query("select wrong"), relation);

    assertThatThrownBy(() -> database.execute("truncate t nowait"))
        .cause()
        .hasMessageContaining("Lock wait");
    assertThat(rows(snapshot, relation)).hasSize(3);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "truncate t",
        "alter table t truncate partition all",
        "alter table t force, algorithm copy",
        "create or replace table t select 1 n"
      })
  void tableThatIsRebuiltAfterTheSnapshotBeganNeverLooksEmpty(String rebuild) {
    Snapshot snapshot =
        after("create table t(n int) partition by hash(n) partitions 2", THREE_ROWS);
    database.execute(rebuild);

    assertThatThrownBy(() -> rows(snapshot, table("t")))
        .hasMessageContaining("truncated or altered");
    assertThatThrownBy(() -> snapshot.count(all(snapshot, table("t"))))
        .hasMessageContaining("truncated or altered");
  }

  @ParameterizedTest
  @ValueSource(strings = {"InnoDB", "MyISAM", "Aria"})
  void readUnderConcurrentTransfersHasTheRightTotal(String engine) {
    database.execute(
        "create table t(id int primary key, n int) engine " + engine,
        "insert into t select seq, 0 from seq_1_to_20000");
    AtomicBoolean reading = new AtomicBoolean(true);
    CompletableFuture<Void> transfers =
        CompletableFuture.runAsync(
            () -> {
              while (reading.get()) {
                database.execute("update t set n = n + if(id = 1, 1, -1) where id in (1, 20000)");
              }
            },
            Daemons.POOL);
    try {
      for (int i = 0; i < 3; i++) {
        Snapshot snapshot = snapshot("");
        Read read = all(snapshot, table("t"));
        List<String> amounts = rows(snapshot, read.only(read.fields().subList(1, 2)));
        assertThat(amounts.stream().mapToInt(Integer::parseInt).sum()).isZero();
        snapshot.close();
      }
    } finally {
      reading.set(false);
      transfers.join();
    }
  }

  @Test
  void onlyATransactionThatHasWrittenCountsAsOpen() {
    database.execute("create table t(n int)");
    Source source = open(url(), 4);
    TestDatabase other = closeLater(database.transaction());
    other.execute("select * from t");
    closeLater(source.snapshot(List.of(table("t"))));

    assertThat(closeLater(source.snapshot(List.of())).oldestTransaction().orElseThrow()).isZero();
    other.execute(THREE_ROWS);
    assertThat(closeLater(source.snapshot(List.of())).oldestTransaction().orElseThrow())
        .isPositive();
    other.execute("commit");
    assertThat(closeLater(source.snapshot(List.of())).oldestTransaction().orElseThrow()).isZero();
  }

  @Test
  void selectIsTheOnlyPrivilegeNeeded() {
    database.execute(
        "create table t(n int primary key)",
        THREE_ROWS,
        "create table secret(n int)",
        "create user reader identified by 'reading'",
        "grant select on t to reader");
    Source source = open(database.url() + "?user=reader&password=reading", 1);
    Snapshot snapshot = closeLater(source.snapshot(List.of(table("t"))));

    assertThat(rows(snapshot, table("t"))).hasSize(3);
    assertThat(snapshot.describe(table("t")).primaryKey()).hasSize(1);
    assertThatThrownBy(() -> snapshot.describe(query("select * from secret")))
        .hasMessageEndingWith("Grant the connection's user the right to read it");
  }

  @Test
  void ambiguousColumnInAQuerysOwnWhereSuggestsASubquery() {
    Snapshot snapshot = after("create table t(n int)");
    Read read = all(snapshot, new Relation.Query("select a.n from t a, t b", Map.of(), false));

    assertThatThrownBy(() -> snapshot.check(read.and(new Condition.Sql("n > 1"))))
        .hasMessageContaining("Set subquery: true");
  }

  @Test
  void endlessResultIsStreamedAndCanBeLeftWithoutHarmToTheSnapshot() {
    Snapshot snapshot = snapshot("");
    Read read = all(snapshot, query("select repeat('x', 2000) from seq_1_to_9000000000"));

    assertThatThrownBy(
            () ->
                snapshot.read(
                    read,
                    session,
                    rows -> {
                      throw new FreshetException("enough");
                    },
                    (sibling, relation) ->
                        sibling.list("select count(*) from " + relation, row -> 1)))
        .hasMessage("enough");
    assertThat(rows(snapshot, query("select 1"))).containsExactly("1");
  }
}
