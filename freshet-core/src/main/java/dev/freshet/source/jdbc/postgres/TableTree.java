package dev.freshet.source.jdbc.postgres;

import static dev.freshet.source.jdbc.postgres.PostgresDialect.SYNTAX;

import dev.freshet.source.jdbc.BoundSql;
import dev.freshet.source.jdbc.CatalogTable;
import dev.freshet.source.jdbc.Link;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Collectors;

/**
 * A table with its partitions and child tables, at any depth.
 *
 * @param members the table itself first
 * @param scansRanges whether the server can read a range of pages without reading the rest
 * @param memberColumns the column definitions of every member, or empty if there is only one
 * @param hasVirtualColumn whether one of several members has a column that is computed when read
 */
record TableTree(
    CatalogTable table,
    List<Member> members,
    boolean scansRanges,
    String memberColumns,
    boolean hasVirtualColumn) {
  /** Starts a query with {@code tree(oid, ...)}, and takes the table's name as a parameter. */
  static final String WITH_TREE =
      """
      with recursive tree(oid, detaching) as (
        select ?::regclass::oid, false
        union
        select inhrelid, coalesce(to_jsonb(i) ->> 'inhdetachpending' = 'true', false)
        from tree join pg_inherits i on inhparent = tree.oid)
      """;

  /**
   * One table of the tree.
   *
   * @param file changes whenever its rows are rewritten
   * @param bytes its size, with the values that are stored out of line
   * @param plain whether its rows, if it has any, are in PostgreSQL's own heap and will stay there
   * @param readable whether the user may select all of its columns, hidden ones too, by its name
   * @param secured whether row security applies to the user
   */
  record Member(
      long oid,
      String sql,
      long file,
      long pages,
      long bytes,
      boolean plain,
      boolean readable,
      boolean secured) {

    private static Member read(ResultSet row) throws SQLException {
      return new Member(
          row.getLong(1),
          row.getString(2),
          row.getLong(3),
          row.getLong(4),
          row.getLong(5),
          row.getBoolean(6),
          row.getBoolean(7),
          row.getBoolean(8));
    }

    private Member asForeign() {
      return new Member(oid, sql, file, pages, bytes, false, readable, secured);
    }
  }

  // TimescaleDB's chunks are child tables, whose compressed rows are in other tables.
  private static final String MEMBERS =
      WITH_TREE
          + """
          select c.oid, c.oid::regclass, c.relfilenode,
            pg_relation_size(c.oid) / current_setting('block_size')::int, pg_table_size(c.oid),
            c.relkind in ('r', 'p') and c.relam in (0, 2) and c.relpersistence <> 't' and not detaching
              and not (to_regnamespace('_timescaledb_catalog') is not null and not c.relispartition
                and exists (select from pg_inherits where inhrelid = c.oid)),
            has_table_privilege(c.oid, 'select') and has_schema_privilege(relnamespace, 'usage'),
            row_security_active(c.oid), to_regclass('pg_catalog.pg_dist_partition') is not null
          from tree join pg_class c using (oid) order by c.oid <> ?::regclass, c.oid
          """;

  // The rows of Citus's tables, and their transaction ids, are those of its shards.
  private static final String DISTRIBUTED =
      WITH_TREE
          + "select oid from tree join pg_catalog.pg_dist_partition on logicalrelid::oid = oid";

  // A detached partition's columns can be dropped, added or renamed without any trace in its
  // parent.
  private static final String COLUMNS =
      WITH_TREE
          + """
          select bool_or(%1$s), string_agg(concat_ws(' ', attnum, attname,
              case when %1$s then (select adbin from pg_attrdef where adrelid = attrelid and adnum = attnum)
              end), ',' order by attnum)
          from tree join pg_attribute on attrelid = tree.oid where attnum > 0 group by attrelid order by attrelid
          """;

  static TableTree of(Link link, CatalogTable table) throws SQLException {
    String name = table.sql(SYNTAX);
    record Row(Member member, boolean hasCitus) {}
    List<Row> rows =
        link.list(MEMBERS, row -> new Row(Member.read(row), row.getBoolean(9)), name, name);
    if (rows.isEmpty()) {
      throw PostgresCatalog.newerThanSnapshot(table);
    }
    List<Long> distributed =
        rows.getFirst().hasCitus()
            ? link.list(DISTRIBUTED, row -> row.getLong(1), name)
            : List.of();
    List<Member> members =
        rows.stream()
            .map(Row::member)
            .map(member -> distributed.contains(member.oid()) ? member.asForeign() : member)
            .toList();
    int version = link.connection().getMetaData().getDatabaseMajorVersion();
    List<Columns> columns =
        members.size() == 1
            ? List.of()
            : link.list(
                COLUMNS.formatted(version >= 12 ? "attgenerated = 'v'" : "false"),
                row -> new Columns(row.getBoolean(1), row.getString(2)),
                name);
    return new TableTree(
        table,
        members,
        version >= 14,
        columns.stream().map(Columns::definitions).collect(Collectors.joining(";")),
        columns.stream().anyMatch(Columns::hasVirtual));
  }

  private record Columns(boolean hasVirtual, String definitions) {}

  /**
   * Whether the members, each read alone, have as many rows as a plain count of the table. An
   * extension may supply rows from elsewhere, and a partition may be newer than the snapshot.
   */
  boolean hasAllRowsInMembers(Link link) throws SQLException {
    if (members.size() == 1) {
      return true;
    }
    String counts =
        members.stream()
            .map(member -> "((select count(*) from only " + member.sql() + "))")
            .collect(Collectors.joining(", "));
    String sql =
        "select (select count(*) from %s) = sum(n) from (values %s) counts(n)"
            .formatted(table.sql(SYNTAX), counts);
    return Link.list(Statements.query(link, new BoundSql(sql)), row -> row.getBoolean(1))
        .getFirst();
  }

  Member root() {
    return members.get(0);
  }
}
