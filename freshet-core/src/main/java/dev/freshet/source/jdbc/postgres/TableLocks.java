package dev.freshet.source.jdbc.postgres;

import dev.freshet.source.jdbc.BoundSql;
import dev.freshet.source.jdbc.CatalogTable;
import dev.freshet.source.jdbc.Link;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Takes the ACCESS SHARE locks that protect a snapshot's relations from TRUNCATE and rewrites. */
final class TableLocks {
  private static final String EXCLUSIVELY_LOCKED =
      """
      select distinct c.oid::regclass::text from pg_locks l join pg_class c on c.oid = l.relation
      where mode = 'AccessExclusiveLock' and relkind in ('r', 'p', 'f', 'v', 'm')
        and database = (select oid from pg_database where datname = current_database())
      order by 1 limit 5
      """;

  private final Link link;
  private final List<BoundSql> statements = new ArrayList<>();

  private TableLocks(Link link) {
    this.link = link;
  }

  static BoundSql createLockStatement(List<CatalogTable> tables) {
    return new BoundSql(
        tables.stream()
            .map(table -> table.sql(PostgresDialect.SYNTAX))
            .collect(Collectors.joining(", ", "lock table ", " in access share mode")));
  }

  /**
   * Locks the relations one at a time, so that a wait names its table, and returns the statements
   * that succeeded. What LOCK does not accept is locked by selecting no rows from it.
   */
  static List<BoundSql> acquireEach(Link link, List<CatalogTable> tables, List<BoundSql> queries)
      throws SQLException {
    TableLocks locks = new TableLocks(link);
    List<CatalogTable> remaining = new ArrayList<>();
    for (CatalogTable table : tables) {
      if (table.view()
          || !locks.tryAcquire(table.getSubject(), createLockStatement(List.of(table)))) {
        remaining.add(table);
      }
    }
    if (remaining.isEmpty() && queries.isEmpty()) {
      return locks.statements;
    }
    List<String> lockedTables = link.list(EXCLUSIVELY_LOCKED, row -> row.getString(1));
    String blocker =
        lockedTables.isEmpty() ? "a table" : "table " + String.join(" or ", lockedTables);
    for (BoundSql query : queries) {
      locks.tryAcquire(blocker + " in a query", Statements.withoutRows(query));
    }
    for (CatalogTable table : remaining) {
      locks.tryAcquire(
          (table.view() ? blocker + " in " : "") + table.getSubject(),
          Statements.withoutRows(new BoundSql("select from " + table.sql(PostgresDialect.SYNTAX))));
    }
    return locks.statements;
  }

  private boolean tryAcquire(String subject, BoundSql statement) throws SQLException {
    link.execute("savepoint hold");
    try {
      Statements.bind(link, statement);
      link.awaitLock(subject, _ -> link.statement().execute(statement.text() + "; release hold"));
      return statements.add(statement);
    } catch (SQLException e) {
      rethrowSessionFailure(e);
      link.execute("rollback to hold; release hold");
      return false;
    }
  }

  /** Rethrows a lost connection, a deadlock or a cancellation, but no failure of one relation. */
  static void rethrowSessionFailure(SQLException failure) throws SQLException {
    if (String.valueOf(failure.getSQLState()).matches("(08|40|53|57)...|null")) {
      throw failure;
    }
  }
}
