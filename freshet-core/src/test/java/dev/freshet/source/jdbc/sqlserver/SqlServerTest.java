package dev.freshet.source.jdbc.sqlserver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.definition.ColumnType;
import dev.freshet.source.SessionOptions;
import dev.freshet.source.SourceColumn.Matching;
import dev.freshet.source.Value;
import dev.freshet.source.jdbc.Address;
import dev.freshet.source.jdbc.BoundSql;
import dev.freshet.source.jdbc.CatalogTable;
import dev.freshet.source.jdbc.ColumnMapping;
import dev.freshet.source.jdbc.Dialect;
import dev.freshet.source.jdbc.FilteredObject;
import dev.freshet.source.jdbc.JavaValues;
import dev.freshet.source.jdbc.ServerlessTestBase;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SqlServerTest extends ServerlessTestBase {
  @Override
  protected Dialect dialect() {
    return new SqlServerDialect(new Address("shop", "jdbc:sqlserver://db", null, null));
  }

  private static ColumnMapping column(String declared) {
    return SqlServerTypes.mapping("v]", declared, null);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '~',
      textBlock =
          """
          bit;            true;                  boolean;       true;                  cast(? as bit)
          tinyint;        255;                   int;           255;                   cast(? as bigint)
          bigint;         -9223372036854775808;  long;          -9223372036854775808;  cast(? as bigint)
          real;           cast(0.1 as real);     float;         0.1;                   cast(? as real)
          numeric(38,2);  -1.5;                  decimal(38,2); -1.50;                 cast(? as decimal(38,2))
          money;          -922337203685477.5808; decimal(19,4); -922337203685477.5808; cast(? as decimal(38,4))
          date;           date '0001-01-01';     date;          0001-01-01;            cast(? as date)
          time(7);        time '23:59:59.9999999'; text;        23:59:59.9999999;      cast(? as time(7))
          datetime2(7);   timestamp '2025-03-30 02:20:00.5'; timestamp; 2025-03-30 02:20:00.5; cast(? as datetime2(7))
          datetimeoffset(7); '2025-01-15 18:00:00.0000000 +05:30'; timestamptz; 2025-01-15 12:30:00+00; cast(? as datetimeoffset(7))
          datetimeoffset(7); '2025-01-15 18:00:00.0000001 +05:30'; text; 2025-01-15 18:00:00.0000001 +05:30; cast(? as datetimeoffset(7))
          timestamp;      x'00000000000007d1';   binary;        00000000000007D1;      convert(varbinary(8000), ?, 2)
          nvarchar(9);    x'e9003dd800de';       text;          é😀;                   ?
          nvarchar(max);  x'';                   text;          ~~;                    ?
          nvarchar(9);    x'3dd8';               binary;        3DD8;                  convert(varbinary(8000), ?, 2)
          master.sys.hierarchyid; x'2f00';       text;          /;                     cast(? as hierarchyid)
          """)
  void valueIsStoredExactlyAndCastBackToItsColumnsType(
      String declared, String given, String type, String stored, String placeholder)
      throws SQLException {
    Value value = read(column(declared), given);

    assertThat(value.type()).hasToString(type);
    assertThat(value.text()).isEqualTo(stored);
    assertThat(SqlServerTypes.placeholder(value)).isEqualTo(placeholder);
    assertThat(read(column(declared), "null").text()).isEqualTo("NULL");
  }

  @Test
  void seventhDigitOfACursorIsKeptAndBound() throws SQLException {
    Value value = read(column("datetime2(7)"), "timestamp '2025-06-01 12:00:00.0000013'");

    assertThat(JavaValues.textWithFullOffset(value)).isEqualTo("2025-06-01 12:00:00.0000013");
    assertThat(SqlServerTypes.placeholder(value)).isEqualTo("cast(? as datetime2(7))");
  }

  @Test
  void datetimeIsComparedInItsOwnTicks() throws SQLException {
    Value value = read(column("datetime"), "timestamp '2025-06-01 12:00:00.007'");

    assertThat(value.text()).isEqualTo("2025-06-01 12:00:00.007");
    assertThat(SqlServerTypes.placeholder(value)).contains("as datetime)");
  }

  @Test
  void keyIsTheSameInEitherLetterCase() throws SQLException {
    ColumnMapping id = column("uniqueidentifier");

    assertThat(read(id, "'ABCDEF00-0000-4000-8000-00000000000A'"))
        .isEqualTo(read(id, "'abcdef00-0000-4000-8000-00000000000a'"));
    assertThat(SqlServerTypes.mapping("k", "varchar(8)", "Latin1_General_CI_AS").matching())
        .isEqualTo(Matching.CASE);
    assertThat(SqlServerTypes.mapping("k", "varchar(8)", "Latin1_General_CS_AS").matching())
        .isEqualTo(Matching.EXACT);
  }

  @Test
  void varcharIsComparedInItsOwnCodePage() {
    String type = SqlServerTypes.mapping("k", "varchar(8)", "Greek_CI_AS").sourceType();

    assertThat(SqlServerTypes.placeholder(new Value(ColumnType.TEXT, "α", type)))
        .isEqualTo("cast(? collate Greek_CI_AS as varchar(8000))");
  }

  @ParameterizedTest
  @CsvSource({"varchar(4000), 4000", "varchar(4001), max", "char(8000), max", "ntext, max"})
  void castOfTextCutsNothing(String declared, String size) {
    assertThat(column(declared).own().select().apply("v")).contains("nvarchar(" + size + ")");
  }

  @Test
  void variantIsRefusedWithTheWayOut() {
    assertThatThrownBy(() -> read(column("sql_variant"), "1"))
        .hasMessageStartingWith("column \"v]\" is of type sql_variant")
        .hasMessageContaining("convert it in a query");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '→',
      quoteCharacter = '~',
      textBlock =
          """
          select 4; -- daily                     → ~~ → select 4
          select [a]];--] from t                 → ~~ → select [a]];--] from t
          select a from t order by a             → ~~ → select a from t order by a offset 0 rows
          select top 3 a from t order by a       → ~~ → select top 3 a from t order by a
          select a from t order by a offset 1 rows → ~~ → select a from t order by a offset 1 rows
          select rank() over (order by a) from t → ~~ → select rank() over (order by a) from t
          with w (a) as (select 1), x as (select 2) select a from w → ~with w (a) as (select 1), x as (select 2) ~ → select a from w
          select 1 delete from t                 → ~~ → select 1 delete from t
          with w as (select 1 a) delete from t   → ~with w as (select 1 a) ~ → delete from t
          """)
  void allOfAQueryButItsWithIsADerivedTable(String query, String with, String body) {
    assertThat(wrapped(query, column("int")))
        .isEqualTo(with + "select top (2) [v]]] from (" + body + ") freshet_query ([v]]])");
  }

  @Test
  void onlyPlaceholdersAreReplacedToDescribeAQuery() {
    assertThat(SqlServerCatalog.withoutPlaceholders("select '?', [?], cast(? as date)"))
        .isEqualTo("select '?', [?], cast(cast(null as nvarchar(4000)) as date)");
  }

  @ParameterizedTest
  @CsvSource({
    "//db:1433/shop?encrypt=false&a=b, //db:1433;databaseName=shop;encrypt=false;a=b",
    "//db/, //db",
    "//db;databaseName=shop;trustStore=/a/b, //db;databaseName=shop;trustStore=/a/b"
  })
  void pathAndQueryBecomeSettings(String given, String expected) {
    assertThat(SqlServerUrl.toDriverUrl("jdbc:sqlserver:" + given))
        .isEqualTo("jdbc:sqlserver:" + expected);
  }

  @Test
  void maskedTextIsRefused() {
    assertThatThrownBy(() -> read(column("nvarchar(40)"), "x'30'"))
        .hasMessageContainingAll("column \"v]\"", "masking", "UNMASK");
  }

  @Test
  void readThatWouldBlockWritersNeedsBlockWriters() {
    Address address = new Address("shop", "jdbc:sqlserver://db", null, null);
    Isolation byDefault = new Isolation(address, List.of(), 1);
    Isolation blocking =
        new Isolation(address.withOptions(new SessionOptions(null, true)), List.of(), 1);

    assertThatThrownBy(() -> byDefault.chooseLevel(false, false))
        .hasMessageContainingAll("ALLOW_SNAPSHOT_ISOLATION ON", "block_writers: allow");
    assertThat(byDefault.chooseLevel(true, false)).isEqualTo("snapshot");
    assertThat(byDefault.chooseLevel(false, true)).isEqualTo("serializable");
    assertThat(blocking.chooseLevel(false, false)).isEqualTo("serializable");
    assertThat(blocking.chooseLevel(true, false)).isEqualTo("snapshot");
  }

  @Test
  void memoryOptimizedTableIsReadAloneUnderReadCommitted() {
    Address address = new Address("shop", "jdbc:sqlserver://db", null, null);
    List<CatalogTable> carts = List.of(new CatalogTable("dbo", "carts", true, false, true));

    assertThat(new Isolation(address, carts, 1).chooseLevel(true, false))
        .isEqualTo("read committed");
    assertThat(new Isolation(address, carts, 1).chooseLevel(false, false))
        .isEqualTo("read committed");
    assertThatThrownBy(() -> new Isolation(address, carts, 2).chooseLevel(true, false))
        .hasMessageContainingAll("memory-optimized table carts", "consistent");
  }

  @Test
  void securityPolicyIsFoundBehindViewsAndQueriesAndAssumedIfHidden() {
    SecurityPolicies policies =
        new SecurityPolicies(
            true,
            List.of(
                new FilteredObject("dbo", "orders", "orders"),
                new FilteredObject("dbo", "open]orders", "orders")));
    BoundSql unrelated = new BoundSql("select 'orders' from stock");
    String expected = "row-level security applies to table orders";

    assertThat(
            policies.findRowSecurity(
                Optional.of(new CatalogTable("dbo", "open]orders", true, true, true)), unrelated))
        .contains(expected);
    assertThat(
            policies.findRowSecurity(
                Optional.of(new CatalogTable("archive", "orders", false, false, true)), unrelated))
        .isEmpty();
    assertThat(policies.findRowSecurity(Optional.empty(), new BoundSql("select 1 from dbo.ORDERS")))
        .contains(expected);
    assertThat(
            policies.findRowSecurity(
                Optional.empty(), new BoundSql("select 1 from [open]]orders]")))
        .contains(expected);
    assertThat(policies.findRowSecurity(Optional.empty(), unrelated)).isEmpty();
    assertThat(
            new SecurityPolicies(false, List.of())
                .findRowSecurity(Optional.empty(), unrelated)
                .orElseThrow())
        .contains("VIEW DEFINITION");
  }

  @ParameterizedTest
  @CsvSource({
    "sslmode=require, no url parameter \"sslmode\"",
    "Trust Server Certificate=false, no url parameter",
    "encrypt=false;trustStore=/ca.p12, trustStore has no effect",
    "trustServerCertificate=true;hostNameInCertificate=db, hostNameInCertificate has no effect"
  })
  void ignoredUrlParameterIsRefused(String parameters, String expected) {
    assertThatThrownBy(() -> SqlServerUrl.validate("jdbc:sqlserver://db;" + parameters))
        .hasMessageContaining(expected);
  }

  @Test
  void knownUrlParametersAreAccepted() throws SQLException {
    SqlServerUrl.validate(
        "jdbc:sqlserver://db;database=shop; ENCRYPT ="
            + " strict;trustStore=/ca.p12;trustStorePassword={a;b=}}c};");
  }

  @Test
  void timeZoneIsRefused() {
    Address address =
        new Address(
            "shop",
            "jdbc:sqlserver://127.0.0.1;unknown=1",
            null,
            null,
            new SessionOptions("UTC", false));
    assertThatThrownBy(() -> new SqlServerDialect(address).connect())
        .hasMessageContaining("time_zone of shop cannot apply");
  }

  @Test
  void refusedConnectionIsExplained() throws IOException {
    assertRefusedConnectionIsExplained("sqlserver://ann:hunter@%s/shop?loginTimeout=1");
  }
}
