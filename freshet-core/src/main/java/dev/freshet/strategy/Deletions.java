package dev.freshet.strategy;

import dev.freshet.source.Read;
import dev.freshet.store.Rows;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Finds the stored rows that a source has deleted, once all that it inserted or updated is known.
 * The stored and the changed keys together then include all of the source's, so wherever the two
 * sides count alike, nothing is gone. The source counts while the changed rows are read.
 */
final class Deletions implements AutoCloseable {
  private final Work work;
  private final String live;
  private final Optional<KeyRanges> ranges;
  private final Meanwhile<Map<Long, Long>> sourceCounts;

  Deletions(Work work, Rows stored) {
    this.work = work;
    this.live = work.live(stored);
    this.ranges = KeyRanges.of(work, stored);
    this.sourceCounts = new Meanwhile<>(this::countAtSource);
  }

  static Explanation.Statement explain(Work work) {
    String keys =
        work.snapshot()
            .sql(
                work.read()
                    .only(work.key().positions().stream().map(work.selection()::field).toList()));
    if (!work.key().enforced()) {
      return new Explanation.Statement("Read every key, to find deleted rows", keys);
    }
    return new Explanation.Statement(
        KeyRanges.exist(work)
            ? "Count rows by range of the key, and read the keys of each range that lost some"
            : "Count the rows, and read every key if some were deleted",
        keys);
  }

  /**
   * A query for the {@code _row} of the deleted rows. Empty if the source has rows that are neither
   * stored nor changed, which voids the evidence.
   */
  Optional<String> given(Rows changed) {
    Key key = work.key();
    if (!key.enforced()) {
      return byAllKeys(changed);
    }
    Map<Long, Long> surplus = countHere(changed);
    sourceCounts.result().forEach((range, count) -> surplus.merge(range, -count, Long::sum));
    surplus.values().removeIf(count -> count == 0);
    if (surplus.values().stream().anyMatch(count -> count < 0)) {
      return Optional.empty();
    }
    if (surplus.isEmpty()) {
      return Optional.of("select 0::bigint as _row where false");
    }
    if (ranges.isEmpty()) {
      return Optional.of(absent(live, work.fetchColumns(work.read(), key.positions())));
    }
    SortedSet<Long> thinned = new TreeSet<>(surplus.keySet());
    Read inRanges = work.read().and(ranges.get().condition(thinned));
    String candidates = ranges.get().within(live, thinned);
    return Optional.of(absent(candidates, work.fetchColumns(inRanges, key.positions())));
  }

  /** A key that the source does not enforce may repeat, and then counts prove nothing. */
  private Optional<String> byAllKeys(Rows changed) {
    String keys = work.fetchColumns(work.read(), work.key().positions());
    new Duplicates(work, List.of()).requireUnique(keys);
    String unknown =
        "(select 1 from %s k anti join %s c on %s anti join %s s on %s)"
            .formatted(
                keys,
                changed.sql(),
                work.key().identical("k", "c"),
                live,
                work.key().identical("k", "s"));
    return work.session().count(unknown) > 0 ? Optional.empty() : Optional.of(absent(live, keys));
  }

  private String absent(String stored, String keys) {
    return "select _row from %s s anti join %s k on %s"
        .formatted(stored, keys, work.key().identical("s", "k"));
  }

  private Map<Long, Long> countAtSource() {
    if (ranges.isPresent()) {
      return work.snapshot().countByRange(work.read(), ranges.get().column(), ranges.get().bits());
    }
    return work.key().enforced() ? Map.of(0L, work.snapshot().count(work.read())) : Map.of();
  }

  /** The counts that the source would have if it had deleted nothing. */
  private Map<Long, Long> countHere(Rows changed) {
    String query =
        """
        select %1$s, count(*) from %2$s s anti join %3$s c on %4$s group by 1
        union all select %1$s, count(*) from %3$s group by 1
        """
            .formatted(range(), live, changed.sql(), work.key().identical("s", "c"));
    return work.session()
        .read(
            query,
            result -> {
              Map<Long, Long> counts = new TreeMap<>();
              while (result.next()) {
                counts.merge(result.getLong(1), result.getLong(2), Long::sum);
              }
              return counts;
            });
  }

  private String range() {
    return ranges.map(KeyRanges::number).orElse("0::bigint");
  }

  @Override
  public void close() {
    sourceCounts.close();
  }
}
