package dev.freshet.strategy;

import dev.freshet.FreshetException;
import dev.freshet.engine.Sql;
import dev.freshet.engine.StoredTypes;
import dev.freshet.store.Rows;
import java.util.List;
import java.util.Optional;

/** Settles rows that share a key: the greater cursor wins, and anything else is a failure. */
final class Duplicates {
  private final Work work;
  private final List<Integer> cursors;

  Duplicates(Work work, List<Integer> cursors) {
    this.work = work;
    this.cursors = cursors;
  }

  /** The rows, with one for each key. */
  Rows settle(Rows rows) {
    if (work.key().isEmpty() || rows.count() < 2 || repeatedKey(rows.sql()).isEmpty()) {
      return rows;
    }
    if (cursors.isEmpty()) {
      requireUnique(rows.sql());
    }
    String ids = work.session().materialize("select _row from " + latest(rows.sql()));
    Rows winners = work.write(rows.pick(work.session(), ids));
    requireUnique(winners.sql());
    return winners;
  }

  /** The rows of a relation that no other with the same key beats. */
  String latest(String relation) {
    return "(select * from %s r qualify rank() over (partition by %s order by %s) = 1)"
        .formatted(relation, work.key().grouping("r"), order());
  }

  void requireUnique(String relation) {
    repeatedKey(relation)
        .ifPresent(
            key -> {
              throw new FreshetException(
                  "two rows have the key %s, and %s. Make \"key\" unique, or set a cursor that tells them apart"
                      .formatted(
                          key,
                          cursors.isEmpty()
                              ? "there is no cursor to choose between them"
                              : "the same cursor value"));
            });
  }

  private Optional<String> repeatedKey(String relation) {
    Selection selection = work.selection();
    String shown =
        Sql.list(
            work.key().positions(),
            i ->
                "%s || ' = ' || coalesce(left(min(%s), 100), 'NULL')"
                    .formatted(
                        Sql.literal(selection.name(i)),
                        StoredTypes.toText(Sql.column(i), selection.field(i).type())));
    String grouping = work.key().grouping("r");

    String repeated =
        "(select 1 from %s r group by %s having count(*) > 1 limit 1)"
            .formatted(relation, grouping);
    if (work.session().count(repeated) == 0) {
      return Optional.empty();
    }
    return work.session()
        .first(
            "select concat_ws(', ', %s) from %s r group by %s having count(*) > 1 limit 1"
                .formatted(shown, relation, grouping),
            row -> row.getString(1));
  }

  /** Among several times, a row is as recent as its latest. */
  private String order() {
    Selection selection = work.selection();
    String each = Sql.list(cursors, i -> Sql.column(i) + " desc nulls last");
    return cursors.size() > 1
            && cursors.stream().allMatch(i -> selection.field(i).type().isPointInTime())
        ? "greatest(" + Sql.list(cursors, Sql::column) + ") desc nulls last, " + each
        : each;
  }
}
