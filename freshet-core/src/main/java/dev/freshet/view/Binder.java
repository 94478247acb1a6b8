package dev.freshet.view;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.definition.Column;
import dev.freshet.definition.DatasetName;
import dev.freshet.engine.Sql;
import dev.freshet.engine.Syntax;
import dev.freshet.engine.UserQuery;
import dev.freshet.store.Version;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Turns queries and their FROM clauses into operators. It throws {@link NeedsRecompute} for all
 * that it does not know.
 */
final class Binder {
  private static final int MOST_OPERATORS = 400;

  private final DatasetQuery query;
  private final Map<DatasetName, Version> versions;
  private final Expressions expressions;

  /** Each use of a WITH query gets operators of its own. */
  private final Map<String, Supplier<Scope>> defined;

  Binder(DatasetQuery query, Map<DatasetName, Version> versions, Expressions expressions) {
    this.query = query;
    this.versions = versions;
    this.expressions = expressions;
    this.defined = Map.of();
  }

  private Binder(Binder outer, String name, Supplier<Scope> definition) {
    this.query = outer.query;
    this.versions = outer.versions;
    this.expressions = outer.expressions;
    this.defined = new HashMap<>(outer.defined);
    defined.put(Syntax.fold(name), definition);
  }

  Expressions expressions() {
    return expressions;
  }

  /** A query inside another, whose order an aggregate around it might rely on. */
  Scope subquery(JsonNode node) {
    Scope scope = query(node);
    if (hasModifier(node, "ORDER_MODIFIER")) {
      throw NeedsRecompute.uses("ORDER BY in a subquery");
    }
    return scope;
  }

  Scope query(JsonNode node) {
    for (JsonNode modifier : node.path("modifiers")) {
      if (!modifier.path("distinct_on_targets").isEmpty()) {
        throw NeedsRecompute.uses("DISTINCT ON");
      }
      if (!modifier.path("type").asText().matches("(ORDER|DISTINCT)_MODIFIER")) {
        throw NeedsRecompute.uses("LIMIT or OFFSET");
      }
    }
    Binder inner = inside(node);
    Scope scope =
        switch (node.path("type").asText()) {
          case "SELECT_NODE" -> new Select(inner, node).bind();
          case "SET_OPERATION_NODE" -> inner.setOperation(node);
          default -> throw NeedsRecompute.uses("WITH RECURSIVE");
        };
    return hasModifier(node, "DISTINCT_MODIFIER") ? distinct(scope) : scope;
  }

  /** A binder that also knows the query's WITH clause. */
  Binder inside(JsonNode node) {
    Binder inner = this;
    for (JsonNode entry : node.path("cte_map").path("map")) {
      Binder before = inner;
      JsonNode cte = entry.path("value");
      List<String> aliases = Syntax.texts(cte.path("aliases"));
      inner =
          new Binder(
              before,
              entry.path("key").asText(),
              () -> before.subquery(cte.path("query_node")).as("", "", aliases));
    }
    return inner;
  }

  Scope source(JsonNode node) {
    String alias = node.path("alias").asText();
    List<String> aliases = Syntax.texts(node.path("column_name_alias"));
    Scope scope =
        switch (node.path("type").asText()) {
          case "BASE_TABLE" -> table(UserQuery.table(node), alias, aliases);
          case "SUBQUERY" -> subquery(node.path("subquery").path("node")).as("", alias, aliases);
          case "JOIN" -> new JoinClause(this, node).bind();
          case "EMPTY" ->
              new Scope(values("select true", List.of("")).operator(), List.of(), List.of());
          case "EXPRESSION_LIST", "TABLE_FUNCTION" -> constant(node).as("", alias, aliases);
          case "PIVOT" -> throw NeedsRecompute.uses("PIVOT or UNPIVOT");
          default -> throw NeedsRecompute.uses("DESCRIBE or SUMMARIZE");
        };
    if (scope.operator().all().count() > MOST_OPERATORS) {
      throw new NeedsRecompute("the query has more than " + MOST_OPERATORS + " steps");
    }
    return scope;
  }

  private Scope table(UserQuery.Table table, String alias, List<String> aliases) {
    String name = alias.isEmpty() ? table.name() : alias;
    Supplier<Scope> cte = table.folder().isEmpty() ? defined.get(Syntax.fold(table.name())) : null;
    if (cte != null) {
      return cte.get().as("", name, aliases);
    }
    DatasetName dataset = query.dataset(table);
    Version version = Objects.requireNonNull(versions.get(dataset));
    List<String> names = version.columns().stream().map(Column::name).toList();
    List<String> columns = names.stream().map(n -> expressions.newColumn(name + "." + n)).toList();
    return Scope.of(new Scan(dataset, version, columns, columns), names, columns)
        .as(alias.isEmpty() ? table.folder() : "", name, aliases);
  }

