package dev.freshet.suite;

import static dev.freshet.testing.Vendor.MARIADB;
import static dev.freshet.testing.Vendor.POSTGRES;
import static dev.freshet.testing.Vendor.SQLITE;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;

/** A number of unconstrained precision is stored as a decimal, and is never compared as text. */
class NumericColumnTest extends EndToEnd {
  private static final String LONG_FRACTION = "(100/3.0)*(1/1.17)";

  private void createAmounts() {
    source.execute(
        "create table t (id int primary key, amount numeric)",
        "insert into t values (1, 994.25), (2, 1025.00), (3, 5)");
    defineSource();
  }

  private void defineSource(String... settings) {
    define("t", Stream.concat(Stream.of("table: t"), Stream.of(settings)).toArray(String[]::new));
  }

  private String getAmountType() {
    return columns("t", "type").get(1);
  }

  @On(POSTGRES)
  void infersTheScaleFromTheValues() {
    createAmounts();

    assertThat(update("t").get("message").isNull()).isTrue();

    assertThat(getAmountType()).isEqualTo("decimal(38,2)");
    assertThat(select("select id from sales.t where amount > '1000'")).containsExactly("2");
  }

  @On(POSTGRES)
  void findsALargerScaleInTheLastRowOfALoad() {
    source.execute(
        "create table t as select n as id, (n / 2.0)::numeric(12,1)::numeric as amount from "
            + vendor.series(70_000),
        "insert into t values (0, 0.00001)");

    load("t", "table: t");

    assertThat(getAmountType()).isEqualTo("decimal(38,5)");
    assertThat(select("select sum(amount) from sales.t"))
        .isEqualTo(source.rows("select sum(amount) from t"));
  }

  @On(POSTGRES)
  void combinesColumnsOfDifferentScalesWithoutRounding() {
    source.execute(
        "create table a (id int primary key, amount numeric)",
        "insert into a values (1, 10), (2, 5), (3, null)",
        "create table b (id int primary key, amount numeric)",
        "insert into b values (1, 10.40), (2, 0.49), (3, 4.75)");
    define("a", "table: a");
    define("b", "table: b");
    defineView("united", "select amount from sales.a union all select amount from sales.b");
    List<String> queries =
        List.of(
            "select coalesce(amount, 0.25) from sales.a",
            "select greatest(a.amount, b.amount) from sales.a join sales.b using (id)",
            "select id from sales.a where amount in (select amount from sales.b)",
            "select amount from sales.a except select amount from sales.b",
            "select amount * 10000000000 * 10000000000 from sales.a");

    for (String change : List.of("select 1", "insert into a values (4, 5.0004)")) {
      source.execute(change);
      cli.ok("update", "sales");

      for (String sql : queries) {
        assertThat(comparable(select(sql)))
            .as(sql)
            .isEqualTo(comparable(source.rows(sql.replace("sales.", ""))));
      }
      assertCopyEquals("united", "select amount from a union all select amount from b");
    }
  }

  @On(POSTGRES)
  void viewFollowsAValueWithMoreThan18DigitsBeforeThePoint() {
    createAmounts();
    defineView("all_amounts", "select amount from sales.t");
    update("t");

    for (String change : List.of("insert into t values (4, -1e18)", "delete from t where id = 4")) {
      source.execute(change);
      update("t");

      assertCopyEquals("all_amounts", "select amount from t");
      cli.ok("verify", "sales");
    }
  }

  @On(POSTGRES)
  void refusesValuesThatNoScaleFitsAndKeepsTheView() {
    createAmounts();
    defineView("top", "select max(amount) as amount from sales.t");
    update("t");

    for (String value : List.of(LONG_FRACTION, "'NaN'", "1e40")) {
      source.execute("update t set amount = %s where id = 3".formatted(value));
      assertThat(List.of(refusal("t"), refusal("t", "--full")))
          .allSatisfy(
              message -> assertThat(message).contains("\"amount\"", "round", "double", "text"));
      assertThat(copy("top")).containsExactly("1025.00");
    }

    source.execute("update t set amount = 6 where id = 3");
    assertThat(summary(update("t"))).isEqualTo("detect +0 ~1 -0");
    assertThat(getAmountType()).isEqualTo("decimal(38,2)");
  }

  @On(POSTGRES)
  void eachOfferedTypeLoadsTheValueThatWasRefused() {
    createAmounts();
    source.execute("update t set amount = %s where id = 3".formatted(LONG_FRACTION));
    assertThat(refusal("t")).contains("types: {amount: \"decimal(38,9) round\"}");

    Map<String, String> expectedByType =
        Map.of(
            "decimal(38,9) round",
            "28.490028490",
            "double",
            "28.49002849002849",
            "text",
            source.rows("select amount from t where id = 3").getFirst());
    expectedByType.forEach(
        (type, expected) -> {
          defineSource("types: {amount: '%s'}".formatted(type));
          update("t");
          assertThat(select("select amount from sales.t where id = 3")).containsExactly(expected);
          cli.ok("verify", "sales.t");
        });
  }

  @On(POSTGRES)
  void rewritesStoredRowsForALargerScaleAndKeepsPurgedOnes() {
    createAmounts();
    defineSource(
        "incremental: {checkpoint: {ID: select max(id) from t}, insert: 'select * from t where id >"
            + " $(ID)'}");
    defineView("total", "select sum(amount) as amount from sales.t");
    update("t");
    source.execute("delete from t where id = 1", "insert into t values (4, 0.0625)");

    JsonNode report = update("t");

    assertThat(summary(report)).isEqualTo("script +1 ~0 -0");
    assertThat(report.get("message").asText()).contains("decimal(38,2) to decimal(38,4)");
    assertThat(copy("t"))
        .containsExactlyInAnyOrder("1|994.2500", "2|1025.0000", "3|5.0000", "4|0.0625");
    assertThat(copy("total")).containsExactly("2024.3125");
    cli.ok("rollback", "sales.t");
    assertThat(copy("total")).containsExactly("2024.25");
  }

