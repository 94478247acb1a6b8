package dev.freshet.source;

import dev.freshet.access.Login;
import dev.freshet.engine.Session;
import dev.freshet.lock.Locks;
import dev.freshet.source.batch.Transfer;
import dev.freshet.source.jdbc.Address;
import dev.freshet.source.jdbc.Dialect;
import dev.freshet.source.jdbc.JdbcSource;
import dev.freshet.source.jdbc.SharedRead;
import dev.freshet.source.jdbc.generic.GenericDialect;
import dev.freshet.source.jdbc.mysql.MySqlDialect;
import dev.freshet.source.jdbc.oracle.OracleDialect;
import dev.freshet.source.jdbc.postgres.PostgresDialect;
import dev.freshet.source.jdbc.sqlite.SqliteDialect;
import dev.freshet.source.jdbc.sqlserver.SqlServerDialect;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** The one place that knows every dialect. Only the driver in use is loaded. */
public final class Sources {
  /**
   * A connection's definition, with its secrets resolved.
   *
   * @param name what messages call it, and what its limit is counted by
   * @param drivers a directory of further JDBC drivers, which need not exist
   */
  public record Settings(
      String name,
      String url,
      @Nullable String user,
      @Nullable String password,
      int maxConnections,
      SessionOptions sessionOptions,
      Path drivers) {
    @Override
    public String toString() {
      return name;
    }
  }

  private Sources() {}

  /** Checks the form of the URL. The source connects on first use. */
  public static Source open(Settings settings, Locks locks) {
    Address address =
        Address.parse(
                settings.name(), new Login(settings.url(), settings.user(), settings.password()))
            .withOptions(settings.sessionOptions());
    return new JdbcSource(
        address, dialect(address, settings.drivers()), settings.maxConnections(), locks);
  }

  /** Like {@link RowSource#read}, for a share of a snapshot that another process holds open. */
  public static <T> List<T> read(
      Share share,
      Path drivers,
      Session session,
      LongConsumer progress,
      BiFunction<Session, String, T> consumer) {
    Address address = new Address(share.connection(), share.url(), share.user(), share.password());
    return new Transfer<>(share.fields(), session, progress, consumer)
        .run(List.of(new SharedRead(share, address, dialect(address, drivers))), 1);
  }

  private static Dialect dialect(Address address, Path drivers) {
    return switch (address.scheme()) {
      case "postgresql" -> new PostgresDialect(address);
      case "mysql", "mariadb" -> new MySqlDialect(address);
      case "sqlite" -> new SqliteDialect(address);
      case "sqlserver" -> new SqlServerDialect(address);
      case "oracle" -> new OracleDialect(address, drivers);
      default -> new GenericDialect(address, drivers);
    };
  }
}
