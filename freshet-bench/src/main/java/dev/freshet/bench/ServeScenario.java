package dev.freshet.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Many clients query a table and its view, while a schedule follows a source that never rests. */
final class ServeScenario {
  private static final int CLIENTS = 32;
  private static final int ACCOUNTS = 100_000;
  private static final int BALANCE = 1000;
  private static final int QUERIES_ALONE = 200;
  private static final Duration LENGTH = Duration.ofMinutes(1);
  private static final Duration PAUSE = Duration.ofMillis(20);

  private final Setup setup;
  private final Latencies latencies = new Latencies();
  private final Queue<String> errors = new ConcurrentLinkedQueue<>();
  private final Subject table =
      new Subject(
          "select count(*) as n, sum(balance) as balance, sum(moves) as moves from bench.accounts");
  private final Subject view =
      new Subject(
          "select sum(n) as n, sum(balance) as balance, sum(moves) as moves from bench.branches");

  /** A query, and the versions that it has met: each by the number of transfers that it holds. */
  private record Subject(String sql, Set<Long> versions) {
    Subject(String sql) {
      this(sql, ConcurrentHashMap.newKeySet());
    }
  }

  ServeScenario(Setup setup) {
    this.setup = setup;
  }

  Results run() throws IOException, SQLException {
    Database database = setup.database();
    Results results =
        new Results(
            "serve: %d clients for a minute, with an update every second".formatted(CLIENTS));
    try (Database.ScratchTable accounts = database.scratchTable("accounts")) {
      database.execute(
          "create table %s as select n::bigint as id, %d as balance, 0 as moves from generate_series(1, %d) n"
              .formatted(accounts.name(), BALANCE, ACCOUNTS));
      database.finish(accounts.name());
      Freshet freshet = new Freshet(setup.freshHome("serve"), "accounts");
      freshet.apply(
          """
          connections: {bank: {url: '%s'}}
          datasets:
            bench.accounts: {connection: bank, table: %s, schedules: [{name: always, every: 1s}]}
            bench.branches:
              view: select id %% 100 as branch, count(*) as n, sum(balance) as balance, sum(moves) as moves from bench.accounts group by all
          """
              .formatted(database.url(), accounts.name()));
      freshet.update();
      try (Server server = Server.start(freshet.home())) {
        crowd(server, accounts.name(), results);
        Latencies alone = new Latencies();
        for (int i = 0; i < QUERIES_ALONE; i++) {
          alone.time(() -> server.query(view.sql()));
        }
        results.note("One client afterwards", alone.toString());
        results.note("Peak memory", server.peakMegabytes() + " MB");
        requireNoFailedRun(server);
      }
      freshet.update();
      freshet.verify();
      new Freshet(freshet.home(), "branches").verify();
    }
    return results;
  }

  private void crowd(Server server, String accounts, Results results) {
    Instant end = Instant.now().plus(LENGTH);
    ExecutorService threads = Executors.newCachedThreadPool();
    try {
      CompletableFuture<Integer> transfers =
          CompletableFuture.supplyAsync(() -> write(accounts, end), threads);
      CompletableFuture.allOf(
              IntStream.range(0, CLIENTS)
                  .mapToObj(
                      i ->
                          CompletableFuture.runAsync(
                              () -> read(server, i % 2 == 0 ? table : view, end), threads))
                  .toArray(CompletableFuture<?>[]::new))
          .join();
      if (!errors.isEmpty()) {
        throw new BenchmarkFailure(
            "%d errors, beside %d answers. The first: %s"
                .formatted(errors.size(), latencies.count(), errors.peek()));
      }
      results.note("Transfers at the source", transfers.join().toString());
    } finally {
      threads.shutdown();
    }
    results.note("Answers", latencies.count() + ", each one whole version; no errors");
    results.note("Latency", latencies.toString());
    for (Subject subject : List.of(table, view)) {
      int seen = subject.versions().size();
      results.target(
          "Versions seen of the " + (subject.equals(table) ? "table" : "view"),
          String.valueOf(seen),
          "at least 30",
          seen >= 30);
    }
  }

  private int write(String accounts, Instant end) {
    Random random = new Random(1);
    long[] ids = LongStream.rangeClosed(1, ACCOUNTS).toArray();
    int transfers = 0;
    try (Connection connection = setup.database().connect();
        Statement statement = connection.createStatement()) {
      for (; Instant.now().isBefore(end); transfers++) {
        int from = random.nextInt(ACCOUNTS);
        int to = (from + 1 + random.nextInt(ACCOUNTS - 1)) % ACCOUNTS;
        // Each transfer deletes, inserts and updates a row, and keeps the total balance.
        statement.execute(
            """
            with closed as (delete from %1$s where id = %2$d returning *),
              paid as (update %1$s set balance = balance + 7, moves = moves + 1 where id = %3$d)
            insert into %1$s select id + %4$d, balance - 7, moves from closed
            """
                .formatted(accounts, ids[from], ids[to], ACCOUNTS));
        ids[from] += ACCOUNTS;
        LockSupport.parkNanos(PAUSE.toNanos());
      }
      return transfers;
    } catch (SQLException e) {
      throw new BenchmarkFailure("Cannot write to the source: " + e.getMessage());
    }
  }

  private void read(Server server, Subject subject, Instant end) {
    for (long newest = 0; Instant.now().isBefore(end); ) {
      try {
        JsonNode row = latencies.time(() -> server.query(subject.sql())).required(0);
        long moves = row.required("moves").asLong();
        if (row.required("n").asLong() != ACCOUNTS
            || row.required("balance").asLong() != (long) ACCOUNTS * BALANCE) {
          errors.add("not one whole version: " + row);
        } else if (moves < newest) {
          errors.add("an older version than the one of %d transfers: %s".formatted(newest, row));
        }
        newest = moves;
        subject.versions().add(moves);
      } catch (IOException | BenchmarkFailure e) {
        errors.add(e.toString());
      }
    }
  }

  private static void requireNoFailedRun(Server server) throws IOException {
    String runs = server.get("/api/v1/runs?limit=1000");
    if (new ObjectMapper().readTree(runs).findValuesAsText("state").contains("failed")) {
      throw new BenchmarkFailure("A scheduled run failed: " + runs);
    }
  }
}
