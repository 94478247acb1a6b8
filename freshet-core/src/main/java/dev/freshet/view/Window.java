package dev.freshet.view;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Adds a column with the value of one window function.
 *
 * @param order the values by which it sorts a partition
 */
record Window(
    Operator input,
    List<String> keys,
    List<Expression> order,
    String column,
    Expression value,
    Depends depends,
    List<Expression> representatives)
    implements Grouping {
  /** What, besides the partition's rows, decides the value. */
  enum Depends {
    ON_NOTHING,
    /** As with {@code row_number}: the engine puts tied rows in any order. */
    ON_TIES,
    /** As with a sum of floating-point numbers. */
    ON_ORDER
  }

  @Override
  public List<String> columns() {
    return Stream.concat(input.columns().stream(), Stream.of(column)).toList();
  }

  @Override
  public String over(List<String> relations) {
    return "(select *, " + value.sql() + " as " + column + " from " + relations.get(0) + ")";
  }

  /** Ties may fall otherwise than in the stored rows, which matters if any of those stay. */
  @Override
  public String compute(Evaluation evaluation, String groups) {
    requireUnambiguousValues(evaluation, groups);
    if (depends == Depends.ON_TIES && !evaluation.replacesWhole(this)) {
      List<String> place = new ArrayList<>(keys);
      order.forEach(expression -> place.add(expression.sql()));
      String ties =
          "(select 1 from (select %s from %s group by %s) group by %s having count(*) > 1)"
              .formatted(
                  String.join(", ", input.columns()),
                  groups,
                  Evaluation.formatExactKeys(input.columns()),
                  String.join(", ", place));
      if (evaluation.hasRows(ties)) {
        throw new NeedsRecompute(
            "rows tie in the order of a window. Order it by a unique column too");
      }
    }
    return over(List.of(groups));
  }

  @Override
  public Optional<String> unrepeatable() {
    return depends == Depends.ON_ORDER ? Optional.of(value.sql()) : Optional.empty();
  }

  @Override
  public Operator keeping(Set<String> needed) {
    if (!needed.contains(column)) {
      return input.keeping(needed);
    }
    Operator below = input.keeping(Operator.needs(needed, List.of(value)));
    return new Window(below, keys, order, column, value, depends, representatives);
  }

  @Override
  public String describe() {
    return "window " + value.sql();
  }
}
