package dev.freshet.source.jdbc.mysql;

import dev.freshet.source.jdbc.Link;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Whether a server receives writes from another one, and how far it is behind.
 *
 * @param possibleReplica true unless the server is known to have no replication source
 */
record Replication(boolean possibleReplica, Duration lag) {
  private static final int SYNTAX_ERROR = 1064;

  // Only MariaDB runs the comment.
  private static final String ROLE =
      "select concat(@@read_only) not in ('0', 'OFF'), false /*M! or @@gtid_slave_pos <> '' */";

  // The threads that apply writes for replication, Group Replication and Galera.
  private static final String APPLIER_THREADS =
      "select 1 from information_schema.processlist where user = 'system user' limit 1";

  private static final String SECONDS_SINCE_LAST_WRITE =
      """
      select timestampdiff(second, max(update_time), now()) from information_schema.tables
      where table_schema not in ('information_schema', 'performance_schema', 'mysql', 'sys')
      """;

  private record Role(boolean readOnly, boolean hasReplicated) {}

  /**
   * One replication source.
   *
   * @param secondsBehind null if replication from it is stopped or disconnected
   */
  private record Channel(@Nullable Long secondsBehind, long delaySeconds) {}

  /**
   * Reads the replica status, or infers what it can if the user may not see that.
   *
   * @param canListThreads whether the user has the PROCESS privilege
   */
  static Replication read(Link link, boolean canListThreads) throws SQLException {
    Role role = link.list(ROLE, row -> new Role(row.getBoolean(1), row.getBoolean(2))).getFirst();
    Optional<List<Channel>> channels = readChannels(link);
    long lagSeconds = 0;
    for (Channel channel : channels.orElse(List.of())) {
      Long behind = channel.secondsBehind();
      lagSeconds =
          Math.max(
              lagSeconds, behind != null ? behind : readIdleSeconds(link) + channel.delaySeconds());
    }
    if (channels.isEmpty()
        && role.readOnly()
        && role.hasReplicated()
        && readStatus(link, "Slaves_running") == 0) {
      lagSeconds = readIdleSeconds(link);
    }
    boolean possibleReplica =
        role.readOnly()
            || channels.map(list -> !list.isEmpty()).orElse(role.hasReplicated())
            || !canListThreads
            || !link.list(APPLIER_THREADS, _ -> true).isEmpty();
    return new Replication(possibleReplica, Duration.ofSeconds(lagSeconds));
  }

  /** Empty if the user may not see the replica status. */
  private static Optional<List<Channel>> readChannels(Link link) throws SQLException {
    boolean mariaDb = link.connection().getMetaData().getDatabaseProductName().equals("MariaDB");
    try {
      return Optional.of(
          mariaDb
              ? queryChannels(link, "show all slaves status", "Seconds_Behind_Master")
              : queryMySqlChannels(link));
    } catch (SQLException e) {
      if (e.getErrorCode() == OpenTransactions.NEEDS_PRIVILEGE) {
        return Optional.empty();
      }
      throw e;
    }
  }

  /** MySQL has had the first statement since 8.0.22, and dropped the second in 8.4. */
  private static List<Channel> queryMySqlChannels(Link link) throws SQLException {
    try {
      return queryChannels(link, "show replica status", "Seconds_Behind_Source");
    } catch (SQLException e) {
      if (e.getErrorCode() != SYNTAX_ERROR) {
        throw e;
      }
      return queryChannels(link, "show slave status", "Seconds_Behind_Master");
    }
  }

  private static List<Channel> queryChannels(Link link, String sql, String lagColumn)
      throws SQLException {
    return Link.list(
        link.statement().executeQuery(sql),
        row -> new Channel(row.getObject(lagColumn, Long.class), row.getLong("SQL_Delay")));
  }

  /**
   * A stopped replica reports no lag, so its lag is the time since its last write to any table that
   * the user can see. The server forgets those times when it restarts.
   */
  private static long readIdleSeconds(Link link) throws SQLException {
    Optional<Long> seconds =
        link.list(
                SECONDS_SINCE_LAST_WRITE, row -> Optional.ofNullable(row.getObject(1, Long.class)))
            .getFirst();
    return 1 + (seconds.isPresent() ? seconds.get() : readStatus(link, "Uptime"));
  }

  private static long readStatus(Link link, String variable) throws SQLException {
    ResultSet result = link.statement().executeQuery("show global status like '" + variable + "'");
    return Link.list(result, row -> row.getLong(2)).getFirst();
  }
}
