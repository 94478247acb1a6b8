package dev.freshet.source.jdbc.oracle;

import dev.freshet.source.Value;
import dev.freshet.source.jdbc.Address;
import dev.freshet.source.jdbc.BoundSql;
import dev.freshet.source.jdbc.CatalogTable;
import dev.freshet.source.jdbc.ColumnMapping;
import dev.freshet.source.jdbc.Dialect;
import dev.freshet.source.jdbc.FilteredObject;
import dev.freshet.source.jdbc.Getters;
import dev.freshet.source.jdbc.Link;
import dev.freshet.source.jdbc.Problem;
import dev.freshet.source.jdbc.Syntax;
import dev.freshet.source.jdbc.Syntax.Feature;
import dev.freshet.source.jdbc.TableLayout;
import dev.freshet.source.jdbc.Transaction;
import dev.freshet.source.jdbc.WithClause;
import dev.freshet.source.jdbc.generic.Drivers;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import oracle.jdbc.OracleConnection;
import org.jspecify.annotations.Nullable;

/** Oracle 12.2 and later, read in one read-only transaction. */
public final class OracleDialect implements Dialect {
  static final Syntax SYNTAX = new Syntax('"', Feature.Q_QUOTES, Feature.HINTS);

  // The driver sets the language and the territory from the JVM's locale, and they set the rest.
  private static final List<String> SETTINGS =
      List.of(
          "alter session set nls_language = 'AMERICAN' nls_territory = 'AMERICA'",
          """
          alter session set nls_sort = binary nls_comp = binary nls_calendar = 'GREGORIAN'
            nls_date_format = 'YYYY-MM-DD HH24:MI:SS'
            nls_timestamp_format = 'YYYY-MM-DD HH24:MI:SS.FF'
            nls_timestamp_tz_format = 'YYYY-MM-DD HH24:MI:SS.FF TZR'
          """);

  // It shows only transactions that have written or locked.
  private static final String OLDEST_WRITER =
      "select ceil((sysdate - min(start_date)) * 86400) + 1 from gv$transaction";
  private static final Set<Integer> NEEDS_PRIVILEGE = Set.of(942, 1031, 41900);

  private static final String CLOCK =
      "select to_char(systimestamp, 'YYYY-MM-DD\"T\"HH24:MI:SSTZH:TZM') from dual";

  // A standby does not show the transactions that are open on its primary.
  private static final String IS_PRIMARY =
      "select 1 from dual where sys_context('userenv', 'database_role') = 'PRIMARY'";

  private record ReadOnly(OffsetDateTime time, Optional<Duration> oldestTransaction)
      implements Transaction {
    @Override
    public Optional<String> findRowSecurity(Link link, Optional<CatalogTable> table, BoundSql probe)
        throws SQLException {
      return FilteredObject.findRowSecurity(
          OracleCatalog.listFilteredObjects(link), table, probe, SYNTAX);
    }
  }

  private final Address address;
  private final Driver driver;

  /** The archive lacks the driver, so this package may use only constants of it. */
  public OracleDialect(Address address, Path drivers) {
    this.address = address;
    this.driver =
        Drivers.accepting(
            new Address(address.name(), OracleUrl.toDriverUrl(address.url()), null, null), drivers);
  }

  @Override
  public Syntax syntax() {
    return SYNTAX;
  }

  @Override
  public Connection connect() throws SQLException {
    OracleUrl.validate(OracleUrl.toDriverUrl(address.url()), driver);
    Properties properties = address.login();
    properties.setProperty(
        OracleConnection.CONNECTION_PROPERTY_LOGIN_TIMEOUT,
        Long.toString(Address.TIMEOUT.toSeconds()));
    properties.setProperty(OracleConnection.CONNECTION_PROPERTY_NET_KEEPALIVE, "true");
    properties.setProperty(OracleConnection.CONNECTION_PROPERTY_THIN_VSESSION_PROGRAM, "freshet");
    // A server that does not know the JVM's zone by name would refuse the login.
    properties.setProperty(OracleConnection.CONNECTION_PROPERTY_TIMEZONE_AS_REGION, "false");
    Connection connection = driver.connect(OracleUrl.toDriverUrl(address.url()), properties);
    if (connection == null) {
      throw new SQLException("the driver does not accept its url");
    }
    try (Statement statement = connection.createStatement()) {
      for (String sql : SETTINGS) {
        statement.execute(sql);
      }
      return connection;
    } catch (SQLException e) {
      connection.close();
      throw e;
    }
  }

