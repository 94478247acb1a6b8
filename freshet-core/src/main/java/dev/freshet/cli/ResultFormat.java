package dev.freshet.cli;

import dev.freshet.app.output.CsvLine;
import dev.freshet.definition.Column;
import dev.freshet.engine.JsonRows;
import dev.freshet.engine.Tabular;
import java.io.PrintWriter;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The ways to print rows. Each streams, in bounded memory. */
enum ResultFormat {
  /** For people: aligned, and cut where it is long. */
  TABLE,
  /** See {@link CsvLine}. */
  CSV,
  /** See {@link JsonRows}. */
  JSON;

  private static final int TABLE_ROWS = 1_000;

  void print(Tabular result, PrintWriter out) {
    switch (this) {
      case TABLE -> table(result, out);
      case CSV -> CsvLine.write(result, out);
      case JSON -> JsonRows.write(result, out);
    }
  }

  static TextTable heading(List<Column> columns) {
    TextTable table = new TextTable(columns.stream().map(Column::name).toList());
    for (int i = 0; i < columns.size(); i++) {
      if (columns.get(i).type().isNumber()) {
        table.alignRight(i);
      }
    }
    return table;
  }

  static List<String> cells(List<@Nullable String> row) {
    return row.stream().map(value -> Objects.requireNonNullElse(value, "NULL")).toList();
  }

  private static void table(Tabular result, PrintWriter out) {
    TextTable table = heading(result.columns());
    long rows =
        result.print(
            out,
            (row, index) -> {
              if (index < TABLE_ROWS) {
                table.row(cells(row));
              }
            });
    table.print(out);
    String rest =
        rows > TABLE_ROWS
            ? ", of which %s are left out. Use --format csv or json to get all"
                .formatted(Text.number(rows - TABLE_ROWS))
            : "";
    out.println("(" + Text.count(rows, "row") + rest + ")");
  }
}
