package dev.freshet.care;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.app.Freshet;
import dev.freshet.definition.DatasetName;
import dev.freshet.registry.Home;
import dev.freshet.store.Version;
import dev.freshet.testing.Cli;
import dev.freshet.testing.Served;
import dev.freshet.testing.Servers;
import dev.freshet.testing.Spawned;
import dev.freshet.testing.SqliteFile;
import dev.freshet.testing.TestDatabase;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.IOUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Opens the home and the backup that each release wrote. {@code releases/record.sh} records them.
 * Nothing here may depend on the current date.
 */
class ReleasedHomeTest {
  @TempDir Path directory;
  private Cli cli;
  private TestDatabase postgres;
  private SqliteFile sqlite;

  @AfterEach
  void closeSource() {
    if (postgres != null) {
      postgres.close();
    }
  }

  @ParameterizedTest
  @CsvSource({"0.1.0, home", "0.1.0, backup"})
  void opensUpdatesVerifiesAndRollsBack(String release, String origin) throws IOException {
    extractRelease(release, origin.equals("backup"));
    makeMaintenanceDue();
    recreateSources();

    assertRecordedRows();
    assertStorageIsMigrated();
    assertRecordedRegistry();
    assertRollbackToRecordedVersions();
    assertUpdatesContinueFromRecordedState();
  }

  private void extractRelease(String release, boolean fromBackup) throws IOException {
    Path archive =
        Files.write(directory.resolve("release.tar.gz"), readResource(release + ".tar.gz"));
    Spawned.start(
            directory,
            List.of(
                "tar", "--no-same-owner", "-xzf", archive.toString(), "-C", directory.toString()))
        .finish();
    cli = new Cli(fromBackup ? Files.createDirectory(directory.resolve("restored")) : directory);
    if (fromBackup) {
      FileUtils.deleteDirectory(directory.resolve("home").toFile());
      cli.ok("restore", directory.resolve("backup.zip").toString());
    }
  }

  /** Makes the home as old as it will be in later years, so that every run does the same work. */
  private void makeMaintenanceDue() throws IOException {
    FileTime longAgo = FileTime.from(Instant.parse("2020-01-01T00:00:00Z"));
    Files.setLastModifiedTime(Files.writeString(cli.home().resolve("maintained"), ""), longAgo);
    for (Path upload : Home.list(cli.home().resolve("uploads"))) {
      Files.setLastModifiedTime(upload, longAgo);
    }
    new SqliteFile(cli.home().resolve("registry.db")).execute("update runs set started = 0");
  }

  private void recreateSources() throws IOException {
    postgres = TestDatabase.on(Servers.postgres());
    sqlite = new SqliteFile(directory.resolve("shop.db"));
    for (String suffix : List.of(".sql", "-changes.sql")) {
      postgres.execute(new String(readResource("postgres" + suffix), StandardCharsets.UTF_8));
      sqlite.execute(new String(readResource("sqlite" + suffix), StandardCharsets.UTF_8));
    }
    // Every PostgreSQL update below logs in with the password that the release encrypted.
    if (postgres.rows("select 1 from pg_roles where rolname = 'release_reader'").isEmpty()) {
      postgres.execute(
          "create role release_reader login password 'release-password' in role pg_read_all_data,"
              + " pg_monitor");
    }
    cli.apply(
        """
        connections:
          pg_url: {url: unused.db, password: "%s"}
          lite_url: {url: unused.db, password: "jdbc:sqlite:%s"}
        """
            .formatted(postgres.url(), sqlite.path()));
  }

  private void assertRecordedRows() {

    assertRows("select count(*), sum(amount)::double from sales.payments", "10,2076.75");
    assertRows("select amount::double from sales.largest", "1025.0");
    assertRows("select id from sales.large", "9", "10");
    assertSoftDeletedRefund();
    assertRows("select item from sales.orders", "kettle", "grinder", "filter");
    assertRows("from sales.products", "1,steel kettle", "2,burr grinder", "3,paper filter");
    assertRows("from sales.customers", "1,Bern", "2,Lima", "3,Oslo");
    assertRows("from sales.visits", "1,home", "1,home", "2,cart", "3,help");
    assertRows("select count(*) from sales.readings", "5");
    assertRows("from sales.counter", "1,42");
    assertRows("select level, total from sales.logs", "info,7", "error,2");
    assertRows("select day from purged.clicks", "1", "2", "3", "4");
    assertRows("select year from purged.trades", "1997", "1998", "1999");
    assertRows("select count(*), sum(amount)::double from study.payments", "10,2076.75");
    assertRows("from study.customers", "2,Lima", "3,Oslo");
    assertRows("select month, total from files.budget", "1,10", "2,20");
    assertRows("from files.deleted", "Pune");
    assertThat(cli.ok("search", "sales.products", "kettle").out()).contains("steel kettle");
    assertThat(cli.json("history", "sales.counter").findValuesAsText("operation")).hasSize(42);
    assertThat(cli.ok("changes", "sales.counter", "2", "--format", "csv").out())
        .contains("update_before,1,1", "update_after,1,2");
  }

  private void assertStorageIsMigrated() throws IOException {
    assertThat(cli.home().resolve("format")).hasContent(String.valueOf(Home.FORMAT));
    Path warehouse = cli.home().resolve("warehouse");
    assertThat(Shop.findFilesContaining(warehouse, "ssn-0001"))
        .isNotEmpty()
        .noneMatch(file -> ReaderAccessTest.isReachableByOthers(warehouse, file));

    // The queries before this recorded the checksums that the release's files lack.
    Path file = Shop.files(warehouse.resolve("files"), ".parquet").getLast();
    ChecksumTest.flipBit(file);
    assertThat(cli.run("backup", directory.resolve("new.zip").toString()).expect(1).err())
        .contains(file + " of files.deleted is damaged");
    ChecksumTest.flipBit(file);
  }

