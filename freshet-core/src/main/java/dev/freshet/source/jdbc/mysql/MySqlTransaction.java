package dev.freshet.source.jdbc.mysql;

import dev.freshet.source.jdbc.BoundSql;
import dev.freshet.source.jdbc.CatalogTable;
import dev.freshet.source.jdbc.Link;
import dev.freshet.source.jdbc.Syntax;
import dev.freshet.source.jdbc.Transaction;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;

/** An InnoDB snapshot, with a metadata lock on each table that it was told of. */
record MySqlTransaction(OffsetDateTime time, OpenTransactions open, Replication replication)
    implements Transaction {
  /** What InnoDB answers for a table that was rebuilt after the snapshot began. */
  static final int TABLE_CHANGED = 1412;

  private static final int ATTEMPTS = 3;

  static Transaction begin(
      Link link, List<CatalogTable> tables, List<BoundSql> queries, Syntax syntax)
      throws SQLException {
    link.connection().setAutoCommit(false);
    for (int attempt = 1; ; attempt++) {
      OffsetDateTime time = now(link);
      OpenTransactions open = OpenTransactions.read(link);
      Transaction transaction =
          new MySqlTransaction(time, open, Replication.read(link, open.complete()));
      link.execute("start transaction with consistent snapshot, read only");
      if (lock(link, tables, queries, syntax) || attempt == ATTEMPTS) {
        return transaction;
      }
    }
  }

  /** In whole seconds, as NOW() stamps rows, so that no later row has an earlier time. */
  private static OffsetDateTime now(Link link) throws SQLException {
    return link.list(
            "select unix_timestamp(), timestampdiff(second, utc_timestamp(), now())",
            row ->
                Instant.ofEpochSecond(row.getLong(1))
                    .atOffset(ZoneOffset.ofTotalSeconds(row.getInt(2))))
        .get(0);
  }

  /** A replica does not show the transactions that are open on its primary. */
  @Override
  public Optional<Duration> oldestTransaction() {
    return open.complete() && !replication.possibleReplica()
        ? Optional.of(open.oldestAge())
        : Optional.empty();
  }

  @Override
  public Duration getVisibleTransactionAge() {
    return open.oldestAge().plus(replication.lag());
  }

  @Override
  public Duration getReplicaLag() {
    return replication.lag();
  }

  /**
   * Opens each table, which holds off TRUNCATE and ALTER until the transaction ends.
   *
   * @return false if one of those came first, and so the snapshot is too old for its table
   */
  private static boolean lock(
      Link link, List<CatalogTable> tables, List<BoundSql> queries, Syntax syntax)
      throws SQLException {
    for (CatalogTable table : tables) {
      String probe = "select 1 from " + table.sql(syntax) + " limit " + (table.view() ? 0 : 1);
      if (failure(link, table.getSubject(), new BoundSql(probe)) == TABLE_CHANGED) {
        return false;
      }
    }
    for (BoundSql query : queries) {
      String probe = "select 1 from dual where false and exists (" + query.text() + ")";
      if (failure(link, "a table in a query", new BoundSql(probe, query.values()))
          == TABLE_CHANGED) {
        return false;
      }
    }
    return true;
  }

  /** The error code, or 0. What is wrong with a relation comes up again when it is described. */
  private static int failure(Link link, String subject, BoundSql probe) throws SQLException {
    try {
      link.awaitLock(subject, _ -> link.prepare(probe).execute());
      return 0;
    } catch (SQLException e) {
      if (link.connection().isClosed() || "70100".equals(e.getSQLState())) {
        throw e;
      }
      return e.getErrorCode();
    }
  }
}
