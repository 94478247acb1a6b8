package dev.freshet.care;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.testing.Cli;
import dev.freshet.testing.Spawned;
import dev.freshet.testing.SqliteFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A real file system of 24 MB, which a process of its own mounts where only it can see it. */
class FullDiskTest {
  @Test
  void workFailsClearlyAndChangesNothingUntilThereIsRoom(@TempDir Path directory) throws Exception {
    Path disk = Files.createDirectory(directory.resolve("disk"));
    List<String> mounted =
        List.of(
            "unshare",
            "-rm",
            "sh",
            "-c",
            "mount -t tmpfs -o size=24m tmpfs \"$0\" && exec \"$@\"",
            disk.toString());
    Process probe =
        new ProcessBuilder(Stream.concat(mounted.stream(), Stream.of("true")).toList()).start();
    Assumptions.assumeTrue(
        probe.waitFor() == 0, "this system lets no process mount a file system of its own");
    String out =
        Spawned.start(
                directory,
                mounted,
                List.of("-Dstride=" + Integer.getInteger("stride", 40)),
                FullDiskTest.class,
                List.of(disk.toString()))
            .finish();
    System.out.print(out);
    assertThat(out.lines()).hasSize(4);
  }

  public static void main(String[] args) throws IOException {
    Path disk = Path.of(args[0]);
    Cli cli = new Cli(disk);
    SqliteFile source = new SqliteFile(disk.resolveSibling("source.db"));
    source.execute(
        """
        create table t (id integer primary key, v text);
        with recursive n(i) as (select 1 union all select i + 1 from n where i < 5000)
        insert into t select i, hex(randomblob(16)) from n\
        """);
    cli.apply(
        """
        connections: {db: {url: '%s'}}
        datasets:
          s.t: {connection: db, table: t}
          s.v: {view: 'select id %% 7 as g, max(v) as v from s.t group by all'}\
        """
            .formatted(source.url()));
    cli.ok("update", "s");
    for (String command :
        List.of(
            "update s", "update s --full", "maintain", "backup " + disk.resolve("backup.zip"))) {
      source.execute("update t set v = hex(randomblob(16)) where id % 10 = 0");
      if (!command.startsWith("update")) {
        cli.ok("update", "s");
      }
      System.out.printf(
          "%s failed %d times%n",
          command.split(" /", -1)[0], squeeze(cli, disk, command.split(" ", -1)));
      cli.ok("verify", "s");
    }
    System.exit(0);
  }

  /** Tries with more and more room. Returns how often it failed. */
  private static int squeeze(Cli cli, Path disk, String... command) throws IOException {
    String before = digest(cli);
    Set<String> seen = new HashSet<>();
    int failures = 0;
    for (long kilobytes = 0; ; kilobytes += Integer.getInteger("stride")) {
      Path filler =
          Files.write(
              disk.resolve("filler"),
              new byte[(int) (Files.getFileStore(disk).getUsableSpace() - 1024 * kilobytes)]);
      Cli.Result result = cli.run(command);
      Files.delete(filler);
      seen.add(digest(cli));
      if (result.exitCode() == 0) {
        break;
      }
      failures++;
      assertThat(result.expect(1).err())
          .as("with %d KB", kilobytes)
          .containsPattern("No space left on device|disk is full")
          .doesNotContain("Exception", "--full");
    }
    assertThat(failures).isPositive();
    assertThat(seen).isSubsetOf(before, digest(cli));
    return failures;
  }

  private static String digest(Cli cli) {
    return cli.ok("query", "select count(*), sum(hash(t)) from s.t t").out();
  }
}
