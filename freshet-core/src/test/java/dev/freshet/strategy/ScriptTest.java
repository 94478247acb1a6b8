package dev.freshet.strategy;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.testing.SqliteCase;
import java.time.Duration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ScriptTest extends SqliteCase {
  @BeforeEach
  void fill() {
    db.execute(
        """
        create table r(phone text, day int, note text);
        insert into r values ('1', 1, 'old'), ('1', 5, 'a'), (null, 5, 'b'), ('2', 2, 'c');
        """);
  }

  private void script(String settings, String incremental) {
    define("s.r: {connection: db, table: r, " + settings + "incremental: {" + incremental + "}}");
  }

  @Test
  void deleteMatchesOnAllItsColumnsWithNullAndPreviewCountsWhatWouldBeLost() {
    script("", "delete: select phone from r where day > 4, insert: select * from r where day > 4");
    update("s.r");
    JsonNode preview = cli.json("preview", "s.r", "--part", "delete");
    assertThat(preview.get("rows")).hasSize(2);
    assertThat(preview.get("lost").asInt()).isEqualTo(1);
    assertThat(cli.json("preview", "s.r", "--part", "insert").at("/rows/0/note").asText())
        .isEqualTo("a");
    assertThat(cli.json("history", "s.r")).hasSize(1);
    assertThat(summary(update("s.r"))).isEqualTo("script 2/0/0/1");
    assertThat(rows("select note from s.r order by 1")).containsExactly("a", "b", "c");
  }

  @Test
  void eitherQueryMayBeAbsent() {
    script("", "insert: select * from r where day = 2");
    update("s.r");
    assertThat(summary(update("s.r"))).isEqualTo("script 1/1/0/0");
    script("", "delete: select 2 as day");
    assertThat(summary(update("s.r"))).isEqualTo("script 0/0/0/2");
  }

  @Test
  void insertedRowsPassTheDatasetsWhereAndColumns() {
    script(
        "where: day < 9, exclude: [note], ",
        "insert: 'select note, day, phone from r where day > 5'");
    update("s.r");
    db.execute("insert into r values ('3', 6, 'x'), ('4', 9, 'y')");
    assertThat(summary(update("s.r"))).isEqualTo("script 1/1/0/0");
    assertThat(rows("from s.r where day > 5")).containsExactly("3,6");
  }

  @Test
  void anInsertWithOtherColumnsIsRefusedByValidateToo() {
    script("", "insert: 'select phone, day from r'");
    assertThat(cli.run("validate").expect(1).out()).contains("does not select the column \"note\"");
    script("", "insert: 'select *, 1 as more from r'");
    assertThat(cli.run("validate").expect(1).out()).contains("\"more\"");
    script("", "delete: select nothing_like_it from r");
    assertThat(cli.run("validate").expect(1).out()).contains("delete query", "nothing_like_it");
  }

  @Test
  void aDeleteOfAllColumnsIsRefusedButASubqueryMayHaveAStar() {
    String yaml = "datasets: {s.r: {connection: db, table: r, incremental: {delete: \"%s\"}}}";
    for (String sql : new String[] {"select * from r", "SELECT day, r.*/**/FROM r"}) {
      assertThat(cli.tryApply(yaml.formatted(sql)).expect(2).err()).contains("cannot select *");
    }
    cli.apply(yaml.formatted("select day * 1 as day, '* from' as note from (select * from r)"));
  }

  @Test
  void aCheckpointIsBoundAndNeverPasted() {
    db.execute("insert into r values ('z'' or 1=1 --', 7, 'odd')");
    script(
        "",
        "checkpoint: {P: select max(phone) from r}, insert: \"select * from r where phone >"
            + " '$(P)'\"");
    update("s.r");
    assertThat(summary(update("s.r"))).isEqualTo("script 0/0/0/0");
  }

  @Test
  void aNullCheckpointMeansAFullUpdate() {
    script(
        "",
        "checkpoint: {D: select max(day) from r where day > 5},"
            + " insert: select * from r where day > $(D)");
    update("s.r");
    db.execute("insert into r values ('3', 6, 'x')");
    JsonNode report = update("s.r");
    assertThat(summary(report)).isEqualTo("full 5");
    assertThat(report.get("message").asText()).contains("checkpoint D");
    assertThat(summary(update("s.r"))).isEqualTo("script 0/0/0/0");
  }

  @Test
  void updateTimesTileWithNoGapOrOverlap() {
    db.execute("create table e(id int, at text)");
    define(
        """
        s.e:
          connection: db
          table: e
          incremental:
            insert: select * from e where at >= $(last_update_time) and at < $(current_update_time)
        """);
    update("s.e");
    db.execute(
        "insert into e values (1, strftime('%Y-%m-%d %H:%M:%f', 'now')), (2, '2999-01-01"
            + " 00:00:00'), (3, '2001-01-01 00:00:00')");
    // SQLite's clock counts whole seconds, so the row may be due only in a later update.
    long deadline = System.nanoTime() + Duration.ofSeconds(30).toNanos();
    while (update("s.e").get("rows").asInt() == 0) {
      assertThat(System.nanoTime()).isLessThan(deadline);
    }
    update("s.e");
    assertThat(rows("select id from s.e")).containsExactly("1");
  }

  @Test
  void aChangedDefinitionFailsAScriptInsteadOfDroppingItsHistory() {
    script("", "insert: select * from r where day > 5");
    update("s.r");
    db.execute("delete from r");
    script("where: day > 0, ", "insert: select * from r where day > 5");
    assertThat(failure("s.r")).contains("\"where\" changed", "freshet update s.r --full");
    script("", "checkpoint: {D: select 5}, insert: select * from r where day > $(D)");
    assertThat(failure("s.r")).contains("checkpoint D is new");
    script("sample: 2, ", "insert: select * from r where day > 5");
    assertThat(failure("s.r")).contains("\"sample\" changed", "--full");
    define("s.r: {connection: db, table: r}");
    assertThat(failure("s.r")).contains("no longer has a script", "--full");
    assertThat(rows("select count(*) from s.r")).containsExactly("4");
  }
}
