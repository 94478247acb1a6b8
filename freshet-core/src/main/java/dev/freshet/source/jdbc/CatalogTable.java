package dev.freshet.source.jdbc;

import dev.freshet.source.TableAccess;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A table or a view, as the source spells it.
 *
 * @param schema null where the source has no schemas
 * @param inDefaultSchema whether users can name it without its schema
 * @param listed false for one that can be named but is not offered, like a partition
 */
public record CatalogTable(
    @Nullable String schema,
    String name,
    boolean inDefaultSchema,
    boolean view,
    boolean listed,
    TableAccess access) {

  /** A table that is fully readable. */
  public CatalogTable(
      @Nullable String schema, String name, boolean inDefaultSchema, boolean view, boolean listed) {
    this(schema, name, inDefaultSchema, view, listed, TableAccess.FULL);
  }

  public CatalogTable withAccess(TableAccess granted) {
    return new CatalogTable(schema, name, inDefaultSchema, view, listed, granted);
  }

  /** Its full name in the source's SQL. */
  public String sql(Syntax syntax) {
    return schema == null ? syntax.quote(name) : syntax.quote(schema) + "." + syntax.quote(name);
  }

  /** What messages call it, such as {@code table orders}. */
  public String getSubject() {
    return (view ? "view " : "table ")
        + (inDefaultSchema || schema == null ? "" : schema + ".")
        + name;
  }

  /** From a row with this record's first five components in order. */
  public static CatalogTable read(ResultSet row) throws SQLException {
    return new CatalogTable(
        row.getString(1),
        row.getString(2),
        row.getBoolean(3),
        row.getBoolean(4),
        row.getBoolean(5));
  }

  /**
   * Selects columns by name. A catalog has none for a table that is gone or a view that is broken,
   * and then this selects all, so that the source says why.
   */
  public String select(List<String> columns, Syntax syntax) {
    String list = columns.stream().map(syntax::quote).collect(Collectors.joining(", "));
    return "select " + (list.isEmpty() ? "*" : list) + " from " + sql(syntax);
  }
}
