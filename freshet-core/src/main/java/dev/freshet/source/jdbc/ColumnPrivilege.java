package dev.freshet.source.jdbc;

import dev.freshet.source.TableAccess;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Whether the connection's user may select one column, as a source's catalog reports it. */
public record ColumnPrivilege(String schema, String table, String column, boolean readable) {
  /** Reads a row that has this record's components in order. */
  public static ColumnPrivilege read(ResultSet row) throws SQLException {
    return new ColumnPrivilege(
        row.getString(1), row.getString(2), row.getString(3), row.getBoolean(4));
  }

  /** Returns {@code tables} with the access that {@code privileges} give to each. */
  public static List<CatalogTable> addAccess(
      List<CatalogTable> tables, List<ColumnPrivilege> privileges) {
    Map<List<String>, List<ColumnPrivilege>> byTable =
        privileges.stream()
            .collect(Collectors.groupingBy(column -> List.of(column.schema, column.table)));
    return tables.stream()
        .map(
            table ->
                table.withAccess(
                    getAccess(
                        byTable.getOrDefault(
                            Arrays.asList(table.schema(), table.name()), List.of()))))
        .toList();
  }

  private static TableAccess getAccess(List<ColumnPrivilege> columns) {
    List<String> denied =
        columns.stream().filter(column -> !column.readable).map(ColumnPrivilege::column).toList();
    return !denied.isEmpty() && denied.size() == columns.size()
        ? TableAccess.denied("the user has no SELECT privilege on it")
        : TableAccess.withoutColumns(denied);
  }
}