  private Scope constant(JsonNode source) {
    if (Expressions.contains(
        source, node -> Expressions.is(node, "COLUMN_REF") || Expressions.is(node, "SUBQUERY"))) {
      throw NeedsRecompute.uses("a table function or VALUES over other rows");
    }
    ObjectNode unnamed = source.deepCopy();
    if (source.has("function")) {
      unnamed.put("alias", "").putArray("column_name_alias");
    }
    String sql = expressions.selectAll(unnamed);
    return values(sql, expressions.names(sql));
  }

  private Scope values(String sql, List<String> names) {
    List<String> columns = names.stream().map(expressions::newColumn).toList();
    return Scope.of(new Values(sql, columns), names, columns);
  }

  private Scope setOperation(JsonNode node) {
    List<Scope> branches = new ArrayList<>();
    node.path("children").forEach(child -> branches.add(subquery(child)));
    String type = node.path("setop_type").asText();
    boolean all = node.path("setop_all").asBoolean();
    if (type.startsWith("UNION")) {
      Scope union = type.equals("UNION") ? unionByPosition(branches) : unionByName(branches);
      return all ? union : distinct(union);
    }
    if (all || branches.size() > 2) {
      throw NeedsRecompute.uses(type + (all ? " ALL" : " of several queries"));
    }
    // Both sides are compared in the types that their union would have.
    Scope both = unionByPosition(branches);
    Operator left = both.operator().inputs().get(0);
    Map<String, Expression> renamed = new LinkedHashMap<>();
    both.columns().forEach(c -> renamed.put(expressions.newColumn(c), Expression.of(c)));
    Operator right = new Project(both.operator().inputs().get(1), renamed);
    List<Condition> same = new ArrayList<>();
    renamed.forEach(
        (ofRight, ofLeft) ->
            same.add(
                expressions.condition(
                    Expressions.equality(
                        Expressions.reference(ofLeft.sql()), Expressions.reference(ofRight), true),
                    left,
                    right)));
    return distinct(both.with(having(left, right, same, type.equals("INTERSECT"))));
  }

  /** The left rows that have a match, or those that have none. */
  Operator having(Operator left, Operator right, List<Condition> conditions, boolean match) {
    String mark = expressions.newColumn("matched");
    Expression test = new Expression(match ? mark : "NOT " + mark, Set.of(mark));
    return new Filter(Lookup.of(left, right, conditions, mark), test);
  }

  private Scope unionByPosition(List<Scope> branches) {
    return union(
        branches.get(0).names(),
        branches.stream()
            .map(b -> new Branch(b.operator(), b.columns().stream().map(Expression::of).toList()))
            .toList());
  }

  private Scope unionByName(List<Scope> branches) {
    List<String> names = branches.stream().flatMap(b -> b.names().stream()).distinct().toList();
    if (names.contains("")) {
      throw NeedsRecompute.uses("UNION BY NAME of columns without names");
    }
    List<Branch> aligned = new ArrayList<>();
    for (Scope branch : branches) {
      Stream<Expression> values =
          names.stream()
              .map(
                  n ->
                      branch
                          .find(List.of(n))
                          .map(e -> Expression.of(e.column()))
                          .orElse(Expression.NULL));
      aligned.add(new Branch(branch.operator(), values.toList()));
    }
    return union(names, aligned);
  }

  /** Rows, and the value that they give each column of a union. */
  record Branch(Operator rows, List<Expression> values) {}

  /** Casts every branch to the union's types, so that each alone has them too. */
  Scope union(List<String> names, List<Branch> branches) {
    List<String> columns = names.stream().map(expressions::newColumn).toList();
    List<String> selects =
        branches.stream()
            .map(b -> "select " + Sql.list(b.values, Expression::sql) + " from " + b.rows.shape())
            .toList();
    List<String> types = expressions.types("(" + String.join(" union all ", selects) + ")");
    List<Operator> inputs = new ArrayList<>();
    for (Branch branch : branches) {
      List<String> own = expressions.types(branch.values, branch.rows);
      Map<String, Expression> values = new LinkedHashMap<>();
      for (int i = 0; i < columns.size(); i++) {
        Expression value = branch.values.get(i);
        String cast = "CAST(" + value.sql() + " AS " + types.get(i) + ")";
        values.put(
            columns.get(i),
            own.get(i).equals(types.get(i)) ? value : new Expression(cast, value.columns()));
      }
      inputs.add(new Project(branch.rows, values));
    }
    return Scope.of(new Union(inputs), names, columns);
  }

  private Scope distinct(Scope scope) {
    List<Expression> representatives =
        expressions.filterInexact(
            scope.columns().stream().map(Expression::of).toList(), scope.operator());
    return scope.with(
        new Aggregate(scope.operator(), scope.columns(), Map.of(), Set.of(), representatives));
  }

  private static boolean hasModifier(JsonNode query, String type) {
    boolean found = false;
    for (JsonNode modifier : query.path("modifiers")) {
      found |= modifier.path("type").asText().equals(type);
    }
    return found;
  }
}
