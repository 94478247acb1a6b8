package dev.freshet.view;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.engine.Sandbox;
import dev.freshet.engine.Session;
import dev.freshet.engine.Sql;
import dev.freshet.engine.Syntax;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/** Names the columns of one plan, and turns syntax trees over those names into SQL. */
final class Expressions {
  private static final Set<String> DECORATION =
      Set.of("alias", "query_location", "query_location_length");

  private final Session session;
  private final JsonNode selectOne;
  private final long salt = new SecureRandom().nextLong();
  private final Map<String, String> labels = new HashMap<>();
  private final Map<String, Boolean> inexactBySql = new HashMap<>();

  Expressions(Session session) {
    this.session = session;
    this.selectOne = Syntax.parse(session, "select 1");
  }

  /** A new column, which explanations show as {@code label}. */
  String newColumn(String label) {
    String column = Expression.name(salt, labels.size());
    labels.put(column, readable(label));
    return column;
  }

  String readable(String text) {
    return Expression.rename(text, name -> labels.getOrDefault(name, name));
  }

  static JsonNode reference(String column) {
    ObjectNode node = node("COLUMN_REF", "COLUMN_REF");
    node.putArray("column_names").add(column);
    return node;
  }

  static JsonNode equality(JsonNode left, JsonNode right, boolean nullSafe) {
    ObjectNode node = node("COMPARISON", nullSafe ? "COMPARE_NOT_DISTINCT_FROM" : "COMPARE_EQUAL");
    node.set("left", left);
    node.set("right", right);
    return node;
  }

  private static ObjectNode node(String kind, String type) {
    return JsonNodeFactory.instance.objectNode().put("class", kind).put("type", type);
  }

  static boolean is(JsonNode node, String kind) {
    return node.path("class").asText().equals(kind);
  }

  /** The tests that must all hold for this one to hold. None for an absent clause. */
  static List<JsonNode> conjuncts(JsonNode test) {
    List<JsonNode> all = new ArrayList<>();
    if (test.path("type").asText().equals("CONJUNCTION_AND")) {
      test.path("children").forEach(child -> all.addAll(conjuncts(child)));
    } else if (test.isObject()) {
      all.add(test);
    }
    return all;
  }

  /**
   * A copy in which each outermost node that has a replacement is replaced. It has no aliases or
   * positions, so that equal expressions have equal trees.
   */
  static JsonNode rewrite(JsonNode node, Function<JsonNode, Optional<JsonNode>> replacement) {
    if (node.isArray()) {
      ArrayNode copy = JsonNodeFactory.instance.arrayNode();
      node.forEach(child -> copy.add(rewrite(child, replacement)));
      return copy;
    }
    if (!node.isObject()) {
      return node;
    }
    return (node.has("class") ? replacement.apply(node) : Optional.<JsonNode>empty())
        .orElseGet(
            () -> {
              ObjectNode copy = JsonNodeFactory.instance.objectNode();
              for (var field : node.properties()) {
                if (!DECORATION.contains(field.getKey())) {
                  copy.set(field.getKey(), rewrite(field.getValue(), replacement));
                }
              }
              return copy;
            });
  }

  static boolean contains(JsonNode tree, Predicate<JsonNode> test) {
    return !outermost(tree, test).isEmpty();
  }

  /** The nodes that pass a test and lie within no other that does. */
  static List<JsonNode> outermost(JsonNode tree, Predicate<JsonNode> test) {
    List<JsonNode> found = new ArrayList<>();
    if (test.test(tree)) {
      found.add(tree);
    } else {
      tree.forEach(child -> found.addAll(outermost(child, test)));
    }
    return found;
  }

  Set<String> columnsOf(JsonNode tree) {
    Set<String> columns = new LinkedHashSet<>();
    tree.findValues("column_names").forEach(path -> columns.add(path.get(0).asText()));
    columns.retainAll(labels.keySet());
    return columns;
  }

  Expression expression(JsonNode tree) {
    if (is(tree, "COLUMN_REF")) {
      return Expression.of(tree.path("column_names").get(0).asText());
    }
    ObjectNode select = selectOne.deepCopy();
    select.putArray("select_list").add(tree);
    String sql = render(select).substring("SELECT ".length());
    return new Expression(sql, columnsOf(tree));
  }

  /** A query for all of a source in a FROM clause. */
  String selectAll(JsonNode source) {
    ObjectNode select = (ObjectNode) Syntax.parse(session, "select *");
    return render(select.set("from_table", source));
  }

  /** The text is parsed again, since it must mean exactly what the tree does. */
  private String render(JsonNode query) {
    String sql = Syntax.render(session, query);
    if (!essence(Syntax.parse(session, sql)).equals(essence(query))) {
      throw NeedsRecompute.uses(readable(sql).substring("SELECT ".length()));
    }
    return sql;
  }

  /** VALUES comes back wrapped in a subquery. */
  private static JsonNode essence(JsonNode query) {
    JsonNode rows = query.path("from_table").findValue("values");
    return rewrite(rows == null ? query : rows, node -> Optional.empty());
  }

  /** A test over the columns of some operators. */
  Condition condition(JsonNode test, Operator... sides) {
    String type = test.path("type").asText();
    boolean nullSafe = type.equals("COMPARE_NOT_DISTINCT_FROM");
    if (nullSafe || type.equals("COMPARE_EQUAL")) {
      Expression left = expression(test.path("left"));
      Expression right = expression(test.path("right"));
      if (!left.columns().isEmpty() && !right.columns().isEmpty()) {
        List<String> types = types(List.of(left, right), sides);
        if (Types.sortAlike(types.get(0), types.get(1))) {
          return new Condition(expression(test), new Condition.Equality(left, right, nullSafe));
        }
      }
    }
    return new Condition(expression(test), null);
  }

  List<String> types(List<Expression> values, Operator... over) {
    return describe(
        "select "
            + Sql.list(values, Expression::sql)
            + " from "
            + Sql.list(List.of(over), Operator::shape),
        "column_type");
  }

  /** Those of {@code values} whose type has {@link Types#INEXACT_EQUALITY}. */
  List<Expression> filterInexact(List<Expression> values, Operator over) {
    List<Expression> unknown =
        values.stream().filter(value -> !inexactBySql.containsKey(value.sql())).toList();
    if (!unknown.isEmpty()) {
      List<String> types = types(unknown, over);
      for (int i = 0; i < unknown.size(); i++) {
        inexactBySql.put(unknown.get(i).sql(), Types.hasInexactEquality(types.get(i)));
      }
    }
    return values.stream().filter(value -> inexactBySql.getOrDefault(value.sql(), false)).toList();
  }

  /** Whether rows that are equal in the columns of {@code values} also have equal values. */
  boolean preservesEquality(List<Expression> values, Operator over) {
    Set<String> operands =
        Expression.columnsOf(values.stream().filter(value -> !value.isColumn()).toList());
    return filterInexact(operands.stream().map(Expression::of).toList(), over).isEmpty();
  }

  List<String> types(String relation) {
    return describe("from " + relation, "column_type");
  }

  List<String> names(String query) {
    return describe(query, "column_name");
  }

  private List<String> describe(String query, String property) {
    return session.list("describe from " + Sandbox.readOnly(query), row -> row.getString(property));
  }
}
