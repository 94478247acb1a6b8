package dev.freshet.strategy;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.testing.SqliteCase;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class VerifyAndUndoTest extends SqliteCase {
  private static final String ALL = "select id, v from s.t order by id";

  @BeforeEach
  void load() {
    db.execute(
        """
        create table t(id integer primary key, v text, rev int);
        insert into t values (1, 'a', 1), (2, 'b', 2), (3, 'c', 3);
        """);
    define("s.t: {connection: db, table: t, incremental: {cursor: rev, reconcile: never}}");
    update("s.t");
  }

  @Test
  void verifyShowsDifferingKeysAndColumnsAndRepairMendsThem() {
    assertThat(cli.json("verify", "s.t").at("/datasets/0/rows").asInt()).isEqualTo(3);
    db.execute(
        "update t set v = null where id = 1; delete from t where id = 2;"
            + " insert into t values (4, 'd', 0)");
    assertThat(summary(update("s.t"))).isEqualTo("cursor 1/0/0/0");

    JsonNode found = cli.run("verify", "--all", "--json").expect(1).json().at("/datasets/0");
    assertThat(found.get("examples").toString().replace('"', '\''))
        .isEqualTo(
            "[{'kind':'different','key':{'id':'1'},"
                + "'columns':[{'name':'v','stored':'a','source':null}]},"
                + "{'kind':'missing','key':{'id':'4'},'columns':[]},"
                + "{'kind':'extra','key':{'id':'2'},'columns':[]}]");
    assertThat(rows(ALL)).containsExactly("1,a", "2,b", "3,c");

    assertThat(summary(cli.json("verify", "s", "--repair", "--force").at("/repairs/0")))
        .isEqualTo("repair 3/1/1/1");
    assertThat(rows(ALL)).containsExactly("1,", "3,c", "4,d");
    cli.ok("verify", "s.t");
  }

  @Test
  void aRowThatLeftTheConditionIsMendedAndNotDeleted() {
    db.execute("update t set v = 'x' where id < 3");
    cli.ok("verify", "s.t", "--where", "id = 3");
    cli.ok("verify", "s.t", "--where", "v = 'a'", "--repair");
    assertThat(rows(ALL)).containsExactly("1,x", "2,b", "3,c");
  }

  @Test
  void aConditionCannotReadFiles() {
    String where = "id in (select 1 from read_text('/dev/null'))";
    assertThat(cli.run("verify", "s.t", "--where", where).expect(1).out()).contains("not allowed");
  }

  @Test
  void withoutAKeyVerifyCountsDuplicates() {
    define("s.k: {connection: db, query: select v from t}");
    update("s.k");
    db.execute("insert into t values (4, 'a', 4)");
    JsonNode found = cli.run("verify", "s.k", "--json").expect(1).json().at("/datasets/0");
    assertThat(found.get("missing").asInt()).isEqualTo(1);
    assertThat(found.at("/examples/0/key/v").asText()).isEqualTo("a");
  }

  @Test
  void aNewSourceColumnIsADifference() {
    db.execute("alter table t add column tax int");
    assertThat(cli.run("verify", "s.t").expect(1).out()).contains("column \"tax\" is new");
    cli.ok("verify", "s.t", "--repair");
    assertThat(rows("select count(tax) from s.t")).containsExactly("0");
  }

  @Test
  void changesShowsWhatOneVersionDid() {
    db.execute("update t set v = 'z', rev = 4 where id = 1; insert into t values (4, 'd', 4)");
    update("s.t");
    assertThat(changes())
        .containsExactly(
            "_change,id,v,rev", "update_before,1,a,1", "update_after,1,z,4", "insert,4,d,4");
    assertThat(changes("1")).hasSize(4);
    db.execute("delete from t where id = 2");
    update("s.t", "--full", "--force");
    assertThat(changes()).containsExactly("_change,id,v,rev", "delete,2,b,2");
    cli.run("changes", "s.t", "9").expect(2);
  }

  @Test
  void rollbackRestoresTheCursorSoTheNextUpdateReadsTheRowsAgain() {
    db.execute("insert into t values (4, 'd', 4)");
    update("s.t");
    db.execute("insert into t values (5, 'e', 5)");
    update("s.t");
    assertThat(cli.json("rollback", "s.t").get("rows").asInt()).isEqualTo(4);
    assertThat(cli.json("rollback", "s.t").get("rows").asInt()).isEqualTo(3);
    assertThat(cli.run("rollback", "s.t").expect(1).err()).contains("no earlier version");
    assertThat(summary(update("s.t"))).isEqualTo("cursor 3/2/0/0");
    cli.ok("rollback", "s.t", "--to", "2");
    assertThat(rows(ALL)).hasSize(4);
    assertThat(cli.json("history", "s.t").findValuesAsText("operation"))
        .containsExactly("rollback", "cursor", "rollback", "rollback", "cursor", "cursor", "full");
  }

  @Test
  void clearNeedsConfirmingKeepsTheColumnsAndCanBeUndone() {
    cli.run("clear", "s.t").expect(2);
    assertThat(rows(ALL)).hasSize(3);
    cli.ok("clear", "s.t", "--yes");
    assertThat(rows(ALL)).isEmpty();
    cli.ok("rollback", "s.t");
    assertThat(summary(update("s.t"))).isEqualTo("cursor 1/0/0/0");
  }

  @Test
  void explainPreviewAndValidateChangeNothing() {
    db.execute("insert into t values (4, 'd', 4)");
    JsonNode plan = cli.json("explain", "s.t");
    assertThat(plan.get("strategy").asText()).isEqualTo("cursor");
    assertThat(plan.at("/statements/0/sql").asText()).contains("`rev` >= ?", "3");
    assertThat(plan.at("/indexes/0").asText()).contains("create index", "`rev`");
    assertThat(cli.json("preview", "s.t", "--limit", "2").get("rows")).hasSize(2);
    cli.ok("validate", "s");
    assertThat(cli.json("history", "s.t")).hasSize(1);

    define("s.k: {connection: db, query: select v from t}");
    assertThat(cli.json("explain", "s.k").get("method").asText()).isEqualTo("full");
    update("s.k");
    assertThat(cli.json("explain", "s.k").get("reason").asText()).contains("no key");
  }

  private List<String> changes(String... version) {
    String[] command =
        version.length == 0
            ? new String[] {"changes", "s.t", "--format", "csv"}
            : new String[] {"changes", "s.t", version[0], "--format", "csv"};
    return cli.ok(command).out().lines().toList();
  }
}
