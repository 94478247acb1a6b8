package dev.freshet.spark;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.concat;
import static org.apache.spark.sql.functions.hex;
import static org.apache.spark.sql.functions.lit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.testbed.TypeSample;
import java.io.IOException;
import java.io.StringReader;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Instant;
import java.time.temporal.Temporal;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.util.ByteBuffers;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Spark and Iceberg's own reader, set up by nothing but what connect-info prints and a token. */
class ReaderTest {
  private static final String PREFIX = "spark.sql.catalog.freshet.";

  /** Their digests make the first file too large to be compacted with those of the updates. */
  private static final int ROWS = 10_000;

  private static final int SAMPLE_ROWS =
      TypeSample.ALL.stream().mapToInt(sample -> sample.values().size()).max().orElseThrow();

  /**
   * In the first, one file has all values. In the second each lies alone in a file, where it is
   * both bounds.
   */
  private static final List<String> TABLES = List.of("loaded", "updated");

  @TempDir static Path directory;
  private static Shop shop;
  private static Home.Served served;
  private static SparkSession spark;
  private static RESTCatalog catalog;

  @BeforeAll
  static void start() throws Exception {
    shop = new Shop();
    shop.execute(
        "create table loaded (id bigint primary key, %s)"
            .formatted(eachColumn(sample -> sample.column() + " " + sample.sourceType())));
    shop.execute("insert into loaded (id) select generate_series(0, %d)".formatted(SAMPLE_ROWS));
    for (int id = 0; id < SAMPLE_ROWS; id++) {
      setSamples("loaded", id, id);
    }
    shop.execute(
        """
        create table updated (like loaded including all, digest text);
        insert into updated (id, digest) select n, md5(n::text) from generate_series(0, %d) n;
        create table prices (id int primary key, price int, note text);
        insert into prices values (1, 10, 'old'), (2, 20, 'old');
        create table payments (id int primary key, amount numeric);
        insert into payments values (1, 994.25), (2, 1025.00), (3, 5), (4, 20000)
        """
            .formatted(ROWS - 1));
    Home home = new Home(directory);
    home.apply(
        """
        connections: {shop: {url: '%s'}}
        datasets:
          sales.loaded: {connection: shop, table: loaded}
          sales.updated: {connection: shop, table: updated}
          sales.Prices: {connection: shop, table: prices}
          sales.payments: {connection: shop, table: payments}
          private.prices: {connection: shop, table: prices}
        """
            .formatted(shop.url()));
    home.run("update", "--all");
    served = home.serve("sales");
    for (int id = 0; id < SAMPLE_ROWS; id++) {
      setSamples("updated", id, id);
      shop.execute("delete from updated where id = " + (ROWS / 2 + id));
      update("updated");
    }
    connect(home.run("connect-info", "spark").output().replace("YOUR_TOKEN", served.token()));
  }

  private static void connect(String info) throws IOException {
    // This is how Spark reads its spark-defaults.conf.
    Properties printed = new Properties();
    printed.load(new StringReader(info));
    SparkSession.Builder builder =
        SparkSession.builder()
            .master("local[2]")
            .config("spark.ui.enabled", false)
            .config("spark.sql.datetime.java8API.enabled", true)
            .config("spark.sql.codegen.wholeStage", false)
            .config("spark.sql.warehouse.dir", directory.resolve("spark").toString());
    Map<String, String> properties = new HashMap<>();
    for (String key : printed.stringPropertyNames()) {
      builder.config(key, printed.getProperty(key));
      if (key.startsWith(PREFIX)) {
        properties.put(key.substring(PREFIX.length()), printed.getProperty(key));
      }
    }
    spark = builder.getOrCreate();
    catalog = new RESTCatalog();
    catalog.setConf(spark.sparkContext().hadoopConfiguration());
    catalog.initialize("freshet", properties);
  }

  @AfterAll
  static void stop() throws Exception {
    try (Shop database = shop;
        Home.Served server = served;
        RESTCatalog rest = catalog) {
      if (spark != null) {
        spark.stop();
      }
    }
  }

  private static void update(String table) throws Exception {
    JsonNode report =
        served.post(
            "/api/v1/runs", "{\"targets\": [\"sales.%s\"], \"wait\": true}".formatted(table));
    assertThat(report.path("state").asText()).as(report.toString()).isEqualTo("succeeded");
  }

