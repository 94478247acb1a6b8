package dev.freshet.care;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.testing.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;

class MoveTest extends Shop {
  @Test
  void aCopyWorksWithItsOwnFilesAndLeavesTheOriginalAlone() throws IOException {
    open(", search: true");
    changeAndUpdate(2, "s");
    Path uploads = Files.createDirectories(cli.home().resolve("uploads"));
    cli.ok(
        "load", Files.writeString(uploads.resolve("a.csv"), "n\n1\n").toString(), "--as", "f.up");
    cli.ok(
        "load",
        Files.writeString(uploads.resolve("b.csv"), "n\n2\n").toString(),
        "--as",
        "f.up",
        "--append");
    cli.ok("project", "create", "p");
    cli.ok("project", "add", "p", "s.orders");
    JsonNode history = cli.json("history", "s.orders");
    Path original = cli.home();
    Map<Path, String> before = fingerprint(original);

    cli = new Cli(beside("copy"));
    FileUtils.copyDirectory(original.toFile(), cli.home().toFile());
    assertThat(cli.json("history", "s.orders")).isEqualTo(history);
    assertThat(cli.ok("export").out()).contains(cli.home() + "/uploads/a.csv");
    cli.ok(
        "load",
        Files.writeString(cli.home().resolve("uploads/b.csv"), "n\n3\n").toString(),
        "--as",
        "f.up",
        "--append");
    assertThat(rows("select n from f.up order by 1")).containsExactly("1", "3");
    change();
    assertThat(summary(update("s.orders"))).isEqualTo("detect 1000/1/1/1");
    update("p");
    cli.ok("verify", "--all");
    cli.ok("rollback", "s.orders", "--to", "2");
    assertThat(rows("select max(id), count(*) from s.orders")).containsExactly("1001,1000");
    cli.ok("maintain");
    cli.ok("remove", "p", "--yes");
    assertThat(fingerprint(original)).isEqualTo(before);
  }

  @Test
  void aNewerFormatIsRefused() throws IOException {
    Files.writeString(cli.home().resolve("format"), "99\n");
    assertThat(cli.run("list").expect(1).err()).contains("it has format 99", "Use a newer Freshet");
  }

  @Test
  void aWarehouseOutsideTheHomeServesOneHomeOnly() throws IOException {
    open("");
    changeAndUpdate(1, "s");
    Path lake = beside("lake");
    Files.writeString(cli.home().resolve("settings.properties"), "warehouse = " + lake);
    assertThat(cli.run("update", "s", "--full").expect(2).err())
        .contains("it is missing or empty, and this home has tables");
    Files.move(cli.home().resolve("warehouse"), lake);
    assertThat(location("s.orders")).startsWith(lake);
    changeAndUpdate(1, "s");

    Path original = cli.home();
    cli = new Cli(beside("copy"));
    FileUtils.copyDirectory(original.toFile(), cli.home().toFile());
    assertThat(cli.run("maintain").expect(2).err()).contains("it belongs to the home " + original);
    FileUtils.deleteDirectory(original.toFile());
    cli.ok("verify", "s");
  }

  @Test
  void wrongSettingsAreRefused() throws IOException {
    Path settings = cli.home().resolve("settings.properties");
    Files.writeString(settings, "warehuse = /x");
    assertThat(cli.run("maintain").expect(2).err()).contains("\"warehuse\" is no setting");
    Files.writeString(settings, "warehouse = ..");
    assertThat(cli.run("maintain").expect(2).err()).contains("a directory of its own");
    Files.writeString(Files.createDirectory(beside("papers")).resolve("thesis"), "x");
    Files.writeString(settings, "warehouse = ../papers");
    assertThat(cli.run("maintain").expect(2).err()).contains("it holds other files");
  }
}
