package dev.freshet.source.jdbc.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.Cancellation;
import dev.freshet.Daemons;
import dev.freshet.definition.ColumnType;
import dev.freshet.source.PassingFault;
import dev.freshet.source.Read;
import dev.freshet.source.Relation;
import dev.freshet.source.Snapshot;
import dev.freshet.source.Source;
import dev.freshet.testbed.DatabaseServer;
import dev.freshet.testing.PgBouncers;
import dev.freshet.testing.RecordedWaits;
import dev.freshet.testing.Relay;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every wait on a source is reported and limited. */
class SourceWaitTest extends PostgresTestBase {
  private final RecordedWaits waits = new RecordedWaits();

  private void lockLedger() throws SQLException {
    execute(
        """
        create table notes (id int); create table ledger (id int);
        create view balance as select * from ledger; grant select on ledger to reader
        """);
    execute(connect(), "begin; lock table ledger");
  }

  @Test
  void reportsLockWaitAndContinuesAfterRelease() throws SQLException {
    execute("create table notes (id int); create table ledger as select 7 id");
    Connection writer = connect();
    execute(writer, "begin; lock table ledger");
    CompletableFuture<Snapshot> opening =
        CompletableFuture.supplyAsync(
            () ->
                source.snapshot(
                    List.of(table("notes"), table("ledger")), waits.createPolicy(60, 60)),
            Daemons.POOL);

    waits.waitFor("a lock on table ledger of shop");
    execute(writer, "commit");

    Snapshot snapshot = closeLater(opening.join());
    assertThat(waits.getOpenCount()).isZero();
    assertThat(rows(snapshot, all(snapshot, table("ledger")))).containsExactly("7");
  }

  @Test
  void lockTimeoutNamesTableAlsoUnderViewOrQuery() throws SQLException {
    lockLedger();

    for (Relation relation :
        List.of(table("ledger"), table("balance"), query("select * from balance"))) {
      assertThatThrownBy(
              () -> source.snapshot(List.of(table("notes"), relation), waits.createPolicy(1, 60)))
          .isInstanceOf(PassingFault.class)
          .hasMessageContainingAll("a lock on table ledger", "exceeded lock_timeout (1s)");
    }
  }

  @Test
  void lockTimeoutAppliesToTableThatSnapshotDidNotLock() throws SQLException {
    lockLedger();
    Snapshot snapshot = closeLater(source.snapshot(List.of(), waits.createPolicy(1, 60)));

    assertThatThrownBy(() -> rows(snapshot, all(snapshot, table("ledger"))))
        .isInstanceOf(PassingFault.class)
        .hasMessageContainingAll("a lock on table ledger", "lock_timeout (1s)");
    assertThat(rows(snapshot, all(snapshot, table("notes")))).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"statement_timeout", "lock_timeout"})
  void shorterServerLimitAppliesToLockWait(String setting) throws SQLException {
    lockLedger();
    String role = "alter role reader in database " + database;
    execute(role + " reset all; " + role + " set " + setting + " = '900ms'");
    closeLater(() -> execute(role + " reset all"));

    assertThatThrownBy(() -> asReader().snapshot(List.of(table("ledger"))))
        .isInstanceOf(PassingFault.class)
        .hasMessageContainingAll("table ledger", "the source's " + setting + " = 900ms");
  }

  @Test
  void stallTimeoutCancelsStatementAndKeepsSnapshot() {
    execute("create view slow as select 1 id from pg_sleep(600)");
    Snapshot snapshot = closeLater(source.snapshot(List.of(), waits.createPolicy(60, 2)));

    assertThatThrownBy(() -> rows(snapshot, all(snapshot, table("slow"))))
        .isInstanceOf(PassingFault.class)
        .hasMessageContaining("data from view slow of shop exceeded stall_timeout (2s)");
    waits.waitFor("data from view slow of shop");
    assertThat(waits.getOpenCount()).isZero();
    assertThat(rows(snapshot, all(snapshot, query("select 3")))).containsExactly("3");
  }

  @Test
  void stallTimeoutEndsParallelReadOnSilentNetwork() throws IOException {
    execute(
        "create table wide as select g id, repeat('x', 1000) pad from generate_series(1, 20000) g");
    Relay relay = closeLater(new Relay(server.port()));
    Source relayed = open(server.url(database).replace(":" + server.port(), ":" + relay.port()), 4);
    Snapshot snapshot =
        closeLater(relayed.snapshot(List.of(table("wide")), waits.createPolicy(60, 2)));
    Read read = all(snapshot, table("wide"));
    relay.after(15_000_000, relay::stall);

    assertThatThrownBy(() -> rows(snapshot, read))
        .isInstanceOf(PassingFault.class)
        .hasMessageContainingAll("table wide", "stall_timeout (2s)");
    relay.cut();
    assertThat(waits.getOpenCount()).isZero();
  }

  @Test
  void slowConsumerIsNotStall() {
    Snapshot snapshot = closeLater(source.snapshot(List.of(), waits.createPolicy(60, 2)));
    Read read = all(snapshot, query("select 1 from generate_series(1, 300000)"));

    List<Long> counts =
        snapshot.read(
            read,
            session,
            _ -> {},
            (sibling, relation) -> {
              new Cancellation().sleep(Duration.ofMillis(2500));
              return sibling.count(relation);
            });

    assertThat(counts).containsExactly(300_000L);
  }

  @Test
  void reportsAndLimitsWaitForSlotThatAnotherProcessHolds() {
    closeLater(open(server.url(database), 1).snapshot(List.of()));

    assertThatThrownBy(
            () -> open(server.url(database), 1).snapshot(List.of(), waits.createPolicy(60, 2)))
        .isInstanceOf(PassingFault.class)
        .hasMessageContainingAll("max_connections", "stall_timeout (2s)");
    waits.waitFor("a free connection to shop (max_connections is 1)");
    assertThat(waits.getOpenCount()).isZero();
  }

  @Test
  void parallelReadCompletesWhenPoolerHasOneConnection() {
    execute(
        "create table wide as select g id, repeat('x', 1000) pad from generate_series(1, 20000) g");
    DatabaseServer pooler =
        closeLater(PgBouncers.start(server, "default_pool_size=1", "query_wait_timeout=0"));
    Snapshot snapshot = closeLater(open(pooler.url(database), 4).snapshot(List.of(table("wide"))));

    assertThat(rows(snapshot, as(all(snapshot, table("wide")), ColumnType.INT))).hasSize(20000);
  }
}
