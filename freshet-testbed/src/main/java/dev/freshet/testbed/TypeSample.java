package dev.freshet.testbed;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A column of a PostgreSQL type, the type that Spark must see, and awkward values as text. */
public record TypeSample(String column, String sourceType, String sparkType, List<String> values) {
  private static final String LAST_CODE_POINT = Character.toString(Character.MAX_CODE_POINT);

  public static final List<TypeSample> ALL =
      List.of(
          of("c_smallint", "smallint", "int", "-32768", "32767", "0", "-1"),
          of("c_integer", "integer", "int", "-2147483648", "2147483647", "0", "-1"),
          of("c_bigint", "bigint", "bigint", "-9223372036854775808", "9223372036854775807", "0"),
          of("c_real", "real", "float", "NaN", "-0", "0", "Infinity", "-Infinity", "0.1", "1e-45"),
          of("c_double", "float8", "double", "-0", "NaN", "0", "-Infinity", "0.1", "5e-324"),
          of("c_finite", "float8", "double", "0.30000000000000004", "-1.7976931348623157e308", "0"),
          of("c_decimal4", "numeric(4,2)", "decimal(4,2)", "-99.99", "99.99", "0", "1.28", "-1.29"),
          of("c_decimal15", "numeric(15,2)", "decimal(15,2)", "-9999999999999.99", "0.01", "100"),
          of(
              "c_decimal38",
              "numeric(38,10)",
              "decimal(38,10)",
              "9".repeat(28) + "." + "9".repeat(10),
              "-" + "9".repeat(28) + "." + "9".repeat(10),
              "0.0000000001",
              "0"),
          of(
              "c_numeric",
              "numeric",
              "decimal(38,3)",
              "1.125",
              "-" + "9".repeat(30) + ".999",
              "0.001"),
          of(
              "c_text",
              "text",
              "string",
              "",
              " it's \"quoted\",\t\\ and\nbroken ",
              "Grüße, 世界",
              "\uFFFD",
              "🌊".repeat(300),
              "z".repeat(100_000),
              LAST_CODE_POINT.repeat(100)),
          of("c_varchar", "varchar(40)", "string", "NULL", "a".repeat(15) + "é" + "z".repeat(20)),
          of(
              "c_bytea",
              "bytea",
              "binary",
              "\\x",
              "\\x00",
              "\\x5c7827",
              "\\x80",
              "\\x" + "ff".repeat(600)),
          of("c_boolean", "boolean", "boolean", "true", "false"),
          of("c_date", "date", "date", "0001-01-01", "1582-10-10", "1969-12-31", "9999-12-31"),
          of(
              "c_timestamp",
              "timestamp",
              "timestamp_ntz",
              "0001-01-01 00:00:00",
              "1969-12-31 23:59:59.999999",
              "2024-03-31 02:30:00",
              "9999-12-31 23:59:59.999999"),
          of(
              "c_timestamptz",
              "timestamptz",
              "timestamp",
              "1582-10-10 12:00:00+00",
              "1969-12-31 23:59:59.999999+00",
              "2024-10-27 02:30:00.000001+05:45",
              "9999-12-31 23:59:59.999999+00"),
          of("c_time", "time", "string", "00:00:00", "12:34:56.000001", "24:00:00"),
          of("c_timetz", "timetz", "string", "12:00:00+05:45", "23:59:59.999999-08"),
          of("c_interval", "interval", "string", "1 year 2 mons -3 days 00:00:00.000001", "-25:00"),
          of(
              "c_uuid",
              "uuid",
              "string",
              "00000000-0000-0000-0000-000000000000",
              "f81d4fae-7dec-11d0-a765-00a0c91e6bf6"),
          of("c_json", "json", "string", "{\"b\": 1,  \"b\": 2}", "null"),
          of("c_jsonb", "jsonb", "string", "{\"é\": [1.10, null]}", "null", "\"\""),
          of("c_integers", "integer[]", "string", "{}", "{1,NULL}", "{{1,2},{3,4}}", "[0:0]={7}"),
          of("c_texts", "text[]", "string", "{\"a,b\",\"NULL\",NULL,\"\"}", "{世界}"),
          of("c_null", "integer", "int"));

  private static TypeSample of(String column, String source, String spark, String... values) {
    return new TypeSample(column, source, spark, Arrays.asList(values));
  }

  /** The value at this index as SQL, or NULL past the last one. */
  public String literal(int index) {
    return index < values.size() ? "'" + values.get(index).replace("'", "''") + "'" : "null";
  }

  /**
   * The first row of a source table, by its {@code id}, in which a reader got another value for
   * this column. PostgreSQL parses what was read and prints both, which tells -0 from 0 and 1.5
   * from 1.50.
   */
  public Optional<String> difference(
      Connection source, String table, Map<Long, @Nullable String> read) throws SQLException {
    String sql =
        """
        select id, left(source.%1$s::text, 80), left(stored.value, 80)
        from %2$s source full join unnest(?, ?) stored (id, value) using (id)
        where source.id is null or stored.id is null
          or source.%1$s::text is distinct from stored.value::%3$s::text
        order by id limit 1
        """
            .formatted(column, table, sourceType);
    try (PreparedStatement statement = source.prepareStatement(sql)) {
      statement.setObject(1, read.keySet().stream().mapToLong(Long::longValue).toArray());
      statement.setObject(2, read.values().toArray(String[]::new));
      try (ResultSet row = statement.executeQuery()) {
        return row.next()
            ? Optional.of(
                "row %d differs in %s: the source has %s, and the reader got %s"
                    .formatted(row.getLong(1), column, row.getString(2), row.getString(3)))
            : Optional.empty();
      }
    }
  }
}
