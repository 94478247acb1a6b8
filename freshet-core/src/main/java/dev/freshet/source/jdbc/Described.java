package dev.freshet.source.jdbc;

import dev.freshet.source.ColumnNames;
import dev.freshet.source.Condition;
import dev.freshet.source.Description;
import dev.freshet.source.Field;
import dev.freshet.source.Read;
import dev.freshet.source.SourceColumn;
import dev.freshet.source.jdbc.Transaction.Slice;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A table or a query with its columns, and the one place that writes statements about it. */
final class Described implements Description {
  static final String QUERY_SUBJECT = "a query";
  private static final String QUERY_NAME = "freshet_query";

  /** Where the rows come from. */
  private sealed interface Origin {}

  private record OfTable(CatalogTable table) implements Origin {}

  private record OfQuery(UserSql sql, boolean wrapped) implements Origin {}

  private final Dialect dialect;
  private final Origin origin;
  private final TableLayout layout;
  private final List<SourceColumn> columns;
  private final List<String> names;

  private Described(Dialect dialect, Origin origin, TableLayout layout) {
    this.dialect = dialect;
    this.origin = origin;
    this.layout = layout;
    List<SourceColumn> all = new ArrayList<>();
    for (ColumnMapping it : layout.columns()) {
      all.add(new SourceColumn(all.size(), it.name(), it.sourceType(), it.type(), it.matching()));
    }
    this.columns = List.copyOf(all);
    List<String> own = columns.stream().map(SourceColumn::name).toList();
    this.names =
        (origin instanceof OfTable ? own : ColumnNames.distinct(own))
            .stream().map(dialect.syntax()::quote).toList();
  }

  /** What a read of a database's snapshot is from. */
  static Described of(Read read) {
    return (Described) read.from();
  }

  static Described table(Dialect dialect, CatalogTable table, TableLayout layout) {
    return new Described(dialect, new OfTable(table), layout);
  }

  static Described query(
      Dialect dialect, UserSql sql, boolean wrapped, List<ColumnMapping> columns) {
    return new Described(
        dialect, new OfQuery(sql, wrapped), new TableLayout(columns, List.of(), 0, Set.of()));
  }

  @Override
  public List<SourceColumn> columns() {
    return columns;
  }

  @Override
  public List<SourceColumn> primaryKey() {
    return layout.primaryKey().stream()
        .flatMap(name -> columns.stream().filter(column -> column.name().equals(name)))
        .toList();
  }

  @Override
  public Map<String, String> getColumnIds() {
    return layout.columnIds();
  }

  @Override
  public long estimatedRows() {
    return layout.estimatedRows();
  }

  @Override
  public Optional<String> missingIndex(SourceColumn column) {
    Syntax syntax = dialect.syntax();
    return table()
        .filter(table -> !table.view() && !layout.indexed().contains(column.name()))
        .map(
            table ->
                "create index %s on %s (%s)"
                    .formatted(
                        syntax.quote(table.name() + "_" + column.name()),
                        table.sql(syntax),
                        name(column)));
  }

  /** What messages call it, such as {@code table orders}. */
  String getSubject() {
    return table().map(CatalogTable::getSubject).orElse(QUERY_SUBJECT);
  }

  Optional<CatalogTable> table() {
    return origin instanceof OfTable of ? Optional.of(of.table()) : Optional.empty();
  }

  boolean isUnwrapped() {
    return origin instanceof OfQuery query && !query.wrapped();
  }

  String name(SourceColumn column) {
    return names.get(column.position());
  }

  /** In ORDER BY, a bare name may mean what was selected of the column, such as its text. */
  String qualifiedName(SourceColumn column) {
    return table().map(it -> it.sql(dialect.syntax())).orElse(QUERY_NAME) + "." + name(column);
  }

  ColumnMapping.Access access(Field field) {
    return layout.columns().get(field.column().position()).as(field.type());
  }

  String selectList(List<Field> fields) {
    return fields.stream()
        .map(field -> access(field).select().apply(name(field.column())))
        .collect(Collectors.joining(", "));
  }

  /**
   * Selects from the rows that pass the conditions.
   *
   * @param tail what follows the WHERE clause
   */
  BoundSql select(String list, List<Condition> where, String tail, OptionalInt limit) {
    Bindings bindings = new Bindings();
    List<Condition> outer = where;
    Dialect.Derived derived;
    if (origin instanceof OfQuery query) {
      List<Condition> inner =
          where.stream().filter(it -> !query.wrapped() && !isOnKeys(it)).toList();
      outer = where.stream().filter(it -> query.wrapped() || isOnKeys(it)).toList();
      derived = derive(query.sql(), inner, bindings);
    } else {
      derived = new Dialect.Derived("", dialect.getFromClause(table().orElseThrow()));
    }
    String select =
        select(list, new Slice(derived.from(), Optional.empty()), outer, bindings) + tail;
    return bindings.finish(
        derived.with() + (limit.isPresent() ? dialect.limit(select, limit.getAsInt()) : select),
        dialect);
  }

  /** Selects from one part of a table. */
  BoundSql select(String list, List<Condition> where, List<Slice> part) {
    Bindings bindings = new Bindings();
    return bindings.finish(
        part.stream()
            .map(slice -> select(list, slice, where, bindings))
            .collect(Collectors.joining(" union all ")),
        dialect);
  }

  private String select(String list, Slice slice, List<Condition> where, Bindings bindings) {
    String conditions =
        Stream.of(
                slice.where().orElse(""),
                new Conditions(dialect, bindings, this::name).allOf(where))
            .filter(term -> !term.isEmpty())
            .collect(Collectors.joining(" and "));
    String from = " from " + slice.from();
    return "select " + list + from + (conditions.isEmpty() ? "" : " where " + conditions);
  }

  private Dialect.Derived derive(UserSql sql, List<Condition> inner, Bindings bindings) {
    Syntax syntax = dialect.syntax();
    Conditions own = new Conditions(dialect, bindings, column -> syntax.quote(column.name()));
    String query =
        inner.isEmpty() ? sql.text(bindings) : sql.withCondition(own.allOf(inner), bindings);
    return dialect.derive(query, QUERY_NAME, QUERY_NAME + " (" + String.join(", ", names) + ")");
  }

  /** Keys are those of stored rows, and so always mean the query's output. */
  private static boolean isOnKeys(Condition condition) {
    return condition instanceof Condition.KeyIn
        || condition instanceof Condition.InRanges
        || condition instanceof Condition.HashBelow;
  }
}
