package dev.freshet.source.jdbc.sqlserver;

import dev.freshet.source.jdbc.BoundSql;
import dev.freshet.source.jdbc.CatalogTable;
import dev.freshet.source.jdbc.Link;
import dev.freshet.source.jdbc.Transaction;
import java.sql.SQLException;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.util.Optional;
import java.util.Set;

/** A transaction at the level that {@link Isolation} chooses. */
record SqlServerTransaction(OffsetDateTime time, Optional<Duration> oldestTransaction)
    implements Transaction {
  // Only a transaction that has written to this database has a begin time in it.
  private static final String OLDEST_WRITER =
      """
      select max(datediff(second, t.transaction_begin_time, getdate())) + 1
      from sys.dm_tran_active_transactions t
      join sys.dm_tran_database_transactions d on d.transaction_id = t.transaction_id
      where d.database_id = db_id() and d.database_transaction_begin_time is not null
        and t.transaction_type in (1, 4)
      """;
  private static final Set<Integer> NEEDS_PRIVILEGE = Set.of(229, 262, 297, 300, 371);

  private static final String DATABASE_STATE =
      """
      select iif(snapshot_isolation_state = 1, 1, 0),
        iif(databasepropertyex(name, 'Updateability') = 'READ_ONLY', 1, 0)
      from sys.databases where name = db_name()
      """;

  private record DatabaseState(boolean snapshotAllowed, boolean readOnly) {}

  static Transaction begin(Link link, Isolation isolation) throws SQLException {
    OffsetDateTime time =
        link.list("select sysdatetimeoffset()", row -> row.getObject(1, OffsetDateTime.class))
            .get(0);
    DatabaseState database =
        link.list(DATABASE_STATE, row -> new DatabaseState(row.getBoolean(1), row.getBoolean(2)))
            .getFirst();
    String level = isolation.chooseLevel(database.snapshotAllowed(), database.readOnly());
    // A secondary does not show the transactions of its primary, and one that has written only to
    // memory-optimized tables has no begin time until it commits.
    Optional<Duration> oldest =
        database.readOnly() || !isolation.memoryOptimized().isEmpty()
            ? Optional.empty()
            : Transaction.age(link, OLDEST_WRITER, NEEDS_PRIVILEGE);
    long lockMillis = Math.min(link.getWaitPolicy().lockTimeout().toMillis(), Integer.MAX_VALUE);
    link.execute(
        """
        set xact_abort off; set implicit_transactions off; set deadlock_priority low;
        set textsize 2147483647; set rowcount 0; set lock_timeout %s;
        set transaction isolation level %s; begin transaction
        """
            .formatted(lockMillis, level));
    // In whole seconds, since DATETIME rounds, and no later row may have an earlier time.
    return new SqlServerTransaction(time.withNano(0), oldest);
  }

  @Override
  public Optional<String> findRowSecurity(Link link, Optional<CatalogTable> table, BoundSql probe)
      throws SQLException {
    return SecurityPolicies.read(link).findRowSecurity(table, probe);
  }

  /** Some errors end the transaction. What was read after that would be of another moment. */
  @Override
  public void recover(Link link) throws SQLException {
    boolean intact = false;
    try {
      intact = link.list("select @@trancount", row -> row.getInt(1)).get(0) > 0;
    } finally {
      if (!intact) {
        link.connection().close();
      }
    }
  }

  @Override
  public void end(Link link) throws SQLException {
    link.execute("if @@trancount > 0 rollback; set transaction isolation level read committed");
  }
}
