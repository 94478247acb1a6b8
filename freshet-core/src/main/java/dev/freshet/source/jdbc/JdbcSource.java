package dev.freshet.source.jdbc;

import dev.freshet.Cancellation;
import dev.freshet.UsageException;
import dev.freshet.lock.Locks;
import dev.freshet.source.Relation;
import dev.freshet.source.Snapshot;
import dev.freshet.source.Source;
import dev.freshet.source.SourceTable;
import dev.freshet.source.WaitPolicy;
import dev.freshet.source.batch.Task;
import dev.freshet.source.jdbc.Pool.Lease;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** Any database that has a dialect. It connects on first use. */
public final class JdbcSource implements Source {
  private static final int PING_SECONDS = 5;
  private static final String CATALOG_SUBJECT = "the catalog";

  private final Address address;
  private final Dialect dialect;
  private final Failures failures;
  private final Catalog catalog;
  private final Pool pool;

  public JdbcSource(Address address, Dialect dialect, int maxConnections, Locks locks) {
    this.address = address;
    this.dialect = dialect;
    this.failures = new Failures(address, dialect);
    this.catalog = new Catalog(address.name(), dialect);
    this.pool = new Pool(address.name(), maxConnections, locks, dialect, failures);
  }

  @Override
  public String product() {
    return briefly(
        link -> {
          DatabaseMetaData database = link.connection().getMetaData();
          return database.getDatabaseProductName()
              + " "
              + database.getDatabaseProductVersion().replaceFirst("(?s)^\\D*([\\d.]+).*", "$1");
        });
  }

  @Override
  public List<SourceTable> tables() {
    return briefly(catalog::list);
  }

  @Override
  public String select(String table, List<String> columns) {
    return briefly(link -> catalog.resolve(link, table).select(columns, dialect.syntax()));
  }

  @Override
  public Snapshot snapshot(List<Relation> relations, WaitPolicy waitPolicy) {
    Started<Transaction> started =
        start(describeRelations(relations), waitPolicy, link -> begin(link, relations));
    Lanes lanes = new Lanes(pool, started.lease(), started.result());
    return new JdbcSnapshot(address, dialect, catalog, failures, started.result(), lanes);
  }

  private static String describeRelations(List<Relation> relations) {
    if (relations.isEmpty()) {
      return CATALOG_SUBJECT;
    }
    String first =
        relations.getFirst() instanceof Relation.Table(String reference)
            ? "table " + reference
            : Described.QUERY_SUBJECT;
    return relations.size() == 1 ? first : first + " and " + (relations.size() - 1) + " more";
  }

  private Transaction begin(Link link, List<Relation> relations) throws SQLException {
    List<CatalogTable> tables = new ArrayList<>();
    List<BoundSql> queries = new ArrayList<>();
    for (Relation relation : relations) {
      if (relation instanceof Relation.Table table) {
        tables.addAll(catalog.candidates(link, table.reference()));
      } else if (relation instanceof Relation.Query query) {
        try {
          queries.add(new UserSql(query, dialect.syntax()).bound(dialect));
        } catch (UsageException e) {
          // It fails again when it is described, and takes no other relation with it.
        }
      }
    }
    return dialect.begin(link, tables, queries);
  }

  private <T> T briefly(Link.Work<T> work) {
    Started<T> started = start(CATALOG_SUBJECT, WaitPolicy.createDefault(), work);
    pool.release(started.lease());
    return started.result();
  }

  private record Started<T>(Lease lease, T result) {}

  /** Does the first work on a connection, and on another if that one had died in the pool. */
  private <T> Started<T> start(String subject, WaitPolicy policy, Link.Work<T> work) {
    while (true) {
      Lease lease = pool.acquire(policy);
      lease.link().setWaitPolicy(policy);
      try (Cancellation.Watch watch = lease.link().cutIfDeaf(Cancellation.current())) {
        return new Started<>(
            lease, new Task<>(() -> run(subject, work, lease)).await(lease.link()::cancel));
      } catch (RuntimeException | Error e) {
        boolean stale =
            !Cancellation.current().isStopped()
                && !lease.isNew()
                && !lease.link().isStalled()
                && !isAlive(lease);
        pool.discard(lease);
        if (!stale) {
          throw e;
        }
      }
    }
  }

  private <T> T run(String subject, Link.Work<T> work, Lease lease) {
    try {
      T result = lease.link().runMonitored(subject, work);
      lease.link().finish();
      return result;
    } catch (SQLException e) {
      throw failures.running(e, List.of(), false);
    }
  }

  private static boolean isAlive(Lease lease) {
    try {
      return lease.link().connection().isValid(PING_SECONDS);
    } catch (SQLException e) {
      return false;
    }
  }

  @Override
  public void close() {
    pool.close();
  }
}
