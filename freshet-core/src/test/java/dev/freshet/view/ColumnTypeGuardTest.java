package dev.freshet.view;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.testing.SqliteCase;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ColumnTypeGuardTest extends SqliteCase {
  @BeforeEach
  void createTable() {
    db.execute(
        "create table t (id integer primary key, n integer); insert into t values (1, 87), (2,"
            + " 300)");
  }

  @Test
  void refusesToTurnAViewsNumberIntoTextUnderItsReaders() {
    define(
        """
        s.t: {connection: db, table: t}
        s.v: {view: select n from s.t}
        s.top: {view: select max(n) as n from s.v}
        """);
    update("s");
    define("s.v: {view: \"select if(id = 3, 'none', n::varchar) as n from s.t\"}");
    assertThat(failure("s.v", "--full"))
        .contains("column \"n\" would change from long to text", "--force");
    assertThat(rows("from s.top")).containsExactly("300");

    update("s.v", "--force");
    assertThat(rows("from s.top")).containsExactly("87");
    define("s.v: {view: select n * 1.5 as n from s.t}");
    update("s.v");
    assertThat(rows("from s.top")).containsExactly("450.0");
  }

  @Test
  void refusesToRemoveACastThatReadersRelyOn() {
    String table = "s.t: {connection: db, table: t, types: {n: text}%s}";
    define(
        table.formatted(", steps: [cast: {n: long}]")
            + "\ns.top: {view: select max(n) as n from s.t}");
    update("s");
    for (String steps : List.of(", steps: [filter: id > 0]", "")) {
      define(table.formatted(steps));
      assertThat(failure("s.t")).contains("from long to text");
      assertThat(rows("from s.top")).containsExactly("300");
    }
  }

  @Test
  void refusesToChangeATypeUnderTheStepsOfAProjectCopy() {
    define("s.t: {connection: db, table: t}");
    update("s.t");
    cli.ok("project", "create", "p");
    cli.ok("project", "add", "p", "s.t");
    define("p.t: {from: s.t, steps: [filter: n > '100']}");
    update("p.t");
    db.execute(
        "drop table t; create table t (id integer primary key, n text); insert into t values (1,"
            + " '87'), (2, '300')");
    assertThat(failure("p.t")).contains("from long to text");
    assertThat(rows("select id from p.t")).containsExactly("2");
  }
}
