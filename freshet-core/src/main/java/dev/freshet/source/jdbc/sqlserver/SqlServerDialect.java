package dev.freshet.source.jdbc.sqlserver;

import com.microsoft.sqlserver.jdbc.SQLServerDriver;
import dev.freshet.FreshetException;
import dev.freshet.source.Value;
import dev.freshet.source.jdbc.Address;
import dev.freshet.source.jdbc.BoundSql;
import dev.freshet.source.jdbc.CatalogTable;
import dev.freshet.source.jdbc.ColumnMapping;
import dev.freshet.source.jdbc.Dialect;
import dev.freshet.source.jdbc.JavaValues;
import dev.freshet.source.jdbc.Lexer;
import dev.freshet.source.jdbc.Link;
import dev.freshet.source.jdbc.Problem;
import dev.freshet.source.jdbc.Syntax;
import dev.freshet.source.jdbc.Syntax.Feature;
import dev.freshet.source.jdbc.TableLayout;
import dev.freshet.source.jdbc.Token;
import dev.freshet.source.jdbc.Transaction;
import dev.freshet.source.jdbc.WithClause;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Properties;
import java.util.logging.Level;
import java.util.logging.Logger;

/**
 * SQL Server 2012 and later. It has no read-only transaction, so a user's query runs only as a
 * derived table, where the grammar admits nothing that writes.
 */
public final class SqlServerDialect implements Dialect {
  static final Syntax SYNTAX =
      new Syntax('[', Feature.BRACKET_NAMES, Feature.DOUBLED_BRACKETS, Feature.NESTED_COMMENTS);

  // The driver warns on standard error of what it also throws.
  private static final Logger DRIVER_LOG = Logger.getLogger("com.microsoft.sqlserver.jdbc");

  private final Address address;
  private final SqlServerCatalog catalog = new SqlServerCatalog();

  public SqlServerDialect(Address address) {
    this.address = address;
    DRIVER_LOG.setLevel(Level.OFF);
  }

  @Override
  public Syntax syntax() {
    return SYNTAX;
  }

  /** This driver lets properties override the URL. */
  @Override
  public Connection connect() throws SQLException {
    if (address.options().timeZone() != null) {
      throw new FreshetException(
          "SQL Server has no session time zone, so the time_zone of %s cannot apply. Remove it, and convert with AT TIME ZONE in a query"
              .formatted(address.name()));
    }
    String url = SqlServerUrl.toDriverUrl(address.url());
    SqlServerUrl.validate(url);
    Properties properties = address.login();
    if (!url.toLowerCase(Locale.ROOT).contains(";logintimeout=")) {
      properties.setProperty("loginTimeout", Long.toString(Address.TIMEOUT.toSeconds()));
    }
    properties.setProperty("applicationName", "freshet");
    properties.setProperty("responseBuffering", "adaptive");
    properties.setProperty("selectMethod", "direct");
    properties.setProperty("sendStringParametersAsUnicode", "true");
    // A session that came back by itself would be outside its snapshot.
    properties.setProperty("connectRetryCount", "0");
    Connection connection = new SQLServerDriver().connect(url, properties);
    if (connection == null) {
      throw new SQLException("the driver does not accept its url");
    }
    return connection;
  }

  @Override
  public List<CatalogTable> tables(Link link) throws SQLException {
    return catalog.tables(link);
  }

  @Override
  public List<CatalogTable> addAccess(Link link, List<CatalogTable> tables) throws SQLException {
    return SqlServerCatalog.addAccess(link, tables);
  }

  @Override
  public String getFromClause(CatalogTable table) {
    return table.sql(SYNTAX) + catalog.getHint(table);
  }

  @Override
  public Transaction begin(Link link, List<CatalogTable> tables, List<BoundSql> queries)
      throws SQLException {
    List<CatalogTable> memoryOptimized =
        tables.stream().filter(catalog::isMemoryOptimized).toList();
    return SqlServerTransaction.begin(
        link, new Isolation(address, memoryOptimized, tables.size() + queries.size()));
  }

  @Override
  public TableLayout describe(Link link, CatalogTable table) throws SQLException {
    return catalog.layout(link, table);
  }

  @Override
  public List<ColumnMapping> describe(Link link, BoundSql query) throws SQLException {
    return SqlServerCatalog.columns(link, query.text());
  }

  /** WITH must start the statement, and ORDER BY needs TOP or OFFSET in a derived table. */
  @Override
  public Derived derive(String query, String name, String nameAndColumns) {
    WithClause parts = WithClause.split(query, SYNTAX);
    boolean ordered = false;
    boolean limited = false;
    for (Token token : Lexer.tokens(parts.body(), SYNTAX)) {
      if (token.depth() == 0) {
        ordered |= token.is("order");
        limited |=
            token.is("top")
                || (ordered && (token.is("rows") || token.is("row") || token.is("for")));
      }
    }
    return new Derived(
        parts.with().isEmpty() ? "" : parts.with() + " ",
        "(" + parts.body() + (ordered && !limited ? " offset 0 rows" : "") + ") " + nameAndColumns);
  }

  @Override
  public String limit(String select, int rows) {
    return "select top (" + rows + ") " + select.substring("select ".length());
  }

  /** Division truncates towards zero, and a large literal is a decimal. */
  @Override
  public String shiftRight(String integer, int bits) {
    return "(cast(%1$s as bigint) & cast(-%2$s as bigint)) / cast(%2$s as bigint)"
        .formatted(integer, 1L << bits);
  }

  @Override
  public String countAll() {
    return "count_big(*)";
  }

  @Override
  public String placeholder(Value value, int index) {
    return SqlServerTypes.placeholder(value);
  }

  @Override
  public void bind(PreparedStatement statement, int index, Value value) throws SQLException {
    statement.setString(index, JavaValues.textWithFullOffset(value));
  }

  @Override
  public Problem problem(SQLException failure) {
    Problem standard = Problem.of(failure);
    String message = standard.message().replaceFirst("\\s*ClientConnectionId:.*", "");
    if (message.contains("PKIX path")) {
      return new Problem(
          Problem.Kind.OTHER,
          "the server's certificate is not trusted. Name it with trustStore, or accept any with"
              + " trustServerCertificate=true");
    }
    return switch (failure.getErrorCode()) {
      case 18456, 18486, 18487, 18488 -> new Problem(Problem.Kind.LOGIN, message);
      case 4060 -> new Problem(Problem.Kind.DATABASE, message);
      case 229, 230, 916 -> new Problem(Problem.Kind.PRIVILEGE, message);
      case 207, 209, 4104 -> new Problem(Problem.Kind.COLUMN, message);
      case 102, 156, 195, 208, 1033, 4145 -> new Problem(Problem.Kind.SQL, message);
      case 1222 -> new Problem(Problem.Kind.LOCK_TIMEOUT, message);
      case 41332, 41333, 41368 ->
          new Problem(
              Problem.Kind.OTHER,
              message,
              "Read a memory-optimized table with a dataset's table key, not through a query or a"
                  + " view");
      case 1205, 10928, 40197, 40501, 40613 -> new Problem(Problem.Kind.BUSY, message);
      case 3961 -> Problem.TABLE_CHANGED;
      default ->
          new Problem(
              standard.kind(), message.replaceFirst("(?s)\\. Verify the connection prop.*", "\""));
    };
  }
}
