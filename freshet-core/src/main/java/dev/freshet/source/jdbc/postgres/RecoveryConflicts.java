package dev.freshet.source.jdbc.postgres;

import dev.freshet.source.jdbc.Address;
import dev.freshet.source.jdbc.Link;
import dev.freshet.source.jdbc.Problem;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/**
 * A standby's counts of the queries that it has cancelled in this database. The driver discards the
 * message with which a server ends a connection during COPY, so the counts are the evidence.
 */
final class RecoveryConflicts {
  static final String SQL_STATE = "40001";

  private static final String QUERY =
      """
      select confl_snapshot, confl_lock, confl_bufferpin, confl_deadlock, confl_tablespace
      from pg_stat_database_conflicts where datname = current_database()
      """;

  /** The reason for each column of {@link #QUERY}. */
  private static final List<String> REASONS =
      List.of(
          "the query might have needed row versions that must be removed",
          "the query held a relation lock for too long",
          "the query held a shared buffer pin for too long",
          "the query caused a buffer deadlock",
          "the query used a tablespace that must be dropped");

  private final PostgresSessions sessions;
  private final List<Long> countsAtStart;

  RecoveryConflicts(Link link, PostgresSessions sessions) throws SQLException {
    this.sessions = sessions;
    this.countsAtStart = readCounts(link.statement());
  }

  /**
   * The remediation for a conflict. {@code hot_standby_feedback} does not prevent lock or
   * tablespace conflicts.
   */
  static String getAdvice(String message) {
    return message.contains("relation lock") || message.contains("tablespace")
        ? "Raise max_standby_streaming_delay on the standby, update when the primary runs no DDL,"
            + " TRUNCATE or LOCK on these tables, or read from the primary"
        : "Set hot_standby_feedback = on or raise max_standby_streaming_delay on the standby, or"
            + " read from the primary";
  }

  /** Replaces a lost connection with the conflict that the standby has counted since, if any. */
  SQLException explainFailure(SQLException failure) {
    if (Problem.of(failure).kind() != Problem.Kind.NETWORK) {
      return failure;
    }
    try (Connection connection = sessions.open();
        Statement statement = connection.createStatement()) {
      connection.setNetworkTimeout(Runnable::run, (int) Address.TIMEOUT.toMillis());
      List<Long> counts = readCounts(statement);
      for (int i = 0; i < counts.size(); i++) {
        if (counts.get(i) > countsAtStart.get(i)) {
          return new SQLException(
              "terminating connection due to conflict with recovery: " + REASONS.get(i),
              SQL_STATE,
              failure);
        }
      }
    } catch (SQLException unreachable) {
      failure.addSuppressed(unreachable);
    }
    return failure;
  }

  private static List<Long> readCounts(Statement statement) throws SQLException {
    try (ResultSet row = statement.executeQuery(QUERY)) {
      row.next();
      List<Long> counts = new ArrayList<>();
      for (int column = 1; column <= REASONS.size(); column++) {
        counts.add(row.getLong(column));
      }
      return counts;
    }
  }
}
