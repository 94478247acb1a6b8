package dev.freshet.care;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DamageTest extends Shop {
  @ParameterizedTest
  @CsvSource({
    "s.orders, .parquet, missing",
    "s.orders, -deletes.parquet, damaged",
    "s.orders, .avro, damaged",
    "s.orders, .metadata.json, missing",
    "s.sums, .parquet, damaged",
    "s.sums, .avro, missing"
  })
  void theFileIsNamedAndAFullUpdateHeals(String name, String suffix, String fault)
      throws IOException {
    open(", search: true");
    changeAndUpdate(1, "s");
    Path location = location(name);
    harm(location, suffix, fault);
    String[] message = {
      "the file " + location,
      suffix + " of " + name + " is " + fault,
      "freshet update " + name + " --full"
    };
    assertThat(cli.run("query", "from " + name).expect(1).err()).contains(message);
    assertThat(cli.run("verify", name, "--json").expect(1).out()).contains(message);
    change();
    assertThat(cli.run("update", "s").expect(1).err()).contains(message);
    assertThat(cli.json("list")).hasSize(2);
    assertThat(cli.run("status", "--check").expect(1).out()).contains(name);

    update(name, "--full");
    cli.ok("verify", "s");
    assertThat(cli.ok("search", "s.orders", "1002").out()).contains("1002");
    cli.ok("maintain");
    cli.ok("backup", beside("backup.zip").toString());
  }

  @ParameterizedTest
  @CsvSource({".parquet", ".metadata.json"})
  void aFullUpdateHealsALayer(String suffix) throws IOException {
    open("");
    define("s.large: {connection: db, table: orders, steps: [{filter: total > 900}]}");
    cli.ok("project", "create", "p");
    cli.ok("project", "add", "p", "s.orders");
    update("s.large");
    for (String name : List.of("s.large", "p.orders")) {
      harm(cli.home().resolve("warehouse/_" + name.replace('.', '_')), suffix, "missing");
      assertThat(failure(name)).contains("is missing", "freshet update " + name + " --full");
      update(name, "--full");
      cli.ok("verify", name);
    }
  }

  @Test
  void aRollbackToADamagedVersionBlamesThatVersion() throws IOException {
    open("");
    harm(location("s.orders"), ".parquet", "missing");
    update("s.orders", "--full");
    assertThat(cli.run("rollback", "s.orders", "--to", "1").expect(1).err())
        .contains("Cannot roll back to version 1", "is missing")
        .doesNotContain("--full");
  }

  @Test
  void maintenanceAndBackupNameItTooAndAFailedHealChangesNothing() throws IOException {
    open("");
    Path file = files(location("s.orders"), ".metadata.json").get(0);
    Path aside = Files.move(file, beside("aside"));
    assertThat(cli.run("maintain").expect(1).err()).contains(file + " of s.orders is missing");
    assertThat(cli.run("backup", beside("backup.zip").toString()).expect(1).err())
        .contains(file + " of s.orders is missing");
    assertThat(beside("backup.zip")).doesNotExist();
    db.execute("drop table orders");
    assertThat(failure("s.orders", "--full")).contains("no table");
    Files.move(aside, file);
    assertThat(rows(TOTALS)).containsExactly("1000,500500");
  }

  @ParameterizedTest
  @CsvSource({".parquet", ".avro"})
  void keptRowsGoOnlyWithAClear(String suffix) throws IOException {
    open(", keep_deleted: true");
    harm(location("s.orders"), suffix, "missing");
    assertThat(failure("s.orders", "--full"))
        .contains("is missing", "freshet clear s.orders --yes");
    cli.ok("clear", "s.orders", "--yes");
    update("s");
    cli.ok("verify", "s");
  }

  @ParameterizedTest
  @CsvSource({".parquet", ".metadata.json"})
  void repairOfScriptDatasetNeedsForce(String suffix) throws IOException {
    open(", incremental: {insert: select * from orders where id > 1000}");
    db.execute("delete from orders where id <= 10");
    harm(location("s.orders"), suffix, "missing");

    assertThat(failure("s.orders", "--full")).contains("is missing", "needs --force");
    assertThat(update("s.orders", "--full", "--force").get("rows").asInt()).isEqualTo(990);
  }

  private static void harm(Path directory, String suffix, String fault) throws IOException {
    for (Path file : files(directory, suffix)) {
      if (fault.equals("missing")) {
        Files.delete(file);
      } else {
        Files.write(file, new byte[(int) Files.size(file)]);
      }
    }
  }
}
