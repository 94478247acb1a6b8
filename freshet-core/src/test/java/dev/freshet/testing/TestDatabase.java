package dev.freshet.testing;

import dev.freshet.testbed.DatabaseServer;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** One session on a test's own database, as the application that writes to a source would have. */
public final class TestDatabase implements AutoCloseable {
  private final String url;
  private final String user;
  private final String password;
  private final Connection connection;

  TestDatabase(String url, String user, String password) {
    this.url = url;
    this.user = user;
    this.password = password;
    try {
      // MariaDB's driver requires TLS by default.
      String parameters = url.startsWith("jdbc:mariadb:") ? "?sslMode=disable" : "";
      this.connection = DriverManager.getConnection(url + parameters, user, password);
    } catch (SQLException e) {
      throw new AssertionError(url, e);
    }
  }

  /** A new, empty database. */
  public static TestDatabase on(DatabaseServer server) {
    return new TestDatabase(
        server.jdbcUrl(Servers.newDatabase(server)), server.user(), server.password());
  }

  /** Another session on the same database. */
  public TestDatabase session() {
    return new TestDatabase(url, user, password);
  }

  /** Another session, in a transaction until it executes {@code commit} or {@code rollback}. */
  public TestDatabase transaction() {
    TestDatabase session = session();
    session.execute("begin");
    return session;
  }

  /** A JDBC URL without credentials. */
  public String url() {
    return url;
  }

  /** Null where there are no accounts, as is the password. */
  public String user() {
    return user;
  }

  public String password() {
    return password;
  }

  /** The settings of a connection to this database, to put between braces in YAML. */
  public String settings() {
    return "url: '%s'".formatted(url)
        + (user == null ? "" : ", user: %s, password: %s".formatted(user, password));
  }

  public void execute(String... statements) {
    for (String sql : statements) {
      try (Statement statement = connection.createStatement()) {
        statement.execute(sql);
      } catch (SQLException e) {
        throw new AssertionError(sql, e);
      }
    }
  }

  /** Runs a statement with a value for each {@code ?}, and returns how many rows it changed. */
  public int change(String sql, Object... values) {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      for (int i = 0; i < values.length; i++) {
        statement.setObject(i + 1, values[i]);
      }
      return statement.executeUpdate();
    } catch (SQLException e) {
      throw new AssertionError(sql, e);
    }
  }

  /** Each row as the driver's text for its values, with bars between them and ∅ for NULL. */
  public List<String> rows(String query) {
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(query)) {
      List<String> rows = new ArrayList<>();
      while (result.next()) {
        List<String> values = new ArrayList<>();
        for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
          values.add(result.getString(i));
        }
        rows.add(line(values));
      }
      return rows;
    } catch (SQLException e) {
      throw new AssertionError(query, e);
    }
  }

  /** A row in the form of {@link #rows}. */
  public static String line(List<?> values) {
    return String.join("|", values.stream().map(it -> it == null ? "∅" : it.toString()).toList());
  }

  @Override
  public void close() {
    try {
      connection.close();
    } catch (SQLException e) {
      throw new AssertionError(url, e);
    }
  }
}
