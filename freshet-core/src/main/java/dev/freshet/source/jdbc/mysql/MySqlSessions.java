package dev.freshet.source.jdbc.mysql;

import dev.freshet.source.jdbc.Address;
import dev.freshet.source.jdbc.Getters;
import dev.freshet.source.jdbc.Link;
import dev.freshet.source.jdbc.Syntax;
import dev.freshet.source.jdbc.Syntax.Feature;
import java.net.Socket;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;
import org.mariadb.jdbc.Configuration;
import org.mariadb.jdbc.Driver;

/**
 * Opens read-only sessions. They keep the server's zone and its way of reading SQL, so that users'
 * SQL means what it does in their own client, but none of its defaults that cut or alter a result.
 */
final class MySqlSessions {
  // Only MariaDB runs the /*M! comments, and only MySQL the others.
  private static final String SETTINGS =
      """
      set @freshet_lock_timeout = @@lock_wait_timeout,
        @freshet_statement_timeout = 0 /*M! + @@max_statement_time */
          /*!50708 + @@max_execution_time / 1000 */,
        session completion_type = 0, sql_auto_is_null = 0,
        sql_select_limit = 18446744073709551615, sql_big_selects = 1,
        group_concat_max_len = 1073741824, net_write_timeout = 86400, wait_timeout = 86400
        /*M!100304 , max_statement_time = 0, idle_transaction_timeout = 0,
          idle_readonly_transaction_timeout = 0 */
        /*!50708 , max_execution_time = 0 */
      """;
  private static final Set<String> UNWANTED_MODES =
      Set.of("PAD_CHAR_TO_FULL_LENGTH", "EMPTY_STRING_IS_NULL", "MSSQL");

  /** The shorter of a server's own limits on a lock wait and on a whole statement. */
  private record LockLimit(long seconds, String setting) {
    static LockLimit of(long lockSeconds, long statementSeconds) {
      return statementSeconds > 0 && statementSeconds < lockSeconds
          ? new LockLimit(statementSeconds, "statement timeout of " + statementSeconds + "s")
          : new LockLimit(lockSeconds, "lock_wait_timeout = " + lockSeconds + "s");
    }
  }

  static {
    Packets.registerVectorType();
  }

  private final Address address;
  private final Map<Connection, Socket> sockets = Collections.synchronizedMap(new WeakHashMap<>());
  // As the first session found it: SQL that was checked under one mode must not run under another.
  private @Nullable List<String> mode;
  private volatile LockLimit serverLockLimit = LockLimit.of(Long.MAX_VALUE, 0);

  MySqlSessions(Address address) {
    this.address = address;
  }

  /** The server's, once a session has been opened. */
  synchronized Syntax syntax() {
    Set<Feature> features =
        EnumSet.of(Feature.BACKTICK_NAMES, Feature.HASH_COMMENTS, Feature.EXECUTABLE_COMMENTS);
    if (mode == null || !mode.contains("NO_BACKSLASH_ESCAPES")) {
      features.add(Feature.BACKSLASH_ESCAPES);
    }
    if (mode == null || !mode.contains("ANSI_QUOTES")) {
      features.add(Feature.DOUBLE_QUOTED_STRINGS);
    }
    return new Syntax('`', features);
  }

  Connection open() throws SQLException {
    OwnSockets.take();
    Connection connection = Driver.connect(configuration());
    OwnSockets.take().ifPresent(socket -> sockets.put(connection, socket));
    try (Statement statement = connection.createStatement()) {
      statement.execute(SETTINGS);
      statement.execute("set session transaction isolation level repeatable read, read only");
      ResultSet defaults =
          statement.executeQuery(
              "select @@sql_mode, @freshet_lock_timeout, ceil(@freshet_statement_timeout)");
      defaults.next();
      String found = defaults.getString(1);
      serverLockLimit = LockLimit.of(defaults.getLong(2), defaults.getLong(3));
      statement.execute("set session sql_mode = '" + String.join(",", adopt(found)) + "'");
      setTimeZone(connection);
      return connection;
    } catch (SQLException e) {
      connection.close();
      throw e;
    }
  }

  /** Limits lock waits to the link's {@code lock_timeout}, or to the server's limit if shorter. */
  void applyLockTimeout(Link link) throws SQLException {
    long seconds = Math.max(1, link.getWaitPolicy().lockTimeout().toSeconds());
    LockLimit limit = serverLockLimit;
    if (limit.seconds() < seconds) {
      seconds = limit.seconds();
      link.setSourceLockLimit(limit.setting());
    }
    link.execute(
        "set session lock_wait_timeout = %1$s, innodb_lock_wait_timeout = %1$s".formatted(seconds));
  }

  /** A zone with a fixed offset is sent as that offset, which needs no time zone tables. */
  private void setTimeZone(Connection connection) throws SQLException {
    String name = address.options().timeZone();
    if (name == null) {
      return;
    }
    String zone =
        ZoneId.of(name).normalized() instanceof ZoneOffset offset ? Getters.text(offset) : name;
    try (PreparedStatement statement = connection.prepareStatement("set session time_zone = ?")) {
      statement.setString(1, zone);
      statement.execute();
    }
  }

  void cut(Connection connection) throws SQLException {
    IOUtils.closeQuietly(sockets.get(connection));
    connection.abort(Runnable::run);
  }

  private synchronized List<String> adopt(String found) {
    if (mode == null) {
      mode = Stream.of(found.split(",", -1)).filter(it -> !UNWANTED_MODES.contains(it)).toList();
    }
    return mode;
  }

  /** The driver lets a URL override properties, so what must hold is set after parsing. */
  private Configuration configuration() throws SQLException {
    Properties defaults = new Properties();
    defaults.setProperty("socketFactory", OwnSockets.class.getName());
    defaults.setProperty("connectTimeout", Long.toString(Address.TIMEOUT.toMillis()));
    Configuration given = MySqlUrl.parse(address.url(), defaults);
    return given.toBuilder()
        .user(address.user() == null ? given.user() : address.user())
        .password(address.password() == null ? given.password() : address.password())
        // The driver would otherwise authenticate before it rejects an untrusted certificate.
        .deferCertificateValidation(false)
        .useServerPrepStmts(true)
        .cachePrepStmts(false)
        .allowMultiQueries(false)
        .allowLocalInfile(false)
        .createDatabaseIfNotExist(false)
        .initSql(null)
        .autocommit(true)
        .transactionReplay(false)
        .dumpQueriesOnException(false)
        .tinyInt1isBit(false)
        .yearIsDateType(false)
        .timezone(null)
        .forceConnectionTimeZoneToSession(false)
        .pureLocalDateTime(true)
        .build();
  }
}
