package dev.freshet.care;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.app.Service;
import dev.freshet.testing.Cli;
import dev.freshet.testing.Served;
import dev.freshet.testing.Servers;
import dev.freshet.testing.Spawned;
import dev.freshet.testing.TestDatabase;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Eight processes and a server on the same datasets, whose old versions expire at once. {@code
 * -Dturns} says how many commands each process gives, with a query after each.
 */
class CrowdTest {
  private static final int PROCESSES = 8;
  private static final int ACCOUNTS = 2000;

  // The log has no key, and so would double any row that was applied twice.
  private static final String DATASETS =
      """
      folders: {s: {schedules: [{name: often, every: 2s}]}}
      datasets:
        s.accounts: {connection: db, table: accounts, search: true, keep_versions: 0s}
        s.groups: {view: 'select id % 7 as g, count(*) as n, sum(balance) as balance from s.accounts group by all', keep_versions: 0s}
        s.log: {connection: db, table: log, incremental: {checkpoint: {N: select max(n) from log}, insert: 'select * from log where n > $(N)'}, keep_versions: 0s}
      """;

  /** True of every whole version, since money only moves between accounts. */
  private static final String WHOLE =
      """
      select (select count(*) = %1$d and count(distinct id) = %1$d and sum(balance) = 0 from s.accounts)
        and (select sum(n) = %1$d and sum(balance) = 0 from s.groups)
        and (select count(*) = max(n) and count(distinct n) = max(n) from s.log) as whole
      """
          .formatted(ACCOUNTS);

  private static final List<String> COMMANDS =
      List.of(
          "update s",
          "maintain",
          "update s.accounts",
          "search s.accounts 77",
          "update s --full",
          "backup FILE",
          "update s.log s.groups",
          "list");

  @Test
  void noCommandFailsAndEveryQuerySeesWholeVersions(@TempDir Path directory) {
    Cli cli = new Cli(directory);
    try (TestDatabase source = TestDatabase.on(Servers.postgres())) {
      source.execute(
          "create table accounts (id int primary key, balance int)",
          "insert into accounts select n, 0 from generate_series(1, %d) n".formatted(ACCOUNTS),
          "create table log as select 1 as n");
      cli.apply("connections: {db: {%s}}\n%s".formatted(source.settings(), DATASETS));
      cli.ok("update", "s");
      List<String> problems = new CopyOnWriteArrayList<>();
      try (Served served = new Served(cli);
          Service service = Service.start(served.freshet(), Clock.systemUTC(), problems::add)) {
        crowd(directory, source, served.user("root", "admin"));
      }
      assertThat(problems).isEmpty();
      assertThat(cli.json("runs", "--limit", "10000").findValuesAsText("state"))
          .doesNotContain("failed");
      cli.ok("update", "s");
      cli.ok("verify", "s");
      for (int i = 0; i < PROCESSES; i++) {
        Path backup = directory.resolve(i + ".zip");
        if (backup.toFile().exists()) {
          Cli restored = new Cli(directory.resolve("restored" + i));
          restored.ok("restore", backup.toString());
          assertWhole(restored);
        }
      }
    }
  }

  /** Changes the source and calls the server until the processes have ended. */
  private static void crowd(Path directory, TestDatabase source, Served.Client server) {
    Random random = new Random(Long.getLong("seed", 1));
    List<Spawned> crowd =
        IntStream.range(0, PROCESSES)
            .mapToObj(
                i ->
                    Spawned.start(
                        directory,
                        List.of(),
                        List.of("-Dturns=" + Integer.getInteger("turns", 3)),
                        CrowdTest.class,
                        List.of(directory.toString(), String.valueOf(i))))
            .toList();
    try {
      int calls = 0;
      while (crowd.stream().anyMatch(it -> it.process().isAlive())) {
        int from = 1 + random.nextInt(ACCOUNTS - 1);
        source.execute(
            "update accounts set balance = balance + 2 * (id - %1$d) - 1 where id - %1$d in (0, 1)"
                .formatted(from),
            "insert into log select max(n) + 1 from log");
        assertThat(server.query(WHOLE).json().at("/0/whole").asBoolean()).isTrue();
        if (++calls % 5 == 0) {
          assertThat(
                  server
                      .post("runs", "{'targets': ['s'], 'wait': true}")
                      .json()
                      .get("state")
                      .asText())
              .isEqualTo("succeeded");
        }
        crowd.stream().filter(it -> !it.process().isAlive()).forEach(Spawned::finish);
      }
      crowd.forEach(Spawned::finish);
      System.out.printf("The server answered %d queries%n", calls);
    } finally {
      crowd.forEach(Spawned::close);
    }
  }

  /** Takes the test's directory, and this process's number. */
  public static void main(String[] args) {
    Cli cli = new Cli(Path.of(args[0]));
    for (int turn = 0; turn < Integer.getInteger("turns"); turn++) {
      String[] command =
          Stream.of(COMMANDS.get((Integer.parseInt(args[1]) + turn) % COMMANDS.size()).split(" "))
              .map(word -> word.replace("FILE", Path.of(args[0], args[1] + ".zip").toString()))
              .toArray(String[]::new);
      assertThat(cli.ok(command).err()).doesNotContain("Cannot");
      assertWhole(cli);
    }
    System.exit(0);
  }

  private static void assertWhole(Cli cli) {
    assertThat(cli.json("query", WHOLE).at("/0/whole").asBoolean()).isTrue();
  }
}
