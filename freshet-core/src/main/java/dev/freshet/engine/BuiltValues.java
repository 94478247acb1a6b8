package dev.freshet.engine;

import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.FreshetException;
import java.util.List;
import java.util.Locale;
import org.apache.commons.lang3.math.NumberUtils;

/**
 * Refuses a query whose own numbers ask for a huge text or list. DuckDB counts no such value
 * against its memory limit, and cannot be stopped while it builds one. A size that depends on data
 * is NaN here, and passes.
 */
final class BuiltValues {
  private static final int LONGEST_TEXT = 10_000_000;
  private static final int LONGEST_LIST = 1_000_000;

  private BuiltValues() {}

  static void requireSmall(JsonNode node) {
    String function = Syntax.fold(node.path("function_name").asText());
    switch (function) {
      case "repeat", "lpad", "rpad" -> require(function, size(node), LONGEST_TEXT);
      case "range", "generate_series", "list_resize", "array_resize" ->
          require(function, size(node), LONGEST_LIST);
      default -> {}
    }
    // In FROM, the same functions give rows, a few at a time.
    boolean givesRows = node.path("type").asText().equals("TABLE_FUNCTION");
    (givesRows ? node.path("function") : node).forEach(BuiltValues::requireSmall);
  }

  private static void require(String function, double size, int most) {
    if (size > most) {
      throw new FreshetException(
          String.format(
              Locale.ROOT,
              "%s would build one value of length %,.0f, and this server allows %,d. Ask for less",
              function,
              size,
              most));
    }
  }

  /** The value of a number, or the length of a text or list. */
  private static double size(JsonNode node) {
    if (node.has("literal")) {
      String text = node.at("/literal/text").asText();
      return node.at("/literal/kind").asText().equals("STRING")
          ? text.length()
          : NumberUtils.toDouble(text.replace("_", ""), Double.NaN);
    } else if (node.path("class").asText().equals("CAST")) {
      return size(node.path("child"));
    }
    List<Double> of =
        node.path("arguments").valueStream().map(it -> size(it.path("expression"))).toList();
    double first = of.isEmpty() ? Double.NaN : of.get(0);
    double second = of.size() < 2 ? Double.NaN : of.get(1);
    return switch (Syntax.fold(node.path("function_name").asText())) {
      case "*" -> first * second;
      case "repeat" -> (Double.isNaN(first) ? 1 : first) * second;
      case "lpad", "rpad", "list_resize", "array_resize" -> second;
      case "range", "generate_series" ->
          of.size() == 1 ? first : (second - first) / (of.size() == 3 ? of.get(2) : 1);
      default -> Double.NaN;
    };
  }
}
