package dev.freshet.view;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Values that SQL takes as equal although they differ. */
class EqualValuesTest {
  @ParameterizedTest
  @CsvSource({"double, -0, 0", "float, 0, -0", "interval, 2 months, 60 days", "double, nan, nan"})
  void updatesEveryRowOfAPartition(
      String type, String deleted, String remaining, @TempDir Path directory) {
    String sql = "select id, f, f::varchar s, count(*) over (partition by f) n from s.t";
    try (Warehouse warehouse = new Warehouse(directory)) {
      warehouse.change(
          "t",
          "create table s.t (id int, f %s)".formatted(type),
          "insert into s.t values (7, '%s'), (8, '%s')".formatted(deleted, remaining));
      warehouse.follow("v", sql);
      warehouse.change("t", "delete from s.t where id = 7");
      View.Outcome outcome = warehouse.follow("v", sql);
      assertThat(outcome.plan()).isEqualTo(Plan.AFFECTED_KEYS);
      assertThat(outcome.counts().total()).isEqualTo(3);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          interval     | 2 months | 60 days | select distinct f from s.t
          interval     | 2 months | 60 days | select max(f) from s.t group by id > 0
          double       | -0       | 0       | select f::varchar from s.t group by f
          decimal(5,2) | 1.0      | 1.00    | select f::varchar, count(*) over (partition by f) from s.t
          text         | Oslo     | OSLO    | select f, count(*) over (partition by f collate nocase) from s.t
          text         | Oslo     | OSLO    | select distinct c from (select f collate nocase as c from s.t)
          """)
  void showsTheRemainingValueWhenAnEqualOneIsDeleted(
      String type, String first, String second, String sql, @TempDir Path directory) {
    try (Warehouse warehouse = new Warehouse(directory)) {
      warehouse.change(
          "t",
          "create table s.t (id int, f %s)".formatted(type),
          "insert into s.t values (1, '%s')".formatted(first));
      warehouse.follow("v", sql);
      warehouse.change("t", "insert into s.t values (2, '%s')".formatted(second));
      warehouse.update("v", sql);
      warehouse.change("t", "delete from s.t where id = 1");
      warehouse.follow("v", sql);
    }
  }
}
