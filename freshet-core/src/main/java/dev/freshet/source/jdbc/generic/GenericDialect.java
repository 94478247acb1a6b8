package dev.freshet.source.jdbc.generic;

import static java.sql.Connection.TRANSACTION_REPEATABLE_READ;
import static java.sql.Connection.TRANSACTION_SERIALIZABLE;

import dev.freshet.FreshetException;
import dev.freshet.source.jdbc.Address;
import dev.freshet.source.jdbc.BoundSql;
import dev.freshet.source.jdbc.CatalogTable;
import dev.freshet.source.jdbc.ColumnMapping;
import dev.freshet.source.jdbc.Dialect;
import dev.freshet.source.jdbc.Link;
import dev.freshet.source.jdbc.ResultColumn;
import dev.freshet.source.jdbc.Syntax;
import dev.freshet.source.jdbc.Syntax.Feature;
import dev.freshet.source.jdbc.TableLayout;
import dev.freshet.source.jdbc.Transaction;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.Driver;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Properties;
import java.util.Set;

/** Standard SQL through any driver, in the strictest transaction that the driver offers. */
public final class GenericDialect implements Dialect {
  // The standard has only the first, and many databases have only the second.
  private static final List<String> CLOCKS =
      List.of("values current_timestamp", "select current_timestamp");

  /** The URL schemes of databases whose serializable transactions lock the rows that they read. */
  private static final Set<String> LOCKING_SCHEMES =
      Set.of("as400", "db2", "derby", "informix-sqli", "jtds", "sybase");

  private final Address address;
  private final Driver driver;
  private volatile Syntax syntax = new Syntax('"');

  public GenericDialect(Address address, Path drivers) {
    this.address = address;
    this.driver = Drivers.accepting(address, drivers);
  }

  @Override
  public Syntax syntax() {
    return syntax;
  }

  @Override
  public Connection connect() throws SQLException {
    Properties properties = address.login();
    if (address.scheme().equals("h2") && !address.url().matches("(?is).*;ifexists=.*")) {
      // Its driver would create the database that a misspelt URL names.
      properties.setProperty("IFEXISTS", "TRUE");
    }
    Connection connection = driver.connect(address.url(), properties);
    try {
      DatabaseMetaData database = connection.getMetaData();
      if ("`".equals(database.getIdentifierQuoteString())) {
        syntax = new Syntax('`', Feature.BACKTICK_NAMES);
      }
      for (int level : List.of(TRANSACTION_SERIALIZABLE, TRANSACTION_REPEATABLE_READ)) {
        if (database.supportsTransactionIsolationLevel(level)) {
          attempt(() -> connection.setTransactionIsolation(level));
          break;
        }
      }
      attempt(() -> connection.setReadOnly(true));
      setTimeZone(connection);
      return connection;
    } catch (SQLException e) {
      connection.close();
      throw e;
    }
  }

  private void setTimeZone(Connection connection) throws SQLException {
    String zone = address.options().timeZone();
    if (zone == null) {
      return;
    }
    try (Statement statement = connection.createStatement()) {
      statement.execute("set time zone '" + ZoneId.of(zone).getId() + "'");
    } catch (SQLException e) {
      throw new SQLException(
          "the database rejects SET TIME ZONE, so remove the connection's time_zone: "
              + e.getMessage(),
          e);
    }
  }

  /** Fails for a database that locks what it reads, unless the connection allows that. */
  static void checkBlockingAllowed(Address address) {
    if (LOCKING_SCHEMES.contains(address.scheme()) && !address.options().mayBlockWriters()) {
      throw new FreshetException(
          "a consistent read of %s locks its rows, which would block its writers until the update ends. To accept that, set block_writers: allow on the connection"
              .formatted(address.name()));
    }
  }

  /** An embedded database keeps other programs out of its files while it is open. */
  @Override
  public boolean keepsConnections() {
    return false;
  }

  @Override
  public List<CatalogTable> tables(Link link) throws SQLException {
    return GenericCatalog.tables(link.connection());
  }

  @Override
  public Transaction begin(Link link, List<CatalogTable> tables, List<BoundSql> queries)
      throws SQLException {
    checkBlockingAllowed(address);
    OffsetDateTime time = now(link).truncatedTo(ChronoUnit.SECONDS);
    if (!link.connection().getMetaData().supportsTransactions()) {
      return new NoTransaction(time);
    }
    link.connection().setAutoCommit(false);
    // A snapshot commonly starts with the first read, and not with the transaction.
    for (CatalogTable table : tables) {
      if (!table.view()) {
        attempt(() -> link.execute(limit("select 1 from " + table.sql(syntax), 1)));
      }
    }
    return () -> time;
  }

  private record NoTransaction(OffsetDateTime time) implements Transaction {
    @Override
    public void end(Link link) {}
  }

  private static OffsetDateTime now(Link link) {
    for (String sql : CLOCKS) {
      try {
        return link.list(sql, row -> row.getObject(1, OffsetDateTime.class)).get(0);
      } catch (SQLException e) {
        // It does not know this statement, or its clock has no zone.
      }
    }
    return OffsetDateTime.now(ZoneOffset.UTC);
  }

  @Override
  public TableLayout describe(Link link, CatalogTable table) throws SQLException {
    List<ColumnMapping> columns =
        describe(link, new BoundSql("select * from " + table.sql(syntax)));
    return GenericCatalog.layout(link.connection(), table, columns);
  }

  @Override
  public List<ColumnMapping> describe(Link link, BoundSql query) throws SQLException {
    return ResultColumn.of(link, query).stream().map(GenericTypes::mapping).toList();
  }

  /** The standard does not allow a limit of no rows. */
  @Override
  public String limit(String select, int rows) {
    return Dialect.super.limit(select, Math.max(rows, 1));
  }

  private interface Step {
    void run() throws SQLException;
  }

  /** For what a driver is free to refuse, and what is reported later if it matters. */
  private static void attempt(Step step) {
    try {
      step.run();
    } catch (SQLException e) {
      // The transaction is rolled back in any case.
    }
  }
}
