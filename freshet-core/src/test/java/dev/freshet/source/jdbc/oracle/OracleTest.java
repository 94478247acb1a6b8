package dev.freshet.source.jdbc.oracle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.definition.ColumnType;
import dev.freshet.source.Value;
import dev.freshet.source.jdbc.Address;
import dev.freshet.source.jdbc.BoundSql;
import dev.freshet.source.jdbc.ColumnMapping;
import dev.freshet.source.jdbc.Dialect;
import dev.freshet.source.jdbc.FilteredObject;
import dev.freshet.source.jdbc.ResultColumn;
import dev.freshet.source.jdbc.ServerlessTestBase;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.Types;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import oracle.jdbc.OracleDriver;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OracleTest extends ServerlessTestBase {
  @Override
  protected Dialect dialect() {
    return new OracleDialect(
        new Address("shop", "jdbc:oracle://db/shop", null, null), Path.of("none"));
  }

  private static ColumnMapping column(String type) {
    return OracleTypes.mapping(new ResultColumn("F(\"V\")", Types.OTHER, type, 0, 0, true));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          9;   0;    -999999999;          int;           -999999999
          18;  0;    999999999999999999;  long;          999999999999999999
          19;  0;    9999999999999999999; decimal(19,0); 9999999999999999999
          5;   -5;   9999900000;          long;          9999900000
          2;   5;    0.00099;             decimal(5,5);  0.00099
          9;   0;    2.5;                 numeric;       2.5
          0;   0;    0.0625;              numeric;       0.0625
          0;   -127; 1e40;                numeric;       10000000000000000000000000000000000000000
          126; -127; 0.1;                 numeric;       0.1
          """)
  void numberKeepsEveryDigit(int precision, int scale, String given, String type, String stored)
      throws SQLException {
    ResultColumn number = new ResultColumn("V", Types.NUMERIC, "NUMBER", precision, scale, true);
    Value value = read(OracleTypes.mapping(number), given);

    assertThat(value.type()).hasToString(type);
    assertThat(value.text()).isEqualTo(stored);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          DATE;       1500-02-29 00:00:00;           text;      1500-02-29 00:00:00
          DATE;       -0200-05-05 00:00:00;          text;      -0200-05-05 00:00:00
          TIMESTAMP;  2025-03-30 02:20:00.500000000; timestamp; 2025-03-30 02:20:00.5
          TIMESTAMP;  2025-03-30 02:20:00.000000001; text;      2025-03-30 02:20:00.000000001
          TIMESTAMP WITH TIME ZONE; 2025-01-15 18:00:00.000000000+05:30; timestamptz; 2025-01-15 12:30:00+00
          INTERVALYM; -01-02;                        interval;  -1 year -2 months
          INTERVALDS; +03 04:05:06.500000;           interval;  3 days 04:05:06.5
          INTERVALDS; -00 00:45:00;                  interval;  -00:45:00
          INTERVALDS; +00 00:00:00.000000001;        text;      +00 00:00:00.000000001
          """)
  void serversTextForATimeIsStoredExactly(String declared, String text, String type, String stored)
      throws SQLException {
    Value value = read(column(declared), "'" + text + "'");

    assertThat(value.type()).hasToString(type);
    assertThat(value.text()).isEqualTo(stored);
    assertThat(read(column(declared), "null").text()).isEqualTo("NULL");
  }

  /** H2 has Oracle's TO_CHAR. */
  @Test
  void dateKeepsItsTimeAndIsComparedAsADate() throws SQLException {
    ColumnMapping date = column("DATE");
    Value value = read(date, date.own().select().apply("timestamp '2025-08-09 17:41:06'"));

    assertThat(value).isEqualTo(new Value(ColumnType.TIMESTAMP, "2025-08-09 17:41:06", "DATE"));
    assertThat(OracleTypes.placeholder(value)).isEqualTo("to_date(?, 'SYYYY-MM-DD HH24:MI:SS')");
  }

  @ParameterizedTest
  @CsvSource({
    "2025-01-15 12:30:00+00, 2025-01-15 12:30:00.0+00:00",
    "2025-01-15 18:00:00.500000+05:30, 2025-01-15 18:00:00.500000+05:30"
  })
  void instantIsBoundWithEveryPartOfItsFormat(String saved, String bound) {
    Value value = new Value(ColumnType.TIMESTAMPTZ, saved, "");

    assertThat(OracleTypes.withFraction(value)).isEqualTo(bound);
    assertThat(OracleTypes.placeholder(value)).endsWith("SS.FF9TZH:TZM')");
  }

  @Test
  void objectTypeIsRefusedWithTheWayOut() {
    assertThatThrownBy(() -> read(column("MDSYS.SDO_GEOMETRY"), "1"))
        .hasMessageStartingWith("column \"F(V)\" is of type MDSYS.SDO_GEOMETRY")
        .hasMessageContaining("convert it in a query");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '→',
      quoteCharacter = '~',
      textBlock =
          """
          select q'[it's;]' from dual;        → with → select q'[it's;]' from dual
          select /*+ full(t) */ a from t -- x → with → select /*+ full(t) */ a from t
          with w as (select 1 from dual) select * from w → with w as (select 1 from dual), → select * from w
          with w (a) as (x) cycle a set c to 1 default 0 select a from w → with w (a) as (x) cycle a set c to 1 default 0, → select a from w
          """)
  void queryJoinsItsOwnWith(String query, String with, String body) {
    assertThat(wrapped(query, column("CHAR")))
        .isEqualTo(
            "%s freshet_query (\"F(V)\") as (%s) select \"F(V)\" from freshet_query fetch first 2 rows only"
                .formatted(with, body));
  }

  @Test
  void refusedConnectionIsExplained() throws IOException {
    assertRefusedConnectionIsExplained("oracle://ann:hunter@%s/shop");
  }

  @ParameterizedTest
  @CsvSource({
    "//db/shop?ssl=true, no url parameter \"ssl\"",
    "tcps://db/shop?oracle.net.ssl_server_dn_mach=true, no url parameter",
    "//db/shop?ssl_server_dn_match=true, no effect on a plaintext address",
    "(DESCRIPTION=(ADDRESS=(PROTOCOL=tcp)))?javax.net.ssl.trustStore=a, no effect on a plaintext"
        + " address"
  })
  void ignoredUrlParameterIsRefused(String address, String expected) {
    assertThatThrownBy(() -> OracleUrl.validate("jdbc:oracle:thin:@" + address, new OracleDriver()))
        .hasMessageContainingAll(expected, "tcps://");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "tcps://db/shop?SSL_SERVER_DN_MATCH=true&ssl_server_cert_dn=\"CN=a&b\"",
        "//db/shop?oracle.net.encryption_client=REQUIRED&retry_count=1",
        "ledger_high?TNS_ADMIN=/wallet&oracle.net.ssl_version=1.3"
      })
  void effectiveUrlParametersAreAccepted(String address) throws SQLException {
    OracleUrl.validate("jdbc:oracle:thin:@" + address, new OracleDriver());
  }

  @Test
  void sessionZoneIsTimeZoneOrElseServerOffset() {
    ZoneOffset server = ZoneOffset.ofHours(-5);
    assertThat(OracleDialect.createTimeZoneStatement(null, server)).endsWith("'-05:00'");
    assertThat(OracleDialect.createTimeZoneStatement("UTC", server)).endsWith("'+00:00'");
    assertThat(OracleDialect.createTimeZoneStatement("Europe/Berlin", server))
        .endsWith("'Europe/Berlin'");
  }

  @Test
  void policyIsFoundBehindSynonymInQuery() {
    List<FilteredObject> objects = List.of(new FilteredObject("PUBLIC", "PAY", "SALARIES"));
    assertThat(
            FilteredObject.findRowSecurity(
                objects, Optional.empty(), new BoundSql("select * from pay"), dialect().syntax()))
        .contains("row-level security applies to table SALARIES");
    assertThat(
            FilteredObject.findRowSecurity(
                objects,
                Optional.empty(),
                new BoundSql("select q'[pay]' from payees"),
                dialect().syntax()))
        .isEmpty();
  }
}
