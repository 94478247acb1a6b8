package dev.freshet.suite;

import static dev.freshet.testing.Vendor.MARIADB;
import static dev.freshet.testing.Vendor.POSTGRES;
import static dev.freshet.testing.Vendor.SQLITE;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;

/** A loaded column never takes a type that compares differently, unless {@code types} says so. */
class TypeChangeTest extends EndToEnd {
  @On(MARIADB)
  void refusesAZeroDateInALoadedColumnAndShowsIt() {
    source.execute(
        "set sql_mode = ''",
        "create table t (id int primary key, due date)",
        "insert into t values (1, '2026-02-03')");
    load("t", "table: t");
    source.execute("insert into t values (2, '0000-00-00')");

    assertThat(List.of(refusal("t"), refusal("t", "--full", "--force")))
        .allSatisfy(
            message ->
                assertThat(message)
                    .contains("0000-00-00", "types: {due: text}", "types: {due: date or null}"));

    assertThat(columns("t", "type")).containsExactly("int", "date");
    assertThat(copy("t")).containsExactly("1|2026-02-03");
    load("t", "table: t", "types: {due: date or null}");
    assertThat(copy("t")).containsExactlyInAnyOrder("1|2026-02-03", "2|∅");
  }

  @On(POSTGRES)
  void firstLoadMayChooseTextAndAFullUpdateRestoresTheType() {
    source.execute(
        "create table t (id int primary key, due date)", "insert into t values (1, 'infinity')");
    assertThat(load("t", "table: t").get("message").asText()).contains("\"due\" is stored as text");
    update("t", "--full");
    source.execute("update t set due = '2026-02-03'");

    update("t", "--full");

    assertThat(columns("t", "type")).containsExactly("int", "date");
  }

  @On(POSTGRES)
  void followsADeclaredChangeToTextOnlyIfNoViewReadsTheColumn() {
    source.execute(
        "create table t (id int primary key, n int)", "insert into t values (1, 9), (2, 10)");
    load("unread", "table: t");
    define("t", "table: t");
    defineView("top", "select max(n) as n from sales.t");
    update("t");
    vendor.retype(source, "t", "n", "text");

    assertThat(update("unread").get("message").asText()).contains("changed from integer to text");
    assertThat(refusal("t")).contains("from int to text", "types: {n: text}");

    assertThat(copy("top")).containsExactly("10");
    load("t", "table: t", "types: {n: int}");
    assertThat(copy("top")).containsExactly("10");
  }

  @On(SQLITE)
  void columnWithoutValuesMayTakeAnyType() {
    source.execute("create table t (id int primary key, v)", "insert into t values (1, null)");
    load("t", "table: t");
    source.execute("insert into t values (2, 'word')");

    update("t");

    assertThat(copy("t")).containsExactlyInAnyOrder("1|∅", "2|word");
  }

  @On(POSTGRES)
  void refusesAValueThatAScriptCannotStore() {
    source.execute("create table t (id int primary key, n int)", "insert into t values (1, 1)");
    load("t", "table: t", "incremental: {insert: 'select 0 as id, 1.5 as n'}");

    assertThat(refusal("t")).contains("\"n\"", "1.5", "types: {n: numeric}");
  }
}
