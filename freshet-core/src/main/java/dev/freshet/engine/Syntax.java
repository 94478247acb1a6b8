package dev.freshet.engine;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamWriteConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.Daemons;
import dev.freshet.UsageException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** SQL as a syntax tree and back, by DuckDB's own parser, so that the dialect is exact. */
public final class Syntax {
  private static final int MAX_LENGTH = 1_000_000;
  private static final int MAX_TOKENS = 100_000;
  private static final int MAX_DEPTH = 1_500;
  private static final long STACK_BYTES = 256 << 20;
  private static final Pattern TOKEN = Pattern.compile("[\\w\\P{ASCII}]+|\\S");
  private static final Pattern PIVOT = Pattern.compile("(?i)\\bpivot(_wider)?\\b");
  private static final ObjectMapper JSON =
      new ObjectMapper(
          JsonFactory.builder()
              .streamReadConstraints(
                  StreamReadConstraints.builder().maxNestingDepth(MAX_DEPTH).build())
              .streamWriteConstraints(
                  StreamWriteConstraints.builder().maxNestingDepth(2 * MAX_DEPTH).build())
              .build());

  private Syntax() {}

  /**
   * The tree of one query, which runs nothing.
   *
   * @throws UsageException if the text is anything else
   */
  public static JsonNode parse(Session session, String sql) {
    if (sql.length() > MAX_LENGTH) {
      throw new UsageException("the SQL is longer than a million characters. Split it into views");
    }
    // The parser takes up to 10 KB for each, and no memory limit bounds it.
    if (TOKEN.matcher(sql).results().count() > MAX_TOKENS) {
      throw new UsageException(
          "the SQL has more than 100,000 words and signs. Split it into views, or load a long list"
              + " as a file");
    }
    if (sql.indexOf(0) >= 0) {
      throw new UsageException("the SQL holds a NUL character. Write it as chr(0)");
    }
    JsonNode parsed = read(onDeepStack(() -> call(session, "json_serialize_sql(?::varchar)", sql)));
    if (parsed.path("error").asBoolean()) {
      throw new UsageException(explain(parsed, sql));
    }
    JsonNode statements = parsed.path("statements");
    if (statements.size() != 1) {
      throw new UsageException(
          "the SQL holds " + statements.size() + " statements. Give exactly one query");
    }
    return statements.get(0).path("node");
  }

  /** The text of a query's tree. */
  public static String render(Session session, JsonNode query) {
    ObjectNode parsed = JSON.createObjectNode().put("error", false);
    parsed.putArray("statements").addObject().set("node", query);
    try {
      return call(session, "json_deserialize_sql(?::json)", JSON.writeValueAsString(parsed));
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The strings in an array of the tree. */
  public static List<String> texts(JsonNode array) {
    List<String> texts = new ArrayList<>();
    array.forEach(text -> texts.add(text.asText()));
    return texts;
  }

  /** The spelling that names share which DuckDB takes as equal: it folds only ASCII letters. */
  public static String fold(String name) {
    char[] letters = name.toCharArray();
    for (int i = 0; i < letters.length; i++) {
      if (letters[i] < 128) {
        letters[i] = Character.toLowerCase(letters[i]);
      }
    }
    return new String(letters);
  }

  /** DuckDB's parser recurses, and to overflow the stack there ends the whole process. */
  private static String onDeepStack(Supplier<String> parse) {
    return Daemons.await(
        CompletableFuture.supplyAsync(
            parse, work -> new Thread(null, work, "freshet-parser", STACK_BYTES).start()));
  }

  private static String call(Session session, String function, String argument) {
    return session
        .list("select " + function + "::varchar", row -> row.getString(1), argument)
        .get(0);
  }

  private static JsonNode read(String json) {
    try {
      return JSON.readTree(json);
    } catch (StreamConstraintsException e) {
      throw new UsageException("the SQL is nested too deeply. Split it into views", e);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String explain(JsonNode error, String sql) {
    String message = error.path("error_message").asText();
    if (message.startsWith("Only SELECT")) {
      return PIVOT.matcher(sql).find()
          ? "only a single SELECT may run, in which a PIVOT lists its values."
              + " Write it like: pivot sales.orders on year in (2024, 2025) using sum(total)"
          : UserQuery.ONLY_READS;
    }
    if (message.startsWith("Max expression depth")) {
      return "the SQL is nested too deeply. Split it into views";
    }
    int position = error.path("position").asInt(-1);
    if (position < 0 || sql.strip().lines().count() < 2) {
      return message;
    }
    long breaks = sql.codePoints().limit(position).filter(c -> c == '\n').count();
    return message + " in line " + (breaks + 1) + " of the SQL";
  }
}
