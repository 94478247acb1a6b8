package dev.freshet.view;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** For a longer search: {@code -Dviews.seeds=50}, and {@code -Dviews.firstSeed=N}. */
class IncrementalPropertyTest {
  private static final List<String> TABLES = List.of("a", "b", "c");
  private static final int ROUNDS = 3;

  static LongStream seeds() {
    long first = Long.getLong("views.firstSeed", 1);
    return LongStream.range(first, first + Long.getLong("views.seeds", 1));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void everyIncrementalUpdateEqualsARecompute(long seed, @TempDir Path directory) {
    Random random = new Random(seed);
    try (Warehouse warehouse = new Warehouse(directory)) {
      for (String table : TABLES) {
        warehouse.change(
            table, "create table s." + table + " (k int, g int, v int)", insert(random, table, 14));
      }
      Map<String, String> views = define(random, warehouse);
      Map<Plan, Integer> changing = new EnumMap<>(Plan.class);
      for (int round = 0; round < ROUNDS; round++) {
        for (String table : TABLES) {
          if (round == 0 || random.nextInt(3) > 0) {
            warehouse.change(table, change(random, table), change(random, table));
          }
        }
        views.forEach(
            (view, sql) -> {
              View.Outcome outcome = warehouse.follow(view, sql);
              if (outcome.plan() == Plan.RECOMPUTE) {
                assertThat(outcome.reason()).as(sql).contains("AS double)) depends on the order");
                return;
              }
              assertThat(outcome.reason()).as(sql).isNull();
              assertThat(outcome.plan()).as(sql).isIn(Plan.NONE, Plan.DELTA, Plan.AFFECTED_KEYS);
              if (outcome.counts().total() > 0) {
                changing.merge(outcome.plan(), 1, Integer::sum);
              }
            });
      }
      assertThat(changing).containsOnlyKeys(Plan.DELTA, Plan.AFFECTED_KEYS);
      assertThat(changing.get(Plan.AFFECTED_KEYS)).isGreaterThan(views.size() / 2);
    }
  }

  /** Some views read earlier ones beside their tables, which makes diamonds. */
  private static Map<String, String> define(Random random, Warehouse warehouse) {
    RandomQueries queries = new RandomQueries(random);
    List<String> readable = new ArrayList<>(TABLES.stream().map("s."::concat).toList());
    Map<String, String> views = new LinkedHashMap<>();
    views.put("plain", "select x.k, y.g, y.v from s.a x join s.b y on x.v = y.k");
    warehouse.follow("plain", views.get("plain"));
    for (int i = 0; i < RandomQueries.shapes(); i++) {
      String view = "v" + i;
      views.put(view, queries.next(readable));
      long rows = warehouse.follow(view, views.get(view)).version().rowCount();
      if (rows > 5 && rows < 25 && readable.size() < 6) {
        readable.add("s." + view);
      }
    }
    return views;
  }

  private static String change(Random random, String table) {
    String column = List.of("k", "g", "v").get(random.nextInt(3));
    String some = " where " + column + " is not distinct from " + value(random);
    return switch (random.nextInt(5)) {
      case 0 -> "delete from s." + table + some;
      case 1 -> "update s.%s set g = %s, v = v + 1%s".formatted(table, value(random), some);
      case 2 -> "insert into s.%1$s from s.%1$s%2$s order by all limit 2".formatted(table, some);
      case 3 -> "delete from s.%1$s where rowid = (select min(rowid) from s.%1$s)".formatted(table);
      default -> insert(random, table, 3);
    };
  }

  private static String insert(Random random, String table, int rows) {
    return Stream.generate(
            () -> "(%s, %s, %s)".formatted(value(random), value(random), value(random)))
        .limit(rows)
        .collect(Collectors.joining(", ", "insert into s." + table + " values ", ""));
  }

  private static String value(Random random) {
    return random.nextInt(7) == 0 ? "null" : Integer.toString(random.nextInt(6));
  }

  /** Queries whose result is determined whatever the spellings of equal values. */
  private static final List<String> DETERMINED_QUERIES =
      """
      select id, f, f::varchar s, count(*) over (partition by f) n from s.a
      select id, f::varchar s, sum(id) over (partition by f, g) n, g from s.a
      select f::varchar s, n, count(*) c from (select f, count(*) over (partition by f) n from s.a) group by all
      select id, f::varchar s, rank() over (partition by g order by f) r, g from s.a
      select x.id, x.f, x.f::varchar s, y.id from s.a x left join s.b y on x.f = y.f
      select x.f, y.f, y.f::varchar s from s.a x full join s.b y on x.f = y.f
      select id, f, f::varchar s from s.a x where not exists (from s.b y where y.f = x.f)
      select y.id, y.f::varchar s, sum(n::double) from s.b y join (select f, count(*) over (partition by f) n from s.a) x on x.f::varchar = y.f::varchar group by all
      select g, count(distinct f), count(distinct f::varchar) from s.a group by g
      select count(*), min(id) from s.a group by f
      """
          .lines()
          .toList();

  /** Queries that show any one of several equal values. */
  private static final List<String> REPRESENTATIVE_QUERIES =
      """
      select distinct f from s.a
      select distinct f::varchar s from (select distinct f, g from s.a)
      select f::varchar s, count(*) from s.a group by f
      select min(f)::varchar, max(f)::varchar from s.a group by g
      select id, (min(f) over (partition by g))::varchar from s.a
      select f::varchar from (select f from s.a union select f from s.b)
      select f::varchar from (select f from s.a except select f from s.b where g = 0)
      select s from (select f::varchar s, row_number() over (partition by g order by f) r from (select f, g from s.a)) where r = 1
      """
          .lines()
          .toList();

  /** Each type's first three values are canonical. The others equal one of them but may differ. */
  static Stream<Arguments> listEqualValues() {
    return seeds()
        .boxed()
        .flatMap(
            seed ->
                Stream.of(
                    Arguments.of(seed, "double", List.of("0", "nan", "1.5", "-0", "-0")),
                    Arguments.of(
                        seed,
                        "interval",
                        List.of("1 month", "1 day", "1 hour", "30 days", "24 hours"))));
  }

  @ParameterizedTest
  @MethodSource("listEqualValues")
  void followsValuesThatAreEqualButDiffer(
      long seed, String type, List<String> values, @TempDir Path directory) {
    Random random = new Random(seed);
    AtomicInteger nextId = new AtomicInteger();
    Function<String, String> insertRow =
        table ->
            "insert into s.%s values (%d, %d, '%s')"
                .formatted(
                    table,
                    nextId.incrementAndGet(),
                    random.nextInt(2),
                    values.get(random.nextInt(values.size())));
    String canonical =
        values.stream()
            .limit(3)
            .map(value -> "'%s'::%s::varchar".formatted(value, type))
            .collect(Collectors.joining(", "));
    try (Warehouse warehouse = new Warehouse(directory)) {
      for (String table : List.of("a", "b")) {
        warehouse.change(table, "create table s.%s (id int, g int, f %s)".formatted(table, type));
      }
      for (int round = 0; round < 4; round++) {
        boolean isCanonical = round == 3;
        for (String table : List.of("a", "b")) {
          List<String> statements = new ArrayList<>();
          if (isCanonical) {
            statements.add(
                "delete from s.%s where f::varchar not in (%s)".formatted(table, canonical));
          } else {
            statements.add(
                "delete from s.%s where id %% 7 = %d".formatted(table, random.nextInt(7)));
            Stream.generate(() -> insertRow.apply(table))
                .limit(round == 0 ? 10 : 1)
                .forEach(statements::add);
          }
          warehouse.change(table, statements.toArray(String[]::new));
        }
        for (int i = 0; i < DETERMINED_QUERIES.size(); i++) {
          warehouse.follow("determined" + i, DETERMINED_QUERIES.get(i));
        }
        for (int i = 0; i < REPRESENTATIVE_QUERIES.size(); i++) {
          if (isCanonical) {
            warehouse.follow("representative" + i, REPRESENTATIVE_QUERIES.get(i));
          } else {
            warehouse.update("representative" + i, REPRESENTATIVE_QUERIES.get(i));
          }
        }
      }
    }
  }
}
