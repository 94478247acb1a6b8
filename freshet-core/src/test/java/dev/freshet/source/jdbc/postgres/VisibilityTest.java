package dev.freshet.source.jdbc.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.source.Condition;
import dev.freshet.source.Read;
import dev.freshet.source.Relation;
import dev.freshet.source.Snapshot;
import dev.freshet.source.Source;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** What a snapshot reports about rows, columns and transactions that its user may not see. */
class VisibilityTest extends PostgresTestBase {
  private static final String SECURED =
      """
      create table payroll (id int primary key, team text); create table teams as select 'a' team;
      insert into payroll values (1, 'a'), (2, 'b'); alter table payroll enable row level security;
      create policy own on payroll using (team = 'a');
      create view invoker with (security_invoker) as select * from payroll;
      create view definer as select * from payroll;
      create function list_ids() returns setof int language plpgsql
        as 'begin return query select id from payroll; end';
      grant select on all tables in schema public to reader
      """;

  private static Optional<String> findRowSecurity(Snapshot snapshot, Relation relation) {
    return snapshot.findRowSecurity(snapshot.describe(relation));
  }

  private static Optional<Duration> getOldestTransaction(Source source, Relation... relations) {
    try (Snapshot snapshot = source.snapshot(List.of(relations))) {
      return snapshot.oldestTransaction();
    }
  }

  @Test
  void findsRowSecurityUnderTablesViewsAndQueries() {
    execute(SECURED);
    Snapshot snapshot = closeLater(asReader().snapshot(List.of()));

    for (Relation relation :
        List.of(table("payroll"), table("invoker"), query("select count(*) from invoker"))) {
      assertThat(findRowSecurity(snapshot, relation))
          .contains("row-level security applies to table payroll");
    }
    assertThat(findRowSecurity(snapshot, table("teams"))).isEmpty();
    assertThat(findRowSecurity(snapshot, table("definer"))).isEmpty();
    assertThat(findRowSecurity(snapshot(), table("payroll"))).isEmpty();
    assertThat(rows(snapshot, all(snapshot, table("invoker")))).containsExactly("1|a");
  }

  @Test
  void readFailsOnRowSecurityInsideFunctionOrSubquery() {
    execute(SECURED);
    Snapshot snapshot = closeLater(asReader().snapshot(List.of()));
    Read function = all(snapshot, query("select * from list_ids()"));
    Read subquery =
        all(snapshot, table("teams")).and(new Condition.Sql("team in (select team from payroll)"));

    for (Read read : List.of(function, subquery)) {
      assertThat(rows(snapshot, read)).hasSize(1);
      assertThat(snapshot.findRowSecurity(read.from())).isEmpty();
      assertThatThrownBy(() -> rows(snapshot, read))
          .hasMessageContainingAll("table payroll", "row_security: allow");
    }
  }

  @Test
  void partitionPolicyAppliesOnlyWhenPartitionIsNamed() {
    execute(
        """
        create table t (id int) partition by list (id); create table p partition of t default;
        insert into t values (1); alter table p enable row level security; grant select on t, p to reader
        """);
    Snapshot snapshot = closeLater(asReader().snapshot(List.of()));

    assertThat(findRowSecurity(snapshot, table("p"))).isPresent();
    assertThat(findRowSecurity(snapshot, table("t"))).isEmpty();
    assertThat(rows(snapshot, all(snapshot, table("t")))).containsExactly("1");
  }

  @Test
  void columnIdSurvivesRenameAndIsNotReused() {
    execute("create table t (a int, b int)");
    Map<String, String> before = snapshot().describe(table("t")).getColumnIds();
    execute("alter table t rename a to c; alter table t drop b, add b int");
    Map<String, String> after = snapshot().describe(table("t")).getColumnIds();

    assertThat(after).containsOnlyKeys("b", "c").containsEntry("c", before.get("a"));
    assertThat(after.get("b")).isNotIn(before.values());
  }

  @Test
  void oldestTransactionIsUnknownOnlyWhileHiddenOneIsOpen() throws SQLException {
    execute("revoke pg_read_all_stats from reader");
    Source reader = asReader();
    Connection writer = connect();
    assertThat(getOldestTransaction(reader)).contains(Duration.ZERO);

    // It has no transaction id yet, but its now() is already fixed.
    execute(writer, "begin");
    assertThat(getOldestTransaction(reader)).isEmpty();
    assertThat(getOldestTransaction(source).orElseThrow()).isPositive();

    execute(writer, "commit");
    execute(writer, "set track_activities = off");
    assertThat(getOldestTransaction(source)).contains(Duration.ZERO);
    execute(writer, "begin");
    assertThat(getOldestTransaction(source)).isEmpty();
  }

  @Test
  void oldestTransactionIsUnknownForForeignTable() {
    execute(
        """
        create extension file_fdw; create server files foreign data wrapper file_fdw;
        create foreign table remote (id int) server files options (filename '/dev/null');
        create table t (id int)
        """);

    assertThat(getOldestTransaction(source, table("remote"))).isEmpty();
    assertThat(getOldestTransaction(source, table("t"))).contains(Duration.ZERO);
  }
}
