package dev.freshet.strategy;

import dev.freshet.source.Read;
import dev.freshet.source.RowDigest;
import dev.freshet.store.ChangeSet;
import dev.freshet.store.Rows;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.LongStream;

/**
 * Finds the ranges of the key in which a source differs from the stored rows, by sums of a hash of
 * each row, and reads only those. Nothing is saved between updates: both sides work theirs out
 * anew.
 */
final class RangeDigests {
  private static final long FEWEST_ROWS = 10_000;
  private static final int PROBES = 3;
  private static final int RANGES_PER_PROBE = 16;

  /** More make a condition that a source no longer answers by its index. */
  private static final int MOST_RANGES_TO_READ = 1000;

  private final Work work;
  private final Rows stored;
  private final KeyRanges ranges;
  private final RowDigest digest;

  private RangeDigests(Work work, Rows stored, KeyRanges ranges, RowDigest digest) {
    this.work = work;
    this.stored = stored;
    this.ranges = ranges;
    this.digest = digest;
  }

  static Optional<RangeDigests> of(Work work, Rows stored) {
    return stored.count() < FEWEST_ROWS
        ? Optional.empty()
        : KeyRanges.of(work, stored)
            .flatMap(
                ranges ->
                    work.snapshot()
                        .digest(work.read())
                        .map(digest -> new RangeDigests(work, stored, ranges, digest)));
  }

  /** Empty if so much has changed that it is quicker to read everything. */
  Optional<ChangeSet> changes() {
    if (mostlyChanged()) {
      return Optional.empty();
    }
    SortedSet<Long> changed = differing(work.read(), work.live(stored));
    if (changed.isEmpty()) {
      return Optional.of(new ChangeSet.Keep());
    }
    KeyRanges read = ranges;
    while (read.condition(changed).ranges().size() > MOST_RANGES_TO_READ) {
      read = new KeyRanges(read.column(), read.position(), read.bits() + 1);
      changed = new TreeSet<>(changed.stream().map(number -> number >> 1).toList());
    }
    return Optional.of(
        new Merge(work, stored)
            .replace(
                "select _row from " + read.within(work.live(stored), changed),
                work.fetch(work.read().and(read.condition(changed)))));
  }

  /** Judges by a few ranges here and there. */
  private boolean mostlyChanged() {
    List<Long> ends =
        work.session()
            .list(
                "select unnest([min(%1$s), max(%1$s)]) from %2$s"
                    .formatted(ranges.number(), stored.sql()),
                row -> row.getLong(1));
    int changed = 0;
    for (int probe = 1; probe <= PROBES; probe++) {
      long first = ends.get(0) + (ends.get(1) / (PROBES + 1) - ends.get(0) / (PROBES + 1)) * probe;
      SortedSet<Long> some =
          new TreeSet<>(
              LongStream.rangeClosed(first, ends.get(1)).limit(RANGES_PER_PROBE).boxed().toList());
      if (!some.isEmpty()) {
        changed +=
            differing(
                    work.read().and(ranges.condition(some)), ranges.within(work.live(stored), some))
                .size();
      }
    }
    return 2 * changed > PROBES * RANGES_PER_PROBE;
  }

  private SortedSet<Long> differing(Read read, String relation) {
    try (Meanwhile<Map<Long, BigInteger>> source =
        new Meanwhile<>(
            () -> work.snapshot().sumByRange(read, ranges.column(), ranges.bits(), digest))) {
      Map<Long, BigInteger> surplus = new TreeMap<>();
      work.session()
          .list(
              "select %s, sum(%s) + count(*) from %s group by 1"
                  .formatted(ranges.number(), digest.stored(), relation),
              row -> Map.entry(row.getLong(1), new BigInteger(row.getString(2))))
          .forEach(sum -> surplus.put(sum.getKey(), sum.getValue()));
      source
          .result()
          .forEach((number, sum) -> surplus.merge(number, sum.negate(), BigInteger::add));
      surplus.values().removeIf(sum -> sum.signum() == 0);
      return new TreeSet<>(surplus.keySet());
    }
  }
}
