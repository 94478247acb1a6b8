package dev.freshet.strategy;

import dev.freshet.engine.Sql;
import dev.freshet.source.Condition;
import dev.freshet.source.SourceColumn;
import dev.freshet.store.Rows;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedSet;

/**
 * A dataset's rows in ranges of its key, whose first column is an integer. A range's number is that
 * column shifted right by some bits.
 */
record KeyRanges(SourceColumn column, int position, int bits) {
  private static final long FEWEST_ROWS_PER_RANGE = 256;
  private static final long MOST_RANGES = 50_000;

  /** Wide enough that there are few to list, narrow enough that each has few rows. */
  static Optional<KeyRanges> of(Work work, Rows stored) {
    if (!exist(work)) {
      return Optional.empty();
    }
    int position = work.key().positions().get(0);
    long rows = Math.max(1, stored.count());
    double width =
        stored.spread(position)
            / rows
            * Math.max(FEWEST_ROWS_PER_RANGE, (double) rows / MOST_RANGES);
    int bits =
        Math.max(0, Math.min(62, (int) Math.round(Math.log(Math.max(1, width)) / Math.log(2))));
    return Optional.of(new KeyRanges(work.selection().field(position).column(), position, bits));
  }

  static boolean exist(Work work) {
    return work.key().enforced()
        && work.selection().field(work.key().positions().get(0)).column().type().isInteger();
  }

  /** An expression for a stored row's range. */
  String number() {
    return "(" + Sql.column(position) + "::bigint >> " + bits + ")";
  }

  /** The rows of a stored relation that lie in some ranges. */
  String within(String relation, SortedSet<Long> numbers) {
    return "(select * from %s where %s between %d and %d and %s in (select unnest(%s)))"
        .formatted(
            relation,
            Sql.column(position),
            numbers.first() << bits,
            last(numbers.last()),
            number(),
            numbers);
  }

  /** The same at the source, with neighbours joined. */
  Condition.InRanges condition(SortedSet<Long> numbers) {
    List<Condition.Range> ranges = new ArrayList<>();
    for (long number : numbers) {
      long first = number << bits;
      if (!ranges.isEmpty() && ranges.get(ranges.size() - 1).last() == first - 1) {
        first = ranges.remove(ranges.size() - 1).first();
      }
      ranges.add(new Condition.Range(first, last(number)));
    }
    return new Condition.InRanges(column, ranges);
  }

  private long last(long number) {
    return (number << bits) + ((1L << bits) - 1);
  }
}
