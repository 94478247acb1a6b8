package dev.freshet.spark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.testbed.LineitemRows;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.postgresql.PGConnection;

/**
 * Full loads of lineitem on a master and two workers. The test that kills one of them comes last.
 */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@Timeout(value = 3, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ClusterTest {
  private static final String SESSIONS =
      "select count(*) from pg_stat_activity where application_name = 'freshet'";
  private static final String AT_GATE = SESSIONS + " and wait_event = 'advisory'";

  // Stops each half of the table well after its first rows, for as long as the test holds the lock.
  private static final String GATED = "where: id not in (110000, 260000) or gate()";

  @TempDir static Path sparkHome;
  private static Shop shop;
  private static LoopbackCluster cluster;
  private static long rows;

  @TempDir Path directory;
  private Home home;

  @BeforeAll
  static void start() throws Exception {
    shop = new Shop();
    shop.execute("create table lineitem (id bigserial primary key, " + LineitemRows.COLUMNS + ")");
    rows =
        shop.connection
            .unwrap(PGConnection.class)
            .getCopyAPI()
            .copyIn(
                "copy lineitem (" + String.join(", ", LineitemRows.names()) + ") from stdin",
                new StringReader(LineitemRows.rows(0.05).collect(Collectors.joining("\n"))));
    shop.execute(
        "create function gate() returns boolean language sql as 'select"
            + " pg_advisory_xact_lock_shared(1); select true'");
    shop.execute("vacuum analyze lineitem");
    cluster = new LoopbackCluster(sparkHome);
    cluster.start();
  }

  @AfterAll
  static void stop() throws Exception {
    if (cluster != null) {
      cluster.close();
    }
    shop.close();
  }

  @BeforeEach
  void makeHome() throws Exception {
    shop.execute("select pg_advisory_unlock_all()");
    home = new Home(directory);
    home.settings(cluster.settings());
  }

  @AfterEach
  void sparkHasWrittenNoPassword() throws Exception {
    for (Path file : cluster.writtenFiles()) {
      assertThat(new String(Files.readAllBytes(file), UTF_8).contains(shop.server.password()))
          .as(file.toString())
          .isFalse();
    }
  }

  private void define(String table, String setting) throws Exception {
    home.apply(
        """
        connections: {shop: {url: '%s', max_connections: 3}}
        folders: {sales: {executor: spark}}
        datasets:
          sales.items:
            connection: shop
            table: %s
            %s
        """
            .formatted(shop.url(), table, setting));
  }

  @Test
  @Order(0)
  void aSparkThatCannotStartIsExplained() throws Exception {
    define("lineitem", "");
    home.settings(cluster.settings() + "spark.submit = " + directory.resolve("absent"));
    assertThat(failure()).contains("cannot run", "set spark.submit in");

    home.settings(cluster.settings() + "spark.master = nonsense");
    assertThat(failure()).contains("Spark's driver ended early", "Master must");
  }

  private String failure() throws Exception {
    Home.Ended update = home.start("update", "sales", "--json").await();
    assertThat(update.exitCode()).isEqualTo(1);
    return update.report().get("message").asText();
  }

  @Test
  @Order(1)
  void aLoadEqualsItsSourceAndIncrementalUpdatesFollowLocally() throws Exception {
    define("lineitem", "keep_deleted: true");

    JsonNode load = home.run("update", "sales", "--json").report();

    assertThat(load.get("message").asText()).isEqualTo("Read on Spark, in 2 parts");
    assertThat(load.get("rows_read").asLong()).isEqualTo(rows);
    assertThat(cluster.timesLogged("Finished task"))
        .as("by the executors and by the driver")
        .isEqualTo(4);
    home.run("verify", "sales.items");

    long applications = cluster.timesLogged("Registering app");
    shop.execute("update lineitem set l_quantity = l_quantity + 1 where id in (1, 200000)");
    JsonNode update = home.run("update", "sales", "--json").report();

    assertThat(update.get("method").asText()).isEqualTo("incremental");
    assertThat(update.get("rows_read").asLong()).isEqualTo(2);
    assertThat(update.get("updated").asLong()).isEqualTo(2);
    assertThat(cluster.timesLogged("Registering app")).isEqualTo(applications);
    home.run("verify", "sales.items");
  }

  @Test
  @Order(2)
  void aValueThatATaskCannotStoreFailsAsItDoesLocally() throws Exception {
    define("lineitem", "types: {l_comment: int}");

    assertThat(failure()).contains("column \"l_comment\" holds", "Set types: {l_comment: text}");
  }

  @Test
  @Order(3)
  void aLoadShowsItsProgressAndCancelReachesTheSource() throws Exception {
    define("lineitem", GATED);
    shop.execute("select pg_advisory_lock(1)");
    try (Home.Served served = home.serve("sales")) {
      served.post("/api/v1/runs", "{\"targets\": [\"sales\"]}");
      Poll.until("both tasks are in mid-read", () -> shop.number(AT_GATE) == 2);
      assertThat(shop.number(SESSIONS)).as("max_connections").isEqualTo(3);
      try (Stream<String> events = served.events(1)) {
        assertThat(events.anyMatch(event -> event.matches(".*\"rows_read\": ?\\d{6}.*")))
            .as("over 100,000 rows are counted")
            .isTrue();
      }

      home.run("cancel", "1");

      Poll.until(
          "the run has ended",
          () -> served.get("/api/v1/runs/1").path("state").asText().equals("cancelled"));
      Poll.until("no query is left", () -> shop.number(AT_GATE) == 0);
      assertThat(served.server().process().descendants()).as("Spark's driver").isEmpty();
    }
    try (Stream<Path> files = Files.walk(directory.resolve("home/warehouse"))) {
      assertThat(files.filter(Files::isRegularFile)).isEmpty();
    }
  }

  @Test
  @Order(4)
  void aKilledWorkersPartIsReadAgainOnceFromTheSameSnapshot() throws Exception {
    define("lineitem", GATED);
    long quantity = shop.number("select sum(l_quantity) from lineitem");
    shop.execute("select pg_advisory_lock(1)");
    try (Home.Started load = home.start("update", "sales", "--json")) {
      Poll.until("both tasks are in mid-read", () -> shop.number(AT_GATE) == 2);
      shop.execute("update lineitem set l_quantity = l_quantity + 1 where id % 1000 = 7");

      cluster.killWorker();
      shop.execute("select pg_advisory_unlock(1)");

      assertThat(load.succeed().report().get("rows").asLong()).isEqualTo(rows);
    }
    assertThat(cluster.timesLogged("Starting task 0.1 ")).as("second attempts").isEqualTo(1);
    assertThat(home.number("select count(distinct id) from sales.items")).isEqualTo(rows);
    assertThat(home.number("select sum(l_quantity) from sales.items")).isEqualTo(quantity);

    JsonNode update = home.run("update", "sales", "--json").report();

    assertThat(update.get("method").asText()).isEqualTo("incremental");
    assertThat(update.get("updated").asLong())
        .isEqualTo(shop.number("select count(*) from lineitem where id % 1000 = 7"));
    home.run("verify", "sales.items");
  }
}
