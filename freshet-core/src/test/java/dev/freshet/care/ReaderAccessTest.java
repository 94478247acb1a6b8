package dev.freshet.care;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.testing.Served;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.List;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.junit.jupiter.api.Test;

/** What an Iceberg reader gets from the server's catalog and, under another account, from disk. */
class ReaderAccessTest extends Shop {
  @Test
  void layersAreOwnerOnlyInExternalWarehouseAndAfterRestore() throws IOException {
    Path warehouse = beside("lake");
    Files.writeString(cli.home().resolve("settings.properties"), "warehouse = " + warehouse);
    db.execute(
        "create table users (id integer primary key, ssn text); insert into users values (1,"
            + " 'raw-0001')");
    define("s.users: {connection: db, table: users, steps: [{add: {ssn: md5(ssn)}}]}");
    update("s");
    assertRawValuesAreOwnerOnly(warehouse);

    cli.ok("project", "create", "p");
    cli.ok("project", "add", "p", "s.users");
    assertRawValuesAreOwnerOnly(warehouse);
    try (Served served = new Served(cli)) {
      Served.Client admin = served.user("admin", "admin");
      assertThat(admin.get("/iceberg/v1/namespaces").json().get("namespaces").toString())
          .isEqualTo("[[\"p\"],[\"s\"]]");
      admin.get("/iceberg/v1/namespaces/.s.users/tables/source%20s.users").expect(404);
    }

    String backup = beside("backup.zip").toString();
    cli.ok("backup", backup);
    cli.ok("restore", backup, "--yes");
    assertRawValuesAreOwnerOnly(warehouse);
  }

  @Test
  void timeTravelReachesArchivedVersions() {
    open("");
    cli.ok("remove", "s.sums", "--yes");
    changeAndUpdate(38, "s");
    JsonNode history = cli.json("history", "s.orders");
    assertThat(history.size()).isGreaterThan(40);

    try (Served served = new Served(cli)) {
      JsonNode response =
          served.user("admin", "admin").get("/iceberg/v1/namespaces/s/tables/orders").json();
      TableMetadata metadata =
          TableMetadataParser.fromJson(
              response.get("metadata-location").asText(), response.get("metadata"));
      BaseTable table =
          new BaseTable(new StaticTableOperations(metadata, new LocalFileIO(), null), "orders");

      assertThat(metadata.snapshots()).hasSameSizeAs(history);
      assertThat(metadata.snapshotLog()).hasSameSizeAs(history);
      long firstCommitTime =
          Instant.parse(history.get(history.size() - 1).get("time").asText()).toEpochMilli();
      assertThat(table.newScan().asOfTime(firstCommitTime).planFiles())
          .singleElement()
          .satisfies(
              task -> {
                assertThat(task.file().recordCount()).isEqualTo(1000);
                assertThat(task.deletes()).isEmpty();
              });
    }
  }

  /** Asserts that raw values are stored, and only beneath a directory that others cannot enter. */
  static void assertRawValuesAreOwnerOnly(Path warehouse) throws IOException {
    List<Path> rawFiles = findFilesContaining(warehouse, "raw-0001");
    assertThat(rawFiles).isNotEmpty().noneMatch(file -> isReachableByOthers(warehouse, file));
  }

  static boolean isReachableByOthers(Path warehouse, Path file) {
    try {
      for (Path parent = file.getParent(); !parent.equals(warehouse); parent = parent.getParent()) {
        if (PosixFilePermissions.toString(Files.getPosixFilePermissions(parent))
            .endsWith("------")) {
          return false;
        }
      }
      return true;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static final class LocalFileIO implements FileIO {
    private static final long serialVersionUID = 1;

    @Override
    public InputFile newInputFile(String path) {
      return org.apache.iceberg.Files.localInput(path);
    }

    @Override
    public org.apache.iceberg.io.OutputFile newOutputFile(String path) {
      throw new UnsupportedOperationException();
    }

    @Override
    public void deleteFile(String path) {
      throw new UnsupportedOperationException();
    }
  }
}
