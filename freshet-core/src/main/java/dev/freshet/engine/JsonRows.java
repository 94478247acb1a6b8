package dev.freshet.engine;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.freshet.definition.Column;
import dev.freshet.definition.ColumnType;
import java.io.PrintWriter;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Rows as a JSON array of objects, one on a line. Numbers keep all of their digits. */
public final class JsonRows {
  private JsonRows() {}

  public static void write(Tabular result, PrintWriter out) {
    List<Column> columns = result.columns();
    List<String> keys = columns.stream().map(column -> text(column.name()) + ": ").toList();
    long rows =
        result.print(
            out,
            (row, index) -> {
              StringJoiner object = new StringJoiner(", ", index == 0 ? "[\n  {" : ",\n  {", "}");
              for (int i = 0; i < keys.size(); i++) {
                object.add(keys.get(i) + value(row.get(i), columns.get(i).type()));
              }
              out.write(object.toString());
            });
    out.write(rows == 0 ? "[]\n" : "\n]\n");
  }

  private static String value(@Nullable String value, ColumnType type) {
    if (value == null) {
      return "null";
    }
    boolean finite = type.isNumber() && Character.isDigit(value.charAt(value.length() - 1));
    return finite || type.equals(ColumnType.BOOLEAN) ? value : text(value);
  }

  private static String text(String text) {
    StringBuilder quoted = new StringBuilder().append('"');
    JsonStringEncoder.getInstance().quoteAsString(text, quoted);
    return quoted.append('"').toString();
  }
}
