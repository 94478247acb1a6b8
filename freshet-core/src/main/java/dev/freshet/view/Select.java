package dev.freshet.view;

import static dev.freshet.view.Expressions.is;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.engine.Syntax;
import dev.freshet.view.Scope.Entry;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns one SELECT into operators, clause by clause in the order in which SQL evaluates them. */
final class Select {
  private final Expressions expressions;
  private final JsonNode node;
  private final Scope scope;
  private final Resolver resolver;
  private final List<JsonNode> correlations;
  private final List<String> names = new ArrayList<>();

  /** The group keys, aggregates and window functions that have become columns. */
  private final Map<JsonNode, String> computed = new HashMap<>();

  private Operator result;

  Select(Binder binder, JsonNode node) {
    this(binder, node, null);
  }

  /** Binds FROM and WHERE, which may read the columns of an outer query. */
  Select(Binder binder, JsonNode node, @Nullable Resolver outer) {
    this.expressions = binder.expressions();
    this.node = node;
    this.scope = binder.source(node.path("from_table"));
    List<JsonNode> items = new ArrayList<>();
    node.path("select_list").forEach(items::add);
    this.resolver = new Resolver(binder, scope, items, outer);
    this.correlations = resolver.where(node.path("where_clause"));
    this.result = resolver.rows();
  }

  /** Whether a query has a row for each one that passes its WHERE, duplicates aside. */
  static boolean onlyFilters(JsonNode query) {
    return query.path("type").asText().equals("SELECT_NODE")
        && query.path("modifiers").isEmpty()
        && query.path("group_sets").isEmpty()
        && !query.hasNonNull("having")
        && !query.hasNonNull("qualify")
        && !Expressions.contains(
            query.path("select_list"),
            n -> isAggregate(n) || is(n, "WINDOW") || Functions.makesRows(Functions.name(n)));
  }

  /** Whether a query has a GROUP BY, and a row for each of its groups. */
  static boolean showsEveryGroup(JsonNode query) {
    return (!query.path("group_sets").isEmpty() || groupsByAll(query))
        && !query.hasNonNull("having")
        && !query.hasNonNull("qualify");
  }

  private static boolean groupsByAll(JsonNode query) {
    return query.path("aggregate_handling").asText().equals("FORCE_AGGREGATES");
  }

  /** The tests of WHERE that read the outer query. */
  List<JsonNode> correlations() {
    return correlations;
  }

  /** The rows that pass the rest of WHERE. */
  Operator rows() {
    return resolver.rows();
  }

  /** The select list, with stars expanded. */
  List<JsonNode> outputs() {
    List<JsonNode> outputs = new ArrayList<>();
    for (JsonNode item : node.path("select_list")) {
      if (is(item, "STAR")) {
        expand(item, outputs);
      } else {
        List<String> path = Syntax.texts(item.path("column_names"));
        String alias = item.path("alias").asText();
        names.add(alias.isEmpty() && !path.isEmpty() ? path.get(path.size() - 1) : alias);
        outputs.add(resolver.resolve(item));
      }
    }
    return outputs;
  }

  Scope bind() {
    List<JsonNode> outputs = outputs();
    List<JsonNode> keys = groupKeys(outputs);
    List<JsonNode> having = having(keys);
    List<JsonNode> qualify =
        Expressions.conjuncts(node.path("qualify")).stream().map(resolver::resolve).toList();
    result = resolver.rows();
    List<JsonNode> all = Stream.of(outputs, having, qualify).flatMap(List::stream).toList();
    if (!node.path("group_sets").isEmpty()
        || !keys.isEmpty()
        || !having.isEmpty()
        || all.stream().anyMatch(tree -> Expressions.contains(tree, Select::isAggregate))) {
      aggregate(keys, all);
    }
    having.forEach(this::filter);
    Stream.concat(outputs.stream(), qualify.stream())
        .forEach(tree -> Expressions.outermost(tree, n -> is(n, "WINDOW")).forEach(this::window));
    qualify.forEach(this::filter);
    Map<String, Expression> values = new LinkedHashMap<>();
    for (int i = 0; i < outputs.size(); i++) {
      Expression value = expression(outputs.get(i));
      boolean named = !names.get(i).isEmpty() && !value.isColumn();
      values.put(expressions.newColumn(named ? names.get(i) : value.sql()), value);
    }
    return Scope.of(new Project(result, values), names, List.copyOf(values.keySet()));
  }

