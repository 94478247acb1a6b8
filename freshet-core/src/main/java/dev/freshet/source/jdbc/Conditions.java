package dev.freshet.source.jdbc;

import dev.freshet.source.Condition;
import dev.freshet.source.SourceColumn;
import dev.freshet.source.Value;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Writes conditions in standard SQL, and gives a dialect the terms to write its own. */
public final class Conditions {
  private static final int MAX_CHAIN = 50;

  private final Dialect dialect;
  private final Bindings bindings;
  private final Function<SourceColumn, String> names;

  Conditions(Dialect dialect, Bindings bindings, Function<SourceColumn, String> names) {
    this.dialect = dialect;
    this.bindings = bindings;
    this.names = names;
  }

  /** What refers to a column in this statement. */
  public String column(SourceColumn column) {
    return names.apply(column);
  }

  /** What stands for a value that is compared with a column. It may be used more than once. */
  public String value(SourceColumn column, Value value) {
    return bindings.add(new Value(value.type(), value.text(), column.sourceType()));
  }

  /** Joins any number of terms with OR, as a tree, since sources limit an expression's depth. */
  public static String anyOf(List<String> terms) {
    if (terms.size() <= MAX_CHAIN) {
      return terms.isEmpty() ? "1 = 0" : "(" + String.join(" or ", terms) + ")";
    }
    int half = terms.size() / 2;
    return anyOf(List.of(anyOf(terms.subList(0, half)), anyOf(terms.subList(half, terms.size()))));
  }

  String allOf(List<Condition> conditions) {
    return conditions.stream().map(this::sql).collect(Collectors.joining(" and "));
  }

  private String sql(Condition condition) {
    return dialect.condition(condition, this).orElseGet(() -> standard(condition));
  }

  private String standard(Condition condition) {
    return switch (condition) {
      case Condition.Sql sql -> UserSql.expression(sql.text(), dialect.syntax());
      case Condition.AtLeast least -> compare(least.column(), " >= ", least.bound());
      case Condition.AtMost most -> compare(most.column(), " <= ", most.bound());
      case Condition.IsNull isNull -> column(isNull.column()) + " is null";
      case Condition.NotNull notNull -> column(notNull.column()) + " is not null";
      case Condition.AnyOf any -> anyOf(any.options().stream().map(this::sql).toList());
      case Condition.KeyIn in -> keyIn(in.columns(), in.keys());
      case Condition.HashBelow hash -> {
        List<String> values = hash.columns().stream().map(this::column).toList();
        yield dialect.hash(values.isEmpty() ? dialect.rowAddress() : values).orElseThrow()
            + " < "
            + hash.bound();
      }
      case Condition.InRanges in -> {
        String between = column(in.column()) + " between ";
        yield anyOf(
            in.ranges().stream().map(r -> between + r.first() + " and " + r.last()).toList());
      }
      default ->
          throw new IllegalArgumentException(
              "A condition of another source: " + condition.getClass());
    };
  }

  private String compare(SourceColumn column, String operator, Value value) {
    return column(column) + operator + value(column, value);
  }

  private String keyIn(List<SourceColumn> columns, List<List<Value>> keys) {
    if (columns.size() == 1 && !keys.isEmpty()) {
      return keys.stream()
          .map(key -> value(columns.get(0), key.get(0)))
          .collect(Collectors.joining(", ", column(columns.get(0)) + " in (", ")"));
    }
    return anyOf(
        keys.stream()
            .map(
                key ->
                    IntStream.range(0, columns.size())
                        .mapToObj(i -> compare(columns.get(i), " = ", key.get(i)))
                        .collect(Collectors.joining(" and ", "(", ")")))
            .toList());
  }
}
