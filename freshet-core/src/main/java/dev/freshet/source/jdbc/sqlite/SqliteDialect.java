package dev.freshet.source.jdbc.sqlite;

import dev.freshet.FreshetException;
import dev.freshet.UsageException;
import dev.freshet.source.Condition;
import dev.freshet.source.Value;
import dev.freshet.source.jdbc.Address;
import dev.freshet.source.jdbc.BoundSql;
import dev.freshet.source.jdbc.CatalogTable;
import dev.freshet.source.jdbc.ColumnMapping;
import dev.freshet.source.jdbc.Conditions;
import dev.freshet.source.jdbc.Dialect;
import dev.freshet.source.jdbc.Link;
import dev.freshet.source.jdbc.Problem;
import dev.freshet.source.jdbc.Syntax;
import dev.freshet.source.jdbc.Syntax.Feature;
import dev.freshet.source.jdbc.TableLayout;
import dev.freshet.source.jdbc.Transaction;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.sqlite.JDBC;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteConnection;
import org.sqlite.SQLiteLimits;
import org.sqlite.SQLiteOpenMode;

/** A SQLite file, read in one transaction on one connection. */
public final class SqliteDialect implements Dialect {
  // SQLite takes an unknown name in double quotes for a string, but never one in backticks.
  static final Syntax SYNTAX = new Syntax('`', Feature.BACKTICK_NAMES, Feature.BRACKET_NAMES);

  // Such as db.example.com:5432/shop, or libpq's "host=db dbname=shop".
  private static final Pattern SERVER_ADDRESS =
      Pattern.compile("[\\w\\]]:\\d{2,5}(/[^/]*)?$|\\b(host|dbname)=");

  private final Address address;
  private final Path file;

  /** The stamp of the file before each connection opened it. */
  private final Map<Connection, String> stamps = Collections.synchronizedMap(new WeakHashMap<>());

  public SqliteDialect(Address address) {
    this.address = address;
    String zone = address.options().timeZone();
    if (zone != null && !ZoneId.of(zone).normalized().equals(ZoneOffset.UTC)) {
      throw new UsageException(
          "%s has time_zone %s, but SQLite evaluates SQL in UTC. Remove time_zone"
              .formatted(address.name(), zone));
    }
    String location = address.url().substring("jdbc:sqlite:".length());
    try {
      this.file =
          location.startsWith("file:/")
              ? Path.of(URI.create(location.replaceFirst("\\?.*", "").replace(" ", "%20")))
              : Path.of(location.replaceFirst("^(file:|//)", "").replaceFirst("\\?\\w+=.*", ""));
    } catch (IllegalArgumentException e) {
      throw new UsageException("the url of " + address.name() + " is not a path. Correct it", e);
    }
  }

  @Override
  public Syntax syntax() {
    return SYNTAX;
  }

  @Override
  public Connection connect() throws SQLException {
    if (!Files.isRegularFile(file)) {
      if (SERVER_ADDRESS.matcher(file.toString()).find()) {
        throw new FreshetException(
            "cannot connect to %s: its url has no scheme. Write it as postgresql://user@host:port/database, or likewise with mysql://, sqlserver:// or oracle://"
                .formatted(address.name()));
      }
      // What is taken for a path may be a mistyped URL, with a password in it.
      String shown = file.toString().matches("(?s).*[@=].*") ? "at its url" : file.toString();
      throw new FreshetException(
          "cannot connect to %s: there is no SQLite file %s. Check its url"
              .formatted(address.name(), shown));
    }
    Optional<String> stamp = FileStamp.of(file);
    SQLiteConfig config = new SQLiteConfig();
    config.setReadOnly(true);
    config.setOpenMode(SQLiteOpenMode.OPEN_URI);
    // The driver serializes all calls itself.
    config.setOpenMode(SQLiteOpenMode.NOMUTEX);
    // LockWait does the waiting, once the timeout of a snapshot is known.
    config.setBusyTimeout(0);
    SQLiteConnection connection =
        JDBC.createConnection("jdbc:sqlite:" + file.toUri(), config.toProperties());
    try (Statement statement = connection.createStatement()) {
      connection.setLimit(SQLiteLimits.SQLITE_LIMIT_ATTACHED, 0);
      HashFunction.install(connection);
      statement.execute("pragma query_only = on");
      requireDatabase(statement);
      stamp.ifPresent(it -> stamps.put(connection, it));
      return connection;
    } catch (SQLException e) {
      connection.close();
      throw e;
    }
  }

