package dev.freshet.source.jdbc.postgres;

import dev.freshet.definition.Json;
import dev.freshet.source.Condition;
import dev.freshet.source.SourceColumn;
import dev.freshet.source.Tracking;
import dev.freshet.source.jdbc.BoundSql;
import dev.freshet.source.jdbc.CatalogTable;
import dev.freshet.source.jdbc.Link;
import dev.freshet.source.jdbc.Transaction;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * One exported snapshot. TRUNCATE and rewrites do not respect snapshots, so it holds a lock on all
 * that it will read: tables are locked before it is taken, and for what LOCK does not accept it is
 * taken again if a rewrite got in first.
 */
final class PostgresTransaction implements Transaction {
  private static final int JOIN_LOCK_MILLIS = 20;
  // After this, the tables are locked one at a time, so that the wait names its table.
  private static final int COMBINED_LOCK_MILLIS = 100;

  private static final String BEGIN = "begin isolation level repeatable read, read only; ";

  private static final String EXPORT =
      """
      select pg_export_snapshot(), txid_current_snapshot(), exists (select from pg_foreign_table
        where ftrelid in (select relation from pg_lock_status() where pid = pg_backend_pid()));
      """
          + Statements.SAVE;
  private static final String REWRITTEN =
      """
      select 1 from pg_locks l join pg_class c on c.oid = l.relation
      where l.pid = pg_backend_pid() and c.relfilenode not in (0, pg_relation_filenode(c.oid))
      """;

  /** All that it takes to join the snapshot. */
  record Invitation(String exported, SessionSettings settings, List<BoundSql> holds) {
    /**
     * Whoever queues for an exclusive lock waits for this snapshot, which so must not queue too.
     */
    void accept(Link link) throws SQLException {
      StringBuilder script = new StringBuilder(BEGIN);
      script.append("set transaction snapshot ").append(Statements.literal(exported)).append("; ");
      script.append(settings.toSql()).append(settings.shortenLockTimeout(JOIN_LOCK_MILLIS));
      for (BoundSql hold : holds) {
        if (!hold.values().isEmpty()) {
          link.execute(script.toString());
          script.setLength(0);
          Statements.bind(link, hold);
        }
        script.append(hold.text()).append("; ");
      }
      link.execute(script + settings.restoreLockTimeout() + Statements.SAVE);
    }
  }

  private final SourceClock clock;
  private final Optional<ReplayStatus> replay;
  private final boolean readsForeignTable;
  private final Invitation invitation;
  private final RowVersions versions;
  private final Map<CatalogTable, TableTree> trees = new ConcurrentHashMap<>();
  private final Map<CatalogTable, Boolean> completeTrees = new ConcurrentHashMap<>();

  private PostgresTransaction(
      SessionSettings settings,
      SourceClock clock,
      Optional<ReplayStatus> replay,
      List<BoundSql> holds,
      ResultSet export)
      throws SQLException {
    this.clock = clock;
    this.replay = replay;
    this.readsForeignTable = export.getBoolean(3);
    this.invitation = new Invitation(export.getString(1), settings, holds);
    this.versions = new RowVersions(export.getString(2));
  }

  static PostgresTransaction begin(
      Link link, PostgresSessions sessions, List<CatalogTable> tables, List<BoundSql> queries)
      throws SQLException {
    SessionSettings settings = sessions.getSettings(link);
    PostgresTransaction transaction = begin(link, settings, Optional.empty(), tables, queries);
    if (!transaction.clock.isStandby()) {
      return transaction;
    }
    // Replay continues, so only a status from before the snapshot describes the snapshot.
    transaction.end(link);
    return begin(link, settings, ReplayStatus.query(link, sessions), tables, queries);
  }

  private static PostgresTransaction begin(
      Link link,
      SessionSettings settings,
      Optional<ReplayStatus> replay,
      List<CatalogTable> tables,
      List<BoundSql> queries)
      throws SQLException {
    String begin = BEGIN + settings.toSql();
    String start = begin + SourceClock.QUERY + "rollback; " + begin;
    if (queries.isEmpty() && tables.stream().noneMatch(CatalogTable::view)) {
      List<BoundSql> holds =
          tables.isEmpty() ? List.of() : List.of(TableLocks.createLockStatement(tables));
      String lock =
          holds.isEmpty()
              ? ""
              : settings.shortenLockTimeout(COMBINED_LOCK_MILLIS)
                  + holds.getFirst().text()
                  + "; "
                  + settings.restoreLockTimeout();
      try {
        Statement script = link.statement();
        script.execute(start + lock + EXPORT);
        return new PostgresTransaction(
            settings, SourceClock.read(nextRow(script)), replay, holds, nextRow(script));
      } catch (SQLException e) {
        TableLocks.rethrowSessionFailure(e);
        link.execute("rollback");
      }
    }
    while (true) {
      Statement script = link.statement();
      script.execute(start);
      SourceClock clock = SourceClock.read(nextRow(script));
      List<BoundSql> holds = TableLocks.acquireEach(link, tables, queries);
      if (link.list(REWRITTEN, row -> true).isEmpty()) {
        Statement export = link.statement();
        export.execute(EXPORT);
        return new PostgresTransaction(settings, clock, replay, holds, firstRow(export));
      }
      link.execute("rollback");
    }
  }