  @Override
  public List<CatalogTable> tables(Link link) throws SQLException {
    return OracleCatalog.tables(link);
  }

  @Override
  public Transaction begin(Link link, List<CatalogTable> tables, List<BoundSql> queries)
      throws SQLException {
    OffsetDateTime time = link.list(CLOCK, row -> OffsetDateTime.parse(row.getString(1))).get(0);
    Optional<Duration> oldest =
        link.list(IS_PRIMARY, _ -> true).isEmpty()
            ? Optional.empty()
            : Transaction.age(link, OLDEST_WRITER, NEEDS_PRIVILEGE);
    link.execute(createTimeZoneStatement(address.options().timeZone(), time.getOffset()));
    link.connection().setAutoCommit(false);
    link.execute("set transaction read only");
    return new ReadOnly(time, oldest);
  }

  /** Replaces the JVM's zone with the connection's {@code time_zone}, or else that of SYSDATE. */
  static String createTimeZoneStatement(@Nullable String timeZone, ZoneOffset serverOffset) {
    ZoneId zone = timeZone == null ? serverOffset : ZoneId.of(timeZone).normalized();
    return "alter session set time_zone = '"
        + (zone instanceof ZoneOffset offset ? Getters.text(offset) : zone.getId())
        + "'";
  }

  @Override
  public TableLayout describe(Link link, CatalogTable table) throws SQLException {
    return OracleCatalog.layout(link, table);
  }

  @Override
  public List<ColumnMapping> describe(Link link, BoundSql query) throws SQLException {
    return OracleCatalog.columns(link, query);
  }

  /** Only WITH can name a query's columns, and one WITH cannot be inside another. */
  @Override
  public Derived derive(String query, String name, String nameAndColumns) {
    WithClause parts = WithClause.split(query, SYNTAX);
    String lead = parts.with().isEmpty() ? "with " : parts.with() + ", ";
    return new Derived(lead + nameAndColumns + " as (" + parts.body() + ") ", name);
  }

  @Override
  public String placeholder(Value value, int index) {
    return OracleTypes.placeholder(value);
  }

  @Override
  public void bind(PreparedStatement statement, int index, Value value) throws SQLException {
    OracleTypes.bind(statement, index, value);
  }

  @Override
  public Problem problem(SQLException failure) {
    Problem standard = Problem.of(failure);
    String message =
        standard
            .message()
            .replaceAll("\\s*(https://docs\\.oracle\\.com/\\S*|\\(CONNECTION_ID=[^)]*\\))", "");
    return switch (failure.getErrorCode()) {
      case 1005, 1017, 28000, 28001 -> new Problem(Problem.Kind.LOGIN, message);
      case 12505, 12514 -> new Problem(Problem.Kind.DATABASE, message);
      case 3113, 12170, 12541, 17002, 17008, 17410, 17868, 18714 ->
          new Problem(Problem.Kind.NETWORK, message);
      case 1031, 1045, 41900 -> new Problem(Problem.Kind.PRIVILEGE, message);
      case 18, 20, 54, 60, 4021, 1033, 1034, 1089, 12516, 12519, 12520, 12528 ->
          new Problem(Problem.Kind.BUSY, message);
      case 904, 918 -> new Problem(Problem.Kind.COLUMN, message);
      case 1456, 14551 -> Problem.WRITES;
      case 1466, 8103 -> Problem.TABLE_CHANGED;
      case 1555 ->
          new Problem(
              Problem.Kind.OTHER,
              "the read outlasted the undo data for its snapshot. Raise UNDO_RETENTION");
      default -> new Problem(standard.kind(), message);
    };
  }
}
