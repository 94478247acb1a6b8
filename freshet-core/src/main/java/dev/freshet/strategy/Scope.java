package dev.freshet.strategy;

import dev.freshet.engine.Engine;
import dev.freshet.source.Condition;
import dev.freshet.store.RowFilter;
import dev.freshet.store.Rows;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The two sides that verifying compares, and that repairing makes equal.
 *
 * @param stored a relation of the live stored rows in scope
 * @param source what the source has in their place
 */
record Scope(String stored, Rows source) {
  static Scope of(Engine engine, Work work, Strategy strategy, Rows rows, @Nullable String where) {
    String live = work.live(rows);
    return Optional.ofNullable(where)
        .flatMap(test -> matching(engine, work, strategy, rows, test))
        .orElseGet(() -> new Scope(live, strategy.readAll(work)));
  }

  /**
   * The source and the engine may read one condition differently, and an edit may take a row out of
   * it. So a row that matches on either side is looked up by key on the other.
   */
  private static Optional<Scope> matching(
      Engine engine, Work work, Strategy strategy, Rows rows, String where) {
    String live = work.live(rows);
    String ids = RowFilter.matchWhereOption(engine, work.staging(), rows, where);
    String stored = "(select * from %s where _row in (%s))".formatted(live, ids);
    if (work.dataset().definition().sample() != null) {
      Rows drawn = strategy.readAll(work);
      String some = RowFilter.matching(engine, work.staging(), drawn, where);
      Rows matching = work.write("from %s where _row in (%s)".formatted(drawn.sql(), some));
      return Optional.of(new Scope(stored, matching));
    }
    Rows source = work.fetch(work.read().and(new Condition.Sql(where)));
    Key key = work.key();
    if (key.isEmpty()) {
      return Optional.of(new Scope(stored, source));
    }
    String join = " join " + source.sql() + " i on " + key.matches("s", "i");
    String unseen = "(select s.* from " + stored + " s anti" + join + ")";
    String seen = "select s.* from " + live + " s semi" + join;
    return work.fetchByKey(unseen)
        .map(
            others ->
                new Scope(
                    "(" + seen + " union all " + unseen + ")",
                    strategy.unique(work, source.plus(others))));
  }
}
