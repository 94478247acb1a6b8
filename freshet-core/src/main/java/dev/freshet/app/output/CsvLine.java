package dev.freshet.app.output;

import dev.freshet.definition.Column;
import dev.freshet.engine.Tabular;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** RFC 4180 quoting. NULL is an empty field, and empty text is {@code ""}. */
public final class CsvLine {
  /**
   * Text that a spreadsheet evaluates: it starts with a formula prefix and is no negative number.
   */
  private static final Pattern FORMULA =
      Pattern.compile(
          "(?!-\\d++(?:\\.\\d++)?(?:[eE][-+]?\\d++)?\\z)(?:[\\t\\r"
              + "]|[\\s\\p{Z}\\x00]*+[-+=@\\uFF0D\\uFF0B\\uFF1D\\uFF20])");

  private CsvLine() {}

  /** A header, and a line for each row. */
  public static void write(Tabular result, PrintWriter out) {
    out.write(of(result.columns().stream().map(Column::name).toList()));
    result.print(out, (row, index) -> out.write(of(row)));
  }

  /** Like {@link #write}, with an apostrophe before each name or value that would be a formula. */
  public static void writeForSpreadsheet(Tabular result, PrintWriter out) {
    out.write(of(escapeFormulas(result.columns().stream().map(Column::name).toList())));
    result.print(out, (row, _) -> out.write(of(escapeFormulas(row))));
  }

  private static List<@Nullable String> escapeFormulas(List<? extends @Nullable String> values) {
    List<@Nullable String> escaped = new ArrayList<>(values.size());
    for (String value : values) {
      escaped.add(value != null && FORMULA.matcher(value).lookingAt() ? "'" + value : value);
    }
    return escaped;
  }

  public static String of(List<? extends @Nullable String> values) {
    StringJoiner line = new StringJoiner(",", "", "\n");
    for (String value : values) {
      if (value != null && needsQuotes(value)) {
        line.add('"' + value.replace("\"", "\"\"") + '"');
      } else {
        line.add(Objects.requireNonNullElse(value, ""));
      }
    }
    return line.toString();
  }

  private static boolean needsQuotes(String value) {
    return value.isEmpty() || StringUtils.containsAny(value, '"', ',', '\r', '\n');
  }
}
