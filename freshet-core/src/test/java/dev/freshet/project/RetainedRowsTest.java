package dev.freshet.project;

import static dev.freshet.testing.Poll.until;
import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.app.Freshet;
import dev.freshet.app.Service;
import dev.freshet.testing.Vendor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Datasets with layers whose rows the source no longer has. The source purges 30 of its 100. */
class RetainedRowsTest extends ProjectCase {
  private static final String SCRIPT =
      "table: t, incremental: {checkpoint: {N: select max(id) from t}, insert: select * from t"
          + " where id > $(N)";
  private static final String PURGE = "delete from t where id <= 30";

  @Test
  void fullReadsOfACopyNeedForce() {
    copy(SCRIPT + "}");
    db.execute(PURGE);

    assertThat(refusal(1, "load-full", "p.t")).contains("30 row(s)", "--force");
    assertThat(failure("p.t", "--full")).contains("30 row(s)", "--force");
    assertThat(cli.run("verify", "p.t", "--repair", "--json").expect(1).out())
        .contains("30 row(s)", "--force");
    assertThat(countRows("p.t")).isEqualTo(100);
    assertThat(project("load-full", "p.t", "--force").get("rows").asInt()).isEqualTo(70);
  }

  @Test
  void copyWithAFullPolicyHasOptedIn() {
    copy(SCRIPT + "}");
    define("p.t: {from: c.t, policy: full}");
    db.execute(PURGE);
    assertThat(update("p.t").get("rows").asInt()).isEqualTo(70);
  }

  @Test
  void acceptNeedsForceAfterTheCatalogHasDiscardedItsHistory() {
    copy(SCRIPT + "}");
    db.execute(PURGE);
    update("c.t", "--full", "--force");

    assertThat(refusal(1, "accept", "p.t")).contains("30 row(s)", "--force");
    assertThat(update("p.t").get("rows").asInt()).isEqualTo(100);
    assertThat(project("accept", "p.t").get("rows").asInt())
        .as("a copy that reads its source keeps its own rows")
        .isEqualTo(100);
  }

  @Test
  void acceptTakesTheDeletesOfTheScriptItself() {
    copy(SCRIPT + ", delete: select 50 as id}");
    db.execute(PURGE);
    update("c.t");
    assertThat(project("accept", "p.t").get("rows").asInt()).isEqualTo(99);
  }

  @Test
  void acceptNeedsForceToDiscardSoftDeletedRowsOrTheirValues() {
    define("c.t: {connection: db, table: t, keep_deleted: true}");
    update("c.t");
    db.execute(PURGE);
    update("c.t");
    project("add", "p", "c.t");
    db.execute("update t set total = 0; alter table t add note text");
    update("c.t");
    project("accept", "p.t");

    db.execute("alter table t drop tax");
    update("c.t", "--force");
    assertThat(refusal(1, "accept", "p.t")).contains("30 row(s)", "--force");
    cli.ok("clear", "c.t", "--yes");
    update("c.t");
    assertThat(refusal(1, "accept", "p.t")).contains("30 row(s)", "--force");
    assertThat(rows("select count(tax) from p.t")).containsExactly("100");
    assertThat(project("accept", "p.t", "--force").get("rows").asInt()).isEqualTo(70);
  }

  @Test
  void copyThatAloneHasTheLastRevisionOfAMissingFileNeedsForce() throws IOException {
    Path file = Path.of(csv("f.csv", "id,total\n1,1\n"));
    cli.ok("load", file.toString(), "--as", "c.f");
    project("add", "p", "c.f");
    csv("f.csv", "id,total\n1,1\n2,20\n3,300\n");
    update("p.f");
    Files.delete(file);

    assertThat(refusal(1, "load-full", "p.f")).contains("2 row(s)", "--force");
    update("p.f");
    assertThat(totals("p.f")).isEqualTo("3,321");
  }

  @Test
  void publishingAndRemovingStepsKeepTheHistory() {
    copy(SCRIPT + "}");
    db.execute(PURGE);
    steps(NET);
    project("publish", "p.t");
    assertThat(failure("c.t", "--full")).contains("30 row(s)", "--force");

    define("c.t: {connection: db, " + SCRIPT + "}}");
    assertThat(failure("c.t", "--full")).contains("30 row(s)", "--force");
    assertThat(update("c.t").get("rows").asInt()).isEqualTo(100);
  }

  @ParameterizedTest
  @CsvSource({"c.t, c/t, .metadata.json", "c.t, c/t, .parquet", "p.t, _p_t, .metadata.json"})
  void repairOfCorruptionNeedsForce(String name, String tableDirectory, String suffix)
      throws IOException {
    copy(SCRIPT + "}");
    db.execute(PURGE);
    try (Stream<Path> files = Files.walk(cli.home().resolve("warehouse"))) {
      for (Path file :
          files
              .filter(
                  path ->
                      path.toString().contains("/warehouse/" + tableDirectory)
                          && path.toString().endsWith(suffix))
              .toList()) {
        Files.delete(file);
      }
    }

    assertThat(failure(name, "--full")).contains("is missing", "100 row(s)", "--force");
    assertThat(update(name, "--full", "--force").get("rows").asInt()).isEqualTo(70);
  }

  @Test
  void fullScheduleDiscardsHistoryButNotBeyondMaxShrink() {
    db.execute(
        "create table big (id integer primary key); insert into big select n from "
            + Vendor.SQLITE.series(2000));
    cli.apply(
        """
        folders: {c: {schedules: [{name: rebuild, every: 1h, method: full}]}}
        datasets:
          c.big: {connection: db, table: big, incremental: {insert: select * from big where false}}
          c.plain: {connection: db, %1$s}}
          c.stepped: {connection: db, %1$s}, steps: [{filter: id > 0}]}
        """
            .formatted(SCRIPT));
    update("c");
    db.execute(PURGE + "; delete from big where id > 1");

    try (Freshet freshet = Freshet.open(cli.home());
        var _ = Service.start(freshet, Clock.offset(Clock.systemUTC(), Duration.ofMinutes(61)))) {
      until(
          () -> freshet.registry().runs().get(2).filter(run -> run.state().hasEnded()).isPresent());
    }
    assertThat(cli.json("runs", "2").at("/datasets").toString()).contains("max_shrink");
    assertThat(Stream.of("c.big", "c.plain", "c.stepped").map(this::countRows))
        .containsExactly(2000, 70, 70);
  }

  private int countRows(String name) {
    return Integer.parseInt(rows("select count(*) from " + name).getFirst());
  }
}