  private void assertSoftDeletedRefund() {
    assertRows(
        "select id, amount::double from sales.refunds where _deleted_at is not null", "2,100.125");
  }

  private void assertRecordedRegistry() throws IOException {
    assertThat(cli.json("runs", "--limit", "100")).hasSize(47);
    assertThat(cli.ok("schedules").out())
        .containsPattern("sales/hourly .* paused")
        .containsPattern("nightly .*0 2 \\* \\* \\*");
    // Its firings since the recording would make every dataset stale.
    cli.ok("pause", "nightly");
    assertThat(cli.json("list"))
        .hasSize(17)
        .filteredOn(dataset -> dataset.get("stale").asBoolean())
        .extracting(dataset -> dataset.get("name").asText())
        .as("only the dataset whose file is missing is stale")
        .containsExactly("files.deleted");
    try (Served served = new Served(cli)) {
      String token = Files.readString(directory.resolve("analyst.token")).strip();
      Served.Client analyst = served.nobody().with("Authorization", "Bearer " + token);
      assertThat(analyst.query("select value from sales.counter").text()).contains("42");
      analyst.get("datasets/purged.trades").expect(404);
      served.nobody().form("/sign-in", "name=analyst&password=analyst-password").expect(303);
      assertThat(served.freshet().registry().charts().in("study"))
          .extracting(saved -> saved.name() + " " + saved.chart().x())
          .containsExactly("Cities city");
    }
  }

  private void assertRollbackToRecordedVersions() {
    cli.ok("rollback", "sales.counter", "--to", "2");
    assertRows("from sales.counter", "1,2");
    cli.ok("rollback", "sales.customers");
    assertRows("from sales.customers", "1,Bern", "2,Lima");
    cli.ok("rollback", "files.budget");
    assertRows("select month from files.budget", "1");
    cli.ok("rollback", "files.budget", "--to", "2");
  }

  private void assertUpdatesContinueFromRecordedState() {
    postgres.execute(
        "insert into payments values (11, 2000.5)",
        "insert into orders values (4, 'scale', '2020-01-04 00:00Z')");
    sqlite.execute(
        """
        insert into products values (4, 'glass kettle');
        insert into customers values (4, 'Kobe', 'ssn-0004');
        insert into visits values (4, 'cart');
        insert into trades values (4, 2000)
        """);

    JsonNode run = cli.json("update", "sales", "purged.trades", "files");
    cli.ok("update", "study");

    assertThat(getStrategies(run))
        .containsEntry("sales.orders", "cursor")
        .containsEntry("sales.visits", "cursor")
        .containsEntry("sales.products", "detect")
        .containsEntry("sales.customers", "detect")
        .containsEntry("purged.trades", "script");
    assertRows("select amount::double from sales.largest", "2000.5");
    assertRows("select year from purged.trades", "1997", "1998", "1999", "2000");
    assertRows("from study.customers", "2,Lima", "3,Oslo", "4,Kobe");
    assertRows("select month, total from files.budget", "1,10", "2,20");
    assertRows("from files.deleted", "Pune");
    assertSoftDeletedRefund();
    assertThat(cli.ok("search", "sales.products", "kettle").out()).contains("glass kettle");
    cli.ok("maintain");
    cli.ok("verify", "sales", "study", "files.budget");
    assertNumericColumnsAreDecimals();
    assertPurgedRowsNeedForce();

    cli.ok("rollback", "sales.payments", "--to", "1");
    assertRows("select count(*), sum(amount)::double from sales.payments", "10,2073.25");
    assertRows("select amount::double from sales.largest", "1025.0");
    cli.ok("update", "sales.payments");
    cli.ok("verify", "sales.payments", "sales.largest", "sales.large");
  }

  /** The release stored an unconstrained {@code numeric} as an Iceberg string. */
  private void assertNumericColumnsAreDecimals() {
    try (Freshet freshet = Freshet.open(cli.home())) {
      for (String name :
          List.of(
              "sales.payments",
              "sales.refunds",
              "sales.large",
              "sales.largest",
              "study.payments")) {
        Version current = freshet.store().current(DatasetName.parse(name)).orElseThrow();
        assertThat(current.metadata().schema().findType("amount").toString())
            .as(name)
            .startsWith("decimal(");
      }
    }
    assertRows("select amount from sales.refunds", "20.500", "100.125", "9.000");
  }

  private void assertPurgedRowsNeedForce() {
    assertThat(cli.run("update", "purged.clicks").expect(1).err())
        .contains("--force", "reconcile: never");
    assertThat(cli.run("update", "purged.trades", "--full").expect(1).err()).contains("--force");
    assertRows("select day from purged.clicks", "1", "2", "3", "4");

    cli.ok("update", "purged.clicks", "--force");
    assertRows("select day from purged.clicks", "2", "3", "4");
  }

  private static Map<String, String> getStrategies(JsonNode run) {
    return run.get("datasets")
        .valueStream()
        .collect(
            Collectors.toMap(
                report -> report.get("name").asText(), report -> report.get("strategy").asText()));
  }

  private void assertRows(String sql, String... expected) {
    assertThat(cli.ok("query", sql, "--format", "csv").out().lines().skip(1))
        .as(sql)
        .containsExactlyInAnyOrder(expected);
  }

  private static byte[] readResource(String name) throws IOException {
    return IOUtils.resourceToByteArray("/dev/freshet/care/releases/" + name);
  }
}
