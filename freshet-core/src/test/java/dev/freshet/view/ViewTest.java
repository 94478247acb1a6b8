package dev.freshet.view;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.engine.Session;
import dev.freshet.store.Counts;
import dev.freshet.store.Draft;
import dev.freshet.store.Version;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ViewTest {
  private static final String SUMS = "select g, sum(v) as total from s.t group by g";

  private Warehouse warehouse;

  @BeforeEach
  void open(@TempDir Path directory) {
    warehouse = new Warehouse(directory);
    warehouse.change(
        "t", "create table s.t as select range id, range % 3 g, range v from range(9)");
  }

  @AfterEach
  void close() {
    warehouse.close();
  }

  @Test
  void nothingHappensWhileNoInputMoves() {
    Version first = warehouse.follow("v", SUMS).version();
    warehouse.change("t");
    assertThat(warehouse.view(SUMS).isBehind(first)).isFalse();
    View.Outcome second = warehouse.follow("v", SUMS);
    assertThat(second.plan()).isEqualTo(Plan.NONE);
    assertThat(second.version().number()).isEqualTo(first.number());
  }

  @Test
  void aChangeThatTheViewDoesNotShowMovesOnlyItsState() {
    Version first = warehouse.follow("v", SUMS).version();
    warehouse.change("t", "update s.t set id = 99 where id = 1");
    assertThat(warehouse.view(SUMS).isBehind(first)).isTrue();
    Version second = warehouse.follow("v", SUMS).version();
    assertThat(second.dataId()).isEqualTo(first.dataId());
    assertThat(warehouse.view(SUMS).isBehind(second)).isFalse();
  }

  @Test
  void aQueryThatReadsTheClockRunsEveryTime() {
    String sql = "select id, current_date > date '2000-01-01' as late from s.t";
    warehouse.follow("v", sql);
    View.Outcome again = warehouse.follow("v", sql);
    assertThat(again.plan()).isEqualTo(Plan.RECOMPUTE);
    assertThat(again.counts()).isEqualTo(Counts.NONE);
  }

  @Test
  void itCatchesUpOverSeveralVersionsAndFollowsARollback() {
    warehouse.follow("v", SUMS);
    Version original = warehouse.store.current(Warehouse.name("t")).orElseThrow();
    warehouse.change("t", "delete from s.t where g = 0");
    warehouse.change("t", "insert into s.t values (20, 1, 5)");
    assertThat(warehouse.follow("v", SUMS).counts()).isEqualTo(new Counts(1, 0, 2));
    try (Draft draft = warehouse.store.draft(Warehouse.name("t"), () -> {});
        Session session = warehouse.engine.session()) {
      draft.restore(session, original);
    }
    View.Outcome back = warehouse.update("v", SUMS);
    assertThat(back.plan()).isEqualTo(Plan.AFFECTED_KEYS);
    assertThat(back.counts()).isEqualTo(new Counts(2, 0, 1));
  }

  @Test
  void otherSqlOtherColumnsOrALostVersionEachSayWhyTheyTookMore() {
    warehouse.follow("v", "from s.t");
    warehouse.follow("sums", SUMS + " having total > 0");
    assertThat(warehouse.follow("sums", SUMS).reason()).isEqualTo("its definition changed");

    warehouse.change("t", "alter table s.t add column extra int");
    assertThat(warehouse.follow("v", "from s.t").plan()).isEqualTo(Plan.FULL);
    assertThat(warehouse.follow("sums", SUMS).reason()).isEqualTo("the columns of s.t changed");

    warehouse.store.drop(Warehouse.name("t"));
    warehouse.change("t", "delete from s.t where id = 1");
    assertThat(warehouse.follow("sums", SUMS).reason()).contains("s.t that it last read is gone");
  }

  @Test
  void thePlanFollowsTheCost() {
    warehouse.change(
        "big",
        "create table s.big as select range id, range // 10 few, range % 2 most from range(60000)");
    String small = "select few, count(*) as n from s.big group by few";
    String large = "select most, count(*) as n from s.big group by most";
    warehouse.update("small", small);
    warehouse.update("large", large);
    warehouse.change("big", "delete from s.big where id = 7");

    View.Outcome ofSmall = warehouse.follow("small", small);
    assertThat(ofSmall.plan()).isEqualTo(Plan.AFFECTED_KEYS);
    assertThat(ofSmall.rowsRead()).isEqualTo(1 + 9);
    assertThat(warehouse.follow("large", large).reason()).contains("a recompute is cheaper");

    warehouse.change("big", "update s.big set few = few + 1");
    assertThat(warehouse.follow("small", small).reason()).contains("a recompute is cheaper");
  }

  @Test
  void keysFarApartInALargeInputAreAllFound() {
    warehouse.change(
        "big",
        "create table s.big as select range id, date '1000-01-01' + range::int as day from"
            + " range(500000)");
    warehouse.change("few", "create table s.few as from s.big where id = 9");
    String sql = "from s.few join s.big using (id, day)";
    warehouse.follow("v", sql);
    warehouse.change(
        "few",
        "insert into s.few from s.big where id in (0, 1, 250000, 499998, 499999)",
        "insert into s.few values (3, 'infinity'), (null, null)");
    View.Outcome outcome = warehouse.follow("v", sql);
    assertThat(outcome.plan()).isEqualTo(Plan.DELTA);
    assertThat(outcome.rowsRead()).isEqualTo(7 + 5);
  }

  @Test
  void aJoinKeyOfAnotherTypeLeavesTheGroupThatItRoundsTo() {
    warehouse.change("u", "create table s.u as select 1.0 as g, 1.5::double as x");
    String sql = "select t.g, sum(x) as x from s.t left join s.u on t.g = u.g group by t.g";
    warehouse.follow("v", sql);
    warehouse.change("u", "insert into s.u values (1.6, 1), (0, 1)");
    assertThat(warehouse.follow("v", sql).plan()).isEqualTo(Plan.AFFECTED_KEYS);
  }

  @Test
  void tiedRowsAreNeverComputedAgainBesideStoredOnes() {
    String first = " from s.t qualify row_number() over (partition by g order by v // 100) = 1";
    warehouse.update("keyed", "select g, id" + first);
    warehouse.update("bare", "select id" + first);
    warehouse.change("t", "delete from s.t where id < 6");
    assertThat(warehouse.follow("keyed", "select g, id" + first).plan())
        .isEqualTo(Plan.AFFECTED_KEYS);
    assertThat(warehouse.follow("bare", "select id" + first).reason()).contains("rows tie");
  }

  @Test
  void aDeclaredKeyCountsUpdatesAndMustStayUnique() {
    warehouse.follow("v", "from s.t", "ID");
    warehouse.change("t", "update s.t set v = 0 where id = 4");
    assertThat(warehouse.follow("v", "from s.t", "ID").counts()).isEqualTo(new Counts(0, 1, 0));
    warehouse.change("t", "insert into s.t values (4, 0, 1)");
    assertThatThrownBy(() -> warehouse.update("v", "from s.t", "ID"))
        .hasMessageStartingWith("two rows have the key id = 4");
    assertThatThrownBy(() -> warehouse.update("w", "from s.t", "g"))
        .hasMessageStartingWith("two rows have the key g = ");
  }

  @Test
  void anErrorOfTheQueryItselfFailsTheUpdateAndChangesNothing() {
    String sql = "select v::tinyint as small from s.t";
    Version first = warehouse.follow("v", sql).version();
    warehouse.change("t", "insert into s.t values (10, 0, 1000)");
    assertThatThrownBy(() -> warehouse.update("v", sql)).hasMessageContaining("out of range");
    assertThat(warehouse.store.history(Warehouse.name("v")))
        .extracting(Version::number)
        .containsExactly(first.number());
  }

  @Test
  void explainShowsTheOperatorsUnderTheUsersNames() {
    String sql =
        "select a.g, count(*) from s.t a left join s.t b on a.id = b.v where a.v > 1 group by 1";
    assertThat(warehouse.view(sql).explain().steps())
        .containsExactly(
            "replace the stored rows by g",
            "  group by a.g",
            "    left join on (a.id = b.v)",
            "      filter (a.v > 1)",
            "        read s.t",
            "      read s.t");
  }

  @Test
  void longValuesAreFollowedByADelta() {
    warehouse.change(
        "u", "create table s.u as select repeat(n::varchar, 200000) as body from range(3) r(n)");
    warehouse.follow("v", "from s.u");
    warehouse.change("u", "delete from s.u where body like '1%'");
    View.Outcome outcome = warehouse.follow("v", "from s.u");
    assertThat(outcome.plan()).isEqualTo(Plan.DELTA);
    assertThat(outcome.counts()).isEqualTo(new Counts(0, 0, 1));
  }
}
