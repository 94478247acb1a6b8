package dev.freshet.source.jdbc.sqlserver;

import dev.freshet.source.jdbc.BoundSql;
import dev.freshet.source.jdbc.CatalogTable;
import dev.freshet.source.jdbc.FilteredObject;
import dev.freshet.source.jdbc.Link;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/**
 * The enabled filter predicates of a database, which apply to every user.
 *
 * @param visible false if the catalog may hide policies from the connection's user
 */
record SecurityPolicies(boolean visible, List<FilteredObject> objects) {
  // Servers before 2016 have no policies.
  private static final String SUPPORT =
      """
      select has_perms_by_name(quotename(db_name()), 'DATABASE', 'VIEW DEFINITION')
      where object_id('sys.security_policies') is not null
      """;

  private static final String TARGETS =
      """
      select r.target_object_id
      from sys.security_predicates r join sys.security_policies p on p.object_id = r.object_id
      where p.is_enabled = 1 and r.predicate_type = 0
      """;

  // A server nests views and functions at most 32 deep.
  private static final String DEPENDENTS =
      """
      with targets (id) as (%s),
      edges (dependent_id, referenced_id) as (
        select referencing_id, referenced_id from sys.sql_expression_dependencies
        where referencing_class = 1 and referencing_id <> referenced_id
          and objectproperty(referencing_id, 'IsProcedure') = 0
        union select object_id, object_id(base_object_name) from sys.synonyms),
      filtered (id, target_id, depth) as (
        select id, id, 0 from targets
        union all
        select e.dependent_id, f.target_id, f.depth + 1
        from filtered f join edges e on e.referenced_id = f.id where f.depth < 32)
      select distinct object_schema_name(id), object_name(id), object_name(target_id) from filtered
      """
          .formatted(TARGETS);

  static SecurityPolicies read(Link link) throws SQLException {
    List<Boolean> permitted = link.list(SUPPORT, row -> row.getBoolean(1));
    if (permitted.isEmpty() || !permitted.getFirst()) {
      return new SecurityPolicies(permitted.isEmpty(), List.of());
    }
    return new SecurityPolicies(
        true,
        link.list(TARGETS, _ -> true).isEmpty()
            ? List.of()
            : link.list(DEPENDENTS, FilteredObject::read));
  }

  Optional<String> findRowSecurity(Optional<CatalogTable> table, BoundSql probe) {
    return visible
        ? FilteredObject.findRowSecurity(objects, table, probe, SqlServerDialect.SYNTAX)
        : Optional.of(
            "SQL Server hides row-level security policies until the user is granted VIEW DEFINITION"
                + " on the database");
  }
}
