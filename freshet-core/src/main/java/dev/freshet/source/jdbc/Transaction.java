package dev.freshet.source.jdbc;

import dev.freshet.source.Condition;
import dev.freshet.source.SourceColumn;
import dev.freshet.source.Tracking;
import java.sql.SQLException;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A dialect's side of one snapshot. Many threads may call it, each with a link of its own. */
public interface Transaction {
  /** See {@link dev.freshet.source.Snapshot#time}. */
  OffsetDateTime time();

  /** See {@link dev.freshet.source.Snapshot#oldestTransaction}. */
  default Optional<Duration> oldestTransaction() {
    return Optional.empty();
  }

  /** A lower bound for {@link #oldestTransaction}, from the transactions that the source shows. */
  default Duration getVisibleTransactionAge() {
    return oldestTransaction().orElse(getReplicaLag());
  }

  /** See {@link dev.freshet.source.Snapshot#hasSingleWriter}. */
  default boolean hasSingleWriter() {
    return false;
  }

  /** See {@link dev.freshet.source.Snapshot#getReplicaLag}. */
  default Duration getReplicaLag() {
    return Duration.ZERO;
  }

  /**
   * See {@link dev.freshet.source.Snapshot#findRowSecurity}.
   *
   * @param table empty for a query
   * @param probe a statement that selects from the relation and returns no rows
   */
  default Optional<String> findRowSecurity(Link link, Optional<CatalogTable> table, BoundSql probe)
      throws SQLException {
    return Optional.empty();
  }

  /**
   * Makes the next read on {@code link} fail if row-level security would filter any table in it.
   */
  default void rejectRowSecurity(Link link) throws SQLException {}

  /** Whether to offer more connections to {@link #join}. */
  default boolean isShareable() {
    return false;
  }

  /** Makes another connection see the same data, without waiting for any lock, or fails. */
  default void join(Link link) throws SQLException {
    throw new SQLException("this snapshot cannot be shared");
  }

  /** What another process needs for {@link Dialect#readShare}, if it can see the same data. */
  default Optional<String> invitation() {
    return Optional.empty();
  }

  /**
   * Some of a table's rows.
   *
   * @param from a table that goes by the name of the one being read, and has its columns
   */
  record Slice(String from, Optional<String> where) {}

  /**
   * Divides a table into parts of one or more slices, which together hold each row once.
   *
   * @param streams how many parts can be read at once
   * @return nothing to read the table whole
   */
  default List<List<Slice>> split(Link link, CatalogTable table, List<Condition> where, int streams)
      throws SQLException {
    return List.of();
  }

  /** A query for a whole table's range numbers and counts, if one beats GROUP BY. */
  default Optional<String> rangeCounts(Link link, CatalogTable table, SourceColumn column, int bits)
      throws SQLException {
    return Optional.empty();
  }

  /** Something that two snapshots share only if no table was written between them. */
  default Optional<String> stamp() {
    return Optional.empty();
  }

  /** See {@link dev.freshet.source.Snapshot#track}. */
  default Tracking track(
      Link link, CatalogTable table, List<Condition> where, Optional<String> mark)
      throws SQLException {
    return new Tracking.Unknown(Optional.empty(), "the source does not tell which rows changed");
  }

  /** Returns a failure with the source's reason, where the driver has lost that. */
  default SQLException explainFailure(SQLException failure) {
    return failure;
  }

  /** Makes the snapshot usable again after a statement has failed or was cancelled. */
  default void recover(Link link) throws SQLException {}

  /** Rolls back, and leaves the connection as {@link Dialect#connect} made it. */
  default void end(Link link) throws SQLException {
    link.connection().rollback();
    link.connection().setAutoCommit(true);
  }

  /**
   * Asks for the age of the oldest transaction, in seconds or NULL.
   *
   * @param denied the error codes for a user who may not see it, who gets an empty result
   */
  static Optional<Duration> age(Link link, String query, Set<Integer> denied) throws SQLException {
    try {
      return Optional.of(
          Duration.ofSeconds(Math.max(0, link.list(query, row -> row.getLong(1)).get(0))));
    } catch (SQLException e) {
      if (denied.contains(e.getErrorCode())) {
        return Optional.empty();
      }
      throw e;
    }
  }
}
