package dev.freshet.care;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.testing.Cli;
import dev.freshet.testing.Servers;
import dev.freshet.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Kills commands with SIGKILL. With {@code -Dkills=500}, it kills each kind of work at each of its
 * steps, and then at random moments until it has killed that many. {@code -Dseed} varies those.
 */
class CrashTest {
  private static final Duration LONG_ENOUGH = Duration.ofMinutes(5);

  private enum Work {
    FIRST_LOAD("detect", "update", "detect.t"),
    FULL("detect", "update", "detect", "--full"),
    DETECT("detect", "update", "detect"),
    CURSOR("cursor", "update", "cursor"),
    SCRIPT("script", "update", "script"),
    FILTER("filter", "update", "filter.t", "--where", "id > 0"),
    FILES("files", "update", "files"),
    LAYERS("project", "update", "project"),
    MAINTAIN("detect", "maintain"),
    RESTORE("detect", "restore", "backup.zip", "--yes");

    final String folder;
    final String line;

    Work(String folder, String... words) {
      this.folder = folder;
      this.line = String.join("\n", words);
    }
  }

  // Those without a key would double any row that was applied twice.
  private static final Map<String, String> DATASETS =
      Map.of(
          "detect",
              """
              detect.t: {connection: db, table: t, search: true, keep_versions: 0s}
              detect.v: {view: 'select id % 7 as g, count(*) as n, sum(v) as v from detect.t group by all'}\
              """,
          "cursor",
              """
              cursor.t: {connection: db, table: t, incremental: {cursor: stamp}}
              cursor.log: {connection: db, table: log, incremental: {cursor: stamp}}\
              """,
          "script",
              """
              script.log: {connection: db, table: log, incremental: {checkpoint: {S: select max(stamp) from log}, insert: 'select * from log where stamp > $(S)'}}\
              """,
          "filter", "filter.t: {connection: db, table: t}",
          "files", "files.t: {file: 'part-*.csv'}",
          "project",
              """
              catalog.t: {connection: db, table: t}
              project.t: {from: catalog.t, steps: [{filter: v > 0}]}\
              """);

  @TempDir Path directory;
  private final Random random = new Random(Long.getLong("seed", 1));
  private final Map<Work, Victim.Fate> undisturbed = new EnumMap<>(Work.class);
  private final Map<Work, Cli> homes = new EnumMap<>(Work.class);
  private TestDatabase source;
  private int stamp;
  private int kills;

  @BeforeEach
  void createSource() {
    source = TestDatabase.on(Servers.postgres());
    source.execute(
        "create table t (id int primary key, stamp int, v int)",
        "create table log (stamp int, v int)",
        "insert into t select n, 0, n from generate_series(1, 20000) n",
        "insert into log select 0, n from generate_series(1, 1000) n");
  }

  @AfterEach
  void closeSource() {
    source.close();
  }

  @Test
  void everyDatasetIsOneWholeVersionAfterAKillAndTheNextUpdateConverges() throws Exception {
    Integer wanted = Integer.getInteger("kills");
    if (wanted == null) {
      for (Work work : List.of(Work.DETECT, Work.SCRIPT, Work.MAINTAIN, Work.RESTORE)) {
        assertThat(
                round(work, 5 + random.nextInt(work == Work.SCRIPT ? 8 : 20), LONG_ENOUGH).killed())
            .isTrue();
      }
      return;
    }
    for (Work work : Work.values()) {
      int step = 1;
      while (!undisturbed.containsKey(work)) {
        Victim.Fate fate = round(work, step++, LONG_ENOUGH);
        if (!fate.killed()) {
          undisturbed.put(work, fate);
        }
      }
      System.out.printf("%s: killed at each of %d steps%n", work, step - 2);
    }
    int atSteps = kills;
    while (kills < Math.max(wanted, atSteps + wanted / 4)) {
      Work work = Work.values()[random.nextInt(Work.values().length)];
      round(
          work,
          Integer.MAX_VALUE,
          Duration.ofNanos(random.nextLong(undisturbed.get(work).time().toNanos())));
    }
    System.out.printf("%d kills, %d of them at random moments%n", kills, kills - atSteps);
  }

