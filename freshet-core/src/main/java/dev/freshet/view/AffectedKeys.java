package dev.freshet.view;

import dev.freshet.engine.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A way to find the values that some columns have in every row of an operator that changed, without
 * computing the old rows of its groups. Stored rows can then be replaced by those values, which is
 * half the work, and is right even where an old row cannot be computed again exactly.
 *
 * @param groupings those that it passes through, each of which is replaced in whole groups
 * @param queries gives queries for those columns
 */
record AffectedKeys(List<Grouping> groupings, Function<Evaluation, List<String>> queries) {
  /** Empty unless the columns follow from the keys of groups, or of what groups are joined by. */
  static Optional<AffectedKeys> of(
      Expressions expressions, Operator operator, List<String> columns) {
    if (operator instanceof Grouping grouping && grouping.keys().containsAll(columns)) {
      return any(expressions, grouping.input(), columns)
          .map(below -> both(new AffectedKeys(List.of(grouping), evaluation -> List.of()), below));
    }
    if (operator instanceof Filter filter) {
      return of(expressions, filter.input(), columns);
    }
    if (operator instanceof Project project) {
      return throughProject(expressions, project, columns);
    }
    if (operator instanceof Union union
        && union.inputs().stream().anyMatch(input -> of(expressions, input, columns).isPresent())) {
      return all(union.inputs().stream().map(input -> any(expressions, input, columns)).toList());
    }
    if (operator instanceof Lookup lookup) {
      return throughJoin(
          expressions, lookup.left(), List.of(lookup.right()), lookup.conditions(), columns);
    }
    if (operator instanceof Join join && !join.isRepeatable()) {
      for (Operator side : join.inputs()) {
        List<Operator> others =
            join.inputs().stream().filter(other -> !other.equals(side)).toList();
        Optional<AffectedKeys> found =
            throughJoin(expressions, side, others, join.conditions(), columns);
        if (found.isPresent()) {
          return found;
        }
      }
    }
    return Optional.empty();
  }

  /** A relation of the values, unless there are none. */
  Optional<String> find(Evaluation evaluation) {
    List<String> parts = queries.apply(evaluation);
    return parts.isEmpty()
        ? Optional.empty()
        : Optional.of("((" + String.join(") union all (", parts) + "))");
  }

  /** By keys, or else from the operator's delta. */
  private static Optional<AffectedKeys> any(
      Expressions expressions, Operator operator, List<String> columns) {
    return of(expressions, operator, columns).or(() -> fromDelta(operator, columns));
  }

  private static Optional<AffectedKeys> fromDelta(Operator operator, List<String> columns) {
    if (!operator.isRepeatable()) {
      return Optional.empty();
    }
    String select = "select " + String.join(", ", columns) + " from ";
    return Optional.of(
        new AffectedKeys(
            List.of(),
            evaluation -> evaluation.delta(operator).map(select::concat).stream().toList()));
  }

  private static Optional<AffectedKeys> throughProject(
      Expressions expressions, Project project, List<String> columns) {
    List<Expression> values =
        columns.stream().map(column -> Expression.of(column).inline(project.values())).toList();
    List<String> below = List.copyOf(Expression.columnsOf(values));
    // The keys stand for all values that equal them, and an expression may tell those apart.
    return below.isEmpty() || !expressions.preservesEquality(values, project.input())
        ? Optional.empty()
        : of(expressions, project.input(), below).map(keys -> keys.select(columns, values));
  }

  /** For columns of one side: its own changes, and its rows that the other sides' changes meet. */
  private static Optional<AffectedKeys> throughJoin(
      Expressions expressions,
      Operator side,
      List<Operator> others,
      List<Condition> conditions,
      List<String> columns) {
    if (!side.columns().containsAll(columns)) {
      return Optional.empty();
    }
    List<Optional<AffectedKeys>> parts = new ArrayList<>(List.of(any(expressions, side, columns)));
    for (Operator other : others) {
      List<Condition.Equality> links = Condition.links(conditions, other.columns(), side.columns());
      List<Expression> joinValues = links.stream().map(Condition.Equality::from).toList();
      List<String> read = List.copyOf(Expression.columnsOf(joinValues));
      if (read.isEmpty()) {
        return Optional.empty();
      }
      Optional<AffectedKeys> changed =
          expressions.preservesEquality(joinValues, other)
              ? any(expressions, other, read)
              : fromDelta(other, read);
      parts.add(changed.flatMap(keys -> keys.meeting(side, links, columns)));
    }
    return all(parts);
  }

  private Optional<AffectedKeys> meeting(
      Operator side, List<Condition.Equality> links, List<String> columns) {
    List<Expression> equal =
        columns.stream()
            .flatMap(c -> links.stream().filter(link -> link.to().sql().equals(c)).limit(1))
            .map(link -> inOwnType(link, side))
            .toList();
    if (equal.size() == columns.size()) {
      return Optional.of(select(columns, equal));
    }
    if (!side.isRepeatable()) {
      return Optional.empty();
    }
    String select = "select " + String.join(", ", columns) + " from ";
    return Optional.of(
        new AffectedKeys(
            List.of(),
            evaluation ->
                find(evaluation).map(rows -> Restriction.matching(evaluation, rows, links)).stream()
                    .map(keys -> select + fetch(evaluation, side, keys, columns))
                    .toList()));
  }

  /** A value of another type would name one group when stored, and none when fetched. */
  private static Expression inOwnType(Condition.Equality link, Operator side) {
    return new Expression(
        "cast_to_type(%s, (select %s from %s))"
            .formatted(link.from().sql(), link.to().sql(), side.shape()),
        link.from().columns());
  }

  private static String fetch(
      Evaluation evaluation, Operator side, Restriction keys, List<String> columns) {
    return side instanceof Lookup lookup && lookup.left().columns().containsAll(columns)
        ? lookup.fetchLeft(evaluation, keys)
        : side.fetch(evaluation, keys);
  }

  private AffectedKeys select(List<String> columns, List<Expression> values) {
    String list = Sql.list(columns.size(), i -> values.get(i).sql() + " as " + columns.get(i));
    return new AffectedKeys(
        groupings,
        evaluation ->
            find(evaluation).map(rows -> "select " + list + " from " + rows).stream().toList());
  }

  private static Optional<AffectedKeys> all(List<Optional<AffectedKeys>> parts) {
    return parts.stream().allMatch(Optional::isPresent)
        ? parts.stream().flatMap(Optional::stream).reduce(AffectedKeys::both)
        : Optional.empty();
  }

  private static AffectedKeys both(AffectedKeys one, AffectedKeys other) {
    return new AffectedKeys(
        Stream.concat(one.groupings.stream(), other.groupings.stream()).toList(),
        evaluation ->
            Stream.of(one, other)
                .flatMap(keys -> keys.queries.apply(evaluation).stream())
                .toList());
  }
}
