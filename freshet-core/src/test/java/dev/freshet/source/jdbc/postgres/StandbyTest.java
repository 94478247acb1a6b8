package dev.freshet.source.jdbc.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.freshet.Daemons;
import dev.freshet.source.PassingFault;
import dev.freshet.source.Read;
import dev.freshet.source.Snapshot;
import dev.freshet.source.Source;
import dev.freshet.source.SourceTestBase;
import dev.freshet.testbed.DatabaseServer;
import dev.freshet.testbed.PostgresServer;
import dev.freshet.testing.Poll;
import dev.freshet.testing.Servers;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Reads a streaming standby as a user that has only SELECT. */
class StandbyTest extends SourceTestBase {
  private static PostgresServer primary;
  private PostgresServer standby;
  private Source source;

  @BeforeAll
  static void startPrimary() throws SQLException {
    // Skips the class where PostgreSQL is not installed.
    Servers.postgres();
    primary = PostgresServer.start("autovacuum=off", "max_prepared_transactions=2");
    execute(
        primary,
        """
        create role reader login password 'reader-pw';
        alter default privileges grant select on tables to reader; create table t (id int)
        """);
  }

  @AfterAll
  static void stopPrimary() {
    if (primary != null) {
      primary.close();
    }
  }

  private void startStandby(String... settings) {
    standby =
        closeLater(
            primary.startStandby(
                Stream.concat(Stream.of("max_prepared_transactions=2"), Stream.of(settings))
                    .toArray(String[]::new)));
    standby.waitForReplay();
    source = open(getReaderUrl(standby), 2);
  }

  private static String getReaderUrl(DatabaseServer server) {
    return "postgresql://reader:reader-pw@127.0.0.1:" + server.port() + "/postgres";
  }

  private static void execute(DatabaseServer server, String sql) throws SQLException {
    try (Connection connection = server.connect("postgres")) {
      PostgresTestBase.execute(connection, sql);
    }
  }

  private Duration getReplicaLag() {
    try (Snapshot snapshot = source.snapshot(List.of(table("t")))) {
      assertThat(snapshot.oldestTransaction()).isEmpty();
      return snapshot.getReplicaLag();
    }
  }

  @Test
  void reportsLagWhenPausedOrDisconnectedButNotWhenIdle() throws SQLException {
    startStandby();
    assertThat(getReplicaLag()).isZero();

    standby.pauseReplay();
    OffsetDateTime beforeInsert = OffsetDateTime.now(ZoneOffset.UTC);
    execute(primary, "insert into t values (1)");
    standby.waitForReceipt();
    try (Snapshot snapshot = source.snapshot(List.of())) {
      assertThat(snapshot.time().minus(snapshot.getReplicaLag())).isBefore(beforeInsert);
    }

    standby.resumeReplay();
    assertThat(getReplicaLag()).isZero();

    execute(standby, "alter system set primary_conninfo = ''");
    execute(standby, "select pg_reload_conf()");
    Poll.until(() -> getReplicaLag().isPositive());
  }

  @Test
  void oldestTransactionIsUnknownWhileOneIsPrepared() throws SQLException {
    Source onPrimary = open(primary.url("postgres"), 2);
    execute(primary, "begin; insert into t values (2); prepare transaction 'transfer'");
    assertThat(closeLater(onPrimary.snapshot(List.of())).oldestTransaction()).isEmpty();

    execute(primary, "commit prepared 'transfer'");
    Snapshot snapshot = closeLater(onPrimary.snapshot(List.of()));
    assertThat(snapshot.oldestTransaction()).contains(Duration.ZERO);
    assertThat(snapshot.getReplicaLag()).isZero();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void recoveryConflictGivesServerReason(boolean duringCopy) throws Exception {
    startStandby("max_standby_streaming_delay=0");
    Snapshot snapshot = closeLater(source.snapshot(List.of(table("t"))));
    Read read = all(snapshot, query("select 1 id from pg_sleep(600)"));
    CompletableFuture<Throwable> failure = new CompletableFuture<>();
    Runnable reader = () -> failure.complete(catchThrowable(() -> rows(snapshot, read)));
    if (duringCopy) {
      Daemons.POOL.execute(reader);
      try (Connection monitor = standby.connect("postgres")) {
        PostgresTestBase.execute(
            monitor,
            """
            do $$ begin
              while not exists (select from pg_stat_activity where wait_event = 'PgSleep' and usename = 'reader') loop
                perform pg_stat_clear_snapshot(), pg_sleep(0.01);
              end loop;
            end $$
            """);
      }
    }

    execute(primary, "truncate t");
    standby.waitForReplay();
    if (!duringCopy) {
      reader.run();
    }

    assertThat(failure.join())
        .isInstanceOf(PassingFault.class)
        .hasMessageContainingAll(
            "conflict with recovery", "relation lock", ". Raise max_standby_streaming_delay")
        .hasMessageNotContaining("hot_standby_feedback");
  }
}
