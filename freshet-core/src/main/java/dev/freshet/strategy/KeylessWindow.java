package dev.freshet.strategy;

import dev.freshet.engine.Sql;
import dev.freshet.source.Read;
import dev.freshet.store.ChangeSet;
import dev.freshet.store.Difference;
import dev.freshet.store.Rows;
import java.util.List;
import java.util.Optional;

/**
 * The recent rows of a cursor on a dataset without a key, which replace the stored rows of the same
 * range. Outside that range, rows are reconciled by how often each cursor value occurs.
 *
 * @param window the read of the range, in which the source may send more rows than pass {@code
 *     test}
 * @param test the range as a condition on stored rows; it is never NULL
 * @param cursors the positions of the cursor columns
 */
record KeylessWindow(Work work, Rows stored, Read window, String test, List<Integer> cursors) {
  /** Empty if so many cursor values differ that it is faster to compare every row. */
  Optional<ChangeSet> replace(boolean reconciles) {
    Rows recent = filter(work.fetch(window), "where " + test);
    String replaced = "select _row from " + stored.sql() + " where " + test;
    Merge merge = new Merge(work, stored);
    Optional<String> differing = reconciles ? findDifferingValues() : Optional.empty();
    if (differing.isEmpty()) {
      return Optional.of(merge.replace(replaced, recent));
    }
    String join =
        "s semi join %s d on %s".formatted(differing.get(), Difference.agree(cursors, "s", "d"));
    long expectedCount =
        work.session()
            .list("select sum(source_count) from " + differing.get(), row -> row.getLong(1))
            .getFirst();
    return work.fetchByValues("(from " + differing.get() + " where source_count > 0)", cursors)
        .map(rows -> filter(rows, join))
        .filter(rows -> rows.count() == expectedCount)
        .map(
            rows ->
                merge.replace(
                    replaced + " union all select _row from " + stored.sql() + " " + join,
                    recent.plus(rows)));
  }

  /** A table of the values outside the range whose row counts differ, with {@code source_count}. */
  private Optional<String> findDifferingValues() {
    String table =
        work.session()
            .materialize(
                """
                select %1$s, count(*) filter (at_source) as source_count
                from (select %1$s, true as at_source from %2$s union all select %1$s, false from %3$s)
                where not (%4$s) group by %1$s having 2 * source_count <> count(*)
                """
                    .formatted(
                        Sql.list(cursors, Sql::column),
                        work.fetchColumns(work.read(), cursors),
                        stored.sql(),
                        test));
    return work.session().count(table) == 0 ? Optional.empty() : Optional.of(table);
  }

  private Rows filter(Rows rows, String clause) {
    String relation = "(select * from " + rows.sql() + " " + clause + ")";
    return work.session().count(relation) == rows.count() ? rows : work.write(relation);
  }
}