  @On(POSTGRES)
  void convertsTheRowsOfAScriptWhenTypesGainsAnEntry() {
    String script =
        "incremental: {checkpoint: {ID: select max(id) from t}, insert: 'select * from t where id >"
            + " $(ID)'}";
    createAmounts();
    defineSource(script);
    update("t");
    source.execute("delete from t where id = 1", "insert into t values (4, 'NaN')");
    assertThat(refusal("t")).contains("NaN", "types: {amount: double}");

    defineSource(script, "types: {amount: double}");
    update("t");

    assertThat(select("select amount::varchar from sales.t order by id"))
        .containsExactly("994.25", "1025.0", "5.0", "nan");
  }

  @On(POSTGRES)
  void fullUpdateKeepsTheScaleThatSoftDeletedRowsNeed() {
    createAmounts();
    source.execute("insert into t values (4, 1e-12)");
    defineSource("keep_deleted: true");
    update("t");
    source.execute("delete from t where id = 4");

    update("t", "--full");

    assertThat(select("select amount::varchar from sales.t where _deleted_at is not null"))
        .containsExactly("0.000000000001");
  }

  @On(POSTGRES)
  void lowersALargeScaleThatNoValueNeedsAnyLonger() {
    createAmounts();
    source.execute("update t set amount = 1e-30 where id = 3");
    update("t");
    source.execute("update t set amount = 1e12 where id = 3");

    update("t");

    assertThat(getAmountType()).isEqualTo("decimal(38,2)");
    assertCopyEquals("t", "select * from t");
  }

  @On(MARIADB)
  void storesADecimalOfMoreThan38DigitsByItsValues() {
    source.execute(
        "create table t (id int primary key, amount decimal(65,30))",
        "insert into t values (1, 12345678901234.5), (2, -0.125)");

    load("t", "table: t");

    assertThat(getAmountType()).isEqualTo("decimal(38,3)");
    assertCopyEquals("t", "select * from t");
  }

  @On(SQLITE)
  void widensADeclaredDecimalThatTheSourceDoesNotEnforce() {
    source.execute(
        "create table t (id int primary key, amount decimal(6,2))",
        "insert into t values (1, 0.25)");
    load("t", "table: t");
    source.execute("insert into t values (2, 1234567.125)");

    update("t");

    assertThat(getAmountType()).isEqualTo("decimal(38,3)");
    assertCopyEquals("t", "select * from t");
    source.execute("insert into t values (3, 'n/a')");
    assertThat(refusal("t")).contains("types: {amount: text}");
  }

  @On
  void roundsHalfAwayFromZeroAndVerifiesAfterRounding() {
    source.execute(
        "create table t (id int primary key, amount decimal(10,4))",
        "insert into t values (1, 0.125), (2, -0.125), (3, 2.5), (4, -0.004)");

    load("t", "table: t", "types: {amount: 'decimal(6,2) round'}");
    load("whole", "table: t", "types: {amount: int round}");

    assertThat(copy("t")).containsExactlyInAnyOrder("1|0.13", "2|-0.13", "3|2.50", "4|0.00");
    assertThat(copy("whole")).containsExactlyInAnyOrder("1|0", "2|0", "3|3", "4|0");
    cli.ok("verify", "sales");
    define("exact", "table: t", "types: {amount: 'decimal(6,2)'}");
    assertThat(refusal("exact")).containsIgnoringCase("types: {amount: \"decimal(6,2) round\"}");
  }

  @On(POSTGRES)
  void appliesTheTypeDefaultsOfTheConnectionUnlessTypesNamesTheColumn() {
    source.execute(
        "create table t (a numeric, b numeric, c numeric(5,1))",
        "insert into t values (2/3.0, 0.5, 0.5)");
    load("t", "table: t", "types: {b: double}");
    cli.apply(
        "connections: {shop: {%s, type_defaults: {numeric: 'decimal(18,4) round'}}}"
            .formatted(source.settings()));

    assertThat(summary(update("t"))).isEqualTo("full");

    assertThat(columns("t", "type")).containsExactly("decimal(18,4)", "double", "decimal(5,1)");
    assertThat(copy("t")).containsExactly("0.6667|0.5|0.5");
  }

  @On(POSTGRES)
  void equalsTheSourceAfterRandomChangesOfScale() {
    long seed = Long.getLong("seed", 38);
    Random random = new Random(seed);
    source.execute("create table t (id numeric primary key, amount numeric)");
    defineSource();
    for (int round = 0; round < 8; round++) {
      for (int i = 0; i < 5; i++) {
        BigDecimal id = BigDecimal.valueOf(random.nextInt(20), round / 4);
        BigDecimal amount =
            BigDecimal.valueOf(
                random.nextLong() >> random.nextInt(60), random.nextInt(2 * round + 1));
        source.change(
            "insert into t values (?, ?) on conflict (id) do update set amount = excluded.amount",
            id,
            amount);
      }
      source.change("delete from t where id = ?", random.nextInt(20));

      update("t");

      assertThat(comparable(select("select columns(*)::varchar from sales.t")))
          .as("seed %d, round %d", seed, round)
          .isEqualTo(comparable(source.rows("select * from t")));
    }
  }
}
