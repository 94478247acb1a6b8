package dev.freshet.strategy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.testing.SqliteCase;
import org.junit.jupiter.api.Test;

/** Edits all over a large table are compared by one column first, which must hide none. */
class ScatteredEditsTest extends SqliteCase {
  @Test
  void eachEditIsCountedWhicheverColumnItTouches() {
    db.execute(
        """
        create table t (id integer primary key, amount real, note text, picked integer);
        with recursive n(i) as (select 1 union all select i + 1 from n where i < 300000)
        insert into t select i, 0, 'note', i % 1000 = 0 from n
        """);
    define("s.t: {connection: db, table: t}");
    update("s.t");
    db.execute(
        """
        update t set amount = 1 where picked and id % 3000 = 0;
        update t set note = null where picked and id % 3000 = 1000;
        insert into t values (0, 0, 'new', 1)
        """);
    assertThat(summary(update("s.t", "--where", "picked"))).isEqualTo("filter 301/1/200/0");
    assertThat(summary(update("s.t", "--where", "picked"))).isEqualTo("filter 301/0/0/0");
    cli.ok("verify", "s.t");
    assertThat(rows("select count(*), sum(amount)::int, count(note) from s.t"))
        .containsExactly("300001,100,299901");
  }
}