  private void expand(JsonNode star, List<JsonNode> outputs) {
    List<Entry> entries = scope.star(star.path("relation_name").asText());
    if (star.path("columns").asBoolean() || star.hasNonNull("expr") || entries.isEmpty()) {
      throw NeedsRecompute.uses("COLUMNS, or the * of a struct");
    }
    for (Entry entry : entries) {
      if (Syntax.texts(star.path("exclude_list")).stream()
              .map(Syntax::fold)
              .anyMatch(entry.name()::equals)
          || Expressions.contains(
              star.path("qualified_exclude_list"), name -> names(name, entry))) {
        continue;
      }
      String name = entry.name();
      JsonNode value = Expressions.reference(entry.column());
      for (JsonNode replace : star.path("replace_list")) {
        if (Syntax.fold(replace.path("key").asText()).equals(entry.name())) {
          value = resolver.resolve(replace.path("value"));
        }
      }
      for (JsonNode rename : star.path("rename_list")) {
        if (names(rename.path("key"), entry)) {
          name = rename.path("value").asText();
        }
      }
      names.add(name);
      outputs.add(value);
    }
  }

  private static boolean names(JsonNode name, Entry entry) {
    String table = Syntax.fold(name.path("table").asText());
    return name.has("column")
        && Syntax.fold(name.path("column").asText()).equals(entry.name())
        && (table.isEmpty() || table.equals(entry.table()));
  }

  /** Constants are left out, since they split no group. */
  private List<JsonNode> groupKeys(List<JsonNode> outputs) {
    if (node.path("group_sets").size() > 1) {
      throw NeedsRecompute.uses("ROLLUP, CUBE or GROUPING SETS");
    }
    List<JsonNode> keys = new ArrayList<>();
    if (groupsByAll(node)) {
      outputs.stream()
          .filter(tree -> !Expressions.contains(tree, n -> isAggregate(n) || is(n, "WINDOW")))
          .forEach(keys::add);
    }
    for (JsonNode key : node.path("group_expressions")) {
      JsonNode literal = key.path("literal");
      keys.add(
          literal.path("kind").asText().equals("INTEGER")
              ? outputs.get(literal.path("text").asInt() - 1)
              : resolver.resolve(key));
    }
    return keys.stream().filter(key -> !expressions.columnsOf(key).isEmpty()).distinct().toList();
  }

  /** Outside of aggregates, an alias wins here over a column that is no group key. */
  private List<JsonNode> having(List<JsonNode> keys) {
    List<JsonNode> tests = new ArrayList<>();
    for (JsonNode test : Expressions.conjuncts(node.path("having"))) {
      tests.add(
          Expressions.rewrite(
              test,
              part -> {
                if (isAggregate(part) || is(part, "LAMBDA")) {
                  return Optional.of(resolver.resolve(part));
                }
                JsonNode resolved = resolver.withoutSubqueries(part, "HAVING");
                if (!is(part, "COLUMN_REF") || keys.contains(resolved)) {
                  return keys.contains(resolved) ? Optional.of(resolved) : Optional.empty();
                }
                return resolver
                    .aliased(Syntax.texts(part.path("column_names")))
                    .or(() -> Optional.of(resolved));
              }));
    }
    return tests;
  }

  private void aggregate(List<JsonNode> keys, List<JsonNode> users) {
    if (keys.isEmpty()) {
      throw NeedsRecompute.uses("an aggregate without GROUP BY, which every row feeds");
    }
    List<String> columns = asColumns(keys);
    Map<String, Expression> values = new LinkedHashMap<>();
    Set<String> ordered = new HashSet<>();
    List<Expression> selected = new ArrayList<>(columns.stream().map(Expression::of).toList());
    for (JsonNode call :
        users.stream()
            .flatMap(tree -> Expressions.outermost(tree, Select::isAggregate).stream())
            .distinct()
            .toList()) {
      Expression value = expressions.expression(call);
      String column = expressions.newColumn(value.sql());
      values.put(column, value);
      computed.put(call, column);
      selected.addAll(listSelectedArguments(call));
      if (!isOrderless(call)) {
        ordered.add(column);
      }
    }
    for (int i = 0; i < keys.size(); i++) {
      computed.put(keys.get(i), columns.get(i));
    }
    result =
        new Aggregate(
            result, columns, values, ordered, expressions.filterInexact(selected, result));
  }

