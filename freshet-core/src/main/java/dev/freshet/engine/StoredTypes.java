package dev.freshet.engine;

import dev.freshet.definition.ColumnType;
import java.util.Locale;
import java.util.UUID;

/** How each column type is held in DuckDB, and how it passes to and from users' SQL. */
public final class StoredTypes {
  private StoredTypes() {}

  /** The DuckDB type of the stored form. */
  public static String stored(ColumnType type) {
    return switch (type.kind()) {
      case BOOLEAN -> "BOOLEAN";
      case INT -> "INTEGER";
      case LONG -> "BIGINT";
      case FLOAT -> "FLOAT";
      case DOUBLE -> "DOUBLE";
      case DECIMAL -> "DECIMAL(" + type.precision() + "," + type.scale() + ")";
      case BINARY -> "BLOB";
      case DATE -> "DATE";
      case TIMESTAMP -> "TIMESTAMP";
      case TIMESTAMPTZ -> "TIMESTAMPTZ";
      case NUMERIC, TIME, TIMETZ, INTERVAL, UUID, JSON, TEXT -> "VARCHAR";
    };
  }

  /**
   * A stored value as users' SQL sees it. JSON stays text, which DuckDB's JSON functions take; a
   * numeric needs the store's knowledge of its digits.
   */
  public static String toQuery(String expression, ColumnType type) {
    return switch (type.kind()) {
      case TIME, TIMETZ, INTERVAL, UUID -> "cast(" + expression + " as " + type.kind() + ")";
      default -> expression;
    };
  }

  /** The type that stores every value of a DuckDB type exactly. */
  public static ColumnType forQueryType(String duckType) {
    String name = duckType.toUpperCase(Locale.ROOT);
    if (name.endsWith("]") || name.matches("(?s)(STRUCT|MAP|UNION|TUPLE)\\b.*")) {
      return ColumnType.JSON;
    }
    return switch (name) {
      case "BOOLEAN" -> ColumnType.BOOLEAN;
      case "TINYINT", "SMALLINT", "INTEGER", "UTINYINT", "USMALLINT" -> ColumnType.INT;
      case "BIGINT", "UINTEGER" -> ColumnType.LONG;
      case "UBIGINT" -> ColumnType.decimal(20, 0);
      // The type of every integer sum. The cast fails, and does not round, from 10^38 on.
      case "HUGEINT" -> ColumnType.decimal(ColumnType.MAX_PRECISION, 0);
      case "UHUGEINT", "BIGNUM" -> ColumnType.NUMERIC;
      case "FLOAT" -> ColumnType.FLOAT;
      case "DOUBLE" -> ColumnType.DOUBLE;
      case "BLOB" -> ColumnType.BINARY;
      case "DATE" -> ColumnType.DATE;
      case "TIMESTAMP", "TIMESTAMP_S", "TIMESTAMP_MS" -> ColumnType.TIMESTAMP;
      case "TIMESTAMP WITH TIME ZONE" -> ColumnType.TIMESTAMPTZ;
      case "TIME" -> ColumnType.TIME;
      case "TIME WITH TIME ZONE" -> ColumnType.TIMETZ;
      case "INTERVAL" -> ColumnType.INTERVAL;
      case "UUID" -> ColumnType.UUID;
      case "JSON", "VARIANT" -> ColumnType.JSON;
      default -> name.startsWith("DECIMAL") ? ColumnType.parse(name) : ColumnType.TEXT;
    };
  }

  /** The stored form of a value from users' SQL, whose type {@link #forQueryType} gave. */
  public static String fromQuery(String expression, ColumnType type) {
    // to_json would rewrite the spacing of a value that is JSON already.
    return type.equals(ColumnType.JSON)
        ? "if(typeof(%1$s) = 'JSON', (%1$s)::varchar, to_json(%1$s)::varchar)".formatted(expression)
        : "cast(" + expression + " as " + stored(type) + ")";
  }

  /** A stored value as text that loses nothing; binary in hexadecimal. */
  public static String toText(String expression, ColumnType type) {
    return type.equals(ColumnType.BINARY)
        ? "hex(" + expression + ")"
        : "cast(" + expression + " as varchar)";
  }

  /** The reverse of {@link #toText}, as a constant. */
  public static String literal(String text, ColumnType type) {
    return type.equals(ColumnType.BINARY)
        ? "unhex(" + Sql.literal(text) + ")"
        : "cast(" + Sql.literal(text) + " as " + stored(type) + ")";
  }

  /** An expression for the significant digits after the point of an exact number in stored form. */
  public static String countFractionDigits(String expression) {
    return "length(rtrim(split_part((" + expression + ")::varchar, '.', 2), '0'))";
  }
}