  /** Fails for a file of another format. One that SQLite has locked is a database. */
  private void requireDatabase(Statement statement) throws SQLException {
    try {
      statement.execute("pragma schema_version");
    } catch (SQLException e) {
      if (problem(e).kind() != Problem.Kind.LOCK_TIMEOUT) {
        throw e;
      }
    }
  }

  /** Opening costs little, and an open connection would go on reading a file that was replaced. */
  @Override
  public boolean keepsConnections() {
    return false;
  }

  @Override
  public List<CatalogTable> tables(Link link) throws SQLException {
    return LockWait.run(link, SqliteCatalog::tables);
  }

  @Override
  public List<CatalogTable> addAccess(Link link, List<CatalogTable> tables) throws SQLException {
    return LockWait.run(link, _ -> SqliteCatalog.addAccess(link, tables));
  }

  @Override
  public Transaction begin(Link link, List<CatalogTable> tables, List<BoundSql> queries)
      throws SQLException {
    Optional<String> stamp = Optional.ofNullable(stamps.get(link.connection()));
    return LockWait.run(link, _ -> SqliteTransaction.begin(link, file, stamp));
  }

  @Override
  public TableLayout describe(Link link, CatalogTable table) throws SQLException {
    return SqliteCatalog.layout(link, table);
  }

  @Override
  public List<ColumnMapping> describe(Link link, BoundSql query) throws SQLException {
    return SqliteCatalog.columns(link, query, name -> false);
  }

  @Override
  public Derived derive(String query, String name, String nameAndColumns) {
    return new Derived("with " + nameAndColumns + " as (" + query + ") ", name);
  }

  @Override
  public String limit(String select, int rows) {
    return select + " limit " + rows;
  }

  @Override
  public String shiftRight(String integer, int bits) {
    return integer + " >> " + bits;
  }

  @Override
  public Optional<String> hash(List<String> values) {
    return Optional.of(
        values.stream()
            .map(value -> "quote(" + value + ")")
            .collect(Collectors.joining(" || ", HashFunction.NAME + "(", ")")));
  }

  @Override
  public List<String> rowAddress() {
    return List.of("_rowid_");
  }

  @Override
  public Optional<String> condition(Condition condition, Conditions terms) {
    return SqliteComparisons.sql(condition, terms);
  }

  @Override
  public void bind(PreparedStatement statement, int index, Value value) throws SQLException {
    statement.setObject(index, SqliteComparisons.stored(value));
  }

  @Override
  public Problem problem(SQLException failure) {
    Optional<String> missingExtension = SqliteCatalog.describeMissingExtension(failure);
    if (missingExtension.isPresent()) {
      return new Problem(
          Problem.Kind.OTHER,
          missingExtension.get(),
          "Remove the dataset, or copy the rows into an ordinary table");
    }
    String message =
        String.valueOf(failure.getMessage())
            .replaceFirst("(?s)^\\[SQLITE_\\w+\\] .*?\\((.*)\\)$", "$1");
    if (message.startsWith("no such column") || message.startsWith("ambiguous column")) {
      return new Problem(Problem.Kind.COLUMN, message);
    }
    if (message.endsWith(" is locked")) {
      return new Problem(Problem.Kind.LOCK_TIMEOUT, message);
    }
    boolean mistake = message.startsWith("no such") || message.contains("syntax error");
    return new Problem(mistake ? Problem.Kind.SQL : Problem.Kind.OTHER, message);
  }
}
