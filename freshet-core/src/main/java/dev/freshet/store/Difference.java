package dev.freshet.store;

import dev.freshet.definition.Column;
import dev.freshet.engine.Session;
import dev.freshet.engine.Sql;
import dev.freshet.engine.StoredTypes;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/**
 * The rows that two relations do not share, as multisets: of three equal rows on one side and one
 * on the other, two differ. NULL equals NULL, NaN equals NaN, and -0.0 is not 0.0.
 *
 * @param removed a temporary table with the {@code _row} of each row that only the first has
 * @param added the same for the second
 */
public record Difference(String removed, long removedCount, String added, long addedCount) {
  /** Both relations have these columns in stored form, under generated names, and {@code _row}. */
  public static Difference between(
      Session session, List<Column> columns, String before, String after) {
    // One side at a time, since each may hold a very long value in memory several times over.
    String old = session.materialize(digests(columns, before, false));
    String now = session.materialize(digests(columns, after, true));
    String digests = "(from %s union all from %s)".formatted(old, now);
    String uneven =
        session.materialize(
            """
            select digest, count(*) filter (not after) as old, count(*) filter (after) as new,
              min(_row) as only_row
            from %s group by digest having old <> new
            """
                .formatted(digests));
    String removed = surplus(session, digests, uneven, "not after", "old - new");
    String added = surplus(session, digests, uneven, "after", "new - old");
    List.of(old, now, uneven).forEach(table -> session.execute("drop table " + table));
    return new Difference(removed, session.count(removed), added, session.count(added));
  }

  /** Equal for relations with the same rows in any order, and the sum of those of their parts. */
  public static BigInteger total(Session session, List<Column> columns, String relation) {
    String stored =
        "(select %s, 0 as _row from %s)"
            .formatted(
                Sql.list(
                    columns.size(),
                    i ->
                        "#%d::%s as %s"
                            .formatted(
                                i + 1, StoredTypes.stored(columns.get(i).type()), Sql.column(i))),
                relation);
    return session
        .list(
            "select coalesce(sum((digest >> 64)::ubigint), 0), coalesce(sum((digest & 18446744073709551615::uhugeint)::ubigint), 0) from (%s)"
                .formatted(digests(columns, stored, false)),
            row ->
                new BigInteger(row.getString(1))
                    .shiftLeft(128)
                    .add(new BigInteger(row.getString(2))))
        .get(0);
  }

  /** A test that two relations' rows agree in some columns, where NULL agrees with NULL. */
  public static String agree(List<Integer> positions, String left, String right) {
    return positions.stream()
        .map(i -> "%1$s.%3$s is not distinct from %2$s.%3$s".formatted(left, right, Sql.column(i)))
        .collect(Collectors.joining(" and "));
  }

  public boolean isEmpty() {
    return removedCount == 0 && addedCount == 0;
  }

  /**
   * Rows are compared by 128 bits of digest, so memory does not grow with their width. The second
   * hash tells apart values that were made to collide in SHA-1, which DuckDB computes twice as fast
   * as MD5.
   */
  private static String digests(List<Column> columns, String relation, boolean after) {
    // Without some text in it, a sort key of up to eight bytes would be a number, not bytes.
    List<String> values = new ArrayList<>(List.of("''"));
    for (int i = 0; i < columns.size(); i++) {
      String value = Sql.column(i);
      values.add(value);
      if (columns.get(i).type().isFloatingPoint()) {
        values.add("(" + value + " = 0 and signbit(" + value + "))");
      }
    }
    return ("select xor(left(sha1(bytes), 32)::uuid::uhugeint, hash(bytes)::uhugeint) as digest, %s"
            + " as after, _row from (select create_sort_key(%s) as bytes, _row from %s)")
        .formatted(after, Sql.list(values, value -> value + ", 'asc nulls last'"), relation);
  }

  /** Only digests that several rows share need the costly numbering. */
  private static String surplus(
      Session session, String digests, String uneven, String side, String excess) {
    return session.materialize(
        """
        select only_row as _row from %2$s where %4$s = 1 and old + new = 1
        union all
        select _row from %1$s join %2$s using (digest) where %3$s and %4$s > 0 and old + new > 1
        qualify row_number() over (partition by digest order by _row desc) <= %4$s
        """
            .formatted(digests, uneven, side, excess));
  }
}
