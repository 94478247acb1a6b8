package dev.freshet.engine;

import dev.freshet.definition.Column;
import dev.freshet.definition.ColumnType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a relation, which are read as they are needed, and only while its session is open.
 */
public final class Result implements Tabular {
  private final Session session;
  private final String relation;
  private final List<Column> columns;

  /**
   * Finds the columns, and reads no row.
   *
   * @param relation a table, or a query in parentheses
   */
  public Result(Session session, String relation) {
    this.session = session;
    this.relation = relation;
    this.columns =
        session.list(
            "describe from " + relation,
            row -> new Column(row.getString(1), StoredTypes.forQueryType(row.getString(2))));
  }

  /** Each with the type that would store it. */
  @Override
  public List<Column> columns() {
    return columns;
  }

  public Result first(int rows) {
    return new Result(session, "(from " + relation + " limit " + rows + ")");
  }

  /**
   * Whether it has more rows than these. It may be asked in mid-read, if it has no temporary table.
   */
  public boolean exceeds(long rows) {
    try (Session other = session.sibling()) {
      return other.count("(from " + relation + " limit " + (rows + 1) + ")") > rows;
    }
  }

  /** A query for the rows in their stored form. */
  public String stored() {
    return select(
        Sql.list(
            columns.size(),
            i ->
                StoredTypes.fromQuery(Sql.column(i), columns.get(i).type())
                    + " as "
                    + Sql.column(i)));
  }

  @Override
  public void read(Predicate<List<@Nullable String>> reader) {
    // DuckDB makes the text, since its driver cannot read some values, such as TIME 24:00:00.
    session.read(
        select(Sql.list(columns.size(), i -> text(Sql.column(i), columns.get(i).type()))),
        rows -> {
          boolean wanted = true;
          while (wanted && rows.next()) {
            List<@Nullable String> row = new ArrayList<>(columns.size());
            for (int i = 0; i < columns.size(); i++) {
              String value = rows.getString(i + 1);
              row.add(value != null && columns.get(i).type().isNumber() ? number(value) : value);
            }
            wanted = reader.test(row);
          }
          return wanted;
        });
  }

  private String select(String list) {
    return "select "
        + list
        + " from "
        + relation
        + " as _result("
        + Sql.columns(columns.size())
        + ")";
  }

  private static String text(String column, ColumnType type) {
    return type.equals(ColumnType.JSON)
        ? StoredTypes.fromQuery(column, type)
        : StoredTypes.toText(column, type);
  }

  private static String number(String text) {
    return switch (text) {
      case "nan", "-nan" -> "NaN";
      case "inf" -> "Infinity";
      case "-inf" -> "-Infinity";
      default -> {
        // A decimal with no digits before its point is written like -.5.
        int digits = text.startsWith("-") ? 1 : 0;
        yield text.charAt(digits) == '.'
            ? text.substring(0, digits) + "0" + text.substring(digits)
            : text;
      }
    };
  }
}
