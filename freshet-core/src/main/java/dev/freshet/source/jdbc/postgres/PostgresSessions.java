package dev.freshet.source.jdbc.postgres;

import dev.freshet.FreshetException;
import dev.freshet.source.jdbc.Address;
import dev.freshet.source.jdbc.Link;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collections;
import java.util.Map;
import java.util.Properties;
import java.util.WeakHashMap;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;
import org.postgresql.Driver;
import org.postgresql.PGConnection;
import org.postgresql.PGProperty;

/** Opens the connections of one source, and reads the server's defaults for each. */
final class PostgresSessions {
  private static final int CANCEL_TIMEOUT_SECONDS = 3;

  // The DateStyle that the driver sends overrides that of the role and the database, but keeps the
  // order in the server's configuration.
  private static final String DEFAULTS =
      """
      select pg_backend_pid(), name, current_setting(name), millis, (
        select case when style ~* 'ymd' then 'YMD' when style ~* 'mdy|us|noneuro' then 'MDY'
          when style ~* 'dmy|euro|german' then 'DMY' end
        from pg_db_role_setting, unnest(setconfig) style
        where style ~* '^datestyle='
          and setrole in (0, (select oid from pg_roles where rolname = session_user))
          and setdatabase in (0, (select oid from pg_database where datname = current_database()))
        order by setrole desc, setdatabase desc limit 1),
        current_setting('client_connection_check_interval', true) = '0' and version() ~ '-linux'
      from unnest(array['lock_timeout', 'statement_timeout']) name,
        lateral (select nullif(extract(epoch from current_setting(name)::interval), 0) * 1000) t(millis)
      order by millis nulls last limit 1
      """;

  // The driver logs a URL that it cannot parse, password and all.
  private static final Logger DRIVER_LOG = Logger.getLogger("org.postgresql");

  /**
   * What the server sets for a session.
   *
   * @param lockLimit the shorter of its lock_timeout and statement_timeout, as {@code name = value}
   * @param lockLimitMillis 0 if it sets neither
   * @param dateOrder that of the role or the database, if either sets one
   * @param needsClientCheck whether client_connection_check_interval exists, is off and can be set.
   *     Version 14 accepts it only on Linux, and no version accepts it on Windows.
   */
  private record Defaults(
      int backendPid,
      String lockLimit,
      long lockLimitMillis,
      @Nullable String dateOrder,
      boolean needsClientCheck) {}

  private final Address address;
  private final PostgresUrl url;
  private final Map<Connection, Defaults> defaults =
      Collections.synchronizedMap(new WeakHashMap<>());

  PostgresSessions(Address address) {
    DRIVER_LOG.setLevel(Level.OFF);
    this.address = address;
    this.url = PostgresUrl.parse(address, System.getenv());
  }

  PostgresUrl getUrl() {
    return url;
  }

  Connection open() throws SQLException {
    Properties properties = address.login();
    int seconds = (int) Address.TIMEOUT.toSeconds();
    PGProperty.CONNECT_TIMEOUT.set(properties, seconds);
    PGProperty.LOGIN_TIMEOUT.set(properties, seconds);
    PGProperty.CANCEL_SIGNAL_TIMEOUT.set(properties, CANCEL_TIMEOUT_SECONDS);
    PGProperty.TCP_KEEP_ALIVE.set(properties, true);
    PGProperty.APPLICATION_NAME.set(properties, SessionSettings.APPLICATION);
    PGProperty.ASSUME_MIN_SERVER_VERSION.set(properties, "10");
    // The driver's text for a value that came in binary would go through the JVM's zone.
    PGProperty.BINARY_TRANSFER.set(properties, false);
    // A pooler may give each transaction another backend, which has other prepared statements.
    PGProperty.PREPARE_THRESHOLD.set(properties, 0);
    properties.putAll(url.parameters());
    StartupFilter.install(properties);
    return new Driver().connect(url.location(), properties);
  }

  /** The settings for a snapshot on {@code link}, which must be in no transaction. */
  SessionSettings getSettings(Link link) throws SQLException {
    Defaults server = getDefaults(link);
    long lockMillis = link.getWaitPolicy().lockTimeout().toMillis();
    if (server.lockLimitMillis() > 0 && server.lockLimitMillis() < lockMillis) {
      lockMillis = server.lockLimitMillis();
      link.setSourceLockLimit(server.lockLimit());
    }
    return new SessionSettings(
        link.connection().getMetaData().getDatabaseMajorVersion(),
        getTimeZone(link),
        server.dateOrder(),
        Math.clamp(lockMillis, 1, Integer.MAX_VALUE),
        server.needsClientCheck());
  }

  private Defaults getDefaults(Link link) throws SQLException {
    Defaults known = defaults.get(link.connection());
    if (known != null) {
      return known;
    }
    Defaults server =
        link.list(
                DEFAULTS,
                row ->
                    new Defaults(
                        row.getInt(1),
                        row.getString(2) + " = " + row.getString(3),
                        row.getLong(4),
                        row.getString(5),
                        row.getBoolean(6)))
            .getFirst();
    defaults.put(link.connection(), server);
    PGConnection connection = link.connection().unwrap(PGConnection.class);
    // A pooler announces a process id of its own, since it has to route cancellations.
    if (connection.getBackendPID() == server.backendPid()
        && !url.has(PGProperty.PREPARE_THRESHOLD)) {
      connection.setPrepareThreshold(
          Integer.parseInt(PGProperty.PREPARE_THRESHOLD.getDefaultValue()));
    }
    return server;
  }

  private String getTimeZone(Link link) throws SQLException {
    String configured = address.options().timeZone();
    if (configured != null) {
      return configured;
    }
    String reported = link.connection().unwrap(PGConnection.class).getParameterStatus("TimeZone");
    if (reported == null || !StartupFilter.isSupported(url)) {
      throw new FreshetException(
          "cannot determine the time zone of %s through this kind of connection. Set the connection's time_zone to what \"show timezone\" prints in psql"
              .formatted(address.name()));
    }
    return reported;
  }
}
