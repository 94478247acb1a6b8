package dev.freshet.store;

import dev.freshet.definition.ColumnType;
import dev.freshet.engine.Session;
import dev.freshet.engine.Sql;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Compares some stored rows with those that take their place. To read rows that lie all over a
 * large table costs as much as to read the table. But edits mostly touch the same column, so the
 * key and that column are compared first, and the others only for the rows that agree in them.
 *
 * @param before a relation of those stored rows that has at least their keys and {@code _row}
 */
record Comparison(Difference difference, String before) {
  private static final long FEWEST_ROWS = 200_000;
  private static final int SAMPLE_ROWS = 32;

  /** Rows whose ids agree above these bits mostly lie in one row group. */
  private static final int GROUP_BITS = 17;

  static Comparison of(
      Session session, Rows stored, String superseded, Rows incoming, List<Integer> key) {
    long count = session.count(superseded);
    String before = count == stored.count() ? stored.sql() : stored.pick(session, superseded);
    boolean scattered =
        !key.isEmpty()
            && stored.count() >= FEWEST_ROWS
            && count < stored.count() / 8
            && session.count(
                    "(select distinct _row >> %d from %s)".formatted(GROUP_BITS, superseded))
                > 1;
    Optional<Integer> edited =
        scattered ? mostEdited(session, stored, superseded, incoming, key) : Optional.empty();
    if (edited.isEmpty()) {
      return new Comparison(
          Difference.between(session, stored.columns(), before, incoming.sql()), before);
    }
    List<Integer> first = Stream.concat(key.stream(), edited.stream()).toList();
    String thin =
        session.materialize(
            "select _row, %s from %s".formatted(Sql.list(first, Sql::column), before));
    String alike = "select a._row from %s a semi join %s b on " + Difference.agree(first, "a", "b");
    String old = session.materialize(alike.formatted(thin, incoming.sql()));
    String now = session.materialize(alike.formatted(incoming.sql(), thin));
    Difference rest =
        Difference.between(
            session, stored.columns(), stored.pick(session, old), incoming.pick(session, now));
    String differing = "select _row from %s anti join %s using (_row) union all from %s";
    String removed = session.materialize(differing.formatted(thin, old, rest.removed()));
    String added = session.materialize(differing.formatted(incoming.sql(), now, rest.added()));
    return new Comparison(
        new Difference(removed, session.count(removed), added, session.count(added)), thin);
  }

  /** The column of a fixed width in which most of a few rows differ, if any do. */
  private static Optional<Integer> mostEdited(
      Session session, Rows stored, String superseded, Rows incoming, List<Integer> key) {
    List<Integer> candidates =
        IntStream.range(0, stored.columns().size())
            .boxed()
            .filter(
                i -> {
                  ColumnType type = stored.columns().get(i).type();
                  return !key.contains(i)
                      && !type.isStoredAsText()
                      && !type.equals(ColumnType.BINARY);
                })
            .toList();
    if (candidates.isEmpty()) {
      return Optional.empty();
    }
    String sample =
        session.materialize(
            "from %1$s where _row >> %2$d = (select min(_row) >> %2$d from %1$s) limit %3$d"
                .formatted(superseded, GROUP_BITS, SAMPLE_ROWS));
    String edited =
        Sql.list(
            candidates,
            i -> "if(a.%1$s is distinct from b.%1$s, %2$d, null)".formatted(Sql.column(i), i));
    return session.first(
        "select i from (select unnest([%s]) as i from %s a join %s b on %s) where i is not null group by i order by count(*) desc, i limit 1"
            .formatted(
                edited,
                incoming.sql(),
                stored.pick(session, sample),
                Difference.agree(key, "a", "b")),
        row -> row.getInt(1));
  }
}
