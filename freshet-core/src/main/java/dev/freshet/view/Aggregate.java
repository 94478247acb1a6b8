package dev.freshet.view;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * GROUP BY, or with no values DISTINCT.
 *
 * @param ordered the values that depend on the order of a group's rows
 */
record Aggregate(
    Operator input,
    List<String> keys,
    Map<String, Expression> values,
    Set<String> ordered,
    List<Expression> representatives)
    implements Grouping {
  @Override
  public List<String> columns() {
    return Stream.concat(keys.stream(), values.keySet().stream()).toList();
  }

  @Override
  public String over(List<String> relations) {
    String by = String.join(", ", keys);
    String select = values.isEmpty() ? by : by + ", " + Project.list(values);
    return "(select " + select + " from " + relations.get(0) + " group by " + by + ")";
  }

  @Override
  public Optional<String> unrepeatable() {
    return Project.only(values, ordered).values().stream().map(Expression::sql).findFirst();
  }

  @Override
  public Operator keeping(Set<String> needed) {
    Map<String, Expression> kept = Project.only(values, needed);
    Set<String> inputColumns = Operator.needs(keys, kept.values());
    return new Aggregate(
        input.keeping(inputColumns),
        keys,
        kept,
        ordered,
        representatives.stream().filter(value -> value.readsOnly(inputColumns)).toList());
  }

  @Override
  public String describe() {
    return "group by " + String.join(", ", keys);
  }
}
