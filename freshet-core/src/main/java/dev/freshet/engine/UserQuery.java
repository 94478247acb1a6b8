package dev.freshet.engine;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.UsageException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** A user's SQL that was found to be one query, which reads nothing but the tables it names. */
public final class UserQuery {
  /** A table as the query spells it. A bare name has an empty folder. */
  public record Table(String folder, String name) {
    @Override
    public String toString() {
      return folder.isEmpty() ? name : folder + "." + name;
    }

    /**
     * Bare names take DuckDB's default schema, so a folder of that name moves to one with a dot.
     */
    String schema() {
      if (folder.isEmpty()) {
        return DEFAULT_SCHEMA;
      }
      return DEFAULT_SCHEMA.equals(Syntax.fold(folder)) ? folder + "." : folder;
    }
  }

  static final String ONLY_READS =
      "only a SELECT may run, since datasets change only by updates. Give one query";

  private static final String DEFAULT_SCHEMA = "main";
  private static final Set<String> QUERIES =
      Set.of("SELECT_NODE", "SET_OPERATION_NODE", "RECURSIVE_CTE_NODE");
  private static final Set<String> PLAIN_SOURCES =
      Set.of("EMPTY", "EXPRESSION_LIST", "JOIN", "PIVOT", "SUBQUERY");
  private static final List<String> TABLE_FUNCTIONS =
      List.of("generate_series", "json_each", "json_tree", "range", "repeat", "unnest");

  /** Scalar functions and macros that read or change settings, the catalog or the process. */
  private static final Pattern REFUSED_FUNCTIONS =
      Pattern.compile(
          "current_setting|getenv|getvariable|(next|curr|set)val|setseed|write_log|sleep_ms"
              + "|json_serialize_plan|get_block_size|format_type|index_key|pg_sleep|pg_get_.*|__.*");

  private final JsonNode tree;
  private final String sql;
  private final List<ObjectNode> references = new ArrayList<>();
  private final List<Table> tables;

  /**
   * Parses and checks a query, and runs nothing.
   *
   * @throws UsageException with the cause in lower case
   */
  public UserQuery(Session session, String text) {
    tree = Syntax.parse(session, text);
    checkQuery(tree, Set.of());
    tables = references.stream().map(UserQuery::table).distinct().toList();
    sql = tables.stream().anyMatch(UserQuery::isMoved) ? withMovedSchemas(session) : text;
  }

  /** The tables that it reads, without those that its own WITH clauses define. */
  public List<Table> tables() {
    return tables;
  }

  /** False if it has, or DuckDB may make of it, a join that keeps rows without a match. */
  public boolean joinsOnlyInner() {
    return tree.findValuesAsText("join_type").stream().allMatch("INNER"::equals)
        && !tree.findValuesAsText("ref_type").contains("POSITIONAL")
        && !tree.findValuesAsText("setop_type").contains("EXCEPT")
        && tree.findValue("subquery") == null;
  }

  /** Fails if it is sure to pass the limits that the engine sets for queries. */
  public void requireWithinLimits(Engine engine) {
    if (engine.querySpill().isPresent()) {
      BuiltValues.requireSmall(tree);
    }
  }

  /** The syntax tree, which must not be changed. */
  public JsonNode tree() {
    return tree;
  }

  /** The query as a table, for a {@link Sandbox} that exposes its tables. */
  public String relation() {
    return Sandbox.readOnly(sql);
  }

  /** The name in a {@code BASE_TABLE} node. */
  public static Table table(JsonNode reference) {
    List<String> path = Syntax.texts(reference.path("qualified_name").path("path"));
    if (path.size() > 2) {
      throw new UsageException(
          "%s is not a dataset name. Write it as folder.name, or %s.%s"
              .formatted(
                  String.join(".", path),
                  path.get(0),
                  Sql.identifier(String.join(".", path.subList(1, path.size())))));
    }
    return new Table(path.size() == 2 ? path.get(0) : "", path.get(path.size() - 1));
  }

  private static boolean isMoved(Table table) {
    return !table.folder().isEmpty() && !table.schema().equals(table.folder());
  }

  private String withMovedSchemas(Session session) {
    JsonNode moved = tree.deepCopy();
    for (JsonNode parent : moved.findParents("at_clause")) {
      Table table = table(parent);
      if (isMoved(table) && parent instanceof ObjectNode reference) {
        reference.put("schema_name", table.schema());
        reference
            .putObject("qualified_name")
            .putArray("path")
            .add(table.schema())
            .add(table.name());
      }
    }
    return Syntax.render(session, moved);
  }

  private void checkQuery(JsonNode query, Set<String> outer) {
    if (!QUERIES.contains(query.path("type").asText())) {
      throw new UsageException(ONLY_READS);
    }
    Set<String> defined = new HashSet<>(outer);
    for (JsonNode entry : query.path("cte_map").path("map")) {
      check(entry.path("value"), defined);
      defined.add(Syntax.fold(entry.path("key").asText()));
    }
    for (var field : query.properties()) {
      if (field.getKey().equals("right") && query.has("cte_name")) {
        Set<String> recursive = new HashSet<>(defined);
        recursive.add(Syntax.fold(query.path("cte_name").asText()));
        check(field.getValue(), recursive);
      } else if (!field.getKey().equals("cte_map")) {
        check(field.getValue(), defined);
      }
    }
  }

  /** Visits every node, whatever field holds it: queries and sources are told by their shape. */
  private void check(JsonNode node, Set<String> defined) {
    if (node.has("cte_map")) {
      checkQuery(node, defined);
      return;
    }
    if (node.has("class")) {
      checkExpression(node);
    } else if (node.has("sample")) {
      checkSource(node, defined);
    }
    node.forEach(child -> check(child, defined));
  }

  private static void checkExpression(JsonNode expression) {
    String function = Syntax.fold(expression.path("function_name").asText());
    if (REFUSED_FUNCTIONS.matcher(function).matches()) {
      throw new UsageException(
          "the function " + function + " is not allowed: SQL may read only datasets");
    }
    if (expression.path("class").asText().equals("PARAMETER")) {
      throw new UsageException("the SQL has a parameter. Write its value instead");
    }
  }

  private void checkSource(JsonNode source, Set<String> defined) {
    String type = source.path("type").asText();
    switch (type) {
      case "BASE_TABLE" -> {
        Table table = table(source);
        if (source.hasNonNull("at_clause")) {
          throw new UsageException("AT is not allowed: SQL reads the current version of " + table);
        }
        if (!table.folder().isEmpty() || !defined.contains(Syntax.fold(table.name()))) {
          references.add((ObjectNode) source);
        }
      }
      case "TABLE_FUNCTION" -> {
        String function = Syntax.fold(source.path("function").path("function_name").asText());
        if (!TABLE_FUNCTIONS.contains(function)) {
          throw new UsageException(
              "the table function %s is not allowed: SQL may read only datasets, and %s"
                  .formatted(function, String.join(", ", TABLE_FUNCTIONS)));
        }
      }
      case "SHOW_REF" -> {
        if (!source.hasNonNull("query")) {
          throw new UsageException(
              "SHOW is not allowed. Use DESCRIBE folder.name, or run: freshet list");
        }
      }
      default -> {
        if (!PLAIN_SOURCES.contains(type)) {
          throw new UsageException(ONLY_READS);
        }
      }
    }
  }
}
