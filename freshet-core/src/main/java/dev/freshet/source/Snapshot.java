package dev.freshet.source;

import java.math.BigInteger;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;

/**
 * A database at one moment: every answer agrees with every other. Many threads may ask at once;
 * they run side by side where the source can share a snapshot and has connections to spare, and
 * take turns where not. A failed statement does not spoil the snapshot for others.
 */
public interface Snapshot extends RowSource, AutoCloseable {
  /**
   * An upper bound on the age, at {@link #time}, of every transaction whose writes this snapshot
   * does not see. Zero if none was open; empty if the source does not show them all.
   */
  Optional<Duration> oldestTransaction();

  /** The age of the oldest transaction that the source does show, where it does not show all. */
  Duration getVisibleTransactionAge();

  /** Whether only one transaction can write at a time, so that ids are committed in order. */
  default boolean hasSingleWriter() {
    return false;
  }

  /**
   * How far the data is behind {@link #time} because the source is a replica that has not applied
   * all of its primary's commits. Zero on a primary, and on a replica of an idle primary.
   */
  Duration getReplicaLag();

  /**
   * Describes the row-level security that filters the rows of {@code relation} for the connection's
   * user, as in {@code row-level security applies to table orders}. Empty if none does.
   */
  Optional<String> findRowSecurity(Description relation);

  /** Fails if the table is missing or the source rejects the query. Reads no rows. */
  Description describe(Relation relation);

  long count(Read read);

  /**
   * Splits a read for other processes. It takes the connections that are free, and waits for none.
   */
  Division divide(Read read);

  /**
   * Counts rows by {@code column >> bits}, for an integer column that is never NULL. Empty ranges
   * may be left out.
   */
  Map<Long, Long> countByRange(Read read, SourceColumn column, int bits);

  /** Empty if the source cannot hash these rows as the engine can. */
  Optional<RowDigest> digest(Read read);

  /** Like {@link #countByRange}, with the sum of the rows' digests added to each count. */
  Map<Long, BigInteger> sumByRange(Read read, SourceColumn column, int bits, RowDigest digest);

  /** The greatest value of a column in the rows of a read, in the source's own order. */
  Optional<Value> greatest(Read read, SourceColumn column);

  /** The result of a query, which fails unless it has one column and at most one row. */
  Optional<Value> scalar(Relation.Query query);

  /** Something that two snapshots share only if a read has the same rows in both. */
  Optional<String> stamp(Read read);

  /** What changed in a read's rows since the snapshot that gave {@code mark}. */
  Tracking track(Read read, Optional<String> mark);

  @Override
  void close();
}
