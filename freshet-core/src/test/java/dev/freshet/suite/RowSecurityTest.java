package dev.freshet.suite;

import static dev.freshet.testing.Vendor.POSTGRES;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** Rows that row-level security hides are never taken for deleted ones. */
class RowSecurityTest extends EndToEnd {
  private static final AtomicInteger ROLE_COUNT = new AtomicInteger();

  private String login;

  private void connectAsReader() {
    String role = "restricted" + ROLE_COUNT.incrementAndGet();
    source.execute(
        "create table t (id int primary key)",
        "insert into t values (1), (2), (3)",
        "create role %s login password 'restricted-secret'".formatted(role),
        "grant select on t to " + role);
    login = "url: '%s', user: %s, password: restricted-secret".formatted(source.url(), role);
    cli.apply("connections: {shop: {%s}}".formatted(login));
  }

  @On(POSTGRES)
  void refusesToUpdateOrVerifyAndKeepsTheRows() {
    connectAsReader();
    load("t", "table: t");
    load("q", query("select count(*) as n from t"));
    source.execute("alter table t enable row level security");
    define("unloaded", "table: t");

    assertThat(List.of("t", "q", "unloaded"))
        .allSatisfy(name -> assertThat(refusal(name)).contains("row_security: allow"));

    assertThat(copy("t")).hasSize(3);
    assertThat(copy("q")).containsExactly("3");
    assertThat(cli.run("verify", "sales.t", "--json").expect(1).out())
        .contains("row_security: allow");
  }

  @On(POSTGRES)
  void refusesAScriptThatReadsAFilteredTable() {
    connectAsReader();
    source.execute(
        "create table inbox (id int)",
        "grant select on inbox to public",
        "alter table inbox enable row level security");
    load("t", "table: t", "incremental: {insert: select * from inbox}");

    assertThat(refusal("t")).contains("insert", "row_security: allow");
  }

  @On(POSTGRES)
  void copiesTheVisibleRowsWhereTheDatasetOrTheConnectionAllowsIt() {
    connectAsReader();
    source.execute(
        "alter table t enable row level security", "create policy odd on t using (id % 2 = 1)");

    load("own", "table: t", "row_security: allow");
    cli.apply("connections: {shop: {%s, row_security: allow}}".formatted(login));
    load("inherited", "table: t");
    define("strict", "table: t", "row_security: refuse");

    assertThat(copy("own")).containsExactlyInAnyOrder("1", "3");
    assertThat(copy("inherited")).containsExactlyInAnyOrder("1", "3");
    assertThat(refusal("strict")).contains("row_security: allow");
  }
}