  private void window(JsonNode call) {
    if (computed.containsKey(call)) {
      return;
    }
    ObjectNode own = (ObjectNode) substitute(call);
    List<JsonNode> partitions = new ArrayList<>();
    own.path("partitions").forEach(partitions::add);
    partitions.removeIf(partition -> expressions.columnsOf(partition).isEmpty());
    if (partitions.isEmpty()) {
      throw NeedsRecompute.uses(
          Functions.name(call) + "() without PARTITION BY, which every row feeds");
    }
    List<String> keys = asColumns(partitions.stream().distinct().toList());
    ArrayNode byColumns = own.putArray("partitions");
    keys.forEach(key -> byColumns.add(Expressions.reference(key)));
    List<Expression> order = new ArrayList<>();
    own.path("orders").forEach(by -> order.add(expression(by.path("expression"))));
    order.removeIf(by -> by.columns().isEmpty());
    Expression value = expression(own);
    String column = expressions.newColumn(Functions.name(call) + "()");
    result =
        new Window(
            result,
            keys,
            order,
            column,
            value,
            depends(own),
            expressions.filterInexact(listSelectedArguments(own), result));
    computed.put(call, column);
  }

  private Window.Depends depends(JsonNode call) {
    String name = Functions.name(call);
    boolean countsRows = (call.path("start").asText() + call.path("end").asText()).contains("ROWS");
    if (!call.path("arg_orders").isEmpty()) {
      return Window.Depends.ON_ORDER;
    }
    if (Functions.isPosition(name)) {
      return Window.Depends.ON_TIES;
    }
    if (Functions.isRank(name) || isOrderless(call)) {
      return countsRows ? Window.Depends.ON_TIES : Window.Depends.ON_NOTHING;
    }
    return Window.Depends.ON_ORDER;
  }

  /** The argument of an aggregate like {@code min}, which takes one of several equal values. */
  private List<Expression> listSelectedArguments(JsonNode call) {
    String name = Functions.name(call);
    boolean selects =
        Functions.selectsValue(name)
            || (Functions.isSum(name) && call.path("distinct").asBoolean());
    return selects
        ? List.of(expressions.expression(call.path("arguments").path(0).path("expression")))
        : List.of();
  }

  private boolean isOrderless(JsonNode call) {
    String name = Functions.name(call);
    if (!Functions.isSum(name)) {
      return Functions.isOrderless(name);
    }
    Expression argument = expressions.expression(call.path("arguments").path(0).path("expression"));
    return !expressions.types(List.of(argument), result).get(0).matches("FLOAT|DOUBLE");
  }

  /** Adds a column for each value that is not one yet. */
  private List<String> asColumns(List<JsonNode> trees) {
    Map<String, Expression> more = new LinkedHashMap<>();
    List<String> columns = new ArrayList<>();
    for (JsonNode tree : trees) {
      Expression value = available(expressions.expression(tree));
      String column = value.isColumn() ? value.sql() : expressions.newColumn(value.sql());
      if (!value.isColumn()) {
        more.put(column, value);
      }
      columns.add(column);
    }
    result = Project.adding(result, more);
    return columns;
  }

  private void filter(JsonNode test) {
    result = new Filter(result, expression(test));
  }

  private Expression expression(JsonNode tree) {
    return available(expressions.expression(substitute(tree)));
  }

  private Expression available(Expression value) {
    if (!value.readsOnly(result.columns())) {
      throw NeedsRecompute.uses(expressions.readable(value.sql()) + " apart from the group keys");
    }
    return value;
  }

  private JsonNode substitute(JsonNode tree) {
    return Expressions.rewrite(
        tree, part -> Optional.ofNullable(computed.get(part)).map(Expressions::reference));
  }

  private static boolean isAggregate(JsonNode node) {
    return is(node, "FUNCTION") && Functions.isAggregate(Functions.name(node));
  }
}
