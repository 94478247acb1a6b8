package dev.freshet.source.jdbc.sqlite;

import static dev.freshet.source.jdbc.sqlite.SqliteDialect.SYNTAX;

import dev.freshet.UsageException;
import dev.freshet.source.SourceColumn.Matching;
import dev.freshet.source.TableAccess;
import dev.freshet.source.jdbc.BoundSql;
import dev.freshet.source.jdbc.CatalogTable;
import dev.freshet.source.jdbc.ColumnMapping;
import dev.freshet.source.jdbc.Link;
import dev.freshet.source.jdbc.TableLayout;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.sqlite.core.CoreStatement;

/** What a SQLite file says about its tables and about a query's columns. */
final class SqliteCatalog {
  private static final Pattern MISSING_EXTENSION =
      Pattern.compile("no such (module|tokenizer): (.*)\\)$");

  private record IndexColumn(
      String name, boolean first, boolean unique, boolean primary, boolean ignoresCase) {}

  private SqliteCatalog() {}

  static List<CatalogTable> tables(Link link) throws SQLException {
    return link.list(
        """
        select name, type = 'view', type <> 'shadow' and substr(name, 1, 7) <> 'sqlite_'
        from pragma_table_list where schema = 'main' order by name
        """,
        row ->
            new CatalogTable(null, row.getString(1), true, row.getBoolean(2), row.getBoolean(3)));
  }

  static List<CatalogTable> addAccess(Link link, List<CatalogTable> tables) throws SQLException {
    List<String> virtual =
        link.list(
            "select name from pragma_table_list where type = 'virtual'", row -> row.getString(1));
    return tables.stream()
        .map(
            table ->
                virtual.contains(table.name())
                    ? table.withAccess(probeVirtualTable(link, table))
                    : table)
        .toList();
  }

  /** Any other failure is left for the table's update to report. */
  private static TableAccess probeVirtualTable(Link link, CatalogTable table) {
    try {
      link.prepare(new BoundSql("select * from " + table.sql(SYNTAX)));
      return TableAccess.FULL;
    } catch (SQLException e) {
      return describeMissingExtension(e).map(TableAccess::denied).orElse(TableAccess.FULL);
    }
  }

  /** Empty unless {@code failure} comes from a virtual table that needs an extension. */
  static Optional<String> describeMissingExtension(SQLException failure) {
    Matcher missing = MISSING_EXTENSION.matcher(String.valueOf(failure.getMessage()));
    return missing.find()
        ? Optional.of(
            "the virtual table needs the %s %s, which Freshet's SQLite does not have"
                .formatted(missing.group(1), missing.group(2)))
        : Optional.empty();
  }

  static TableLayout layout(Link link, CatalogTable table) throws SQLException {
    List<IndexColumn> indexes =
        link.list(
            """
            select c.name, c.seqno = 0, i."unique", i.origin = 'pk', upper(c.coll) = 'NOCASE'
            from pragma_index_list(?) i, pragma_index_xinfo(i.name) c
            where not i.partial and c.key and c.name is not null
            """,
            row ->
                new IndexColumn(
                    row.getString(1),
                    row.getBoolean(2),
                    row.getBoolean(3),
                    row.getBoolean(4),
                    row.getBoolean(5)),
            table.name());
    List<String> key =
        link.list(
            "select name from pragma_table_info(?) where pk > 0 order by pk",
            row -> row.getString(1),
            table.name());
    List<ColumnMapping> columns =
        columns(
            link,
            new BoundSql("select * from " + table.sql(SYNTAX)),
            name -> ignoresCase(name, key, indexes));
    Set<String> indexed = new HashSet<>(key.subList(0, Math.min(1, key.size())));
    indexes.stream().filter(IndexColumn::first).forEach(column -> indexed.add(column.name()));
    return new TableLayout(
        columns, hasNulls(link, table, key) ? List.of() : key, estimatedRows(link, table), indexed);
  }

  private static boolean ignoresCase(String name, List<String> key, List<IndexColumn> indexes) {
    return indexes.stream()
        .filter(column -> column.name().equals(name) && column.ignoresCase())
        .anyMatch(column -> key.contains(name) ? column.primary() : column.unique());
  }

  /** SQLite lets most primary keys hold NULLs, and lets those repeat. */
  private static boolean hasNulls(Link link, CatalogTable table, List<String> key)
      throws SQLException {
    if (key.isEmpty()) {
      return false;
    }
    String anyNull =
        key.stream().map(it -> SYNTAX.quote(it) + " is null").collect(Collectors.joining(" or "));
    String sql = "select 1 from " + table.sql(SYNTAX) + " where " + anyNull + " limit 1";
    return !link.list(sql, row -> true).isEmpty();
  }

  private static long estimatedRows(Link link, CatalogTable table) throws SQLException {
    if (link.list("select 1 from pragma_table_list('sqlite_stat1')", row -> true).isEmpty()) {
      return 0;
    }
    return link.list(
            "select max(cast(stat as integer)) from sqlite_stat1 where tbl = ?",
            row -> row.getLong(1),
            table.name())
        .get(0);
  }

  /** Asks SQLite itself, as the driver's metadata makes up types that were not declared. */
  static List<ColumnMapping> columns(Link link, BoundSql query, Predicate<String> ignoresCase)
      throws SQLException {
    boolean utf8 = link.list("pragma encoding", row -> row.getString(1)).contains("UTF-8");
    PreparedStatement statement = link.prepare(query);
    if (statement.getParameterMetaData().getParameterCount() != query.values().size()) {
      throw new UsageException(
          "the SQL has a placeholder that nothing is bound to. Write a checkpoint as $(NAME)");
    }
    return statement
        .unwrap(CoreStatement.class)
        .pointer
        .safeRun(
            (database, pointer) -> {
              List<ColumnMapping> columns = new ArrayList<>();
              for (int i = 0; i < database.column_count(pointer); i++) {
                String name = database.column_name(pointer, i);
                String declared = database.column_decltype(pointer, i);
                columns.add(
                    SqliteTypes.mapping(
                        name,
                        Objects.requireNonNullElse(declared, ""),
                        ignoresCase.test(name) ? Matching.ASCII_CASE : Matching.EXACT,
                        utf8));
              }
              return columns;
            });
  }
}
