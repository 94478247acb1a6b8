package dev.freshet.app;

import dev.freshet.UsageException;
import dev.freshet.definition.Column;
import dev.freshet.definition.Names;
import dev.freshet.engine.Page;
import dev.freshet.engine.Sql;
import dev.freshet.view.Derivation;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** A dataset's rows, filtered and sorted, for those who write no SQL. */
public final class Browse {
  public enum Test {
    CONTAINS("contains"),
    IS("="),
    IS_NOT("≠"),
    AT_LEAST("≥"),
    AT_MOST("≤"),
    IS_EMPTY("is empty"),
    IS_NOT_EMPTY("is not empty");

    private final String label;

    Test(String label) {
      this.label = label;
    }

    public String label() {
      return label;
    }
  }

  public record Filter(String column, Test test, String value) {}

  public record Order(String column, boolean descending) {}

  private final Freshet freshet;
  private final Datasets.Info dataset;
  private final List<Filter> filters;

  public Browse(Freshet freshet, String dataset, List<Filter> filters) {
    this.freshet = freshet;
    this.dataset = new Datasets(freshet).show(dataset);
    this.filters = filters;
    if (this.dataset.rows() == null) {
      throw Derivation.notLoaded(this.dataset.name());
    }
  }

  public Page rows(@Nullable Order order, long offset, int limit) {
    return first(sql(order) + " limit " + limit + " offset " + offset, limit);
  }

  public long count() {
    return filters.isEmpty()
        ? Objects.requireNonNull(dataset.rows())
        : Long.parseLong(
            Objects.requireNonNull(first("select count(*) " + sql(), 1).rows().get(0).get(0)));
  }

  private Page first(String sql, int limit) {
    return new Query(freshet, notice -> {}).page(sql, limit);
  }

  /** Ties go by the key, or else by all columns, so that pages neither overlap nor skip. */
  public String sql(@Nullable Order order) {
    if (order == null) {
      return sql();
    }
    List<String> ties =
        dataset.key().isEmpty()
            ? dataset.columns().stream().map(Column::name).toList()
            : dataset.key();
    return "%s order by %s%s, %s"
        .formatted(
            sql(),
            Sql.identifier(column(order.column()).name()),
            order.descending() ? " desc" : "",
            Sql.list(ties, Sql::identifier));
  }

  String sql() {
    StringJoiner query = new StringJoiner(" and ", " where ", "").setEmptyValue("");
    filters.forEach(filter -> query.add(condition(filter)));
    return "from " + dataset.sqlName() + query;
  }

  Column column(String name) {
    return dataset.columns().stream()
        .filter(column -> Names.same(column.name(), name))
        .findFirst()
        .orElseThrow(
            () ->
                new UsageException(
                    "%s has no column \"%s\". Choose another".formatted(dataset.name(), name)));
  }

  private String condition(Filter filter) {
    Column column = column(filter.column());
    String name = Sql.identifier(column.name());
    return switch (filter.test()) {
      case CONTAINS ->
          "contains(lower(%s::varchar), lower(%s))".formatted(name, Sql.literal(filter.value()));
      case IS -> name + " = " + value(column, filter.value());
      case IS_NOT -> name + " is distinct from " + value(column, filter.value());
      case AT_LEAST -> name + " >= " + value(column, filter.value());
      case AT_MOST -> name + " <= " + value(column, filter.value());
      case IS_EMPTY -> "coalesce(" + name + "::varchar, '') = ''";
      case IS_NOT_EMPTY -> name + "::varchar <> ''";
    };
  }

  /** As text, 1.5 would be rounded to fit a column of whole numbers. */
  private static String value(Column column, String text) {
    if (!column.type().isNumber() || column.type().isFloatingPoint()) {
      return Sql.literal(text);
    } else if (!text.strip().matches("-?\\d+(\\.\\d+)?")) {
      throw new UsageException(
          "\"%s\" holds numbers. Write the value like 1999 or -2.5".formatted(column.name()));
    }
    return text.strip();
  }
}
