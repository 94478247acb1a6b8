package dev.freshet.suite;

import static dev.freshet.testing.Vendor.MARIADB;
import static dev.freshet.testing.Vendor.POSTGRES;
import static dev.freshet.testing.Vendor.SQLITE;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * What {@code executor: spark} does short of reaching Spark. The freshet-spark module has the rest.
 */
class ExecutorTest extends EndToEnd {
  private static final String SPARK = "executor: spark";
  private static final String LARGE =
      "create table t as select n as id, repeat('x', 1000) as note from generate_series(1, 20000)"
          + " n";

  @On({POSTGRES, MARIADB, SQLITE})
  void whatSparkCannotShareIsReadLocallyAndSaysWhy() {
    source.execute("create table t (id integer primary key)");
    source.execute("insert into t values (1), (2)");

    assertThat(load("t", "table: t", SPARK).get("message").asText())
        .startsWith(
            "Read without Spark because "
                + (vendor == POSTGRES ? "it is small" : "only PostgreSQL"));
    assertCopyEquals("t", "select * from t");
  }

  @On(POSTGRES)
  void oneConnectionLeavesNoneForATask() {
    source.execute(LARGE);
    cli.apply("connections: {shop: {%s, max_connections: 1}}".formatted(source.settings()));

    assertThat(load("t", "table: t", SPARK).get("message").asText())
        .contains("max_connections of shop left no connection free");
  }

  @On(POSTGRES)
  void aMissingSettingIsNamedAndTheDatasetKeepsItsRows() throws IOException {
    source.execute(LARGE);
    load("t", "table: t");
    cli.apply("folders: {all: {executor: spark}, sales: {parent: all}}");
    Path settings = cli.home().resolve("settings.properties");

    assertThat(summary(update("t"))).isEqualTo("detect +0 ~0 -0");
    assertThat(refusal("t", "--full")).contains("spark.jar is not set", settings.toString());
    Files.writeString(settings, "spark.jar = tasks.jar");
    assertThat(refusal("t", "--full")).contains("tasks.jar does not exist", "mvn -Pspark");
    Files.createFile(cli.home().resolve("tasks.jar"));
    assertThat(refusal("t", "--full")).contains("spark.master is not set");
    assertThat(select("select count(*) from sales.t")).containsExactly("20000");

    define("t", "table: t", "executor: local");
    assertThat(summary(update("t", "--full"))).isEqualTo("full");
  }

  @On(POSTGRES)
  void aFoldersExecutorLeavesItsOtherKindsOfDatasetLocal() throws IOException {
    source.execute(LARGE);
    Files.writeString(directory.resolve("plan.csv"), "a\n1\n");
    cli.apply(
        """
        folders: {sales: {executor: spark}}
        datasets:
          sales.plan: {file: plan.csv}
          sales.asked: {connection: shop, query: select * from t}
          sales.stepped: {connection: shop, table: t, steps: [{drop: [note]}]}
          sales.total: {view: select count(*) as n from sales.asked}
        """);

    assertThat(cli.json("update", "sales").findValuesAsText("rows"))
        .containsExactlyInAnyOrder("1", "20000", "20000", "1");
  }

  @On(SQLITE)
  void onlyATableHasAnExecutor() {
    assertThat(
            cli.tryApply("datasets: {sales.v: {view: select 1, executor: spark}}").expect(2).err())
        .contains("executor does not apply to a dataset with view");
  }
}
