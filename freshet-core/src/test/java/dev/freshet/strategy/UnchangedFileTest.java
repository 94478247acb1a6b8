package dev.freshet.strategy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.testing.SqliteCase;
import dev.freshet.testing.SqliteFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Detect reads nothing of a SQLite file that was not written, and misses no write. */
class UnchangedFileTest extends SqliteCase {
  @ParameterizedTest
  @ValueSource(strings = {"delete", "wal"})
  void onlyAWriteMakesItRead(String journal) throws SQLException {
    try (Connection writer = DriverManager.getConnection("jdbc:sqlite:" + db.url());
        Statement statement = writer.createStatement()) {
      statement.execute("pragma journal_mode = " + journal);
      statement.executeUpdate(
          "create table t (n integer); create table other (n integer); insert into t values (0)");
      define(
          "s.t: {connection: db, table: t}\ns.recent: {connection: db, table: t, where: n >= 0}");
      update("s");
      for (int n = 1; n <= 6; n++) {
        assertThat(read("s.t")).isZero();
        statement.execute("update t set n = " + n);
        if (n % 2 == 0) {
          statement.execute("pragma wal_checkpoint(restart)");
        }
        assertThat(cli.json("update", "s.t").at("/datasets/0/inserted").asInt()).isOne();
      }
      statement.execute("insert into other values (1)");
      assertThat(List.of(read("s.t"), read("s.t"))).containsExactly(1, 0);
      assertThat(cli.ok("explain", "s.t").out()).contains("has not been written");
      assertThat(List.of(read("s.recent"), read("s.recent"))).containsExactly(1, 1);
    }
    cli.ok("verify", "s");
  }

  @Test
  void aCopyPutInItsPlaceWithTheSameSizeAndTimeIsRead(@TempDir Path elsewhere) throws IOException {
    SqliteFile other = new SqliteFile(elsewhere.resolve("other.db"));
    other.execute("create table t (n integer); insert into t values (2)");
    db.execute("create table t (n integer); insert into t values (1)");
    define("s.t: {connection: db, table: t}");
    update("s");
    Path file = Path.of(db.url());
    FileTime time = Files.getLastModifiedTime(file);
    Files.setLastModifiedTime(Files.write(file, Files.readAllBytes(Path.of(other.url()))), time);
    assertThat(read("s.t")).isOne();
    cli.ok("verify", "s");
  }

  private int read(String name) {
    return cli.json("update", name).at("/datasets/0/rows_read").asInt();
  }
}
