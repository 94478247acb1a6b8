package dev.freshet.view;

import dev.freshet.definition.DatasetName;
import dev.freshet.engine.Sandbox;
import dev.freshet.engine.Session;
import dev.freshet.engine.Sql;
import dev.freshet.store.Changes;
import java.util.Collection;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * One attempt at an incremental update. It keeps what the operators compute in temporary tables,
 * and gives up once they outgrow a budget, so a plan that turns out costly wastes little.
 */
final class Evaluation {
  private final Session session;
  private final Map<DatasetName, Changes> changes;
  private final long budget;
  private final Map<Map.Entry<DatasetName, Set<Integer>>, String> netChanges = new HashMap<>();
  private final IdentityHashMap<Operator, Optional<String>> deltas = new IdentityHashMap<>();
  private Collection<Grouping> replacedWhole = List.of();
  private long rowsRead;

  /**
   * Reads nothing yet.
   *
   * @param changes of the inputs that moved
   * @param budget the most input rows to process, and the most rows in any intermediate result
   */
  Evaluation(Session session, Map<DatasetName, Changes> changes, long budget) {
    this.session = session;
    this.changes = changes;
    this.budget = budget;
    afford(changes.values().stream().mapToLong(c -> c.removed().count() + c.added().count()).sum());
  }

  Session session() {
    return session;
  }

  long rowsRead() {
    return rowsRead;
  }

  /** Gives up unless this many more input rows are within the budget. */
  void afford(long rows) {
    if (rowsRead + rows > budget) {
      throw NeedsRecompute.tooCostly();
    }
  }

  /** A table of the rows, which count as input that was processed. */
  String read(String relation) {
    String table = hold(relation);
    afford(session.count(table));
    rowsRead += session.count(table);
    return table;
  }

  /** A table of the rows. */
  String hold(String relation) {
    if (session.holds(relation)) {
      return relation;
    }
    String table =
        session.materialize(
            "from " + Sandbox.readOnly("from " + relation) + " limit " + (budget + 1));
    if (session.count(table) > budget) {
      throw NeedsRecompute.tooCostly();
    }
    return table;
  }

  boolean hasRows(String relation) {
    return session.count(Sandbox.readOnly("from " + relation + " limit 1")) > 0;
  }

  /** A table of an input's changed rows in stored form, if it moved, as some columns show them. */
  Optional<String> changesOf(DatasetName input, Set<Integer> positions) {
    return Optional.ofNullable(changes.get(input))
        .map(
            moved ->
                netChanges.computeIfAbsent(
                    Map.entry(input, positions),
                    first -> {
                      String net = moved.net(session, positions::contains);
                      rowsRead += session.count(net);
                      return net;
                    }));
  }

  /** A table of an operator's changed rows, each once with its sign, unless there are none. */
  Optional<String> delta(Operator operator) {
    Optional<String> delta = deltas.get(operator);
    if (delta == null) {
      List<String> parts = operator.changes(this);
      delta =
          parts.isEmpty()
              ? Optional.empty()
              : Optional.of(hold(sum(operator.columns(), parts)))
                  .filter(table -> session.count(table) > 0);
      deltas.put(operator, delta);
    }
    return delta;
  }

  /**
   * Undoes an operator's delta in rows that were fetched from it. The result has all of its old
   * rows for the keys that were fetched, so no old version is ever read.
   */
  String rewind(Operator operator, String rows) {
    Optional<String> delta = delta(operator);
    if (delta.isEmpty()) {
      return rows;
    }
    String select = "select " + String.join(", ", operator.columns());
    List<String> parts =
        List.of(
            select + ", 1 as " + Operator.SIGN + " from " + rows,
            select + ", -" + Operator.SIGN + " from " + delta.get());
    return hold(repeated(operator.columns(), sum(operator.columns(), parts), 1));
  }

  /** The rows of a delta that have this sign, each as often as it counts. */
  static String repeated(List<String> columns, String delta, int sign) {
    return "(select %s from (select *, unnest(range(%d * %s)) from %s))"
        .formatted(String.join(", ", columns), sign, Operator.SIGN, delta);
  }

  /** From now on, every stored row that came from a group that these compute will be replaced. */
  void replaceWhole(Collection<Grouping> groupings) {
    replacedWhole = groupings;
  }

  @SuppressWarnings("ReferenceEquality")
  boolean replacesWhole(Grouping grouping) {
    return replacedWhole.stream().anyMatch(other -> other == grouping);
  }

  /** A GROUP BY list that separates values which are equal but differ, like 0.0 and -0.0. */
  static String formatExactKeys(List<String> columns) {
    return Sql.list(
        columns,
        column ->
            "%1$s, if(regexp_matches(typeof(%1$s), '%2$s'), %1$s::varchar, null)"
                .formatted(column, Types.INEXACT_EQUALITY));
  }

  private static String sum(List<String> columns, List<String> parts) {
    return "(select %1$s, sum(%2$s)::bigint as %2$s from ((%3$s)) group by %4$s having sum(%2$s) <> 0)"
        .formatted(
            String.join(", ", columns),
            Operator.SIGN,
            String.join(") union all (", parts),
            formatExactKeys(columns));
  }
}
