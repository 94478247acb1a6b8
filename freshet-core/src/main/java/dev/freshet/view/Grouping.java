package dev.freshet.view;

import java.util.List;
import java.util.Optional;

/**
 * An operator whose result for one value of its keys depends only on the input rows that have it.
 */
sealed interface Grouping extends Operator permits Aggregate, Window {
  Operator input();

  /** Columns of both its input and its result. Never empty. */
  List<String> keys();

  /**
   * The keys and aggregate arguments of which the result shows one of several equal values, where
   * their type has {@link Types#INEXACT_EQUALITY}.
   */
  List<Expression> representatives();

  /** Its result for whole groups of input rows. */
  default String compute(Evaluation evaluation, String groups) {
    requireUnambiguousValues(evaluation, groups);
    return over(List.of(groups));
  }

  /** The engine picks any of a group's equal values, perhaps not the one that is stored. */
  default void requireUnambiguousValues(Evaluation evaluation, String groups) {
    for (Expression value : representatives()) {
      String ambiguous =
          "(select 1 from (select *, %1$s as _value from %2$s) group by %3$s, _value having min(_value::varchar) <> max(_value::varchar))"
              .formatted(value.sql(), groups, String.join(", ", keys()));
      if (evaluation.hasRows(ambiguous)) {
        throw new NeedsRecompute("a group has values that are equal but differ, like 0.0 and -0.0");
      }
    }
  }

  @Override
  default List<Operator> inputs() {
    return List.of(input());
  }

  @Override
  default String fetch(Evaluation evaluation, Restriction restriction) {
    Restriction wanted = restriction.within(input().columns());
    if (!wanted.isOnColumns(keys())) {
      String some = wanted.filter(input().fetch(evaluation, wanted));
      wanted = Restriction.toValuesIn(evaluation, some, keys());
    }
    return evaluation.hold(compute(evaluation, groups(evaluation, wanted)));
  }

  /** The new result less the old one, for the groups that the input's delta touches. */
  @Override
  default List<String> changes(Evaluation evaluation) {
    Optional<String> delta = evaluation.delta(input());
    if (delta.isEmpty()) {
      return List.of();
    }
    String groups = groups(evaluation, Restriction.toValuesIn(evaluation, delta.get(), keys()));
    String select = "select " + String.join(", ", columns()) + ", %d as " + SIGN + " from %s";
    return List.of(
        select.formatted(1, compute(evaluation, groups)),
        select.formatted(-1, compute(evaluation, evaluation.rewind(input(), groups))));
  }

  private String groups(Evaluation evaluation, Restriction keys) {
    return keys.filter(input().fetch(evaluation, keys));
  }
}
