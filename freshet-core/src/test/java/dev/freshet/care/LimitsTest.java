package dev.freshet.care;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.cli.Main;
import dev.freshet.testing.Cli;
import dev.freshet.testing.Spawned;
import dev.freshet.testing.SqliteFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The quick form of {@code ./benchmark limits}. */
class LimitsTest {
  @TempDir Path directory;

  @Test
  void definitionsPastALimitAreRefusedWithTheReason() {
    String view = "datasets: {a.b: {view: '%s'}}";
    Map.of(
            "# padding\n".repeat(900_000),
            "too large",
            "x".repeat(8_000_000),
            "a line has more than",
            "datasets: [" + "a,\n".repeat(600_000) + "]",
            "500,000 values",
            "datasets: " + "[".repeat(100_000),
            "Nesting Depth",
            "a0: &a0 [x]\n"
                + IntStream.range(1, 13)
                    .mapToObj(
                        i -> "a%d: &a%1$d [%s]\n".formatted(i, ("*a" + (i - 1) + ", ").repeat(9)))
                    .collect(Collectors.joining()),
            "500,000 values",
            view.formatted("select " + "1,\n ".repeat(340_000) + "1"),
            "SQL is longer than a million characters",
            view.formatted("select " + "(".repeat(990_000)),
            "100,000 words and signs",
            view.formatted("from (".repeat(33_000) + "select 1" + ")".repeat(33_000)),
            "nested too deeply",
            "connections: {a: {url: 'postgresql://%s'}}".formatted("h,".repeat(5000)),
            "4,000 characters")
        .forEach(
            (yaml, reason) ->
                assertThat(new Cli(directory).tryApply(yaml).expect(2).err())
                    .contains(reason)
                    .hasSizeLessThan(1000));
  }

  @Test
  void sqlThatIsPlannedByDeepRecursionRunsOnTheLaunchersStack() throws IOException {
    List<String> stack =
        Stream.of(Files.readString(Path.of("src/main/launcher/lib/jvm.options")).split("\\s"))
            .filter(word -> word.startsWith("-Xss"))
            .toList();
    String chain =
        IntStream.range(0, 900)
            .mapToObj(i -> ", a%d as (from a%d)".formatted(i + 1, i))
            .collect(Collectors.joining("", "with a0 as (select 4711)", " from a900"));
    List<String> query = List.of("--home", new Cli(directory).home().toString(), "query", chain);
    assertThat(Spawned.start(directory, List.of(), stack, Main.class, query).finish())
        .contains("(1 row)");
  }

  @Test
  void viewsFollowATableOfAThousandColumns() {
    Cli cli = wideTable(1000);
    cli.apply("datasets: {s.copy: {view: from s.t}, s.once: {view: select distinct * from s.t}}");
    cli.ok("update", "s");
    new SqliteFile(directory.resolve("source.db")).execute("update t set v999 = -1 where id = 2");
    assertThat(cli.json("update", "s").findValuesAsText("strategy")).contains("delta");
    assertThat(
            cli.ok(
                    "query",
                    "select sum(v999) from s.copy union all select sum(v999) from s.once",
                    "--format",
                    "csv")
                .out()
                .lines()
                .skip(1))
        .containsExactly("3995", "3995");
  }

  @Test
  void eachColumnOfAWideTableGetsItsOwnProfile() {
    Cli cli = wideTable(101);
    cli.ok("update", "s");
    assertThat(cli.json("show", "s.t").findValuesAsText("max"))
        .containsExactlyElementsOf(
            IntStream.range(0, 101).mapToObj(i -> String.valueOf(3 * Math.max(1, i))).toList());
  }

  /** Defines s.t with three rows, in which column vN is N times the id. */
  private Cli wideTable(int columns) {
    String values =
        IntStream.range(1, columns)
            .mapToObj(i -> "cast(id * %1$d as integer) as v%1$d".formatted(i))
            .collect(Collectors.joining(", "));
    new SqliteFile(directory.resolve("source.db"))
        .execute(
            "create table t as select id, %s from (select 1 as id union select 2 union select 3)"
                .formatted(values));
    Cli cli = new Cli(directory);
    cli.apply("{connections: {db: {url: source.db}}, datasets: {s.t: {connection: db, table: t}}}");
    return cli;
  }

  @Test
  void aValueOf100MegabytesIsUpdatedFollowedAndVerified() {
    SqliteFile source = new SqliteFile(directory.resolve("source.db"));
    source.execute(
        "create table t (id integer primary key, body text); insert into t values (1,"
            + " hex(randomblob(50000000))), (2, 'b')");
    Cli cli = new Cli(directory);
    cli.apply(
        "{connections: {db: {url: source.db}}, datasets: {s.t: {connection: db, table: t}, s.v:"
            + " {view: from s.t}}}");
    cli.ok("update", "s");
    source.execute("update t set body = body || 'x'");
    cli.ok("update", "s");
    cli.ok("verify", "s");
  }
}
