package dev.freshet.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.FreshetException;
import dev.freshet.definition.DatasetName;
import dev.freshet.definition.FileOptions;
import dev.freshet.lock.Locks;
import dev.freshet.run.Progress;
import dev.freshet.testing.Cli;
import dev.freshet.testing.Poll;
import dev.freshet.testing.Spawned;
import dev.freshet.testing.SqliteCase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.apache.commons.lang3.ArrayUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AtomicLoadTest extends SqliteCase {
  @TempDir Path directory;

  @Test
  void rollsForwardALoadThatIsKilledAfterItsCommit() throws IOException {
    cli.ok("load", writeFile("old.csv", "v\n1\n"), "--as", "f.t");
    define("f.sum: {view: select sum(v) as total from f.t}");
    update("f.sum");
    DatasetName name = DatasetName.parse("f.t");
    try (Freshet freshet = Freshet.open(cli.home());
        Locks.Lock blocksView = freshet.store().lock(DatasetName.parse("f.sum"), () -> {})) {
      try (Spawned load = startLoad(writeFile("new.csv", "v\n2\n3\nend\n"), "--skip-footer", "1")) {
        Poll.until(() -> freshet.store().current(name).orElseThrow().rowCount() == 2);
      }
      assertThat(freshet.definitions().dataset(name).definition().file()).endsWith("old.csv");
      // A server has had the home open since before the kill.
      assertThat(new Datasets(freshet).show("f.t").definition().file()).endsWith("new.csv");
    }
    update("f.t", "--full");
    assertThat(rows("from f.t order by v")).containsExactly("2", "3");
    assertThat(rows("from f.sum")).containsExactly("5");
  }

  @Test
  void rollsBackAFirstLoadThatIsKilledBeforeItsCommit() throws IOException {
    DatasetName name = DatasetName.parse("f.t");
    try (Freshet freshet = Freshet.open(cli.home());
        Locks.Lock blocksCommit = freshet.store().lock(name, () -> {});
        Spawned load = startLoad(writeFile("new.csv", "v\n2\n"))) {
      Poll.until(() -> freshet.definitions().datasets().containsKey(name));
    }
    assertThat(cli.ok("export").out()).doesNotContain("f.t");
  }

  @Test
  void leavesNoDefinitionWhenTheRunThrows() throws IOException {
    try (Freshet freshet = Freshet.open(cli.home())) {
      freshet.stopRuns(Duration.ZERO);
      Load load = new Load(freshet, new Updates(freshet, "cli", Progress.NONE));
      Load.Order order =
          new Load.Order(
              writeFile("a.csv", "v\n1\n"),
              "f.t",
              FileOptions.NONE,
              Map.of(),
              false,
              null,
              false,
              false);
      assertThatThrownBy(() -> load.run(order, () -> {})).isInstanceOf(FreshetException.class);
      assertThat(freshet.definitions().datasets()).isEmpty();
    }
  }

  @Test
  void requiresForceToReplaceAppendedFilesThatAreMissing() throws IOException {
    cli.ok("load", writeFile("jan.csv", "v\n1\n"), "--as", "f.t");
    cli.ok("load", writeFile("feb.csv", "v\n2\n3\n"), "--as", "f.t", "--append");
    Files.delete(directory.resolve("feb.csv"));
    String march = writeFile("mar.csv", "v\n4\n");

    assertThat(cli.run("load", march, "--as", "f.t").expect(1).err())
        .contains("2 row(s) from feb.csv", "--append", "--force");
    assertThat(rows("select v from f.t order by v")).containsExactly("1", "2", "3");
    cli.ok("load", march, "--as", "f.t", "--force");
    assertThat(rows("from f.t")).containsExactly("4");
  }

  @Test
  void refusesAUrlWithoutRepeatingOrSavingIt() {
    Cli.Result result =
        cli.run("load", "postgresql://ann:tell-nobody@127.0.0.1/shop", "--as", "f.t").expect(2);

    assertThat(result.out() + result.err()).contains("freshet sync").doesNotContain("tell-nobody");
    assertThat(cli.json("runs")).isEmpty();
  }

  @Test
  void mergesTypeFlagsWithTheStoredTypes() throws IOException {
    String file = writeFile("a.csv", "a,b,c\n1,2,3\n");
    cli.ok("load", file, "--as", "f.t", "--type", "a=text", "--type", "b=text");
    cli.ok("load", file, "--as", "f.t", "--type", "B=decimal(5,2)");
    assertThat(rows("select typeof(a), b, typeof(c) from f.t"))
        .containsExactly("VARCHAR,2.00,BIGINT");
  }

  private Spawned startLoad(String file, String... options) {
    return Spawned.start(
        directory,
        cli.home(),
        "UTC",
        ArrayUtils.addAll(new String[] {"load", file, "--as", "f.t"}, options));
  }

  private String writeFile(String name, String content) throws IOException {
    return Files.writeString(directory.resolve(name), content).toString();
  }
}
