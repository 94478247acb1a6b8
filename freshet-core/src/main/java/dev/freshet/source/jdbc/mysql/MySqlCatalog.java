package dev.freshet.source.jdbc.mysql;

import dev.freshet.definition.ColumnType;
import dev.freshet.source.SourceColumn;
import dev.freshet.source.jdbc.BoundSql;
import dev.freshet.source.jdbc.CatalogTable;
import dev.freshet.source.jdbc.ColumnMapping;
import dev.freshet.source.jdbc.ColumnPrivilege;
import dev.freshet.source.jdbc.Link;
import dev.freshet.source.jdbc.Syntax;
import dev.freshet.source.jdbc.TableLayout;
import dev.freshet.source.jdbc.TableLayout.IndexPart;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.mariadb.jdbc.client.ColumnDecoder;

/** Asks a server for its tables, and for the columns of a table or a query. */
final class MySqlCatalog {
  // With a database in the URL, the others can be named but are not offered.
  private static final String TABLES =
      """
      select table_schema, table_name, cast(table_schema as binary) <=> cast(database() as binary),
        table_type like '%VIEW',
        cast(table_schema as binary) <=> cast(database() as binary) or database() is null
          and table_schema not in ('mysql', 'sys', 'information_schema', 'performance_schema')
      from information_schema.tables
      where table_type not in ('SEQUENCE', 'TEMPORARY')
      order by 1, 2
      """;
  private static final String READABLE = "find_in_set('select', privileges) > 0";
  // A server lists the columns on which the user has any privilege, and hides the others.
  private static final String COLUMN_PRIVILEGES =
      "select table_schema, table_name, column_name, "
          + READABLE
          + " from information_schema.columns where table_schema = ? order by ordinal_position";
  private static final String OF_TABLE = " where table_schema = ? and table_name = ?";

  private record Declared(
      String name, String type, String collation, boolean rowEnd, boolean readable) {}

  private MySqlCatalog() {}

  static List<CatalogTable> tables(Link link) throws SQLException {
    return link.list(TABLES, CatalogTable::read);
  }

  /** Marks the listed tables and columns on which the user has privileges, but not SELECT. */
  static List<CatalogTable> addAccess(Link link, List<CatalogTable> tables) throws SQLException {
    List<ColumnPrivilege> privileges = new ArrayList<>();
    for (String schema :
        tables.stream()
            .filter(CatalogTable::listed)
            .map(table -> Objects.requireNonNull(table.schema()))
            .distinct()
            .toList()) {
      privileges.addAll(link.list(COLUMN_PRIVILEGES, ColumnPrivilege::read, schema));
    }
    return ColumnPrivilege.addAccess(tables, privileges);
  }

  /**
   * Invisible columns are included, and so are those listed but not readable, which fail if read.
   */
  static TableLayout layout(Link link, CatalogTable table, Syntax syntax) throws SQLException {
    String[] name = {Objects.requireNonNull(table.schema()), table.name()};
    List<Declared> declared =
        link.list(
            "select column_name, column_type, coalesce(collation_name, 'binary'),"
                + " generation_expression <=> 'ROW END', "
                + READABLE
                + " from information_schema.columns"
                + OF_TABLE
                + " order by ordinal_position",
            row ->
                new Declared(
                    row.getString(1),
                    row.getString(2),
                    row.getString(3),
                    row.getBoolean(4),
                    row.getBoolean(5)),
            name);
    List<String> readable =
        declared.stream().filter(Declared::readable).map(Declared::name).toList();
    String select = table.select(readable, syntax);
    ColumnDecoder[] sent = columnsSent(link, new BoundSql(select + " limit 0"));
    if (sent.length != readable.size()) {
      throw new SQLException("a table was replaced while it was being described. Try again");
    }
    List<ColumnMapping> columns = new ArrayList<>();
    int index = 0;
    for (Declared column : declared) {
      columns.add(
          column.readable()
              ? MySqlTypes.mapping(column.name(), column.type(), sent[index++], column.collation())
              : new ColumnMapping(
                  column.name(),
                  column.type(),
                  ColumnType.TEXT,
                  SourceColumn.Matching.EXACT,
                  ColumnMapping.Access.plain(BinaryRows::readFirstColumn)));
    }
    if (table.view()) {
      return new TableLayout(columns, List.of(), 0, Set.of());
    }
    List<IndexPart> indexes =
        link.list(
            "select index_name = 'PRIMARY', seq_in_index = 1, coalesce(column_name, '')"
                + " from information_schema.statistics"
                + OF_TABLE
                + " order by seq_in_index",
            IndexPart::read,
            name);
    List<Long> rows =
        link.list(
            "select table_rows from information_schema.tables" + OF_TABLE,
            row -> row.getLong(1),
            name);
    // System versioning adds a row's end to the key, but all current rows have the same one.
    List<String> ends = declared.stream().filter(Declared::rowEnd).map(Declared::name).toList();
    List<IndexPart> parts = indexes.stream().filter(part -> !ends.contains(part.column())).toList();
    boolean keyReadable =
        parts.stream().allMatch(part -> !part.primary() || readable.contains(part.column()));
    return TableLayout.of(
        columns, parts.stream().filter(part -> keyReadable || !part.primary()).toList(), rows);
  }

  /** Takes the types from the query as it will be read: wrapped, and with its values bound. */
  static List<ColumnMapping> columns(Link link, BoundSql query) throws SQLException {
    ResultSetMetaData names = link.prepare(query).getMetaData();
    int count = names.getColumnCount();
    String probe =
        "with freshet_query (%s) as (%s) select %s, %s from (select 1) one left join (select * from freshet_query limit 0) q on true"
            .formatted(
                each(count, "c%s"),
                query.text(),
                each(count, "c%s"),
                each(count, "collation(c%s)"));
    ResultSet row = link.prepare(new BoundSql(probe, query.values())).executeQuery();
    ColumnDecoder[] sent = Packets.columns(row);
    row.next();
    List<ColumnMapping> columns = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      String collation = row.getString(count + i + 1);
      String type = MySqlTypes.name(sent[i], collation);
      columns.add(MySqlTypes.mapping(names.getColumnLabel(i + 1), type, sent[i], collation));
    }
    return columns;
  }

  private static String each(int count, String format) {
    return IntStream.range(0, count).mapToObj(format::formatted).collect(Collectors.joining(", "));
  }

  private static ColumnDecoder[] columnsSent(Link link, BoundSql sql) throws SQLException {
    return Packets.columns(link.prepare(sql).executeQuery());
  }
}
