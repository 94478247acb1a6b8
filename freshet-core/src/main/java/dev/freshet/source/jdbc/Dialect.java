package dev.freshet.source.jdbc;

import dev.freshet.source.Condition;
import dev.freshet.source.Field;
import dev.freshet.source.RowDigest;
import dev.freshet.source.Value;
import dev.freshet.source.batch.Batch;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/**
 * What one kind of database does in its own way. An instance serves one source, and many threads.
 * The defaults are standard SQL and plain JDBC.
 */
public interface Dialect {
  Syntax syntax();

  /**
   * Opens a session that cannot write, in auto-commit mode, within {@link Address#TIMEOUT}. Nothing
   * in it may depend on the JVM's zone or locale.
   */
  Connection connect() throws SQLException;

  /** The URL for another machine: it includes any settings that came from the environment. */
  default String getEffectiveUrl(Address address) {
    return address.url();
  }

  /** Whether a connection is worth keeping for the next snapshot. */
  default boolean keepsConnections() {
    return true;
  }

  /** Everything that a dataset's {@code table} may name. */
  List<CatalogTable> tables(Link link) throws SQLException;

  /** Returns {@code tables} with their access, where that is too slow to query on every update. */
  default List<CatalogTable> addAccess(Link link, List<CatalogTable> tables) throws SQLException {
    return tables;
  }

  /** Returns what follows FROM in a read of {@code table}: its name and any table hint. */
  default String getFromClause(CatalogTable table) {
    return table.sql(syntax());
  }

  /**
   * Starts a read-only transaction in which every statement sees the same data.
   *
   * @param tables those that will be read, to be protected from truncation if possible
   * @param queries likewise; the source may yet reject them
   */
  Transaction begin(Link link, List<CatalogTable> tables, List<BoundSql> queries)
      throws SQLException;

  /** Fails if the table has gone. */
  TableLayout describe(Link link, CatalogTable table) throws SQLException;

  /** A query's output columns, whose names may repeat. Reads no rows. */
  List<ColumnMapping> describe(Link link, BoundSql query) throws SQLException;

  /**
   * A query as something to select from.
   *
   * @param with what the whole statement must start with, if anything
   */
  record Derived(String with, String from) {}

  /**
   * Names a query and its columns. The query may have its own WITH and ORDER BY.
   *
   * @param nameAndColumns like {@code "q" ("a", "b")}
   */
  default Derived derive(String query, String name, String nameAndColumns) {
    return new Derived("", "(" + query + ") " + nameAndColumns);
  }

  /** Limits a statement that starts with {@code select }, and has no ORDER BY of its own. */
  default String limit(String select, int rows) {
    return select + " fetch first " + rows + " rows only";
  }

  /** An integer expression divided by {@code 2^bits}, rounded down. */
  default String shiftRight(String integer, int bits) {
    return "floor(" + integer + " / " + (1L << bits) + ".0)";
  }

  /** Counts rows, beyond 32 bits. */
  default String countAll() {
    return "count(*)";
  }

  /** An expression that spreads rows evenly from 0 to below 2^32, by these values alone. */
  default Optional<String> hash(List<String> values) {
    return Optional.empty();
  }

  /**
   * See {@link dev.freshet.source.Snapshot#digest}. Takes each field's name, and what is selected
   * of it.
   */
  default Optional<RowDigest> digest(
      Link link, CatalogTable table, List<Field> fields, List<String> names, List<String> selected)
      throws SQLException {
    return Optional.empty();
  }

  /** The hidden columns that tell apart the rows of a table without a key, if there are any. */
  default List<String> rowAddress() {
    return List.of();
  }

  /** The SQL for a condition, where the standard form would be wrong or slow. */
  default Optional<String> condition(Condition condition, Conditions terms) {
    return Optional.empty();
  }

  /**
   * What stands for a bound value in a statement: an expression around one {@code ?}.
   *
   * @param value its source type is that of the column it is compared with, if there is one
   * @param index counted from 1
   */
  default String placeholder(Value value, int index) {
    return "?";
  }

  default void bind(PreparedStatement statement, int index, Value value) throws SQLException {
    statement.setObject(index, JavaValues.of(value));
  }

  /** Runs a statement. The link closes its result when the next statement starts. */
  default ResultSet query(Link link, BoundSql sql) throws SQLException {
    return link.prepare(sql).executeQuery();
  }

  /** Streams a statement's rows, and leaves the link usable even if the batch throws. */
  default void read(Link link, BoundSql sql, List<ColumnMapping.Reader> readers, Batch batch)
      throws SQLException {
    ResultStream.copy(link, sql, readers, batch);
  }

  /**
   * Like {@link #read}, on a new link, in the snapshot that gave a {@link Transaction#invitation}.
   */
  default void readShare(Link link, String invitation, BoundSql sql, Batch batch)
      throws SQLException {
    throw new SQLException("this snapshot cannot be shared");
  }

  default Problem problem(SQLException failure) {
    return Problem.of(failure);
  }

  /** Ends a connection at once, even while another thread waits for it. */
  default void cut(Connection connection) throws SQLException {
    connection.abort(Runnable::run);
  }
}
