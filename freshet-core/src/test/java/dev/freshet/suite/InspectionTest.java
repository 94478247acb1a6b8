package dev.freshet.suite;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.testing.Vendor;
import java.util.Locale;
import org.junit.jupiter.api.BeforeEach;

/** The commands that look at a source without updating from it. */
class InspectionTest extends EndToEnd {
  @BeforeEach
  void createTable() {
    source.execute(
        "create table t (id int primary key, note varchar(9), rev int)",
        "insert into t values (1, 'a', 1), (2, 'b', 2), (3, 'c', 3)");
  }

  @On
  void validateAndPreviewTakeEveryKindOfDatasetAndStoreNothing() {
    define("plain", "table: t", "where: id > 1");
    define(
        "sorted", query("select * from t order by id desc; -- all"), "incremental: {cursor: rev}");
    define("inline", query("select * from t order by id"), "subquery: false", "where: id > 1");
    load(
        "script",
        "table: t",
        """
        incremental: {checkpoint: {REV: select max(rev) from t},
          delete: select rev from t where rev >= $(REV) - 1,
          insert: select * from t where rev >= $(REV)}
        """);

    cli.ok("validate");
    for (String name : new String[] {"sales.plain", "sales.sorted", "sales.inline"}) {
      assertThat(cli.json("preview", name, "--limit", "1").get("rows")).hasSize(1);
      assertThat(cli.json("show", name).get("version").isNull()).isTrue();
    }
    assertThat(cli.json("preview", "sales.script", "--part", "insert").get("rows")).hasSize(1);
    assertThat(cli.json("preview", "sales.script", "--part", "delete").get("lost").asInt()).isOne();

    define("plain", "table: t", "where: di > 1");
    assertThat(cli.run("validate").expect(1).out()).containsIgnoringCase("di");
  }

  @On
  void explainGivesTheFallBackAndAnIndexThatTheSourceAccepts() {
    load("detected", "table: t");
    load("cursor", "table: t", "incremental: {cursor: rev}");

    JsonNode detect = cli.json("explain", "sales.detected");
    assertThat(detect.get("strategy").asText()).isEqualTo("detect");
    assertThat(detect.hasNonNull("reason")).isEqualTo(vendor != Vendor.POSTGRES);
    assertThat(detect.at("/statements/0/sql").asText().contains("xmin"))
        .isEqualTo(vendor == Vendor.POSTGRES);

    source.execute(cli.json("explain", "sales.cursor").at("/indexes/0").asText());
    assertThat(cli.json("explain", "sales.cursor").get("indexes")).isEmpty();
  }

  @On
  void verifyFindsWhatACursorMissedAndRepairMendsIt() {
    load("t", "table: t", "incremental: {cursor: rev, reconcile: never}");
    source.execute(
        "update t set note = 'A' where id = 1",
        "delete from t where id = 2",
        "insert into t values (4, 'd', 0)");
    assertThat(summary(update("t"))).isEqualTo("cursor +0 ~0 -0");

    cli.ok("verify", "sales.t", "--where", "id = 3");
    assertThat(cli.run("verify", "sales.t", "--json").expect(1).json().at("/datasets/0/examples"))
        .map(
            example -> example.get("kind").asText() + example.get("key").elements().next().asText())
        .containsExactly("different1", "missing4", "extra2");
    cli.ok("verify", "sales.t", "--where", "id < 3", "--repair", "--force");
    assertCopyEquals("t", "select * from t where id < 4");
    cli.ok("verify", "sales.t", "--repair");
    assertCopyEquals("t", "select * from t");
  }

  @On
  void discoverListsWhatChangedSinceLastTime() {
    source.execute("create table former (id int)");
    define("q", query("select id from t"));
    assertThat(cli.json("discover", "shop").findValuesAsText("kind"))
        .containsExactlyInAnyOrder("table", "table", "query");
    source.execute(
        "drop table former",
        "create table fresh (id int)",
        "alter table t drop column note",
        "alter table t add tax int");
    vendor.retype(source, "t", "rev", "decimal(9,2)");

    String changes = cli.ok("discover", "shop").out().toLowerCase(Locale.ROOT);

    assertThat(changes)
        .containsPattern("added +\\S*fresh")
        .containsPattern("dropped +\\S*former")
        .containsPattern("added +\\S*t +tax")
        .containsPattern("dropped +\\S*t +note")
        .containsPattern("changed +\\S*t +rev");
  }
}
