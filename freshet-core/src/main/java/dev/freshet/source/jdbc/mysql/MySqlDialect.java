package dev.freshet.source.jdbc.mysql;

import dev.freshet.source.Condition;
import dev.freshet.source.Field;
import dev.freshet.source.RowDigest;
import dev.freshet.source.Value;
import dev.freshet.source.batch.Batch;
import dev.freshet.source.jdbc.Address;
import dev.freshet.source.jdbc.BoundSql;
import dev.freshet.source.jdbc.CatalogTable;
import dev.freshet.source.jdbc.ColumnMapping;
import dev.freshet.source.jdbc.Conditions;
import dev.freshet.source.jdbc.Dialect;
import dev.freshet.source.jdbc.Link;
import dev.freshet.source.jdbc.Problem;
import dev.freshet.source.jdbc.Syntax;
import dev.freshet.source.jdbc.TableLayout;
import dev.freshet.source.jdbc.Transaction;
import java.security.cert.CertificateException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import javax.net.ssl.SSLHandshakeException;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** A MariaDB or MySQL server. Neither shares a snapshot, so no read is ever split. */
public final class MySqlDialect implements Dialect {
  private final Address address;
  private final MySqlSessions sessions;

  public MySqlDialect(Address address) {
    this.address = address;
    this.sessions = new MySqlSessions(address);
  }

  @Override
  public Syntax syntax() {
    return sessions.syntax();
  }

  @Override
  public Connection connect() throws SQLException {
    return sessions.open();
  }

  @Override
  public void cut(Connection connection) throws SQLException {
    sessions.cut(connection);
  }

  @Override
  public List<CatalogTable> tables(Link link) throws SQLException {
    return MySqlCatalog.tables(link);
  }

  @Override
  public List<CatalogTable> addAccess(Link link, List<CatalogTable> tables) throws SQLException {
    return MySqlCatalog.addAccess(link, tables);
  }

  @Override
  public Transaction begin(Link link, List<CatalogTable> tables, List<BoundSql> queries)
      throws SQLException {
    sessions.applyLockTimeout(link);
    return MySqlTransaction.begin(link, tables, queries, syntax());
  }

  @Override
  public TableLayout describe(Link link, CatalogTable table) throws SQLException {
    return MySqlCatalog.layout(link, table, syntax());
  }

  @Override
  public List<ColumnMapping> describe(Link link, BoundSql query) throws SQLException {
    return MySqlCatalog.columns(link, query);
  }

  /** MariaDB before 11.7 has no column list for a derived table. */
  @Override
  public Derived derive(String query, String name, String nameAndColumns) {
    return new Derived("with " + nameAndColumns + " as (" + query + ") ", name);
  }

  @Override
  public String limit(String select, int rows) {
    return select + " limit " + rows;
  }

  /** The shift operator is unsigned, division rounds, and DIV truncates towards zero. */
  @Override
  public String shiftRight(String integer, int bits) {
    return "%1$s div %2$s - (%1$s mod %2$s < 0)".formatted(integer, 1L << bits);
  }

  /** A CRC is linear in its input's bits, which the multiplication undoes. */
  @Override
  public Optional<String> hash(List<String> values) {
    return Optional.of(
        values.stream()
            .map(value -> "cast(" + value + " as binary)")
            .collect(
                Collectors.joining(
                    ", ", "mod(crc32(concat_ws(',', ", ")) * 2654435761, 4294967296)")));
  }

  /** In an engine with no snapshots, rows could change between their digest and their read. */
  @Override
  public Optional<RowDigest> digest(
      Link link, CatalogTable table, List<Field> fields, List<String> names, List<String> selected)
      throws SQLException {
    List<String> engine =
        link.list(
            "select engine from information_schema.tables where table_schema = ? and table_name ="
                + " ?",
            row -> String.valueOf(row.getString(1)),
            Objects.requireNonNull(table.schema()),
            table.name());
    return engine.equals(List.of("InnoDB"))
        ? MySqlDigests.of(fields, names, selected)
        : Optional.empty();
  }

  @Override
  public Optional<String> condition(Condition condition, Conditions terms) {
    return MySqlComparisons.sql(condition, terms);
  }

  @Override
  public String placeholder(Value value, int index) {
    return MySqlComparisons.placeholder(value);
  }

  @Override
  public void bind(PreparedStatement statement, int index, Value value) throws SQLException {
    statement.setObject(index, MySqlComparisons.bound(value));
  }

  /** Every column has the same reader, so one instance can walk each row from left to right. */
  @Override
  public void read(Link link, BoundSql sql, List<ColumnMapping.Reader> readers, Batch batch)
      throws SQLException {
    Dialect.super.read(link, sql, Collections.nCopies(readers.size(), new BinaryRows()), batch);
  }

  @Override
  public Problem problem(SQLException failure) {
    Problem standard = Problem.of(failure);
    String message = standard.message().replaceFirst("^\\(conn=\\d+\\) ", "");
    if (message.startsWith("RSA public key is not available")) {
      return new Problem(
          Problem.Kind.LOGIN,
          "this user's authentication plugin needs TLS or the server's RSA public key",
          "Enable TLS on the server and in the url, or set serverRsaPublicKeyFile");
    }
    if (message.contains("ssl not enabled in the server")) {
      return new Problem(
          Problem.Kind.OTHER,
          "its url requires TLS, but the server does not offer TLS",
          "Enable TLS on the server, or remove the url's TLS parameters to accept plaintext");
    }
    if (ExceptionUtils.throwableOfType(failure, CertificateException.class) != null) {
      Set<String> parameters = MySqlUrl.listVerificationParameters(address.url());
      return new Problem(
          Problem.Kind.OTHER,
          "the verification of the server's certificate failed: "
              + message.lines().findFirst().orElseThrow(),
          "Set ssl-ca to the PEM file of its certificate authority and use a host name that the certificate lists, or replace %s with ssl-mode=REQUIRED to encrypt without verification"
              .formatted(
                  parameters.isEmpty() ? "the host's sslMode" : String.join(" and ", parameters)));
    }
    if (ExceptionUtils.throwableOfType(failure, SSLHandshakeException.class) != null) {
      return new Problem(
          Problem.Kind.OTHER,
          "the TLS handshake failed: " + message.lines().findFirst().orElseThrow(),
          "Check that the server accepts the url's tls-version, enabledSslCipherSuites and client"
              + " certificate (keyStore)");
    }
    return switch (failure.getErrorCode()) {
      case 1044, 1142, 1143, 1227, 1345, 1370 -> new Problem(Problem.Kind.PRIVILEGE, message);
      case 1046, 1049 -> new Problem(Problem.Kind.DATABASE, message);
      case 1205 -> new Problem(Problem.Kind.LOCK_TIMEOUT, message);
      case 1298 ->
          new Problem(
              Problem.Kind.OTHER,
              message,
              "Load the server's time zone tables with mariadb-tzinfo-to-sql or"
                  + " mysql_tzinfo_to_sql, or change the connection's time_zone");
      case 1203, 1226 -> new Problem(Problem.Kind.BUSY, message);
      case 1927 -> new Problem(Problem.Kind.NETWORK, message);
      case 1052 -> new Problem(Problem.Kind.COLUMN, message);
      case 1792 -> Problem.WRITES;
      case MySqlTransaction.TABLE_CHANGED -> Problem.TABLE_CHANGED;
      default -> new Problem(standard.kind(), message);
    };
  }
}
