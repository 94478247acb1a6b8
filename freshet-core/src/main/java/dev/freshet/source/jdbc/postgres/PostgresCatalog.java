package dev.freshet.source.jdbc.postgres;

import static dev.freshet.source.jdbc.postgres.PostgresDialect.SYNTAX;

import dev.freshet.source.TableAccess;
import dev.freshet.source.jdbc.CatalogTable;
import dev.freshet.source.jdbc.ColumnMapping;
import dev.freshet.source.jdbc.Link;
import dev.freshet.source.jdbc.TableLayout;
import dev.freshet.source.jdbc.postgres.PostgresTypes.BaseType;
import java.sql.Array;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.postgresql.core.Oid;
import org.postgresql.jdbc.PgResultSet;

/** What PostgreSQL's catalog says about tables and types. */
final class PostgresCatalog {
  private static final String TABLES =
      """
      select nspname, relname, pg_table_is_visible(c.oid), relkind in ('v', 'm'),
        not exists (select from pg_inherits where inhrelid = c.oid),
        case
          when not has_schema_privilege(n.oid, 'usage') then 'the user has no USAGE privilege on its schema'
          when not has_any_column_privilege(c.oid, 'select') then 'the user has no SELECT privilege on it'
          when relpersistence = 'u' and pg_is_in_recovery() then 'a standby has no rows of an unlogged table'
          when not relispopulated then 'the materialized view has not been populated' end,
        case when not has_table_privilege(c.oid, 'select') and has_any_column_privilege(c.oid, 'select')
          then array(select attname::text from pg_attribute where attrelid = c.oid and attnum > 0
            and not has_column_privilege(c.oid, attnum, 'select') order by attnum) end
      from pg_class c join pg_namespace n on n.oid = relnamespace
      where relkind in ('r', 'p', 'f', 'v', 'm') and nspname !~ '^pg_|^information_schema$'
      order by 3 desc, 1, 2
      """;
  private static final String BASE_TYPE =
      """
      format_type(t.oid, modifier), modifier, case
        when t.typnamespace = 'pg_catalog'::regnamespace or t.typname = 'citext' then t.typname
        when t.typtype = 'e' then 'anyenum' else '' end
      """;
  // A parent's key and indexes do not cover its children, though they do cover its partitions.
  private static final String LAYOUT =
      TableTree.WITH_TREE
          + """
          , root as (
            select oid, relkind = 'p' or (select count(*) from tree) = 1 as whole
            from pg_class where oid = ?::regclass),
          columns(number, name, type, modifier) as (
            select attnum, attname, atttypid, atttypmod from root join pg_attribute on attrelid = oid
            where attnum > 0 and not attisdropped
            union all
            select number, name, typbasetype, typtypmod
            from columns join pg_type on oid = type and typtype = 'd')
          select name,
            (select array_position((indkey::int2[])[:cardinality(indclass::oid[]) - 1], number)
             from pg_index where indrelid = root.oid and indisprimary and indisvalid and whole),
            exists (select from pg_index i join pg_class c on c.oid = indexrelid
              where indrelid = root.oid and indkey[0] = number and indisvalid and indpred is null
                and c.relam = 403 and whole),
            (select sum(reltuples)::int8 from tree join pg_class using (oid)
             where relkind <> 'p' and reltuples > 0),
            root.oid || '.' || number,
          """
          + BASE_TYPE
          + "from root, columns join pg_type t on t.oid = type and typtype <> 'd' order by number";

  private record Column(
      ColumnMapping mapping, int keyPosition, boolean indexed, long rows, String id) {}

  private PostgresCatalog() {}

  static List<CatalogTable> tables(Link link) throws SQLException {
    return link.list(TABLES, row -> CatalogTable.read(row).withAccess(readAccess(row)));
  }

  private static TableAccess readAccess(ResultSet row) throws SQLException {
    String denial = row.getString(6);
    if (denial != null) {
      return TableAccess.denied(denial);
    }
    Array deniedColumns = row.getArray(7);
    return deniedColumns == null
        ? TableAccess.FULL
        : TableAccess.withoutColumns(List.of((String[]) deniedColumns.getArray()));
  }

  static TableLayout layout(Link link, CatalogTable table) throws SQLException {
    boolean checked = PostgresTypes.checksText(link);
    List<Column> columns =
        link.list(
            LAYOUT,
            row ->
                new Column(
                    PostgresTypes.mapping(row.getString(1), baseType(row, 6), checked),
                    row.getInt(2),
                    row.getBoolean(3),
                    row.getLong(4),
                    row.getString(5)),
            table.sql(SYNTAX),
            table.sql(SYNTAX));
    if (columns.isEmpty()) {
      throw newerThanSnapshot(table);
    }
    return new TableLayout(
        columns.stream().map(Column::mapping).toList(),
        columns.stream()
            .filter(column -> column.keyPosition() > 0)
            .sorted(Comparator.comparingInt(Column::keyPosition))
            .map(column -> column.mapping().name())
            .toList(),
        columns.get(0).rows(),
        columns.stream()
            .filter(Column::indexed)
            .map(column -> column.mapping().name())
            .collect(Collectors.toSet()),
        // A view's column numbers are positions: replacing the view may give one other contents.
        table.view()
            ? Map.of()
            : columns.stream()
                .collect(Collectors.toMap(column -> column.mapping().name(), Column::id)));
  }

  static SQLException newerThanSnapshot(CatalogTable table) {
    return new SQLException("table " + table.name() + " had no columns when the snapshot began");
  }

  /** The columns of a result, in which the server has put each domain's base type. */
  static List<ColumnMapping> columns(Link link, ResultSet result) throws SQLException {
    ResultSetMetaData columns = result.getMetaData();
    List<String> names = new ArrayList<>();
    StringJoiner oids = new StringJoiner(",", "{", "}");
    StringJoiner modifiers = new StringJoiner(",", "{", "}");
    for (int i = 1; i <= columns.getColumnCount(); i++) {
      int oid = result.unwrap(PgResultSet.class).getColumnOID(i);
      boolean sized = oid == Oid.NUMERIC && columns.getPrecision(i) > 0;
      names.add(columns.getColumnLabel(i));
      oids.add(Integer.toUnsignedString(oid));
      modifiers.add(
          Integer.toString(
              sized ? BaseType.numericModifier(columns.getPrecision(i), columns.getScale(i)) : -1));
    }
    List<BaseType> types =
        link.list(
            "select "
                + BASE_TYPE
                + """
                from unnest(?::oid[], ?::int4[]) with ordinality c(oid, modifier, number)
                join pg_type t using (oid) order by number
                """,
            row -> baseType(row, 1),
            oids.toString(),
            modifiers.toString());
    List<ColumnMapping> mappings = new ArrayList<>();
    for (int i = 0; i < names.size(); i++) {
      mappings.add(
          PostgresTypes.mapping(names.get(i), types.get(i), PostgresTypes.checksText(link)));
    }
    return mappings;
  }

  private static BaseType baseType(ResultSet row, int first) throws SQLException {
    return new BaseType(row.getString(first + 2), row.getString(first), row.getInt(first + 1));
  }
}
