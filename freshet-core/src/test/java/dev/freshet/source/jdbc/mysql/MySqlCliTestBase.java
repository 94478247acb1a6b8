package dev.freshet.source.jdbc.mysql;

import dev.freshet.testing.Cli;
import dev.freshet.testing.TestDatabase;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Runs the command line against a new MariaDB database, through the connection {@code db}. */
abstract class MySqlCliTestBase {
  @TempDir Path directory;
  Cli cli;

  @BeforeEach
  void createCli() {
    cli = new Cli(directory);
  }

  /** Creates an account with {@code grants}, and returns a URL that logs in as it. */
  static String createUser(TestDatabase database, String... grants) {
    String user = "u" + UUID.randomUUID().toString().substring(0, 8);
    database.execute("create user %s identified by 'reader-password'".formatted(user));
    for (String grant : grants) {
      database.execute("grant %s to %s".formatted(grant, user));
    }
    return database.url().replace("jdbc:mariadb://", "mysql://" + user + ":reader-password@");
  }

  /** Defines the connection {@code db} and the dataset {@code s.t}, each by its YAML settings. */
  void define(String connection, String dataset) {
    cli.apply(
        "connections: {db: {%s}}\ndatasets: {s.t: {connection: db, retries: 0, %s}}"
            .formatted(connection, dataset));
  }

  String getUpdateError() {
    return cli.run("update", "s.t", "--json").expect(1).json().at("/datasets/0/message").asText();
  }

  /** Returns the CSV lines of a query's result, without the header. */
  List<String> queryRows(String sql) {
    return cli.ok("query", sql, "--format", "csv").out().lines().skip(1).toList();
  }
}
