package dev.freshet.source.jdbc;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * What a source's catalog says about a table.
 *
 * @param primaryKey the names of columns that are unique together over all rows read, or none
 * @param estimatedRows 0 if unknown
 * @param indexed the names of the columns that an index starts with
 * @param columnIds see {@link dev.freshet.source.Description#getColumnIds}
 */
public record TableLayout(
    List<ColumnMapping> columns,
    List<String> primaryKey,
    long estimatedRows,
    Set<String> indexed,
    Map<String, String> columnIds) {

  /** For a source that does not identify columns. */
  public TableLayout(
      List<ColumnMapping> columns,
      List<String> primaryKey,
      long estimatedRows,
      Set<String> indexed) {
    this(columns, primaryKey, estimatedRows, indexed, Map.of());
  }

  /** A column of an index. */
  public record IndexPart(boolean primary, boolean first, String column) {
    public static IndexPart read(ResultSet row) throws SQLException {
      return new IndexPart(row.getBoolean(1), row.getBoolean(2), row.getString(3));
    }
  }

  /**
   * Has no key if the user may not see all of its columns.
   *
   * @param indexes each index's columns in order
   * @param rows an estimate, or nothing
   */
  public static TableLayout of(
      List<ColumnMapping> columns, List<IndexPart> indexes, List<Long> rows) {
    List<String> key = indexes.stream().filter(IndexPart::primary).map(IndexPart::column).toList();
    return new TableLayout(
        columns,
        columns.stream().map(ColumnMapping::name).toList().containsAll(key) ? key : List.of(),
        rows.isEmpty() ? 0 : rows.get(0),
        indexes.stream()
            .filter(IndexPart::first)
            .map(IndexPart::column)
            .collect(Collectors.toSet()));
  }
}
