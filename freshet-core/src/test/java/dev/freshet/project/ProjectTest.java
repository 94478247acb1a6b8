package dev.freshet.project;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.testing.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.Test;

class ProjectTest extends ProjectCase {
  /** The catalog's definitions, versions and runs, and the size of each of its files. */
  private List<String> catalog() throws IOException {
    List<String> all = new ArrayList<>(List.of(cli.json("list", "c").toString()));
    try (Stream<Path> files = Files.walk(cli.home().resolve("warehouse/c"))) {
      files.sorted().forEach(file -> all.add(file + " " + file.toFile().length()));
    }
    return all;
  }

  private Set<Object> dataOnDisk() throws IOException {
    Set<Object> inodes = new HashSet<>();
    try (Stream<Path> files = Files.walk(cli.home())) {
      for (Path file : files.filter(f -> f.toString().matches(".*[0-9a-f]\\.parquet")).toList()) {
        inodes.add(Files.getAttribute(file, "fileKey"));
      }
    }
    return inodes;
  }

  @Test
  void untilThePublishNothingInAProjectChangesTheCatalog() throws IOException {
    cli.ok("load", csv("f.csv", "tax,name\n1,a\n2,b\n3,c\n"), "--as", "c.f", "--sample", "2");
    copy("table: t, sample: 10");
    // A view that is behind would catch up in any run that reaches it.
    define("c.v: {view: select 1 as tax}");
    update("c.v");
    define("c.v: {view: select 2 as tax}");
    List<String> before = catalog();

    project("add", "p", "c.f");
    steps(NET);
    define("p.j: {view: from p.t join c.v using (tax)}");
    cli.ok("update", "p");
    assertThat(project("load-full", "p.t").get("rows").asInt()).isEqualTo(50);
    project("load-full", "p.f");
    project("configure", "p.f", "--key", "name");
    db.execute("update t set total = 60 where id <= 2");
    assertThat(summary(update("p.t", "--where", "id = 1"))).isEqualTo("filter 1/1/0/0");
    assertThat(summary(update("p.t"))).isEqualTo("detect 100/1/0/0");
    assertThat(summary(update("p.t", "--full"))).isEqualTo("full 100");
    cli.ok("verify", "p", "--repair");
    cli.ok("rollback", "p.t");
    project("accept", "p.t");
    cli.ok("clear", "p.f", "--yes");
    cli.ok("remove", "p.f", "--yes");
    assertThat(catalog()).isEqualTo(before);

    project("publish", "p.t");
    assertThat(rows("from c.t where total <= 100")).isEmpty();
  }

  @Test
  void aCopyTakesNoSpaceAndEachSideOutlivesTheOthersFiles() throws IOException {
    define("c.t: {connection: db, table: t}");
    update("c.t");
    db.execute("alter table t drop column total; alter table t add column total int default 1");
    update("c.t");
    db.execute("delete from t where id <= 5");
    update("c.t");
    Set<Object> before = dataOnDisk();
    project("add", "p", "c.t");
    project("add", "p", "c.t", "--as", "other");
    assertThat(dataOnDisk()).isNotEmpty().isEqualTo(before);
    cli.ok("remove", "p.other", "--yes");
    assertThat(totals("c.t")).isEqualTo("95,95");

    PathUtils.deleteDirectory(Path.of(show("c.t").get("location").asText(), "data"));
    db.execute("delete from t where id = 6; update t set total = 3 where id = 7");
    assertThat(summary(update("p.t"))).isEqualTo("detect 94/0/1/1");
    assertThat(summary(update("p.t"))).isEqualTo("detect 0/0/0/0");
    assertThat(totals("p.t")).isEqualTo("94,96");
    assertThat(cli.ok("changes", "p.t").out()).contains("update_after", "(3 rows)");
    cli.ok("verify", "p.t");

    assertThat(cli.run("remove", "c.t", "--yes").expect(2).err()).contains("project's copy");
    cli.ok("remove", "p", "--yes");
    assertThat(dataOnDisk()).isEmpty();
    assertThat(cli.ok("export").out()).doesNotContain("project");
  }

  @Test
  void aRollbackTakesBackTheSourcesStateToo() {
    copy("table: t, sample: 10, incremental: {cursor: id, reconcile: never}");
    project("load-full", "p.t");
    db.execute("insert into t values (101, 1, 1), (102, 1, 1)");
    assertThat(summary(update("p.t"))).isEqualTo("cursor 3/2/0/0");
    cli.ok("rollback", "p.t");
    assertThat(summary(update("p.t"))).isEqualTo("cursor 3/2/0/0");
    cli.ok("clear", "p.t", "--yes");
    assertThat(update("p.t").get("rows").asInt()).isEqualTo(102);
    cli.ok("rollback", "p.t", "--to", "1");
    assertThat(update("p.t").get("rows").asInt()).isEqualTo(10);
  }