  private static void setSamples(String table, int id, int index) throws SQLException {
    shop.execute(
        "update %s set %s where id = %d"
            .formatted(
                table, eachColumn(sample -> sample.column() + " = " + sample.literal(index)), id));
  }

  private static String eachColumn(Function<TypeSample, String> sql) {
    return TypeSample.ALL.stream().map(sql).collect(Collectors.joining(", "));
  }

  @Test
  void sparkListsWhatTheTokenMayRead() {
    assertThat(spark.sql("show namespaces in freshet").as(Encoders.STRING()).collectAsList())
        .containsExactly("sales");
    assertThat(
            spark
                .sql("show tables in freshet.sales")
                .select("tableName")
                .as(Encoders.STRING())
                .collectAsList())
        .containsExactlyInAnyOrder("loaded", "updated", "prices", "payments");
    assertThatThrownBy(() -> spark.table("freshet.private.prices").count())
        .hasMessageContaining("TABLE_OR_VIEW_NOT_FOUND");
  }

  @Test
  void sparkReadsEveryTypeAndLeavesOutDeletedRows() throws SQLException {
    assertThat(spark.table("freshet.sales.updated.delete_files").where("content = 1").count())
        .as("files of position deletes")
        .isPositive();
    for (String name : TABLES) {
      Dataset<Row> table = spark.table("freshet.sales." + name);
      List<Row> rows =
          table
              .select(
                  Stream.concat(
                          Stream.of(col("id")), TypeSample.ALL.stream().map(ReaderTest::asText))
                      .toArray(Column[]::new))
              .collectAsList();
      assertThat(rows.size())
          .isEqualTo(shop.number("select count(*) from " + name))
          .isEqualTo(table.count());
      for (TypeSample sample : TypeSample.ALL) {
        assertThat(table.schema().apply(sample.column()).dataType().simpleString())
            .isEqualTo(sample.sparkType());
        Map<Long, String> texts = new HashMap<>();
        int index = TypeSample.ALL.indexOf(sample) + 1;
        rows.forEach(row -> texts.put(row.getLong(0), row.getString(index)));
        assertThat(sample.difference(shop.connection, name, texts)).isEmpty();
      }
    }
  }

  private static Column asText(TypeSample sample) {
    Column column = col(sample.column());
    return sample.sparkType().equals("binary")
        ? concat(lit("\\x"), hex(column))
        : column.cast("string");
  }

  /** Engines skip files by their bounds and counts, so a wrong one hides rows. */
  @Test
  void aFilterInSparkFindsEachValue() throws SQLException {
    // Spark takes its date classes from the thread's session, and each test has its own thread.
    SparkSession.setActiveSession(spark);
    for (String name : TABLES) {
      Dataset<Row> table = spark.table("freshet.sales." + name);
      List<Row> rows = table.where("id < " + SAMPLE_ROWS).collectAsList();
      for (TypeSample sample : TypeSample.ALL) {
        Column column = col(sample.column());
        for (Row row : rows) {
          Object value = row.getAs(sample.column());
          if (value != null) {
            assertThat(
                    table
                        .where(column.equalTo(lit(value).cast(sample.sparkType())))
                        .select("id")
                        .collectAsList())
                .as("%s.%s = %.80s", name, column, value)
                .contains(RowFactory.create(row.getLong(0)));
          }
        }
      }
    }
  }

  @Test
  void icebergsReaderReadsEveryTypeAndLeavesOutDeletedRows() throws Exception {
    for (String name : TABLES) {
      List<Record> rows = read(IcebergGenerics.read(table(name)));
      assertThat(rows.size()).isEqualTo(shop.number("select count(*) from " + name));
      for (TypeSample sample : TypeSample.ALL) {
        Map<Long, String> texts = new HashMap<>();
        for (Record row : rows) {
          Object value = row.getField(sample.column());
          texts.put(
              id(row),
              value instanceof ByteBuffer bytes
                  ? "\\x" + HexFormat.of().formatHex(ByteBuffers.toByteArray(bytes))
                  : Objects.toString(value, null));
        }
        assertThat(sample.difference(shop.connection, name, texts)).isEmpty();
      }
    }
  }

