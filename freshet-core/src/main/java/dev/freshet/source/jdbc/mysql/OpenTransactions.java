package dev.freshet.source.jdbc.mysql;

import dev.freshet.source.jdbc.Link;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.regex.Pattern;

/**
 * The write transactions that InnoDB's status lists.
 *
 * @param oldestAge of those listed, rounded up; zero if there are none
 * @param complete false if the status is truncated, or the user may not see it
 */
record OpenTransactions(Duration oldestAge, boolean complete) {
  static final int NEEDS_PRIVILEGE = 1227;
  private static final int UNKNOWN_ENGINE = 1286;
  // One that has neither written nor locked shows an address, or in MySQL an id past 2^48.
  private static final Pattern WRITER =
      Pattern.compile("(?m)^---TRANSACTION \\d{1,14}, ACTIVE (?:\\(PREPARED\\) )?(\\d{1,10}) sec");

  /**
   * Reads InnoDB's status, since information_schema.innodb_trx is not refreshed for as long as
   * anyone queries it ten times a second, as a run over many tables would.
   */
  static OpenTransactions read(Link link) throws SQLException {
    try {
      ResultSet status = link.statement().executeQuery("show engine innodb status");
      return parse(String.join("", Link.list(status, row -> row.getString("Status"))));
    } catch (SQLException e) {
      if (e.getErrorCode() == NEEDS_PRIVILEGE || e.getErrorCode() == UNKNOWN_ENGINE) {
        return new OpenTransactions(Duration.ZERO, false);
      }
      throw e;
    }
  }

  /** Beyond 1 MB, a server omits the start of the transaction list or the end of the status. */
  static OpenTransactions parse(String status) {
    return new OpenTransactions(
        WRITER
            .matcher(status)
            .results()
            .map(writer -> Duration.ofSeconds(Long.parseLong(writer.group(1)) + 1))
            .max(Duration::compareTo)
            .orElse(Duration.ZERO),
        status.contains("END OF INNODB MONITOR OUTPUT") && !status.contains("... truncated..."));
  }
}
