package dev.freshet.source.jdbc.postgres;

import org.jspecify.annotations.Nullable;

/**
 * The settings of one snapshot's transactions.
 *
 * @param dateOrder such as {@code DMY}, or null to keep the session's
 * @param lockTimeoutMillis the shortest of the dataset's and the server's limits on a lock wait
 * @param needsClientCheck whether to make the server poll for a closed connection during a query
 */
record SessionSettings(
    int serverVersion,
    String timeZone,
    @Nullable String dateOrder,
    int lockTimeoutMillis,
    boolean needsClientCheck) {
  // Marks the transactions that only read, whatever name the URL gives to their sessions.
  static final String APPLICATION = "freshet";

  private static final String FIXED =
      """
      set local statement_timeout = 0; set local idle_in_transaction_session_timeout = 0;
      set local standard_conforming_strings = on; set local extra_float_digits = 3;
      set local intervalstyle = postgres; set local bytea_output = hex;
      set local synchronize_seqscans = off; set local constraint_exclusion = on;
      set local application_name = %s;
      """
          .formatted(APPLICATION);

  /** The SET statements, each with its semicolon. */
  String toSql() {
    return FIXED
        + ("set local timezone = " + Statements.literal(timeZone) + "; ")
        + (dateOrder == null ? "" : "set local datestyle = 'ISO, " + dateOrder + "'; ")
        + (serverVersion >= 11 ? "set local jit = off; " : "")
        + (serverVersion >= 17 ? "set local transaction_timeout = 0; " : "")
        + (needsClientCheck ? "set local client_connection_check_interval = 2000; " : "")
        + restoreLockTimeout();
  }

  /** Shortens the lock timeout to at most {@code millis}. */
  String shortenLockTimeout(int millis) {
    return formatLockTimeout(Math.min(millis, lockTimeoutMillis));
  }

  String restoreLockTimeout() {
    return formatLockTimeout(lockTimeoutMillis);
  }

  private static String formatLockTimeout(int millis) {
    return "set local lock_timeout = " + millis + "; ";
  }
}
