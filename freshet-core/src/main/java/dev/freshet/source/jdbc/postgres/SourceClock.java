package dev.freshet.source.jdbc.postgres;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * The server's time just before a snapshot, and how far back the writes that the snapshot misses
 * may date.
 *
 * @param visibleAge the age of the oldest open transaction that the user can see
 * @param isComplete whether no open transaction is hidden from the user
 */
record SourceClock(
    OffsetDateTime time, Duration visibleAge, boolean isComplete, boolean isStandby) {

  // Runs before the snapshot: a transaction that is open then was open here, or began after now().
  // Every transaction holds a virtualxid lock, which any user can see. A prepared transaction shows
  // only when it was prepared, and a subscription applies transactions of another server.
  static final String QUERY =
      """
      with others as (
        select pid, state, xact_start from pg_stat_get_activity(null) a join pg_database d on datid = d.oid
        where datname = current_database() and application_name <> '%s' and usesysid is not null
          and coalesce(backend_type, '') not in ('autovacuum worker', 'parallel worker'))
      select now(), extract(timezone from now()), pg_is_in_recovery(),
        (select min(xact_start) from others),
        exists (select from others where coalesce(state, 'disabled') = 'disabled'
            and pid in (select pid from pg_lock_status() where locktype = 'virtualxid'))
          or exists (select from pg_subscription_rel),
        (select min(prepared) from pg_prepared_xact() where dbid = d.oid)
      from pg_database d where datname = current_database();
      """
          .formatted(SessionSettings.APPLICATION);

  /** Reads the row of {@link #QUERY}. */
  static SourceClock read(ResultSet row) throws SQLException {
    OffsetDateTime now = row.getObject(1, OffsetDateTime.class);
    boolean isStandby = row.getBoolean(3);
    OffsetDateTime prepared = row.getObject(6, OffsetDateTime.class);
    OffsetDateTime oldest =
        Stream.of(now, row.getObject(4, OffsetDateTime.class), prepared)
            .filter(Objects::nonNull)
            .min(Comparator.naturalOrder())
            .orElseThrow();
    return new SourceClock(
        now.withOffsetSameInstant(ZoneOffset.ofTotalSeconds(row.getInt(2))),
        Duration.between(oldest, now),
        !isStandby && !row.getBoolean(5) && prepared == null,
        isStandby);
  }

  /** The time from {@code earlier} to {@link #time}, or zero if that is negative. */
  Duration getAge(OffsetDateTime earlier) {
    return earlier.isBefore(time) ? Duration.between(earlier, time) : Duration.ZERO;
  }
}
