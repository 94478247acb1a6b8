package dev.freshet.source.jdbc.generic;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.UsageException;
import dev.freshet.definition.ColumnType;
import dev.freshet.source.Description;
import dev.freshet.source.Read;
import dev.freshet.source.Relation;
import dev.freshet.source.SessionOptions;
import dev.freshet.source.Snapshot;
import dev.freshet.source.Source;
import dev.freshet.source.SourceColumn;
import dev.freshet.source.SourceTestBase;
import dev.freshet.source.jdbc.Address;
import dev.freshet.testing.Cli;
import dev.freshet.testing.TestDatabase;
import dev.freshet.testing.Vendor;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GenericTest extends SourceTestBase {
  private TestDatabase database;

  @BeforeEach
  void createDatabase() {
    database = closeLater(Vendor.H2.create(directory));
  }

  private String url() {
    return database.url() + ";USER=" + database.user() + ";PASSWORD=" + database.password();
  }

  private Snapshot after(String script, Relation... relations) {
    database.execute(script);
    return closeLater(open(url(), 1).snapshot(List.of(relations)));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '~',
      textBlock =
          """
          boolean;          (true),(null);               boolean; true,NULL
          tinyint;          (-128),(null);               int;     -128,NULL
          bigint;           (-9223372036854775808);      long;    -9223372036854775808
          real;             (0.1),('NaN'),(null);        float;   0.1,nan,NULL
          double precision; (0.30000000000000004),(null); double; 0.30000000000000004,NULL
          numeric(5,2);     (-1.5),(null);               decimal(5,2); -1.50,NULL
          numeric(60,40);   (1e-40);                     numeric; 0.0000000000000000000000000000000000000001
          decfloat;         (1e3),(0.0625),('Infinity'); numeric; 1000,0.0625,Infinity
          date;             ('1582-10-10'),(null);       date;    1582-10-10,NULL
          timestamp(6);     ('2025-03-30 02:20:00.000001'); timestamp; 2025-03-30 02:20:00.000001
          timestamp(9);     ('2025-03-30 02:20:00.000000001'),('2025-01-02'); text; 2025-03-30 02:20:00.000000001,2025-01-02 00:00:00
          timestamp with time zone; ('2025-01-15 18:00:00+05:30'); timestamptz; 2025-01-15 12:30:00+00
          timestamp(9) with time zone; ('2025-01-15 18:00:00.0000001+05:30'); text; 2025-01-15 18:00:00.0000001+05:30
          time(6);          ('23:59:59.5'),('00:00:00'); time;    23:59:59.5,00:00:00
          time(9);          ('23:59:59.000000001');      text;    23:59:59.000000001
          time with time zone; ('12:00:00+05:30');       timetz;  12:00:00+05:30
          interval year to month; (interval '1-2' year to month); text; INTERVAL '1-2' YEAR TO MONTH
          varchar(9);       (''),('é😀'),(null);         text;    ,é😀,NULL
          clob;             ('long');                    text;    long
          blob;             (x'00ff'),(null);            binary;  00FF,NULL
          uuid;             ('ABCDEF00-0000-4000-8000-00000000000A'); uuid; abcdef00-0000-4000-8000-00000000000a
          json;             (json '{"ref":9007199254740993}'),(json 'null'); json; {"ref":9007199254740993},null
          enum('b','a');    ('a');                       text;    a
          varchar array;    (array['a, "b"', 'null', null]),(array[]),(null); json; ["a, \\"b\\"","null",null],[],NULL
          int array array;  (array[array[1, 2], array[3]]); json; [[1,2],[3]]
          """)
  void everyValueIsExact(String declared, String values, String type, String expected) {
    Snapshot snapshot = after("create table t(v " + declared + "); insert into t values " + values);
    Read read = widened(snapshot, all(snapshot, table("t")));

    assertThat(read.fields().get(0).type()).hasToString(type);
    assertThat(String.join(",", rows(snapshot, read))).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '~',
      textBlock =
          """
          row(a int, b int); row(1, 2);                ROW (1, 2)
          date array;        array[date '2025-01-02']; [2025-01-02]
          """)
  void unknownTypeIsRefusedUntilTheUserAcceptsTheDriversText(
      String declared, String value, String text) {
    Snapshot snapshot = after("create table t(v " + declared + "); insert into t select " + value);
    Read read = all(snapshot, table("t"));

    assertThatThrownBy(() -> rows(snapshot, read))
        .hasMessageStartingWith("column \"V\" is of type ")
        .hasMessageContaining("give it the type text");
    assertThat(rows(snapshot, as(read, ColumnType.TEXT))).containsExactly(text);
  }

  @Test
  void tablesAndKeysComeFromTheDriversMetadata() {
    database.execute(
        "create table t(a int, b int, c int, primary key (b, a))",
        "create view v as select 1 n",
        "create schema other",
        "create table other.t(d int)");
    Source source = open(url(), 1);

    assertThat(source.tables())
        .extracting(table -> table.reference() + (table.view() ? " view" : ""))
        .containsExactlyInAnyOrder("T", "V view", "OTHER.T");
    Description table = closeLater(source.snapshot(List.of())).describe(table("t"));
    assertThat(table.primaryKey()).extracting(SourceColumn::name).containsExactly("B", "A");
    assertThat(table.missingIndex(table.columns().get(1))).isEmpty();
    assertThat(table.missingIndex(table.columns().get(2))).isPresent();
  }

  @Test
  void snapshotDoesNotSeeLaterCommits() {
    Snapshot snapshot = after("create table t(n int); insert into t values 1", table("t"));
    database.execute("insert into t values 2");

    assertThat(rows(snapshot, all(snapshot, table("t")))).containsExactly("1");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '→',
      textBlock =
          """
          select 4 as n; -- daily                   → 4
          with w as (select 4 n) select n from w    → 4
          select 1 a, 2 b order by 1                → 1|2
          select 1 a, 2 a                           → 1|2
          """)
  void queriesAreWrapped(String sql, String expected) {
    Snapshot snapshot = after("");

    assertThat(rows(snapshot, all(snapshot, query(sql)))).containsExactly(expected);
  }

  @Test
  void whatAQueryWritesDespiteAReadOnlySessionIsRolledBack() {
    Snapshot snapshot =
        after(
            """
            create table t(n int); insert into t values 1;
            create alias wipe as 'int wipe(java.sql.Connection c) throws Exception {
              return c.createStatement().executeUpdate("delete from t"); }'
            """);
    assertThat(rows(snapshot, all(snapshot, query("select wipe() from t")))).containsExactly("1");
    snapshot.close();

    assertThat(database.rows("select n from t")).containsExactly("1");
  }

  @Test
  void urlThatNoDriverAcceptsSaysWhereToPutOne() {
    assertThatThrownBy(() -> open("jdbc:own:secret", 1))
        .isInstanceOf(UsageException.class)
        .hasMessage(
            "no driver accepts the url of shop, which starts with jdbc:own. Put its driver's jar in"
                + " "
                + directory);
  }

  @Test
  void driverIsLoadedFromAJarInTheDirectory() throws IOException {
    Path source =
        Files.writeString(
            directory.resolve("Own.java"),
            """
            public class Own extends org.h2.Driver {
              public boolean acceptsURL(String url) {
                return url.startsWith("jdbc:own:");
              }
              public java.sql.Connection connect(String url, java.util.Properties login)
                  throws java.sql.SQLException {
                return super.connect("jdbc:h2:mem:", login);
              }
            }
            """);
    ToolProvider.getSystemJavaCompiler().run(null, null, null, "-proc:none", source.toString());
    try (FileSystem jar = jarOfDriver("Own")) {
      Files.copy(directory.resolve("Own.class"), jar.getPath("Own.class"));
    }

    assertThat(open("jdbc:own:", 1).product()).startsWith("H2 ");
  }

  @Test
  void jarThatDoesNotLoadIsReported() throws IOException {
    jarOfDriver("Absent").close();

    assertThatThrownBy(() -> open("jdbc:own:", 1))
        .hasMessageContaining("Absent")
        .hasMessageEndingWith("Add the jars that it needs, or remove it");
  }

  private FileSystem jarOfDriver(String name) throws IOException {
    FileSystem jar =
        FileSystems.newFileSystem(directory.resolve("own.jar"), Map.of("create", true));
    Path services = Files.createDirectories(jar.getPath("META-INF/services"));
    Files.writeString(services.resolve("java.sql.Driver"), name);
    return jar;
  }

  @Test
  void timeZoneAppliesToQueries() {
    Cli cli = new Cli(directory);
    cli.apply(
        """
        connections: {db: {%s, time_zone: Asia/Kolkata}}
        datasets: {s.t: {connection: db, query: 'select extract(timezone_minute from current_timestamp) as "m"'}}
        """
            .formatted(database.settings()));
    cli.ok("update", "s.t");
    assertThat(cli.json("query", "from s.t").at("/0/m").asInt()).isEqualTo(30);
  }

  @Test
  void databaseThatLocksForReadsNeedsBlockWriters() {
    Address address = new Address("shop", "jdbc:derby:shop", null, null);
    assertThatThrownBy(() -> GenericDialect.checkBlockingAllowed(address))
        .hasMessageContaining("block_writers: allow");
    GenericDialect.checkBlockingAllowed(address.withOptions(new SessionOptions(null, true)));
  }
}