  @Test
  void aKeyIsCheckedAlwaysAndLetsASourceWithoutOneUpsert() {
    copy("query: select * from t");
    assertThat(failure("p.t", "--where", "id = 1")).contains("key");
    steps("[{rename: {id: number}}, {filter: total > 0}]");
    assertThat(refusal(1, "configure", "p.t", "--key", "tax"))
        .contains("two rows have the key tax");
    update("p.t");
    assertThat(refusal(1, "configure", "p.t", "--key", "numbr")).contains("\"number\"?");
    assertThat(cli.ok("export").out()).doesNotContain("key");

    project("configure", "p.t", "--key", "number,tax");
    db.execute("update t set total = 500 where id <= 2");
    assertThat(summary(update("p.t", "--where", "id = 1"))).isEqualTo("filter 1/0/1/0");
    assertThat(summary(update("p.t"))).isEqualTo("detect 100/0/1/0");
    cli.ok("verify", "p.t");

    steps("[]");
    update("p.t");
    db.execute("update t set total = id");
    update("p.t");
    project("configure", "p.t", "--key", "total");
    db.execute("update t set total = 3 where id = 4");
    assertThat(failure("p.t")).contains("two rows have the key total = 3");
    assertThat(failure("p.t", "--full")).contains("two rows have the key total = 3");
    assertThat(totals("p.t")).isEqualTo("100,5050");
  }

  @Test
  void aFilesCopyFollowsItByKeyAndASampleOfAFileThatIsGoneStaysOne() throws IOException {
    String file = csv("f.csv", "id,total\n1,1\n2,2\n3,3\n");
    cli.ok("load", file, "--as", "c.f", "--sample", "1");
    project("add", "p", "c.f");
    project("add", "p", "c.f", "--as", "late");
    project("load-full", "p.f");
    project("configure", "p.f", "--key", "id");
    csv("f.csv", "id,total\n1,10\n2,20\n3,3\n");
    assertThat(summary(update("p.f", "--where", "id = 1"))).endsWith("/0/1/0");
    assertThat(summary(update("p.f"))).isEqualTo("detect 3/0/1/0");

    Files.delete(Path.of(file));
    assertThat(update("p.f").get("rows").asInt()).isEqualTo(3);
    assertThat(refusal(1, "load-full", "p.late")).contains("does not exist any more");
    assertThat(show("p.late").get("sample").asBoolean()).isTrue();
  }

  @Test
  void aCopyOfAViewIsLoadedInFullFromTheSourcesBeneathIt() {
    define(
        "c.t: {connection: db, table: t, sample: 10}\nc.v: {view: select count(*) total from c.t}");
    update("c");
    assertThat(project("add", "p", "c.v").get("sample").asBoolean()).isTrue();
    assertThat(project("load-full", "p.v").has("sample")).isFalse();
    db.execute("delete from t where id = 1");
    cli.run("verify", "p.v").expect(1);
    update("p.v");
    assertThat(List.of(totals("p.v"), totals("c.v"))).containsExactly("1,99", "1,10");
    cli.ok("verify", "p.v");
  }

  @Test
  void anExportRebuildsAProjectInAnotherHome() {
    copy("table: t");
    steps(NET);
    project("configure", "p.t", "--key", "id");
    String export = cli.ok("export").out();
    assertThat(cli.apply(export, "--prune").out()).contains("No changes");
    cli = new Cli(directory);
    cli.apply(export);
    assertThat(failure("p.t")).contains("c.t was never loaded");
    cli.ok("update", "c");
    cli.ok("update", "p");
    assertThat(totals("p.t")).isEqualTo("50,7550");
  }

  @Test
  void aCopyKeepsOutTheColumnsThatItsOriginsFolderDoes() {
    cli.apply("folders: {c: {exclude_columns: t.tax}}");
    copy("table: t, sample: 5");
    project("add", "p", "c.t", "--as", "renamed");
    project("load-full", "p.renamed");
    assertThat(show("p.renamed").get("columns").findValuesAsText("name"))
        .containsExactly("id", "total");
  }

  @Test
  void projectsAndFoldersStayApart() {
    copy("table: t");
    assertThat(refusal(2, "create", "C")).contains("a folder has that name");
    assertThat(refusal(2, "create", "p")).contains("a project has that name");
    assertThat(refusal(2, "create", "a.b")).contains("dot");
    assertThat(refusal(2, "add", "c", "c.t")).contains("no such project");
    assertThat(refusal(2, "add", "p", "c.t")).contains("--as");
    assertThat(refusal(2, "load-full", "c.t")).contains("not a project's copy");
    assertThat(refusal(2, "configure", "c.t", "--key", "id")).contains("not in a project");
    assertThat(refusal(2, "publish", "p.t", "--as", "p.u")).contains("is a project");
    Map.of(
            "datasets: {c.v: {view: from p.t}}",
            "private to its project",
            "folders: {p: {consistent: true}}",
            "project: true",
            "folders: {c: {project: true}}",
            "another name",
            "folders: {c: {parent: p}}",
            "no subfolders",
            "{folders: {d: {consistent: true}}, datasets: {d.t: {connection: db, table: t, steps:"
                + " [{drop: id}]}}}",
            "consistent")
        .forEach((yaml, fault) -> assertThat(cli.tryApply(yaml).expect(2).err()).contains(fault));
  }
}
