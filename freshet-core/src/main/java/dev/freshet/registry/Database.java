package dev.freshet.registry;

import dev.freshet.FreshetException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.sqlite.JDBC;

/** One SQLite connection, which threads use in turn. */
final class Database implements AutoCloseable {
  interface Row<T> {
    T read(ResultSet row) throws SQLException;
  }

  private final Path file;
  private final Connection connection;
  private boolean inTransaction;

  Database(Path file) {
    this.file = file;
    Properties settings = new Properties();
    settings.setProperty("busy_timeout", "60000");
    settings.setProperty("synchronous", "FULL");
    settings.setProperty("foreign_keys", "true");
    try {
      // DriverManager would first load every driver on the class path.
      connection = JDBC.createConnection("jdbc:sqlite:" + file.toUri(), settings);
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  synchronized <T> List<T> query(String sql, Row<T> reader, @Nullable Object... values) {
    try (PreparedStatement statement = connection.prepareStatement(sql);
        ResultSet rows = bind(statement, values).executeQuery()) {
      List<T> result = new ArrayList<>();
      while (rows.next()) {
        result.add(reader.read(rows));
      }
      return result;
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  synchronized void execute(String sql, @Nullable Object... values) {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      bind(statement, values).execute();
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  /** Does work as the only writer, whole or not at all. Within a transaction, it joins that one. */
  synchronized <T> T transaction(Supplier<T> work) {
    if (inTransaction) {
      return work.get();
    }
    execute("begin immediate");
    inTransaction = true;
    try {
      T result = work.get();
      execute("commit");
      return result;
    } catch (RuntimeException | Error failure) {
      try {
        execute("rollback");
      } catch (FreshetException alreadyRolledBack) {
        failure.addSuppressed(alreadyRolledBack);
      }
      throw failure;
    } finally {
      inTransaction = false;
    }
  }

  /** Writes all that is committed to a new file. */
  void copyTo(Path copy) {
    try (Database reader = new Database(file)) {
      reader.execute("vacuum into ?", copy.toString());
    }
  }

  void atomically(Runnable work) {
    transaction(
        () -> {
          work.run();
          return true;
        });
  }

  private static PreparedStatement bind(PreparedStatement statement, @Nullable Object[] values)
      throws SQLException {
    for (int i = 0; i < values.length; i++) {
      statement.setObject(i + 1, values[i]);
    }
    return statement;
  }

  private FreshetException failure(SQLException cause) {
    return new FreshetException(
        "Cannot use the registry " + file + ": " + SqliteFailure.describe(cause, file), cause);
  }

  @Override
  public synchronized void close() {
    try {
      connection.close();
    } catch (SQLException e) {
      throw failure(e);
    }
  }
}
