package dev.freshet.strategy;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.testing.SqliteCase;
import dev.freshet.testing.TestDatabase;
import dev.freshet.testing.Vendor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class SampleTest extends SqliteCase {
  @TempDir Path directory;

  private void fill(String columns, int rows) {
    db.execute(
        "create table t as select %s from %s".formatted(columns, Vendor.SQLITE.series(rows)));
  }

  private String csv(String name, int from, int to) throws IOException {
    List<String> lines = new ArrayList<>(List.of("id"));
    IntStream.rangeClosed(from, to).forEach(id -> lines.add("" + id));
    return Files.write(directory.resolve(name), lines).toString();
  }

  /** Chi-squared with nine degrees of freedom passes 28 once in a thousand. */
  private void assertUniform(String dataset, int population) {
    for (String tenth : List.of("id % 10", "(id - 1) * 10 // " + population)) {
      String counts = "select count(*) as n from %s group by %s".formatted(dataset, tenth);
      assertThat(rows("select count(*), var_pop(n) * 10 / avg(n) < 28 from (" + counts + ")"))
          .as(dataset + " by " + tenth)
          .containsExactly("10,true");
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRES", "MARIADB", "SQLITE"})
  void theSourceDrawsAUniformSampleThatChangesAsLittleAsItsRows(Vendor vendor) {
    try (TestDatabase source = vendor.create(directory)) {
      source.execute(
          "create table t (id int primary key, v int)",
          "insert into t select n, n from " + vendor.series(20_000));
      cli.apply("connections: {big: {" + source.settings() + "}}");
      define(
          """
          s.t: {connection: big, table: t, sample: 500}
          s.again: {connection: big, table: t, sample: 500}
          s.q: {connection: big, query: select * from t, subquery: false, key: id, sample: 500}
          s.some: {connection: big, table: t, where: v > 19000, sample: 500}
          """);
      for (JsonNode report : cli.json("update", "s").get("datasets")) {
        assertThat(report.get("rows").asInt()).isEqualTo(500);
        assertThat(report.get("rows_read").asInt()).isBetween(500, 800);
      }
      assertUniform("s.t", 20_000);
      assertUniform("s.q", 20_000);
      assertThat(rows("from s.t except from s.again")).isEmpty();
      assertThat(rows("from s.some where v <= 19000")).isEmpty();
      assertThat(summary(update("s.t"))).matches("sample \\d+/0/0/0");

      List<String> ids = rows("select id from s.t order by id limit 2");
      source.execute(
          "update t set v = -1 where id = " + ids.get(0), "delete from t where id = " + ids.get(1));
      cli.run("verify", "s.t").expect(1);
      cli.ok("verify", "s.t", "--where", "id = -5");
      assertThat(summary(update("s.t"))).matches("sample \\d+/1/1/1");
      cli.ok("verify", "s.t");
      assertThat(cli.ok("explain", "s.t").out()).contains("Draw a sample of 500 rows");
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRES", "SQLITE", "MARIADB"})
  void equalRowsHaveEachTheirOwnChance(Vendor vendor) {
    try (TestDatabase source = vendor.create(directory)) {
      source.execute("create table t as select n % 10 as id from " + vendor.series(10_000));
      cli.apply("connections: {big: {" + source.settings() + "}}");
      define("s.t: {connection: big, table: t, sample: 1000}");
      assertThat(update("s.t").get("rows_read").asInt() < 2000).isEqualTo(vendor != Vendor.MARIADB);
      assertThat(rows("select count(*) between 60 and 140 from s.t group by id"))
          .hasSize(10)
          .containsOnly("true");
      cli.ok("verify", "s.t");
    }
  }

  @Test
  void aKeyThatRepeatsAtTheSourceStillFillsTheSampleWithItsLatestRows() {
    fill("n % 500 as id, n as rev", 5000);
    define("s.t: {connection: db, table: t, key: id, incremental: {cursor: rev}, sample: 200}");
    update("s.t");
    assertThat(rows("select count(distinct id), min(rev) > 4500 from s.t"))
        .containsExactly("200,true");
  }

  @Test
  void aSampleAndAllThatIsBuiltOnItSaySoUntilItIsLoadedInFull() {
    fill("n as id", 30);
    define(
        "s.t: {connection: db, table: t, sample: 30}\n"
            + "s.v: {view: \"select count(*) n from s.t\", search: true}");
    assertThat(cli.ok("update", "s").out()).contains("30 (sample)", "1 (sample)");
    assertThat(update("s.v").get("sample").asBoolean()).isTrue();
    assertThat(cli.ok("list").out()).contains("30 (sample)", "1 (sample)");
    assertThat(cli.ok("show", "s.v").out()).contains("1 (sample)");
    assertThat(cli.ok("query", "from s.v").err()).contains("s.v is a sample or built on one");
    assertThat(cli.ok("search", "s.v", "*").err()).contains("s.v is a sample or built on one");

    define("s.t: {connection: db, table: t}");
    assertThat(update("s.t").get("message").asText()).contains("\"sample\" changed");
    assertThat(cli.ok("list").out()).doesNotContain("sample");
    assertThat(cli.ok("query", "from s.v").err()).isEmpty();
    cli.ok("rollback", "s.t");
    assertThat(cli.json("show", "s.v").get("sample").asBoolean()).isTrue();
  }

  @Test
  void becomingASampleIsNoShrinkButAnEmptiedSourceIs() {
    fill("n as id", 20_000);
    define("s.t: {connection: db, table: t, key: id}");
    update("s.t");
    define("s.t: {connection: db, table: t, key: id, sample: 1500}");
    assertThat(update("s.t").get("rows").asInt()).isEqualTo(1500);
    assertThat(failure("s.t", "--where", "id = 1")).contains("it is a sample");
    db.execute("delete from t where id > 5");
    assertThat(failure("s.t")).contains("max_shrink");
  }

  @Test
  void filesAreSampledTogetherAndASampleNeverPassesForAFileThatIsGone() throws IOException {
    String first = csv("a.csv", 1, 5000);
    cli.ok("load", first, "--as", "s.f", "--sample", "500");
    assertUniform("s.f", 5000);
    assertThat(summary(update("s.f"))).isEqualTo("detect 0/0/0/0");
    String second = csv("b.csv", 5001, 10_000);
    cli.ok("load", second, "--as", "s.f", "--append");
    assertUniform("s.f", 10_000);
    cli.ok("verify", "s.f");

    Files.delete(Path.of(first));
    assertThat(cli.run("load", second, "--as", "s.f", "--append", "--sample", "0").expect(1).err())
        .contains("only a sample of its rows is stored");
    assertThat(rows("select count(*) from s.f")).containsExactly("500");
    assertThat(cli.ok("load", second, "--as", "s.f", "--sample", "0", "--force").out())
        .contains("5,000")
        .doesNotContain("(sample)");
    assertThat(cli.run("load", second, "--as", "s.f", "--sample", "-1").expect(2).err())
        .contains("at least 1");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          connection: db, table: t, sample: 0                      | at least 1
          connection: db, table: t, sample: 5, keep_deleted: true  | cannot keep deleted rows
          view: select 1, sample: 5                                | does not apply
          """)
  void aSampleThatCannotBeIsRefused(String settings, String message) {
    assertThat(cli.tryApply("datasets: {s.t: {" + settings + "}}").expect(2).err())
        .contains(message);
  }
}
