package dev.freshet.care;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.Daemons;
import dev.freshet.app.Freshet;
import dev.freshet.testing.Cli;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;

class BackupTest extends Shop {
  @Test
  void aRestoredHomeHasAllThatTheOriginalHad() throws IOException {
    open(", search: true");
    changeAndUpdate(2, "s");
    cli.apply(
        "connections: {locked: {url: 'postgresql://localhost/x', user: me, password: s3cret}}");
    Files.writeString(cli.home().resolve("drivers/notes.txt"), "x");
    Path upload = Files.createDirectories(cli.home().resolve("uploads/a")).resolve("plan.csv");
    cli.ok("load", Files.writeString(upload, "n\n1\n").toString(), "--as", "f.plan");
    cli.ok("project", "create", "p");
    cli.ok("project", "add", "p", "s.orders");
    List<JsonNode> before = List.of(cli.json("history", "s.orders"), cli.json("runs"));
    byte[] key = Files.readAllBytes(cli.home().resolve("secret.key"));
    Path backup = backup();
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(backup)))
        .isEqualTo("rw-------");
    FileUtils.deleteDirectory(cli.home().toFile());

    Path lake = beside("lake");
    cli = new Cli(beside("elsewhere"));
    Files.writeString(
        Files.createDirectories(cli.home()).resolve("settings.properties"), "warehouse=" + lake);
    assertThat(cli.json("restore", backup.toString()).get("datasets").asInt()).isEqualTo(4);
    assertThat(List.of(cli.json("history", "s.orders"), cli.json("runs"))).isEqualTo(before);
    assertThat(cli.home().resolve("secret.key")).hasBinaryContent(key);
    assertThat(cli.home().resolve("drivers/notes.txt")).exists();
    assertThat(location("p.orders")).startsWith(lake);
    // The catalog's dataset, the copy and its layer share each data file, but no delete file.
    assertThat(files(location("p.orders"), ".parquet"))
        .filteredOn(file -> !file.toString().endsWith("-deletes.parquet"))
        .isNotEmpty()
        .allSatisfy(file -> assertThat(Files.getAttribute(file, "unix:nlink")).isEqualTo(3));
    Files.writeString(cli.home().resolve("uploads/a/plan.csv"), "n\n1\n2\n");
    assertThat(update("f.plan").get("rows").asInt()).isEqualTo(2);
    change();
    assertThat(summary(update("s"))).isEqualTo("detect 1000/1/1/1");
    assertThat(cli.ok("search", "s.orders", "1003").out()).contains("1003");
    cli.ok("rollback", "s.orders", "--to", "1");
    assertThat(rows(TOTALS)).containsExactly("1000,500500");
  }

  @Test
  void backupsAreWholeWhileUpdatesSweepsAndRemovalsRun() {
    open(", keep_versions: 0s");
    CompletableFuture<Void> work =
        CompletableFuture.runAsync(
            () -> {
              for (int i = 0; i < 4; i++) {
                define("s.brief: {view: from s.orders}");
                change();
                update("s", "--full");
                cli.ok("remove", "s.brief", "--yes");
                cli.ok("maintain");
              }
            },
            Daemons.POOL);
    List<Path> backups = new ArrayList<>();
    do {
      backups.add(beside(backups.size() + ".zip"));
      cli.ok("backup", backups.get(backups.size() - 1).toString());
    } while (!work.isDone());
    work.join();
    for (int i = 0; i < backups.size(); i += Math.max(1, backups.size() / 5)) {
      Cli other = new Cli(beside("restored" + i));
      other.ok("restore", backups.get(i).toString());
      other.ok("query", "from s.orders, s.sums");
      other.ok("update", "s");
      other.ok("verify", "s");
    }
  }

  @Test
  void aHomeIsReplacedOnlyWhenToldAndWhenNoOneUsesIt() throws IOException {
    open("");
    String backup = backup().toString();
    define("s.later: {view: from s.orders}");
    changeAndUpdate(1, "s");
    Path later = location("s.later");
    assertThat(cli.run("restore", backup).expect(2).err()).contains("Add --yes");
    try (Freshet server = Freshet.open(cli.home())) {
      assertThat(cli.run("restore", backup, "--yes").expect(1).err())
          .contains("the home is in use");
      assertThat(server.definitions().datasets()).hasSize(3);
    }
    Files.writeString(cli.home().resolve("registry.db"), "ruined".repeat(1000));
    cli.ok("restore", backup, "--yes");
    assertThat(cli.json("list")).hasSize(2);
    assertThat(later).doesNotExist();
    assertThat(rows(TOTALS)).containsExactly("1000,500500");
  }

  @Test
  void restoreNeedsConfirmationToDeleteUsers() {
    Cli other = new Cli(beside("other"));
    other.ok("user", "add", "admin", "--role", "admin");

    assertThat(other.run("restore", backup().toString()).expect(2).err()).contains("Add --yes");
    assertThat(other.ok("user", "list").out()).contains("admin");
  }

  @Test
  void aBadBackupIsRefusedAndChangesNothing() throws IOException {
    open("");
    Path backup = backup();
    changeAndUpdate(1, "s");
    byte[] whole = Files.readAllBytes(backup);
    byte[] flipped = whole.clone();
    flipped[new String(whole, StandardCharsets.ISO_8859_1).indexOf("PAR1") + 20] ^= 1;
    for (byte[] bad : List.of(flipped, Arrays.copyOf(whole, whole.length / 2), new byte[0])) {
      Files.write(backup, bad);
      assertThat(cli.run("restore", backup.toString(), "--yes").expect(1).err())
          .contains("it is damaged, cut short");
    }
    try (FileSystem zip = FileSystems.newFileSystem(backup())) {
      Files.writeString(zip.getPath("backup.json"), "{\"format\": 99, \"more\": 1}");
    }
    assertThat(cli.run("restore", backup.toString(), "--yes").expect(1).err())
        .contains("a newer Freshet wrote it");
    cli.ok("verify", "s");
    assertThat(cli.run("backup", cli.home().resolve("registry.db").toString()).expect(2).err())
        .contains("outside");
  }

  private Path backup() {
    cli.ok("backup", beside("backup.zip").toString());
    return beside("backup.zip");
  }
}
