package dev.freshet.spark;

import dev.freshet.testbed.PostgresServer;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** A PostgreSQL of a test class's own, with one session that stays open. */
final class Shop implements AutoCloseable {
  private static final String NAME = "shop";

  final PostgresServer server = PostgresServer.start("autovacuum=off");
  final Connection connection;

  Shop() throws SQLException {
    server.createDatabase(NAME);
    connection = server.connect(NAME);
  }

  String url() {
    return server.url(NAME);
  }

  void execute(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  long number(String sql) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      result.next();
      return result.getLong(1);
    }
  }

  @Override
  public void close() throws SQLException {
    try (server) {
      connection.close();
    }
  }
}
