package dev.freshet.source.jdbc.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.definition.ColumnType;
import dev.freshet.source.Condition;
import dev.freshet.source.Misfit;
import dev.freshet.source.Read;
import dev.freshet.source.Relation;
import dev.freshet.source.Snapshot;
import dev.freshet.source.Source;
import dev.freshet.source.SourceColumn;
import dev.freshet.source.SourceTable;
import dev.freshet.source.Value;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PostgresSnapshotTest extends PostgresTestBase {
  private static final String LARGE =
      "create table t as select g id, repeat('x', 1000) pad from generate_series(1, 20000) g";
  private static final String WAITER = "select 1 from pg_locks where not granted";
  private static final String OURS =
      " from pg_stat_activity where application_name = 'freshet' and datname = current_database()";

  private static CompletableFuture<Void> inBackground(Runnable work) {
    return CompletableFuture.runAsync(work, task -> new Thread(task).start());
  }

  private static List<String> ids(int count) {
    return IntStream.rangeClosed(1, count).mapToObj(Integer::toString).toList();
  }

  private static List<String> ids(Snapshot snapshot, Read read) {
    return rows(snapshot, as(read, ColumnType.INT)).stream()
        .map(Integer::valueOf)
        .sorted()
        .map(String::valueOf)
        .toList();
  }

  @Test
  void partsOfATreeHoldEachRowOnceAsOfTheSnapshot() {
    execute(
        LARGE
            + """
            ; alter table t add primary key (id);
            create table kid (extra int, pad text, id int not null); alter table kid inherit t;
            insert into kid select 0, repeat('y', 1000), g from generate_series(20001, 23000) g;
            create table empty () inherits (kid)
            """);
    Snapshot snapshot = snapshot(table("t"));
    execute("update t set id = -id where id % 7 = 0");
    Read read = all(snapshot, table("t"));
    assertThat(read.from().primaryKey()).isEmpty();
    assertThat(ids(snapshot, read.and(new Condition.Sql("t.id <> 0")))).isEqualTo(ids(23000));
    assertThat(source.tables()).map(SourceTable::reference).containsExactly("t");
  }

  @Test
  void partitionsAreReadThroughTheirParentWhereOnlyThatIsGranted() {
    execute(
        """
        create table t (id int, pad text, primary key (id) include (pad)) partition by range (id);
        create table low partition of t for values from (0) to (100);
        create table high partition of t default;
        insert into t select g, repeat('x', 1000) from generate_series(1, 18000) g;
        grant select on t to reader
        """);
    for (Source user : List.of(source, asReader())) {
      Snapshot snapshot = closeLater(user.snapshot(List.of(table("t"))));
      Read read = all(snapshot, table("t"));
      assertThat(read.from().primaryKey()).map(SourceColumn::name).containsExactly("id");
      assertThat(ids(snapshot, read)).isEqualTo(ids(18000));
    }
  }

  @Test
  void queuedExclusiveLockDoesNotBlockARead() throws SQLException {
    execute(LARGE);
    Snapshot snapshot = snapshot(table("t"));
    Connection other = connect();
    CompletableFuture<Void> truncate = inBackground(() -> execute(other, "truncate t"));
    awaitRow(WAITER);
    assertThat(ids(snapshot, all(snapshot, table("t")))).hasSize(20000);
    snapshot.close();
    truncate.join();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void reloadThatCommitsFirstIsSeenWhole(boolean byName) throws SQLException {
    execute("create table t as select 1 id");
    Connection other = connect();
    execute(other, "begin; truncate t; insert into t values (2)");
    CompletableFuture<Void> commit =
        inBackground(
            () -> {
              awaitRow(WAITER);
              execute(other, "commit");
            });
    Relation relation = byName ? table("t") : query("select * from t");
    Snapshot snapshot = snapshot(relation);
    commit.join();
    assertThat(rows(snapshot, all(snapshot, relation))).containsExactly("2");
  }

  @Test
  void failuresLeaveTheSnapshotUsable() {
    execute("create table t as select 1 id; create table gone (id int)");
    source.tables();
    execute("drop table gone");
    Snapshot snapshot = snapshot(table("t"), table("gone"), query("select nonsense"));
    assertThatThrownBy(() -> snapshot.describe(table("gone")))
        .hasMessageStartingWith("shop has no table gone");
    Read failing =
        all(snapshot, query("select 100 / (50000 - g) from generate_series(1, 60000) g"));
    assertThatThrownBy(() -> rows(snapshot, failing)).hasMessage("shop reports: division by zero");
    Read endless = all(snapshot, query("select date 'infinity', generate_series(1, 2000000000)"));
    assertThatThrownBy(() -> rows(snapshot, endless)).isInstanceOf(Misfit.class);
    assertThat(rows(snapshot, all(snapshot, table("t")))).containsExactly("1");
  }

  @Test
  void lostConnectionNeverLooksLikeTheEnd() {
    Snapshot snapshot = snapshot();
    Read read = all(snapshot, query("select generate_series(1, 2000000000)"));
    assertThatThrownBy(
            () ->
                snapshot.read(
                    read,
                    session,
                    count -> execute("select pg_terminate_backend(pid)" + OURS),
                    (sibling, name) -> sibling.count(name)))
        .hasMessageContaining("The connection was lost");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "with gone as (delete from t returning id) select * from gone",
        "select nextval('s')",
        "select set_config('transaction_read_only', 'off', true), nextval('s')",
        "select 1) x; commit; delete from t; select * from (select 1",
        "select * into u from t"
      })
  void queryCannotWrite(String sql) {
    execute("create table t as select 1 id; create sequence s");
    Snapshot snapshot = snapshot(query(sql));
    assertThatThrownBy(() -> rows(snapshot, all(snapshot, query(sql)))).isNotNull();
    assertThat(strings("select id from t, s where not is_called")).hasSize(1);
  }

  @Test
  void settingThatAQueryChangesEndsWithIt() {
    Snapshot snapshot = snapshot();
    rows(snapshot, all(snapshot, query("select set_config('extra_float_digits', '-10', false)")));
    assertThat(rows(snapshot, all(snapshot, query("select array[pi()]"))))
        .containsExactly("{3.141592653589793}");
  }

  @Test
  void questionMarksAreLeftAloneAndValuesNeverShown() {
    Map<String, Value> key = Map.of("K", new Value(ColumnType.TEXT, "it's a secret", ""));
    Relation has =
        new Relation.Query("select '{\"it''s a secret\": 1}'::jsonb ? '$(K)', $$?;$$", key, true);
    Snapshot snapshot = snapshot(has);
    assertThat(rows(snapshot, all(snapshot, has))).containsExactly("true|?;");
    assertThatThrownBy(() -> snapshot.scalar(new Relation.Query("select $(K)::int", key, true)))
        .hasMessageContaining("invalid input syntax")
        .hasMessageNotContaining("secret");
  }

  @Test
  void manyRangesAreReadWithOrWithoutAnIndex() {
    execute(
        "create table t as select g - 3 id, g - 3 twin from generate_series(1, 9000) g; create"
            + " index on t (id)");
    execute("vacuum (analyze, freeze) t");
    Snapshot snapshot = snapshot();
    Read read = all(snapshot, table("t")).and(new Condition.Sql("t.id <> 0"));
    List<Condition.Range> ranges =
        LongStream.range(-1, 40)
            .mapToObj(i -> new Condition.Range(2 * i, 2 * i + (i & 1)))
            .toList();
    for (SourceColumn column : read.from().columns()) {
      assertThat(snapshot.countByRange(all(snapshot, table("t")), column, 13))
          .isEqualTo(Map.of(-1L, 2L, 0L, 8192L, 1L, 806L));
      assertThat(rows(snapshot, read.and(new Condition.InRanges(column, ranges)))).hasSize(61);
      assertThat(snapshot.countByRange(read, column, 13))
          .isEqualTo(Map.of(-1L, 2L, 0L, 8191L, 1L, 806L));
    }
  }

  @Test
  void clockIsTheServersAndReachesBackToOpenTransactions() throws SQLException {
    execute(
        "alter role reader in database "
            + database
            + " set timezone = 'Asia/Kolkata'; grant pg_read_all_stats to reader");
    execute(connect(), "begin; select 1");
    String began =
        strings(
                "select to_json(min(xact_start)) #>> '{}' from pg_stat_activity where datname ="
                    + " current_database()")
            .get(0);
    Snapshot snapshot = closeLater(asReader().snapshot(List.of()));
    assertThat(snapshot.time().getOffset()).isEqualTo(ZoneOffset.of("+05:30"));
    assertThat(snapshot.time().minus(snapshot.oldestTransaction().orElseThrow()))
        .isEqualTo(OffsetDateTime.parse(began));
  }

  @Test
  void ownSnapshotsDoNotCountAsOpenTransactionsUnderAnyName() {
    Source source = open(server.url(database) + "?ApplicationName=reports", 2);
    closeLater(source.snapshot(List.of()));

    assertThat(closeLater(source.snapshot(List.of())).oldestTransaction().orElseThrow()).isZero();
  }

  @Test
  void limitHoldsAcrossSourcesThatShareAHome() {
    execute(LARGE);
    String url = server.url(database);
    List<Source> sources = List.of(open(url, 2), open(url, 2), open(url, 2));
    String others = "select count(*)" + OURS + " and xact_start is not null";
    IntStream.range(0, 9)
        .mapToObj(
            i ->
                inBackground(
                    () -> {
                      try (Snapshot snapshot = sources.get(i % 3).snapshot(List.of(table("t")))) {
                        assertThat(ids(snapshot, all(snapshot, table("t")))).hasSize(20000);
                        assertThat(snapshot.scalar(query(others)).orElseThrow().text())
                            .isIn("1", "2");
                      }
                    }))
        .toList()
        .forEach(CompletableFuture::join);
  }

  @Test
  void connectionIsReusedAndReplacedOnceItHasDied() {
    Relation.Query pid = query("select pg_backend_pid()");
    Value first;
    try (Snapshot snapshot = source.snapshot(List.of())) {
      first = snapshot.scalar(pid).orElseThrow();
    }
    try (Snapshot snapshot = source.snapshot(List.of())) {
      assertThat(snapshot.scalar(pid)).contains(first);
    }
    execute("select pg_terminate_backend(" + first.text() + ")");
    awaitRow("select 1 where not exists (select" + OURS + ")");
    assertThat(snapshot().scalar(pid)).isPresent();
  }

  @Test
  void wrongLoginOrDatabaseIsOneSentence() {
    String url = server.url(database);
    assertThatThrownBy(() -> open(url.replace(server.password(), "wrong-one"), 1).tables())
        .hasMessage(
            "cannot connect to shop: password authentication failed for user \"tester\". Check its"
                + " user and password");
    assertThatThrownBy(() -> open(server.url("nope"), 1).product())
        .hasMessage(
            "cannot connect to shop: database \"nope\" does not exist. Check the database in its"
                + " url");
  }
}