  @Test
  void aFilterInIcebergsReaderFindsEachValueAndNull() throws Exception {
    for (String name : TABLES) {
      Table table = table(name);
      for (Record row :
          read(IcebergGenerics.read(table).where(Expressions.lessThan("id", SAMPLE_ROWS)))) {
        for (TypeSample sample : TypeSample.ALL) {
          Expression filter = matching(sample.column(), row.getField(sample.column()));
          assertThat(
                  read(
                      IcebergGenerics.read(table)
                          .select("id", sample.column())
                          .where(filter)
                          .where(Expressions.equal("id", id(row)))))
              .as("%s: %.100s", name, filter)
              .hasSize(1);
        }
      }
    }
  }

  private static Expression matching(String column, Object value) {
    if (value == null) {
      return Expressions.isNull(column);
    } else if (value instanceof Number number && Double.isNaN(number.doubleValue())) {
      return Expressions.isNaN(column);
    }
    Object literal = value instanceof Temporal ? value.toString() : value;
    return Expressions.and(
        Expressions.greaterThanOrEqual(column, literal),
        Expressions.lessThanOrEqual(column, literal));
  }

  @Test
  void bothFollowAChangedSchemaAndTravelBackBeforeIt() throws Exception {
    Snapshot first = table("prices").currentSnapshot();
    assertThat(inSpark("")).containsExactly("[1,10,old]", "[2,20,old]");
    shop.execute("update prices set price = 11 where id = 1");
    update("prices");
    Snapshot second = table("prices").currentSnapshot();
    shop.execute(
        "alter table prices drop note, alter price type numeric(5, 2), add sold boolean default"
            + " true");
    update("prices");

    assertThat(spark.table("freshet.sales.prices").schema().simpleString())
        .isEqualTo("struct<id:int,price:decimal(5,2),sold:boolean>");
    assertThat(inSpark("")).containsExactly("[1,11.00,true]", "[2,20.00,true]");
    assertThat(inSpark("version as of " + first.snapshotId()))
        .containsExactly("[1,10,old]", "[2,20,old]");
    assertThat(inSpark("version as of %d where price > 10".formatted(first.snapshotId())))
        .containsExactly("[2,20,old]");
    assertThat(
            inSpark(
                "timestamp as of '%s'".formatted(Instant.ofEpochMilli(second.timestampMillis()))))
        .containsExactly("[1,11,old]", "[2,20,old]");

    assertThat(read(IcebergGenerics.read(table("prices"))))
        .map(Record::toString)
        .containsExactlyInAnyOrder("Record(1, 11.00, true)", "Record(2, 20.00, true)");
    assertThat(read(IcebergGenerics.read(table("prices")).useSnapshot(second.snapshotId())))
        .map(Record::toString)
        .containsExactlyInAnyOrder("Record(1, 11, old)", "Record(2, 20, old)");
  }

  @Test
  void sparkComparesUnconstrainedNumericAsDecimal() throws Exception {
    assertThat(
            spark
                .table("freshet.sales.payments")
                .schema()
                .apply("amount")
                .dataType()
                .simpleString())
        .startsWith("decimal(38,");
    assertThat(getPaymentIds("amount > 1000")).containsExactly(2, 4);
    assertThat(getPaymentIds("amount > '1000'")).containsExactly(2, 4);

    shop.execute("insert into payments values (5, 1000.000001), (6, 999.999999)");
    update("payments");
    spark.catalog().refreshTable("freshet.sales.payments");

    assertThat(getPaymentIds("amount > 1000")).containsExactly(2, 4, 5);
    assertThat(spark.sql("select sum(amount) from freshet.sales.payments").first().getDecimal(0))
        .isEqualByComparingTo("24024.25");
  }

  private static List<Integer> getPaymentIds(String condition) {
    return spark
        .table("freshet.sales.payments")
        .where(condition)
        .select("id")
        .orderBy("id")
        .as(Encoders.INT())
        .collectAsList();
  }

  private static List<String> inSpark(String clauses) {
    return spark.sql("select * from freshet.sales.prices " + clauses).collectAsList().stream()
        .map(Row::toString)
        .sorted()
        .toList();
  }

  private static Table table(String name) {
    return catalog.loadTable(TableIdentifier.of("sales", name));
  }

  private static long id(Record row) {
    return (Long) row.getField("id");
  }

  private static List<Record> read(IcebergGenerics.ScanBuilder scan) throws IOException {
    try (CloseableIterable<Record> rows = scan.build()) {
      return StreamSupport.stream(rows.spliterator(), false).toList();
    }
  }
}
