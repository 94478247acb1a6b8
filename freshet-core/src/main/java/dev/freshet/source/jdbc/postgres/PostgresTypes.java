package dev.freshet.source.jdbc.postgres;

import dev.freshet.definition.ColumnType;
import dev.freshet.definition.ColumnType.Kind;
import dev.freshet.source.SourceColumn.Matching;
import dev.freshet.source.Value;
import dev.freshet.source.jdbc.ColumnMapping;
import dev.freshet.source.jdbc.ColumnMapping.Access;
import dev.freshet.source.jdbc.JavaValues;
import dev.freshet.source.jdbc.Link;
import java.sql.SQLException;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.postgresql.PGConnection;

/**
 * PostgreSQL's types. Each is selected so that its stored type alone tells {@link CopyDecoder} what
 * to expect; and any that Iceberg lacks, as the text that PostgreSQL itself writes and reads back.
 */
final class PostgresTypes {
  private static final int HEADER = 4;

  /**
   * A type that is not a domain.
   *
   * @param name its name in the catalog if it is a built-in one, else {@code anyenum} or nothing
   * @param sql as in a table's definition
   */
  record BaseType(String name, String sql, int modifier) {
    static int numericModifier(int precision, int scale) {
      return (precision << 16 | (scale & 0x7ff)) + HEADER;
    }

    /** The scale is a signed number of 11 bits. */
    ColumnType numeric() {
      int packed = modifier - HEADER;
      return modifier < 0
          ? ColumnType.NUMERIC
          : ColumnType.decimal(packed >> 16, packed << 21 >> 21);
    }
  }

  private PostgresTypes() {}

  /** Whether the server vouches for its text. In SQL_ASCII, text is any bytes at all. */
  static boolean checksText(Link link) throws SQLException {
    PGConnection connection = link.connection().unwrap(PGConnection.class);
    return !"SQL_ASCII".equals(connection.getParameterStatus("server_encoding"));
  }

  static ColumnMapping mapping(String name, BaseType base, boolean checksText) {
    ColumnType type = type(base);
    UnaryOperator<String> asText =
        switch (base.name()) {
          case "text", "varchar" -> UnaryOperator.identity();
          case "bpchar" -> checksText ? UnaryOperator.identity() : PostgresTypes::written;
          case "json", "jsonb", "anyenum", "numeric" -> column -> column + "::text";
          case "money" -> column -> column + "::numeric::text";
          default -> PostgresTypes::written;
        };
    Access text = createTextAccess(asText, checksText);
    Access own =
        switch (type.kind()) {
          case TEXT, JSON -> text;
          case BINARY -> Access.plain(ColumnMapping::readBytes);
          default ->
              new Access(
                  column -> base.name().equals("money") ? column + "::numeric" : column,
                  ColumnMapping::readText);
        };
    Matching matching = base.name().equals("citext") ? Matching.CASE : Matching.EXACT;
    Access converted = type.kind() == Kind.BINARY ? own : text;
    Map<Kind, Access> overrides = new EnumMap<>(Kind.class);
    if (base.sql().endsWith("[]")) {
      overrides.put(
          Kind.JSON, createTextAccess(column -> "to_json(" + column + ")::text", checksText));
    } else if (type.kind() == Kind.NUMERIC) {
      overrides.put(Kind.DECIMAL, own);
    }
    return new ColumnMapping(name, base.sql(), type, matching, own, converted, overrides);
  }

  private static Access createTextAccess(UnaryOperator<String> asText, boolean checksText) {
    return checksText
        ? new Access(asText, ColumnMapping::readText)
        : new Access(
            column -> "convert_to(%s, 'SQL_ASCII')".formatted(asText.apply(column)),
            ColumnMapping::readBytes);
  }

  /** A cast to text may write otherwise, and IS NULL holds also for a row of NULLs. */
  private static String written(String column) {
    return "case num_nulls(%1$s) when 0 then concat(%1$s) end".formatted(column);
  }

  private static ColumnType type(BaseType base) {
    return switch (base.name()) {
      case "bool" -> ColumnType.BOOLEAN;
      case "int2", "int4" -> ColumnType.INT;
      case "int8", "oid" -> ColumnType.LONG;
      case "float4" -> ColumnType.FLOAT;
      case "float8" -> ColumnType.DOUBLE;
      case "numeric" -> base.numeric();
      case "money" -> ColumnType.decimal(19, 2);
      case "bytea" -> ColumnType.BINARY;
      case "date" -> ColumnType.DATE;
      case "timestamp" -> ColumnType.TIMESTAMP;
      case "timestamptz" -> ColumnType.TIMESTAMPTZ;
      case "time" -> ColumnType.TIME;
      case "timetz" -> ColumnType.TIMETZ;
      case "interval" -> ColumnType.INTERVAL;
      case "uuid" -> ColumnType.UUID;
      case "json", "jsonb" -> ColumnType.JSON;
      default -> ColumnType.TEXT;
    };
  }

  /** Turns the text of a value into the type that it came from, without that type's limits. */
  static String cast(String text, Value value) {
    String type =
        value.sourceType().isEmpty() ? nearest(value.type()) : unsized(value.sourceType());
    if (value.type().kind() == Kind.BINARY) {
      String bytes = "decode(" + text + ", 'hex')";
      return type.equals("bytea") ? bytes : "convert_from(" + bytes + ", 'UTF8')::" + type;
    }
    return switch (type) {
      case "bytea" ->
          value.type().kind() == Kind.UUID
              ? "uuid_send(" + text + "::uuid)"
              : "convert_to(" + text + ", 'UTF8')";
      case "money" -> text + "::numeric::money";
      case "smallint", "integer", "bigint", "oid" -> text + "::" + integer(value.text());
      default -> text + "::" + type;
    };
  }

  /** The type that such a literal would have. All of them compare with each other. */
  private static String integer(String digits) {
    if (!digits.contains(".")
        && JavaValues.of(new Value(ColumnType.LONG, digits, "")) instanceof Long number) {
      return number == number.intValue() ? "integer" : "bigint";
    }
    return "numeric";
  }

  private static String nearest(ColumnType type) {
    return switch (type.kind()) {
      case INT, LONG -> "bigint";
      case FLOAT -> "real";
      case DOUBLE -> "double precision";
      case BINARY -> "bytea";
      default -> type.kind().name().toLowerCase(Locale.ROOT);
    };
  }

  private static String unsized(String type) {
    return type.contains("\"")
        ? type
        : type.replaceFirst("^character\\(", "bpchar(")
            .replaceFirst("^bit\\(", "varbit(")
            .replaceFirst("\\([-\\d,]+\\)", "");
  }
}