  /** Moves past the current result, to the first row of the next that has rows. */
  private static ResultSet nextRow(Statement script) throws SQLException {
    while (!script.getMoreResults()) {
      if (script.getUpdateCount() < 0) {
        throw new SQLException("the server left out a result");
      }
    }
    return firstRow(script);
  }

  private static ResultSet firstRow(Statement script) throws SQLException {
    ResultSet result = script.getResultSet();
    result.next();
    return result;
  }

  @Override
  public OffsetDateTime time() {
    return clock.time();
  }

  @Override
  public Optional<Duration> oldestTransaction() {
    return clock.isComplete() && !readsForeignTable
        ? Optional.of(clock.visibleAge())
        : Optional.empty();
  }

  @Override
  public Duration getVisibleTransactionAge() {
    return replay.map(status -> clock.getAge(status.replayedUntil())).orElse(clock.visibleAge());
  }

  @Override
  public Duration getReplicaLag() {
    return replay
        .filter(status -> !status.isCaughtUp())
        .map(status -> clock.getAge(status.replayedUntil()))
        .orElse(Duration.ZERO);
  }

  /** A read through a parent applies the policies of the parent, and none of its partitions'. */
  @Override
  public Optional<String> findRowSecurity(Link link, Optional<CatalogTable> table, BoundSql probe)
      throws SQLException {
    if (table.isEmpty() || table.get().view()) {
      return RowSecurity.find(link, probe);
    }
    return tree(link, table.get()).root().secured()
        ? Optional.of(RowSecurity.describeTable(table.get().name()))
        : Optional.empty();
  }

  @Override
  public void rejectRowSecurity(Link link) throws SQLException {
    RowSecurity.rejectPolicies(link);
  }

  @Override
  public boolean isShareable() {
    return true;
  }

  @Override
  public void join(Link link) throws SQLException {
    invitation.accept(link);
  }

  @Override
  public Optional<String> invitation() {
    return Optional.of(Json.write(invitation));
  }

  @Override
  public List<List<Slice>> split(Link link, CatalogTable table, List<Condition> where, int streams)
      throws SQLException {
    if (table.view()) {
      return List.of();
    }
    TableTree tree = tree(link, table);
    // The look-up selects every column.
    Optional<Slice> lookUp =
        tree.root().readable() ? KeyRanges.byIndex(link, table, where) : Optional.empty();
    if (lookUp.isPresent()) {
      return List.of(List.of(lookUp.get()));
    }
    List<List<Slice>> parts = Splitter.split(tree, where, streams);
    // Counting the whole table would cost more than a read of some rows.
    return parts.isEmpty() || !where.isEmpty() || hasAllRowsInMembers(link, tree)
        ? parts
        : List.of();
  }

  private boolean hasAllRowsInMembers(Link link, TableTree tree) throws SQLException {
    Boolean known = completeTrees.get(tree.table());
    if (known == null) {
      known = tree.hasAllRowsInMembers(link);
      completeTrees.put(tree.table(), known);
    }
    return known;
  }

  @Override
  public Optional<String> rangeCounts(Link link, CatalogTable table, SourceColumn column, int bits)
      throws SQLException {
    return KeyRanges.counts(link, table, column, bits);
  }

  @Override
  public Tracking track(Link link, CatalogTable table, List<Condition> where, Optional<String> mark)
      throws SQLException {
    return versions.track(link, tree(link, table), where, mark);
  }

  private TableTree tree(Link link, CatalogTable table) throws SQLException {
    TableTree tree = trees.get(table);
    if (tree == null) {
      tree = TableTree.of(link, table);
      trees.put(table, tree);
    }
    return tree;
  }

  @Override
  public SQLException explainFailure(SQLException failure) {
    return replay.map(status -> status.conflicts().explainFailure(failure)).orElse(failure);
  }

  @Override
  public void recover(Link link) throws SQLException {
    link.execute(Statements.RESTORE);
  }

  @Override
  public void end(Link link) throws SQLException {
    link.execute("rollback");
  }
}
