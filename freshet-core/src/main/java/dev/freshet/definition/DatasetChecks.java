package dev.freshet.definition;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rules within one dataset's definition. */
final class DatasetChecks {
  private static final List<String> SOURCE_KEYS =
      List.of(
          "connection",
          "key",
          "columns",
          "exclude",
          "types",
          "where",
          "sample",
          "steps",
          "policy",
          "incremental",
          "keep_deleted",
          "max_shrink",
          "search");
  private static final List<String> DATABASE_KEYS =
      Stream.concat(
              SOURCE_KEYS.stream(), Stream.of("row_security", "lock_timeout", "stall_timeout"))
          .toList();
  private static final List<String> FILE_KEYS =
      Stream.concat(SOURCE_KEYS.stream(), FileOptions.KEYS.stream())
          .filter(key -> !key.equals("connection") && !key.equals("incremental"))
          .toList();
  private static final List<String> DERIVED_KEYS = List.of("key", "policy", "follow", "search");
  private static final List<String> COMMON_KEYS =
      List.of("schedules", "retries", "timeout", "stale_after", "keep_versions");

  /** A key that says what a dataset is, and the other keys that apply to such a dataset. */
  private record Kind(String key, List<String> settings) {}

  private static final List<Kind> KINDS =
      List.of(
          new Kind("table", Stream.concat(DATABASE_KEYS.stream(), Stream.of("executor")).toList()),
          new Kind("query", Stream.concat(DATABASE_KEYS.stream(), Stream.of("subquery")).toList()),
          new Kind("file", FILE_KEYS),
          new Kind("view", DERIVED_KEYS),
          new Kind("from", Stream.concat(DERIVED_KEYS.stream(), Stream.of("steps")).toList()));

  private static final List<String> BUILT_IN = List.of("last_update_time", "current_update_time");
  private static final Pattern COMMENT_OR_QUOTE =
      Pattern.compile("(?s)--[^\n]*|/\\*.*?\\*/|'[^']*'|\"[^\"]*\"|`[^`]*`");
  private static final Pattern STAR = Pattern.compile("(?i)\\*\\s*+(,|from\\b)");
  // The later alternatives step over strings and comments.
  private static final Pattern PARAMETER =
      Pattern.compile("(['\"]?)\\$\\((\\w+)\\)\\1|'[^']*'|--.*|(?s:/\\*.*?\\*/)");

  private final DatasetName name;
  private final DatasetDefinition dataset;
  private final List<Problem> problems = new ArrayList<>();

  private DatasetChecks(Dataset dataset) {
    this.name = dataset.name();
    this.dataset = dataset.definition();
  }

  static List<Problem> problems(Dataset dataset) {
    DatasetChecks checks = new DatasetChecks(dataset);
    checks.checkKind();
    checks.checkColumns();
    checks.checkSample();
    checks.checkIncremental();
    checks.problems.addAll(StepChecks.problems(dataset));
    return checks.problems;
  }

  private void checkKind() {
    JsonNode given = Json.MAPPER.valueToTree(dataset);
    List<Kind> kinds = KINDS.stream().filter(kind -> given.has(kind.key())).toList();
    if (kinds.size() != 1) {
      String choices = String.join(", ", KINDS.stream().map(Kind::key).toList());
      add("it needs exactly one of " + choices, kinds.isEmpty() ? "" : kinds.get(1).key());
      return;
    }
    Kind kind = kinds.get(0);
    if (kind.settings().contains("connection") && !given.has("connection")) {
      add("a " + kind.key() + " needs a connection");
    }
    for (Map.Entry<String, JsonNode> setting : given.properties()) {
      String key = setting.getKey();
      if (!key.equals(kind.key()) && !kind.settings().contains(key) && !COMMON_KEYS.contains(key)) {
        add(key + " does not apply to a dataset with " + kind.key() + ". Remove it", key);
      }
    }
    requireText(dataset.table(), "table");
    requireText(dataset.query(), "query");
    requireText(dataset.view(), "view");
    requireText(dataset.file(), "file");
    requireText(dataset.where(), "where");
    dataset.fileOptions().faults().forEach((key, fault) -> add(key + " " + fault, key));
  }

