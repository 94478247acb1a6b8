package dev.freshet.source.jdbc;

import dev.freshet.FreshetException;
import dev.freshet.definition.Names;
import dev.freshet.source.SourceTable;
import java.sql.SQLException;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Finds the table that a user means. It remembers the source's list, so that many snapshots do not
 * each fetch it, but believes it only for a name that is spelled exactly.
 */
final class Catalog {
  private static final String PART = "(\"(?:[^\"]|\"\")++\"|[^.\"][^.]*+)";
  private static final Pattern REFERENCE = Pattern.compile("(?:" + PART + "\\.)?" + PART);

  private final String source;
  private final Dialect dialect;
  private volatile List<CatalogTable> known = List.of();

  Catalog(String source, Dialect dialect) {
    this.source = source;
    this.dialect = dialect;
  }

  List<SourceTable> list(Link link) throws SQLException {
    return dialect.addAccess(link, refresh(link)).stream()
        .filter(CatalogTable::listed)
        .map(
            table ->
                new SourceTable(
                    table.inDefaultSchema() ? null : table.schema(),
                    table.name(),
                    reference(table),
                    table.schema() == null ? table.name() : table.schema() + "." + table.name(),
                    table.view(),
                    table.access()))
        .toList();
  }

  List<CatalogTable> refresh(Link link) throws SQLException {
    List<CatalogTable> tables = dialect.tables(link);
    known = tables;
    return tables;
  }

  /** The tables that a reference may mean: one, unless it is wrong or ambiguous. */
  List<CatalogTable> candidates(Link link, String reference) throws SQLException {
    List<CatalogTable> remembered = matching(known, reference, String::equals);
    if (!remembered.isEmpty()) {
      return remembered;
    }
    List<CatalogTable> tables = refresh(link);
    List<CatalogTable> exact = matching(tables, reference, String::equals);
    return exact.isEmpty() ? matching(tables, reference, String::equalsIgnoreCase) : exact;
  }

  CatalogTable resolve(Link link, String reference) throws SQLException {
    List<CatalogTable> found = candidates(link, reference);
    if (found.size() > 1) {
      throw new FreshetException(
          "%s has several tables like %s. Write one of: %s"
              .formatted(
                  source,
                  reference,
                  found.stream().map(Catalog::reference).collect(Collectors.joining(", "))));
    }
    if (found.isEmpty()) {
      throw new FreshetException(source + " has no table " + reference + ". " + advice(reference));
    }
    return found.get(0);
  }

  private String advice(String reference) {
    String name = reference.substring(reference.lastIndexOf('.') + 1);
    List<CatalogTable> tables = known;
    return Names.nearest(name, tables.stream().map(CatalogTable::name).toList())
        .flatMap(nearest -> tables.stream().filter(it -> it.name().equals(nearest)).findFirst())
        .map(table -> "Did you mean " + reference(table) + "?")
        .orElse(
            "Remove any dataset of a table that is gone for good. To list the tables, run: freshet"
                + " discover "
                + source);
  }

  private static List<CatalogTable> matching(
      List<CatalogTable> tables, String reference, BiPredicate<String, String> same) {
    Matcher parts = REFERENCE.matcher(reference);
    if (!parts.matches()) {
      return List.of();
    }
    String schema = parts.group(1) == null ? null : unquote(parts.group(1));
    String name = unquote(parts.group(2));
    return tables.stream()
        .filter(table -> same.test(name, table.name()))
        .filter(
            table ->
                schema == null
                    ? table.inDefaultSchema()
                    : table.schema() != null && same.test(schema, table.schema()))
        .toList();
  }

  private static String unquote(String part) {
    return part.startsWith("\"")
        ? part.substring(1, part.length() - 1).replace("\"\"", "\"")
        : part;
  }

  private static String reference(CatalogTable table) {
    String schema = table.schema();
    return (schema == null || table.inDefaultSchema() ? "" : quote(schema) + ".")
        + quote(table.name());
  }

  private static String quote(String part) {
    return part.contains(".") || part.contains("\"")
        ? '"' + part.replace("\"", "\"\"") + '"'
        : part;
  }
}
