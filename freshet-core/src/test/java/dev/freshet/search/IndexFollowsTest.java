package dev.freshet.search;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.Daemons;
import dev.freshet.testing.Cli;
import dev.freshet.testing.SqliteCase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class IndexFollowsTest extends SqliteCase {
  private static final String BUILDING = "Building the search index of s.t";

  /** With no key, and many equal rows. */
  @BeforeEach
  void load() {
    db.execute(
        """
        create table t (word text, n integer);
        with recursive i (i) as (select 1 union all select i + 1 from i where i < 100)
        insert into t select 'w' || (i % 5), nullif(i % 4, 0) from i;
        """);
    define("s.t: {connection: db, table: t, search: true}");
    assertThat(cli.ok("update", "s").err()).contains(BUILDING);
  }

  @Test
  void anIndexTakesOnlyTheChangesOfUpdatesRepairsAndRollbacks() {
    define("s.v: {view: 'select word, count(*) as n from s.t group by 1', search: true}");
    cli.ok("update", "s.v");

    db.execute(
        "delete from t where rowid in (1, 21); insert into t values ('w2', 2), (null, null)");
    followed("update", "s.t");
    db.execute("update t set word = 'new' where rowid = 4");
    followed("verify", "s.t", "--repair");
    followed("rollback", "s.t");
  }

  @Test
  void anIndexFollowsAClearAndNewColumns() {
    cli.ok("clear", "s.t", "--yes");
    assertCurrent("s.t");

    db.execute("alter table t add column note text default 'fresh'");
    assertThat(cli.ok("update", "s").err()).contains(BUILDING);
    assertThat(total("note:fresh")).isEqualTo(100);
  }

  @Test
  void anIndexThatACrashLeftBehindCatchesUpByTheChanges(@TempDir Path saved) throws IOException {
    PathUtils.copyDirectory(index(), saved, StandardCopyOption.COPY_ATTRIBUTES);
    for (String change :
        List.of("insert into t values ('late', 1)", "delete from t where rowid = 1")) {
      db.execute(change);
      cli.ok("update", "s");
    }
    PathUtils.cleanDirectory(index());
    PathUtils.copyDirectory(saved, index(), StandardCopyOption.COPY_ATTRIBUTES);
    Files.writeString(index().resolve("_1.cfs"), "half of a segment");
    Files.writeString(index().resolve("pending_segments_2"), "half of a commit");

    assertCurrent("s.t");
  }

  @Test
  void aLostOrDamagedIndexIsBuiltAgain() throws IOException {
    PathUtils.delete(cli.home().resolve("search"));
    assertRebuilds();

    Files.delete(largestFile());
    assertRebuilds();

    Files.write(largestFile(), new byte[0]);
    assertThat(cli.ok("update", "s").err()).contains(BUILDING);

    byte[] bytes = Files.readAllBytes(largestFile());
    bytes[bytes.length / 2] ^= 1;
    Files.write(largestFile(), bytes);
    assertRebuilds();
  }

  @Test
  void anIndexGoesWithItsSettingAndWithItsDataset() {
    define("s.t: {connection: db, table: t}");
    assertThat(cli.home().resolve("search")).isEmptyDirectory();

    define("s.t: {connection: db, table: t, search: true}");
    assertRebuilds();

    cli.ok("remove", "s.t", "--yes");
    assertThat(cli.home().resolve("search")).isEmptyDirectory();
  }

  @Test
  void anIndexThatCannotBeWrittenFailsTheSearchAndNotTheUpdate() throws IOException {
    PathUtils.delete(cli.home().resolve("search"));
    Files.writeString(cli.home().resolve("search"), "in the way");
    db.execute("insert into t values ('late', 1)");

    JsonNode report = update("s");

    assertThat(report.get("inserted").asInt()).isOne();
    assertThat(report.get("message").asText()).contains("its search index cannot be written");
    assertThat(cli.run("search", "s.t", "late").expect(1).err())
        .contains("Cannot search s.t: its search index cannot be written");
  }

  @Test
  void searchesDuringUpdatesSeeWholeVersionsAndBuildNothing() {
    CompletableFuture<Void> updates =
        CompletableFuture.runAsync(
            () -> {
              for (int i = 0; i < 4; i++) {
                db.execute("insert into t values ('late', 1), ('late', 2)");
                assertThat(cli.ok("update", "s").err()).doesNotContain(BUILDING);
              }
            },
            Daemons.POOL);
    do {
      Cli.Result search = cli.ok("search", "s.t", "late", "--json");
      assertThat(search.err()).isEmpty();
      assertThat(search.json().get("total").asInt())
          .isEqualTo(2 * (search.json().get("version").asInt() - 1));
    } while (!updates.isDone());
    updates.join();
    assertThat(total("late")).isEqualTo(8);
  }

  private void followed(String... command) {
    assertThat(cli.ok(command).err()).doesNotContain(BUILDING);
    assertCurrent("s.t");
    assertCurrent("s.v");
  }

  private void assertRebuilds() {
    assertThat(cli.ok("search", "s.t", "w1").err()).contains(BUILDING);
    assertCurrent("s.t");
  }

  /** The index has exactly the dataset's rows, and nothing is built to show that. */
  private void assertCurrent(String name) {
    Cli.Result search = cli.ok("search", name, "*", "--limit", "1000", "--json");
    assertThat(search.err()).isEmpty();
    assertThat(search.json().get("rows"))
        .containsExactlyInAnyOrderElementsOf(cli.json("query", "from " + name));
  }

  private int total(String text) {
    return cli.json("search", "s.t", text).get("total").asInt();
  }

  private Path index() throws IOException {
    try (Stream<Path> indexes = Files.list(cli.home().resolve("search"))) {
      return indexes.findFirst().orElseThrow();
    }
  }

  private Path largestFile() throws IOException {
    try (Stream<Path> files = Files.list(index())) {
      return files.max(Comparator.comparingLong(file -> file.toFile().length())).orElseThrow();
    }
  }
}
