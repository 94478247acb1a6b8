package dev.freshet.source.jdbc.sqlserver;

import static dev.freshet.source.jdbc.sqlserver.SqlServerDialect.SYNTAX;

import dev.freshet.source.jdbc.CatalogTable;
import dev.freshet.source.jdbc.ColumnMapping;
import dev.freshet.source.jdbc.ColumnPrivilege;
import dev.freshet.source.jdbc.Lexer;
import dev.freshet.source.jdbc.Link;
import dev.freshet.source.jdbc.TableLayout;
import dev.freshet.source.jdbc.TableLayout.IndexPart;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Asks a server for its tables, and for the columns of a table or a query. */
final class SqlServerCatalog {
  private static final String TABLES =
      """
      select s.name, o.name, iif(s.name = schema_name(), 1, 0), iif(o.type = 'V', 1, 0),
        iif(o.is_ms_shipped = 1, 0, 1), objectproperty(o.object_id, 'TableIsMemoryOptimized')
      from sys.objects o join sys.schemas s on s.schema_id = o.schema_id
      where o.type in ('U', 'V')
      order by 1, 2
      """;

  // For the column c of the object o in the schema s.
  private static final String READABLE =
      """
      iif(has_perms_by_name(quotename(s.name) + '.' + quotename(o.name), 'OBJECT', 'SELECT') = 0
        and has_perms_by_name(quotename(s.name) + '.' + quotename(o.name), 'OBJECT', 'SELECT',
          c.name, 'COLUMN') = 0, 0, 1)
      """;

  // A graph table has hidden columns, named with a GUID, that cannot be selected.
  private static final String COLUMNS =
      """
      select c.name,
        concat(o.object_id, '/', convert(varchar(23), o.create_date, 126), '/', c.column_id), %s
      from sys.objects o join sys.schemas s on s.schema_id = o.schema_id
      join sys.columns c on c.object_id = o.object_id
      where o.object_id = object_id(?)
        and not (c.name like '%%[_]' + replicate('[0-9A-F]', 32)
          and coalesce(columnproperty(o.object_id, c.name, 'IsHidden'), 0) = 1)
      order by c.column_id
      """
          .formatted(READABLE);

  private static final String INDEXES =
      """
      select i.is_primary_key, iif(k.key_ordinal = 1, 1, 0), col_name(k.object_id, k.column_id)
      from sys.indexes i
      join sys.index_columns k on k.object_id = i.object_id and k.index_id = i.index_id
      where i.object_id = object_id(?) and i.is_disabled = 0 and k.key_ordinal > 0
      order by k.key_ordinal
      """;

  private static final String ROWS =
      "select sum([rows]) from sys.partitions where object_id = object_id(?) and index_id < 2";

  private static final String COLUMN_PRIVILEGES =
      """
      select s.name, o.name, c.name, %s
      from sys.objects o join sys.schemas s on s.schema_id = o.schema_id
      join sys.columns c on c.object_id = o.object_id
      where o.type in ('U', 'V') and o.is_ms_shipped = 0
      order by c.column_id
      """
          .formatted(READABLE);

  /** A column's name, its identifier, and whether the user may select it. */
  private record Declared(String name, String id, boolean readable) {}

  /** The quoted names of the memory-optimized tables in the latest listing. */
  private volatile Set<String> memoryOptimizedTables = Set.of();

  List<CatalogTable> tables(Link link) throws SQLException {
    Set<String> memoryOptimized = new HashSet<>();
    List<CatalogTable> tables =
        link.list(
            TABLES,
            row -> {
              CatalogTable table = CatalogTable.read(row);
              if (row.getBoolean(6)) {
                memoryOptimized.add(table.sql(SYNTAX));
              }
              return table;
            });
    memoryOptimizedTables = memoryOptimized;
    return tables;
  }

  boolean isMemoryOptimized(CatalogTable table) {
    return memoryOptimizedTables.contains(table.sql(SYNTAX));
  }

  /** Returns the hint without which a transaction cannot read {@code table}, if it needs one. */
  String getHint(CatalogTable table) {
    return isMemoryOptimized(table) ? " with (snapshot)" : "";
  }

  static List<CatalogTable> addAccess(Link link, List<CatalogTable> tables) throws SQLException {
    return ColumnPrivilege.addAccess(tables, link.list(COLUMN_PRIVILEGES, ColumnPrivilege::read));
  }

  /** Hidden and sparse columns are included. Those that are not readable come last. */
  TableLayout layout(Link link, CatalogTable table) throws SQLException {
    String name = table.sql(SYNTAX);
    List<Declared> declared =
        link.list(
            COLUMNS,
            row -> new Declared(row.getString(1), row.getString(2), row.getBoolean(3)),
            name);
    List<String> readable =
        declared.stream().filter(Declared::readable).map(Declared::name).toList();
    TableLayout layout =
        TableLayout.of(
            columns(link, table.select(readable, SYNTAX) + getHint(table)),
            link.list(INDEXES, IndexPart::read, name),
            link.list(ROWS, row -> row.getLong(1), name));
    List<ColumnMapping> columns = new ArrayList<>(layout.columns());
    declared.stream()
        .filter(column -> !column.readable())
        .forEach(
            column -> columns.add(SqlServerTypes.mapping(column.name(), "nvarchar(max)", null)));
    // A table never reuses a column_id, but a view numbers its columns anew when it is altered.
    Map<String, String> idsByName =
        table.view()
            ? Map.of()
            : declared.stream().collect(Collectors.toMap(Declared::name, Declared::id));
    return new TableLayout(
        columns, layout.primaryKey(), layout.estimatedRows(), layout.indexed(), idsByName);
  }

  /** The server analyses the query, and runs none of it. */
  static List<ColumnMapping> columns(Link link, String query) throws SQLException {
    return link.list(
        "exec sys.sp_describe_first_result_set ?",
        row -> {
          String name = row.getString("name");
          int position = row.getInt("column_ordinal");
          String type = row.getString("system_type_name");
          return SqlServerTypes.mapping(
              name == null ? "column" + position : name,
              type == null ? row.getString("user_type_name") : type,
              row.getString("collation_name"));
        },
        withoutPlaceholders(query));
  }

  /** Each placeholder takes text and stands inside a cast, so NULL gives the same types. */
  static String withoutPlaceholders(String query) {
    return Lexer.tokens(query, SYNTAX).stream()
        .map(token -> token.is("?") ? "cast(null as nvarchar(4000))" : token.text())
        .collect(Collectors.joining());
  }
}
