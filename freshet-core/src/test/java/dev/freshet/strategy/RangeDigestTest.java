package dev.freshet.strategy;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.testing.Cli;
import dev.freshet.testing.Servers;
import dev.freshet.testing.TestDatabase;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Detect on MariaDB reads the ranges that changed, and misses no edit of any type. */
class RangeDigestTest {
  private static final List<String> EDITS =
      List.of(
          "n = n + 1",
          "n = null",
          "d = d + 0.01",
          "f = f + 0.000001",
          "x = x * (1 + 1e-15)",
          "z = -2",
          "day = day + interval 1 day",
          "at = at + interval 1000 microsecond",
          "ts = ts + interval 1 second",
          "t = '10:00:01'",
          "flag = 0",
          "bytes = concat(bytes, x'00')",
          "kind = 'b'",
          "a = upper(a)",
          "a = concat(a, ' ')",
          "a = null, b = 'a'",
          "b = ''",
          "latin = 'Ã©'",
          "doc = '{\"a\":  1}'",
          "c = concat('p', char(31)), e = 'q'");

  @Test
  void onlyChangedRangesAreRead(@TempDir Path directory) {
    Cli cli = new Cli(directory);
    try (TestDatabase db = TestDatabase.on(Servers.mariadb())) {
      db.execute(
          """
          create table t (id int primary key, n bigint, d decimal(10, 2), f float, x double, z double, day date, at datetime(3), ts timestamp null, t time, flag bit(1),
            bytes blob, kind enum('a', 'b'), a varchar(9), b varchar(9), c varchar(9), e varchar(9), latin varchar(9) character set latin1, doc json)
          """,
          """
          insert into t select cast(seq as signed) - 20000, seq, seq / 100, 1.1, seq / 7e0, 0, '2024-02-29', '2024-02-29 10:00:00.25', '2024-02-29 10:00:00', '10:00:00', 1,
            x'00ff', 'a', 'a', null, 'p', 'q', 'é', '{"a": 1}' from seq_1_to_40000
          """);
      cli.apply(
          "connections: {db: {%s}}\ndatasets: {s.t: {connection: db, table: t}, s.kept: {connection: db, table: t, keep_deleted: true, where: id <> 5}}"
              .formatted(db.settings()));
      cli.ok("update", "s");
      assertThat(update(cli).get("rows_read").asInt()).isZero();

      db.execute("update t set e = concat(char(31), 'q') where id = " + id(EDITS.size() - 1));
      update(cli);
      for (int i = 0; i < EDITS.size(); i++) {
        db.execute("update t set %s where id = %d".formatted(EDITS.get(i), id(i)));
      }
      db.execute(
          "delete from t where id between 15000 and 15999",
          "insert into t (id) values (-2147483648), (2147483647)");
      JsonNode result = update(cli);
      assertThat(
              Stream.of("inserted", "updated", "deleted").map(count -> result.get(count).asInt()))
          .containsExactly(2, EDITS.size(), 1000);
      assertThat(result.get("rows_read").asInt()).isLessThan(10_000);
      cli.ok("verify", "s");

      db.execute("delete from t where abs(id / 2) > 1e6");
      update(cli);
      db.execute("update t set n = 0");
      assertThat(update(cli).get("rows_read").asInt()).isEqualTo(39_000);
      cli.ok("verify", "s");
    }
  }

  private static int id(int edit) {
    return -19_000 + 1000 * edit;
  }

  private static JsonNode update(Cli cli) {
    return cli.json("update", "s")
        .get("datasets")
        .valueStream()
        .filter(it -> it.get("name").asText().equals("s.t"))
        .findFirst()
        .orElseThrow();
  }
}
