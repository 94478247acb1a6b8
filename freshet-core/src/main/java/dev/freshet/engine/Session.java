package dev.freshet.engine;

import dev.freshet.Cancellation;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBPreparedStatement;

/**
 * One connection to DuckDB, for one thread at a time. Its temporary tables end with it, and the
 * thread's {@link Cancellation} stops its statements.
 */
public final class Session implements AutoCloseable {
  /** Makes a value of a result, or of its current row. */
  @FunctionalInterface
  public interface Reader<T> {
    T read(ResultSet result) throws SQLException;
  }

  private final DuckDBConnection connection;
  private final Map<String, Long> sizes = new HashMap<>();
  private final Map<String, String> constants = new HashMap<>();
  private int names;

  Session(DuckDBConnection connection) {
    this.connection = connection;
  }

  /** Another session on the same instance, for another thread. */
  public Session sibling() {
    try {
      return new Session(connection.duplicate());
    } catch (SQLException e) {
      throw new EngineException(e);
    }
  }

  public void execute(String sql) {
    try (PreparedStatement statement = connection.prepareStatement(sql);
        Cancellation.Watch watch = watch(statement)) {
      statement.execute();
    } catch (SQLException e) {
      throw new EngineException(e);
    }
  }

  /** Hands the whole result, which streams, to {@code reader}. */
  public <T> T read(String sql, Reader<T> reader, String... parameters) {
    try (PreparedStatement statement = prepare(sql, parameters);
        Cancellation.Watch watch = watch(statement);
        ResultSet result = statement.executeQuery()) {
      return reader.read(result);
    } catch (SQLException e) {
      throw new EngineException(withCause(e, sql, parameters));
    }
  }

  private static Cancellation.Watch watch(PreparedStatement statement) {
    Cancellation cancellation = Cancellation.current();
    cancellation.check();
    return cancellation.onStop(
        Duration.ZERO,
        () -> {
          try {
            statement.cancel();
          } catch (SQLException e) {
            // It has ended already.
          }
        });
  }

  /** The driver loses the error of a stream that fails at once, but not when asked for chunks. */
  private SQLException withCause(SQLException failure, String sql, String... parameters) {
    if (String.valueOf(failure.getMessage()).endsWith("Invalid result set")) {
      Cancellation.current().check();
      try (PreparedStatement again = prepare(sql, parameters)) {
        again.unwrap(DuckDBPreparedStatement.class).query().close();
      } catch (SQLException cause) {
        return cause;
      }
    }
    return failure;
  }

  private PreparedStatement prepare(String sql, String... parameters) throws SQLException {
    PreparedStatement statement = connection.prepareStatement(sql);
    for (int i = 0; i < parameters.length; i++) {
      statement.setString(i + 1, parameters[i]);
    }
    return statement;
  }

  public <T> List<T> list(String sql, Reader<T> row, String... parameters) {
    return read(
        sql,
        result -> {
          List<T> rows = new ArrayList<>();
          while (result.next()) {
            rows.add(row.read(result));
          }
          return rows;
        },
        parameters);
  }

  public <T> Optional<T> first(String sql, Reader<T> row, String... parameters) {
    return list(sql, row, parameters).stream().findFirst();
  }

  /** The number of rows in a table, or in a query in parentheses. */
  public long count(String relation) {
    Long known = sizes.get(relation);
    return known != null
        ? known
        : list("select count(*) from " + relation, row -> row.getLong(1)).get(0);
  }

  /** Runs a query into a new temporary table, which must never be changed, and returns its name. */
  public String materialize(String query) {
    String table = newName();
    try (PreparedStatement statement =
            connection.prepareStatement("create temp table " + table + " as " + query);
        Cancellation.Watch watch = watch(statement)) {
      sizes.put(table, statement.executeLargeUpdate());
    } catch (SQLException e) {
      throw new EngineException(e);
    }
    return table;
  }

  /** An expression for the one value of a query, which runs only once in this session. */
  public String constant(String query) {
    return constants.computeIfAbsent(
        query,
        first -> {
          String name = newName();
          execute("set variable %s = (%s)".formatted(name, query));
          return "getvariable('" + name + "')";
        });
  }

  /** Whether a relation is a table that {@link #materialize} made. */
  public boolean holds(String relation) {
    return sizes.containsKey(relation);
  }

  /** Names an {@code ArrowArrayStream}, which one statement can then scan once. */
  public String register(Object arrowStream) {
    String name = newName() + "_" + Long.toHexString(System.identityHashCode(this));
    connection.registerArrowStream(name, arrowStream);
    return name;
  }

  void installCallbacks() {
    try {
      Callback.install(connection);
    } catch (SQLException e) {
      throw new EngineException(e);
    }
  }

  private String newName() {
    return "_freshet_" + names++;
  }

  @Override
  public void close() {
    try {
      connection.close();
    } catch (SQLException e) {
      throw new EngineException(e);
    }
  }
}
