package dev.freshet.suite;

import static dev.freshet.testing.Poll.until;
import static dev.freshet.testing.Vendor.MARIADB;
import static dev.freshet.testing.Vendor.POSTGRES;
import static dev.freshet.testing.Vendor.SQLITE;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.Daemons;
import dev.freshet.testing.Spawned;
import dev.freshet.testing.TestDatabase;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;

/** Updates beside a source's own writers, and beside each other. */
class ConcurrencyTest extends EndToEnd {
  @On
  void loadUnderTransfersBetweenRowsHasTheRightTotal() {
    // PostgreSQL is read in parts from 16 MB on.
    int rows = vendor == POSTGRES ? 40_000 : 5_000;
    source.execute(
        "create table t (id int primary key, balance int, pad varchar(900))",
        "insert into t select n, 100, '%s' from %s"
            .formatted("x".repeat(900), vendor.series(rows)));
    define("t", "table: t");
    String transfer = "update t set balance = balance %s 7 where id = %d";

    whileWriting(
        random ->
            new String[] {
              transfer.formatted("-", 1 + random.nextInt(rows)),
              transfer.formatted("+", 1 + random.nextInt(rows))
            },
        () -> {
          for (String method :
              new String[] {"--full", "--incremental", "--full", "--incremental"}) {
            update("t", method);
            assertThat(select("select count(*), count(distinct id), sum(balance) from sales.t"))
                .containsExactly(rows + "|" + rows + "|" + rows * 100);
          }
        });

    if (vendor == POSTGRES) {
      assertThat(source.rows("select pg_table_size('t') > 32 << 20")).containsExactly("t");
    }
    update("t");
    assertThat(select("select sum(id * balance::bigint) from sales.t"))
        .isEqualTo(source.rows("select sum(id * cast(balance as decimal(18))) from t"));
  }

  @On
  void consistentFolderReadsAllItsTablesAtOneMoment() {
    int tables = 6;
    cli.apply("folders: {sales: {consistent: true}}");
    StringBuilder total = new StringBuilder("select 0");
    for (int i = 0; i < tables; i++) {
      source.execute(
          "create table t%d (id int primary key, balance int)".formatted(i),
          "insert into t%d values (1, 0)".formatted(i));
      define("t" + i, i % 2 == 0 ? "table: t" + i : query("select * from t" + i));
      total.append(" + (select balance from sales.t").append(i).append(")");
    }
    String transfer = "update t%d set balance = balance + %d";

    whileWriting(
        random -> {
          int amount = random.nextInt(1000);
          return new String[] {
            transfer.formatted(random.nextInt(tables), -amount),
            transfer.formatted(random.nextInt(tables), amount)
          };
        },
        () -> {
          for (int run = 0; run < 2; run++) {
            cli.ok("update", "sales");
            assertThat(select(total.toString())).containsExactly("0");
          }
        });
  }

  @On
  void scriptAndItsCheckpointSeeOneMoment() {
    source.execute("create table t (n int)", "insert into t values (1)");
    load(
        "t",
        "table: t",
        "incremental: {checkpoint: {N: select max(n) from t}, insert: select * from t where n >"
            + " $(N)}");
    AtomicInteger next = new AtomicInteger(2);

    whileWriting(
        random -> new String[] {"insert into t values (%d)".formatted(next.getAndIncrement())},
        () -> List.of("--incremental", "--full", "--incremental").forEach(it -> update("t", it)));

    update("t");
    assertThat(select("select count(*), count(distinct n), max(n) from sales.t"))
        .isEqualTo(source.rows("select count(*), count(*), count(*) from t"));
  }

  @On({POSTGRES, MARIADB})
  void updateThatIsKilledHalfWayChangesNothingAndLetsTheNextOneRun() {
    String stall =
        vendor == POSTGRES ? "pg_advisory_xact_lock(1)::text" : "get_lock(database(), 600)";
    String stalled =
        vendor == POSTGRES
            ? "select 1 from pg_locks where locktype = 'advisory' and not granted"
            : "select 1 from information_schema.processlist where state = 'User lock'";
    String insert = "insert into t select n + %d, '2025-01-05 00:00:00' from %s";
    source.execute(
        "create table t (id int primary key, m %s)".formatted(vendor.timestamp()),
        insert.formatted(0, vendor.series(10)));
    load(
        "t",
        query("select id, m, case when id = 15000 then %s end as x from t".formatted(stall)),
        "incremental: {cursor: m, lookback: 0}");
    source.execute(insert.formatted(10, vendor.series(29_990)));

    CompletableFuture<JsonNode> next;
    try (TestDatabase gate = source.transaction()) {
      gate.rows("select " + stall);
      try (Spawned killed = spawn("UTC", "update", "sales.t")) {
        until(() -> !source.rows(stalled).isEmpty());
        next = CompletableFuture.supplyAsync(() -> update("t"), Daemons.POOL);
        until(() -> cli.json("runs").size() == 3);
        assertThat(copy("t")).hasSize(10);
        assertThat(source.rows(stalled)).hasSize(1);
      }
    }

    assertThat(summary(next.join())).isEqualTo("cursor +29990 ~0 -0");
    assertThat(select("select count(*), count(distinct id) from sales.t"))
        .containsExactly("30000|30000");
    assertThat(cli.json("history", "sales.t")).hasSize(2);
  }

  @On(except = SQLITE)
  void runsTogetherOpenNoMoreThanMaxConnections() {
    String sessions =
        switch (vendor) {
          case POSTGRES -> "pg_stat_activity where datname = current_database()";
          case MARIADB -> "information_schema.processlist where db = database()";
          default -> "information_schema.sessions";
        };
    StringBuilder yaml =
        new StringBuilder(
            "connections: {shop: {%s, max_connections: 2}}\ndatasets:\n"
                .formatted(source.settings()));
    StringBuilder seen = new StringBuilder("select greatest(0");
    for (int i = 0; i < 12; i++) {
      String name = (i % 2 == 0 ? "even" : "odd") + ".q" + i;
      String others = query("select count(*) - 1 as n from " + sessions);
      yaml.append("  %s: {connection: shop, %s}\n".formatted(name, others));
      seen.append(", (from ").append(name).append(")");
    }
    cli.apply(yaml.toString());

    CompletableFuture<?> even =
        CompletableFuture.runAsync(() -> cli.ok("update", "even"), Daemons.POOL);
    cli.ok("update", "odd");
    even.join();

    assertThat(select(seen + ")").get(0)).isIn("1", "2");
  }

  /** Runs a check while another session commits one transaction after another. */
  private void whileWriting(Function<Random, String[]> transaction, Runnable check) {
    AtomicBoolean done = new AtomicBoolean();
    AtomicInteger commits = new AtomicInteger();
    CompletableFuture<?> writer =
        CompletableFuture.runAsync(
            () -> {
              Random random = new Random(1);
              try (TestDatabase session = source.session()) {
                while (!done.get()) {
                  session.execute("begin");
                  session.execute(transaction.apply(random));
                  session.execute("commit");
                  commits.incrementAndGet();
                }
              }
            },
            Daemons.POOL);
    try {
      until(() -> commits.get() > 0 || writer.isDone());
      check.run();
    } finally {
      done.set(true);
      writer.join();
    }
  }
}
