package dev.freshet.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.testing.Cli;
import dev.freshet.testing.SqliteCase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** {@code --json}, after any command, makes it print one JSON document. */
class JsonOutputTest extends SqliteCase {
  private static final String COMMANDS =
      """
      apply DIR/more.yaml
      sync db --into shop
      load DIR/plan.csv --as plans.budget
      update --all
      query values(1)
      query values(1) --output DIR/one.csv
      search shop.found tea
      export
      discover db
      list
      show shop.t
      status --check
      runs 1 --log
      cancel 1
      retry 1
      schedules --next 2
      pause daily
      resume daily
      validate
      preview shop.t
      explain shop.t
      verify shop
      history shop.t
      changes shop.t
      project create p
      project add p plans.budget
      project configure p.budget --key id
      project load-full p.budget
      project accept p.budget
      project publish p.budget --as plans.published
      clear shop.t --yes
      rollback shop.t
      user add ann --role viewer
      user list
      grant ann read shop
      revoke ann shop
      token create ann
      token list
      audit
      connect-info trino
      maintain
      remove p --yes
      backup DIR/backup.zip
      restore DIR/backup.zip --yes
      schema
      completion
      """;

  @Test
  void everyCommandPrintsOneDocument() throws IOException {
    Path directory = cli.home().getParent();
    db.execute(
        "create table t (id integer primary key, name text); insert into t values (1, 'tea')");
    Files.writeString(directory.resolve("plan.csv"), "id,name\n1,rent\n");
    Files.writeString(
        directory.resolve("more.yaml"),
        """
        datasets:
          shop.t: {connection: db, table: t, schedules: {name: daily, every: 1d}}
          shop.found: {from: shop.t, search: true}
        """);

    // The tests of these two start them in processes of their own.
    Set<String> tried = new HashSet<>(Set.of("demo", "serve"));
    for (String line : COMMANDS.lines().toList()) {
      String[] words =
          Stream.of((line + " --json").split(" "))
              .map(word -> word.replace("DIR", directory.toString()))
              .toArray(String[]::new);
      // A run that has succeeded can be neither cancelled nor tried again.
      boolean refused = Set.of("cancel", "retry").contains(words[0]);
      JsonNode document = cli.run(words).json();
      assertThat(document.isContainerNode()).as(line).isTrue();
      assertThat(document.has("error")).as("%s: %s", line, document).isEqualTo(refused);
      tried.add(words[0]);
    }
    assertThat(tried)
        .containsAll(Commands.parser(new RootCommand(), List.of()).getSubcommands().keySet());
  }

  @Test
  void aSyncThatFailsBeforeItsRunStillReports() {
    JsonNode report = cli.run("sync", cli.home() + "/missing.db", "--json").expect(1).json();
    assertThat(report.get("run").isNull()).isTrue();
    assertThat(report.get("state").asText()).isEqualTo("failed");
    assertThat(report.get("datasets")).isEmpty();
    assertThat(report.get("error").asText()).contains("missing.db");
  }

  @Test
  void syncAndLoadReportADatasetThatFails() throws IOException {
    db.execute("create table t (id integer); insert into t values (1), (1)");
    define("db.t: {connection: db, table: t, key: id}");
    Path ragged =
        Files.writeString(cli.home().resolveSibling("ragged.csv"), "a,b\n1,2\n3,4\n5,6,7\n");
    for (Cli.Result failed :
        List.of(
            cli.run("sync", "db", "--json"),
            cli.run("load", ragged.toString(), "--as", "f.ragged", "--json"),
            cli.run("load", ragged + ".missing", "--as", "f.missing", "--json"))) {
      JsonNode report = failed.expect(1).json();
      assertThat(report.path("state").asText()).as(failed.out()).isEqualTo("failed");
      assertThat(report.at("/datasets/0/message").asText()).startsWith("Cannot ");
    }
  }
}
