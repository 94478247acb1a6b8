package dev.freshet.source.jdbc.postgres;

import dev.freshet.Cancellation;
import dev.freshet.source.jdbc.Link;
import java.sql.SQLException;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.util.Optional;

/**
 * The progress of WAL replay on a standby, from functions that any user may call.
 *
 * @param replayedUntil a time on the primary, all commits before which have been replayed
 * @param isCaughtUp whether the standby is connected to its primary, and has replayed all WAL that
 *     it knows of
 */
record ReplayStatus(OffsetDateTime replayedUntil, boolean isCaughtUp, RecoveryConflicts conflicts) {
  private static final Duration RECHECK_DELAY = Duration.ofMillis(100);

  // Without pg_read_all_stats, a connected WAL receiver has a row in which only pid is not NULL.
  private static final String QUERY =
      """
      select greatest(pg_last_xact_replay_timestamp(), (pg_control_checkpoint()).checkpoint_time),
        exists (select from pg_stat_wal_receiver where coalesce(status, 'streaming') = 'streaming'
          and greatest(pg_last_wal_receive_lsn(), latest_end_lsn) <= pg_last_wal_replay_lsn())
      """;

  /**
   * Queries a link that is in no transaction. The result is empty for an Aurora reader, which
   * shares its writer's storage and rejects the WAL functions.
   */
  static Optional<ReplayStatus> query(Link link, PostgresSessions sessions) throws SQLException {
    if (!link.list("select 1 from pg_proc where proname = 'aurora_version'", _ -> true).isEmpty()) {
      return Optional.empty();
    }
    RecoveryConflicts conflicts = new RecoveryConflicts(link, sessions);
    ReplayStatus status = queryOnce(link, conflicts);
    if (status.isCaughtUp()) {
      return Optional.of(status);
    }
    // One record in transit after a long idle period would otherwise count as that much lag.
    Cancellation.current().sleep(RECHECK_DELAY);
    return Optional.of(queryOnce(link, conflicts));
  }

  private static ReplayStatus queryOnce(Link link, RecoveryConflicts conflicts)
      throws SQLException {
    return link.list(
            QUERY,
            row ->
                new ReplayStatus(
                    row.getObject(1, OffsetDateTime.class), row.getBoolean(2), conflicts))
        .getFirst();
  }
}
