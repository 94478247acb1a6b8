package dev.freshet.source.jdbc;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * A table with a row-level security policy, or a view, function or synonym that depends on one.
 *
 * @param table the name of the table that has the policy
 */
public record FilteredObject(String schema, String name, String table) {
  /** Reads a row that has this record's components in order. */
  public static FilteredObject read(ResultSet row) throws SQLException {
    return new FilteredObject(row.getString(1), row.getString(2), row.getString(3));
  }

  /**
   * Implements {@link Transaction#findRowSecurity} for a source that cannot list the tables of a
   * query. A query is filtered if any identifier in it is the name of one of {@code objects}.
   */
  public static Optional<String> findRowSecurity(
      List<FilteredObject> objects,
      Optional<CatalogTable> relation,
      BoundSql probe,
      Syntax syntax) {
    Predicate<FilteredObject> isRead;
    if (relation.isPresent()) {
      isRead =
          object ->
              object.schema.equals(relation.get().schema())
                  && object.name.equals(relation.get().name());
    } else {
      List<Token> tokens = Lexer.tokens(probe.text(), syntax);
      isRead = object -> containsName(tokens, object.name);
    }
    return objects.stream()
        .filter(isRead)
        .findFirst()
        .map(object -> "row-level security applies to table " + object.table);
  }

  private static boolean containsName(List<Token> tokens, String name) {
    return tokens.stream()
        .anyMatch(
            token ->
                token.kind() == Token.Kind.NAME
                    ? unquote(token.text()).equalsIgnoreCase(name)
                    : token.is(name));
  }

  private static String unquote(String quoted) {
    String closer = quoted.substring(quoted.length() - 1);
    return quoted.substring(1, quoted.length() - 1).replace(closer + closer, closer);
  }
}