  private void checkColumns() {
    if (!dataset.columns().isEmpty() && !dataset.exclude().isEmpty()) {
      add("columns and exclude cannot both be set. Keep one", "exclude");
    }
    requireDistinct(dataset.key(), "key");
    requireDistinct(dataset.columns(), "columns");
    requireDistinct(dataset.exclude(), "exclude");
  }

  private void checkSample() {
    Integer rows = dataset.sample();
    if (rows != null && rows < 1) {
      add("sample is a number of rows, at least 1. Remove it to keep all rows", "sample");
    } else if (rows != null && dataset.keepsDeleted()) {
      add("a sample cannot keep deleted rows. Remove sample or keep_deleted", "sample");
    }
  }

  private void checkIncremental() {
    Incremental incremental = dataset.incremental();
    if (incremental == null) {
      return;
    }
    boolean cursor = !incremental.cursor().isEmpty();
    requireDistinct(incremental.cursor(), "incremental", "cursor");
    if (cursor && incremental.isScript()) {
      add("a cursor cannot be combined with delete or insert. Keep one", "incremental", "cursor");
    } else if (!cursor && incremental.reconcile() != null) {
      add("reconcile needs a cursor", "incremental", "reconcile");
    } else if (!cursor && !incremental.isScript() && incremental.lookback() != null) {
      add("lookback needs a cursor or a script", "incremental", "lookback");
    } else if (!cursor && incremental.lookback() instanceof Lookback.Amount) {
      add("the lookback of a script is a period, like 1h or 0s", "incremental", "lookback");
    } else if (!incremental.isScript() && !incremental.checkpoint().isEmpty()) {
      add("a checkpoint needs a delete or insert query that uses it", "incremental", "checkpoint");
    } else if (!cursor && !incremental.isScript()) {
      add("incremental needs cursor, delete or insert. Remove it to detect changes", "incremental");
    }
    List<String> known = new ArrayList<>(BUILT_IN);
    incremental
        .checkpoint()
        .forEach(
            (checkpoint, sql) -> {
              String[] keys = {"incremental", "checkpoint", checkpoint};
              if (!checkpoint.matches("\\w+") || BUILT_IN.contains(Names.key(checkpoint))) {
                add("name a checkpoint with letters, digits and _, and unlike " + BUILT_IN, keys);
              }
              requireText(sql, keys);
              known.add(checkpoint);
            });
    checkScript(incremental.delete(), known, "incremental", "delete");
    checkScript(incremental.insert(), known, "incremental", "insert");
    if (incremental.delete() != null && selectsAllColumns(incremental.delete())) {
      add(
          "delete cannot select *: a row that was corrected no longer matches on every column, and"
              + " would stay. Select only the columns that identify the rows",
          "incremental",
          "delete");
    }
  }

  /** Whether the outermost select list has a star. Subqueries may have theirs. */
  private static boolean selectsAllColumns(String sql) {
    StringBuilder outermost = new StringBuilder();
    int depth = 0;
    for (char c : COMMENT_OR_QUOTE.matcher(sql).replaceAll(" ").toCharArray()) {
      depth += c == '(' ? 1 : c == ')' ? -1 : 0;
      outermost.append(depth == 0 ? c : ' ');
    }
    return STAR.matcher(outermost).find();
  }

  private void checkScript(@Nullable String sql, List<String> known, String... keys) {
    if (sql == null) {
      return;
    }
    requireText(sql, keys);
    for (Matcher found = PARAMETER.matcher(sql); found.find(); ) {
      String parameter = found.group(2);
      if (parameter != null && !known.contains(parameter)) {
        String advice = Names.suggest(parameter, known, "Define it under checkpoint");
        add("there is no checkpoint for $(" + parameter + "). " + advice, keys);
      }
    }
  }

  private void requireDistinct(List<String> columns, String... keys) {
    Set<String> seen = new HashSet<>();
    for (String column : columns) {
      if (column.isEmpty() || !seen.add(column)) {
        String fault = column.isEmpty() ? "an empty name" : "\"" + column + "\" twice";
        add(keys[keys.length - 1] + " has " + fault, keys);
      }
    }
  }

  private void requireText(@Nullable String text, String... keys) {
    if (text != null && text.isBlank()) {
      add(keys[keys.length - 1] + " is empty", keys);
    }
  }

  private void add(String message, String... keys) {
    problems.add(Problem.of(name, message, keys));
  }
}