  private Victim.Fate round(Work work, int step, Duration lifetime) throws Exception {
    Cli cli = home(work);
    String backup = cli.home().resolveSibling("backup.zip").toString();
    String[] command = work.line.replace("backup.zip", backup).split("\n", -1);
    prepare(work, cli, backup);
    Map<String, String> before = contents(cli);
    Victim.Fate fate = Victim.run(cli.home(), step, lifetime, command);
    kills += fate.killed() ? 1 : 0;
    String story = "%s, %s".formatted(work, fate);

    Map<String, String> left = contents(cli);
    cli.ok(command);
    Map<String, String> after = contents(cli);
    if (work == Work.RESTORE) {
      assertThat(left).as(story).isIn(before, after);
      cli.ok("update", work.folder);
    } else if (work == Work.MAINTAIN) {
      assertThat(List.of(left, after)).as(story).containsOnly(before);
    } else {
      left.forEach(
          (name, rows) ->
              assertThat(rows)
                  .as("%s after %s", name, story)
                  .isIn(before.get(name), after.get(name)));
    }
    cli.ok("verify", work.folder);
    if (work.folder.equals("detect")) {
      assertThat(cli.ok("search", "detect.t", String.valueOf(100_000 + stamp)).out())
          .as(story)
          .contains(String.valueOf(100_000 + stamp));
    }
    return fate;
  }

  private Cli home(Work work) throws IOException {
    if (!homes.containsKey(work)) {
      Cli cli = new Cli(Files.createDirectory(directory.resolve(work.name())));
      homes.put(work, cli);
      writeFile(cli);
      cli.ok("project", "create", "project");
      define(work, cli);
      if (work == Work.LAYERS) {
        cli.ok("update", "catalog");
      }
      cli.ok("update", work.folder);
    }
    return homes.get(work);
  }

  private void define(Work work, Cli cli) {
    cli.apply(
        "connections: {db: {%s}}\ndatasets:\n%s"
            .formatted(source.settings(), DATASETS.get(work.folder).indent(2)));
  }

  /** Gives the work something to do. */
  private void prepare(Work work, Cli cli, String backup) throws IOException {
    if (work == Work.FILTER) {
      // Other work has deleted rows from the same table.
      cli.ok("update", work.folder);
    } else if (work == Work.RESTORE) {
      // Few files, and so few steps that are all alike.
      cli.apply(
          "datasets: {detect.v: {view: 'select count(*) as n, sum(v) as v from detect.t',"
              + " keep_versions: 0s}}");
      cli.ok("maintain");
      cli.ok("backup", backup);
    }
    stamp++;
    source.execute(
        "insert into t values (100000 + %1$d, %1$d, 1)".formatted(stamp),
        "update t set v = v + 1, stamp = %d where id %% 500 = %d"
            .formatted(stamp, random.nextInt(500)),
        "insert into log select %d, n from generate_series(1, 10) n".formatted(stamp));
    // A filter finds no deleted rows.
    if (work != Work.FILTER) {
      source.execute("delete from t where id = " + stamp);
    }
    switch (work) {
      case FIRST_LOAD -> {
        cli.ok("remove", work.folder, "--yes");
        define(work, cli);
      }

      case FILES -> writeFile(cli);
      case MAINTAIN, RESTORE -> cli.ok("update", work.folder);
      default -> {}
    }
  }

  private void writeFile(Cli cli) throws IOException {
    Files.writeString(
        cli.home().resolveSibling("part-" + stamp % 3 + ".csv"),
        "stamp,v\n" + (stamp + ",1\n").repeat(100 + stamp));
  }

  /** A digest of the rows of each dataset in the home. */
  private static Map<String, String> contents(Cli cli) {
    Map<String, String> digests = new TreeMap<>();
    for (JsonNode dataset : cli.json("list")) {
      String name = dataset.get("name").asText();
      digests.put(
          name,
          dataset.get("rows").isNull()
              ? "not loaded"
              : dataset.get("rows")
                  + cli.ok(
                          "query",
                          "select count(*), sum(hash(t)) from \"%s\" t"
                              .formatted(name.replace(".", "\".\"")),
                          "--format",
                          "csv")
                      .out());
    }
    return digests;
  }
}
