package dev.freshet.care;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.app.Freshet;
import dev.freshet.app.Query;
import dev.freshet.testing.Served;
import dev.freshet.testing.SqliteFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class MaintenanceTest extends Shop {
  @Test
  void updatesAloneKeepFilesAndVersionsFew() throws IOException {
    open(", keep_versions: 0s, search: true");
    changeAndUpdate(20, "s");
    assertThat(files(location("s.orders"), ".parquet")).hasSizeLessThan(25);
    assertThat(operations("s.orders")).hasSizeLessThan(10);
    assertThat(operations("s.sums")).hasSizeGreaterThan(20);
    cli.ok("verify", "s");
  }

  @Test
  void compactionChangesNeitherRowsNorStateAndStartsNoWork() {
    open(", incremental: {cursor: id}, search: true");
    changeAndUpdate(3, "s");
    List<String> before = rows("from s.orders order by id");
    JsonNode runs = cli.json("runs");
    assertThat(cli.json("maintain").at("/datasets/0/files_compacted").asInt()).isEqualTo(4);
    assertThat(rows("from s.orders order by id")).isEqualTo(before);
    assertThat(operations("s.orders")).startsWith("compact").hasSize(5);
    assertThat(cli.json("runs")).isEqualTo(runs);
    assertThat(cli.json("show", "s.sums").get("stale").asBoolean()).isFalse();
    assertThat(cli.ok("search", "s.orders", "1003").err()).isEmpty();
    assertThat(cli.ok("changes", "s.orders").out()).contains("1003");
    JsonNode next = cli.json("update", "s.orders");
    assertThat(summary(next.at("/datasets/0"))).isEqualTo("cursor 1/0/0/0");
    assertThat(states(next)).containsExactly("s.orders succeeded");
    cli.ok("rollback", "s.orders");
    assertThat(rows("select max(id) from s.orders")).containsExactly("1002");
  }

  @Test
  void versionsPastThoseInTheMetadataCanBeRolledBackToUntilTheyExpire() throws IOException {
    open("");
    cli.ok("remove", "s.sums", "--yes");
    changeAndUpdate(40, "s");
    assertThat(files(location("s.orders"), ".json"))
        .anyMatch(file -> file.toString().contains("shelf"));
    assertThat(cli.json("maintain").at("/datasets/0/versions_expired").asInt()).isZero();
    cli.ok("rollback", "s.orders", "--to", "1");
    assertThat(rows(TOTALS)).containsExactly("1000,500500");
    define("s.orders: {connection: db, table: orders, keep_versions: 0s}");
    cli.ok("maintain");
    assertThat(operations("s.orders")).hasSize(1);
    assertThat(files(location("s.orders"), ".parquet")).hasSize(1);
    assertThat(rows(TOTALS)).containsExactly("1000,500500");
    assertThat(cli.run("rollback", "s.orders").expect(1).err()).contains("expired");
  }

  @Test
  void aLaggingViewKeepsTheVersionThatItWillGoOnFrom() {
    open(", keep_versions: 0s");
    define("s.late: {view: 'from s.orders where total < 0', follow: false}");
    update("s.late");
    changeAndUpdate(3, "s");
    cli.ok("maintain");
    assertThat(operations("s.orders")).containsExactly("compact", "full");
    JsonNode late = update("s.late");
    assertThat(late.get("message").isNull()).as("%s", late).isTrue();
    assertThat(late.get("inserted").asInt()).isEqualTo(3);
    cli.ok("maintain");
    assertThat(operations("s.orders")).containsExactly("compact");
  }

  @Test
  void aQueryKeepsItsFilesUntilItEnds() throws IOException {
    open(", keep_versions: 0s");
    Path first = files(location("s.orders"), ".parquet").get(0);
    try (Freshet freshet = Freshet.open(cli.home())) {
      new Query(freshet, notice -> {})
          .run(
              TOTALS,
              result -> {
                change();
                update("s", "--full");
                assertThat(cli.json("maintain").get("bytes_waiting").asLong()).isPositive();
                assertThat(first).exists();
              });
    }
    assertThat(cli.json("maintain").get("bytes_waiting").asLong()).isZero();
    assertThat(first).doesNotExist();
  }

  @Test
  void aProjectKeepsItsRowsAndLayersWhateverExpires() {
    open(", keep_versions: 0s");
    cli.ok("project", "create", "p");
    define(
        """
        p.frozen: {from: s.orders, keep_versions: 0s}
        p.live: {from: s.orders, steps: [{filter: total < 0}], keep_versions: 0s}
        p.kept: {from: s.orders, steps: [{filter: total < 0}]}\
        """);
    update("p");
    changeAndUpdate(3, "s", "p.live", "p.kept");
    cli.ok("maintain");
    assertThat(operations("p.live")).hasSize(1);
    assertThat(rows("select count(*), sum(total) from p.frozen")).containsExactly("1000,500500");
    change();
    assertThat(summary(update("p.live"))).isEqualTo("detect 1000/1/0/0");
    cli.ok("rollback", "p.kept", "--to", "2");
    cli.ok("maintain");
    assertThat(summary(update("p.kept"))).isEqualTo("detect 1000/3/0/0");
    cli.ok("verify", "p.live", "p.kept");
  }

  @Test
  void onceADayAnUpdateClearsUpTheWholeHome() throws IOException {
    open("");
    List<Path> litter =
        List.of(
            location("s.sums").resolve("data/orphan.parquet"),
            cli.home().resolve("tmp/dead.engine/spill"),
            cli.home().resolve("warehouse/.staging/dead/1"),
            cli.home().resolve("warehouse/s/never-committed/unlisted"));
    Path foreign = cli.home().resolve("warehouse/s/unknown/data/a.parquet");
    for (Path file : Stream.concat(litter.stream(), Stream.of(foreign)).toList()) {
      Files.createDirectories(file.getParent());
      Files.writeString(file, "x");
    }
    update("s.orders");
    assertThat(litter).allMatch(Files::exists);
    new SqliteFile(cli.home().resolve("registry.db")).execute("update runs set started = 0");
    Files.setLastModifiedTime(
        cli.home().resolve("maintained"), FileTime.from(Instant.now().minus(Duration.ofHours(25))));
    try (Freshet other = Freshet.open(cli.home())) {
      Path inUse = Files.writeString(other.engine().newTemporaryPath(), "x");
      update("s.orders");
      assertThat(inUse).exists();
    }
    assertThat(litter).noneMatch(Files::exists);
    assertThat(foreign).exists();
    // The first is the view's last update.
    assertThat(cli.json("runs").findValuesAsText("run")).containsExactly("3", "1");
    try (Freshet freshet = Freshet.open(cli.home())) {
      assertThat(freshet.registry().runs().lines().of(2)).isEmpty();
      assertThat(freshet.registry().runs().lines().of(3)).isNotEmpty();
    }
  }

  @Test
  void anUploadThatNoOneLoadsGoesAfterADay() throws IOException {
    try (Served served = new Served(cli)) {
      Served.Client user = served.user("root", "admin");
      user.upload("old.csv", "n\n1\n");
      user.upload("new.csv", "n\n2\n");
    }
    Path uploads = cli.home().resolve("uploads");
    Files.setLastModifiedTime(
        files(uploads, "old.csv").get(0).getParent(),
        FileTime.from(Instant.now().minus(Duration.ofHours(25))));
    assertThat(cli.json("maintain").get("files_deleted").asInt()).isEqualTo(1);
    assertThat(files(uploads, "")).singleElement().asString().endsWith("new.csv");
  }

  @Test
  void onlyTheNewestRunsAreKept() {
    open("");
    changeAndUpdate(3, "s");
    try (Freshet freshet = Freshet.open(cli.home())) {
      assertThat(freshet.registry().runs().trim(Instant.EPOCH, 2)).isEqualTo(2);
    }
    assertThat(cli.json("runs").findValuesAsText("run")).containsExactly("4", "3");
  }
}
