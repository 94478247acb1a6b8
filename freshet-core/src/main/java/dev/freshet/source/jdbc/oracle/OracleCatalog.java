package dev.freshet.source.jdbc.oracle;

import static dev.freshet.source.jdbc.oracle.OracleDialect.SYNTAX;

import dev.freshet.source.jdbc.BoundSql;
import dev.freshet.source.jdbc.CatalogTable;
import dev.freshet.source.jdbc.ColumnMapping;
import dev.freshet.source.jdbc.FilteredObject;
import dev.freshet.source.jdbc.Link;
import dev.freshet.source.jdbc.ResultColumn;
import dev.freshet.source.jdbc.TableLayout;
import dev.freshet.source.jdbc.TableLayout.IndexPart;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Asks a server for its tables, and for the columns of a table or a query. */
final class OracleCatalog {
  // The logs of materialized views can be named but are not offered.
  private static final String TABLES =
      """
      select t.owner, t.name, decode(t.owner, sys_context('userenv', 'current_schema'), 1, 0),
        t.is_view, case when substr(t.name, 1, 6) in ('MLOG$_', 'RUPD$_') then 0 else 1 end
      from (select owner, table_name name, 0 is_view from all_tables
            where nested = 'NO' and secondary = 'N' and dropped = 'NO' and temporary = 'N'
              and nvl(iot_type, 'IOT') = 'IOT'
            union all select owner, view_name, 1 from all_views) t
      join all_users u on u.username = t.owner
      where u.oracle_maintained = 'N' or t.owner = sys_context('userenv', 'current_schema')
      order by 1, 2
      """;

  private static final String COLUMNS =
      """
      select column_name from all_tab_cols
      where owner = ? and table_name = ? and user_generated = 'YES'
      order by column_id nulls last, internal_column_id
      """;

  // A key that is disabled, or was never validated, promises nothing.
  private static final String INDEXES =
      """
      select 1, 0, k.column_name, k.position
      from all_constraints c
      join all_cons_columns k on k.owner = c.owner and k.constraint_name = c.constraint_name
      where c.owner = ? and c.table_name = ? and c.constraint_type = 'P'
        and c.status = 'ENABLED' and c.validated = 'VALIDATED'
      union all
      select 0, 1, column_name, 1 from all_ind_columns
      where table_owner = ? and table_name = ? and column_position = 1
      order by 4
      """;

  private static final String ROWS =
      "select num_rows from all_tables where owner = ? and table_name = ?";

  // The enabled Virtual Private Database policies on SELECT, unless the user is exempt.
  private static final String POLICIES =
      """
      select p.object_owner, p.object_name, p.object_name table_name from all_policies p
      where p.enable = 'YES' and p.sel = 'YES'
        and not exists (select 1 from session_privs where privilege = 'EXEMPT ACCESS POLICY')
        and not exists (select 1 from all_users u
                        where u.username = p.object_owner and u.oracle_maintained = 'Y')
      """;

  private static final String DEPENDENTS =
      """
      select distinct owner, name, connect_by_root referenced_name from all_dependencies
      start with (referenced_owner, referenced_name) in (select object_owner, object_name from (%s))
      connect by nocycle referenced_owner = prior owner and referenced_name = prior name
      """
          .formatted(POLICIES);

  private OracleCatalog() {}

  static List<FilteredObject> listFilteredObjects(Link link) throws SQLException {
    List<FilteredObject> objects = new ArrayList<>(link.list(POLICIES, FilteredObject::read));
    if (!objects.isEmpty()) {
      objects.addAll(link.list(DEPENDENTS, FilteredObject::read));
    }
    return objects;
  }

  static List<CatalogTable> tables(Link link) throws SQLException {
    return link.list(TABLES, CatalogTable::read);
  }

  /** Invisible columns are included. */
  static TableLayout layout(Link link, CatalogTable table) throws SQLException {
    String owner = Objects.requireNonNull(table.schema());
    String name = table.name();
    List<String> columns = link.list(COLUMNS, row -> row.getString(1), owner, name);
    return TableLayout.of(
        columns(link, new BoundSql(table.select(columns, SYNTAX))),
        link.list(INDEXES, IndexPart::read, owner, name, owner, name),
        link.list(ROWS, row -> row.getLong(1), owner, name));
  }

  static List<ColumnMapping> columns(Link link, BoundSql query) throws SQLException {
    return ResultColumn.of(link, query).stream().map(OracleTypes::mapping).toList();
  }
}
