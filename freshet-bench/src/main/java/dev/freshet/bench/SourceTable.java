package dev.freshet.bench;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/**
 * A table of any source, with a column {@code id} that counts from 1.
 *
 * @param url as Freshet takes it
 * @param jdbcUrl with the credentials in it
 */
record SourceTable(String url, String jdbcUrl, String name) {
  long lastId() throws SQLException {
    try (Connection connection = DriverManager.getConnection(jdbcUrl);
        Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery("select max(id) from " + name)) {
      result.next();
      return result.getLong(1);
    }
  }

  /** Returns the number of rows that the statement changed. */
  long execute(String sql) throws SQLException {
    try (Connection connection = DriverManager.getConnection(jdbcUrl);
        Statement statement = connection.createStatement()) {
      return statement.executeLargeUpdate(sql);
    }
  }
}
