package dev.freshet.definition;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.freshet.UsageException;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** What a column's values are. Only a decimal has a precision and a scale. */
public record ColumnType(Kind kind, int precision, int scale) {
  /** The kinds from {@link #NUMERIC} on are stored as text, in the form that each one names. */
  public enum Kind {
    BOOLEAN,
    INT,
    LONG,
    FLOAT,
    DOUBLE,
    DECIMAL,
    BINARY,
    DATE,
    /** Microseconds, on a wall clock. */
    TIMESTAMP,
    /** Microseconds, as an instant. */
    TIMESTAMPTZ,
    /**
     * A number of any size in plain digits, or NaN, Infinity or -Infinity. A source's column of
     * this type is stored as a decimal whose scale is inferred from its values.
     */
    NUMERIC,
    /** {@code 23:59:59.5}, to the microsecond, up to 24:00:00. */
    TIME,
    /** {@code 23:59:59.5+05:30}. */
    TIMETZ,
    /** {@code 1 year 2 months -3 days -04:05:06.5}, to the microsecond, with no plus signs. */
    INTERVAL,
    /** In lower case, with hyphens. */
    UUID,
    JSON,
    TEXT
  }

  public static final int MAX_PRECISION = 38;

  public static final ColumnType BOOLEAN = of(Kind.BOOLEAN);
  public static final ColumnType INT = of(Kind.INT);
  public static final ColumnType LONG = of(Kind.LONG);
  public static final ColumnType FLOAT = of(Kind.FLOAT);
  public static final ColumnType DOUBLE = of(Kind.DOUBLE);
  public static final ColumnType BINARY = of(Kind.BINARY);
  public static final ColumnType DATE = of(Kind.DATE);
  public static final ColumnType TIMESTAMP = of(Kind.TIMESTAMP);
  public static final ColumnType TIMESTAMPTZ = of(Kind.TIMESTAMPTZ);
  public static final ColumnType NUMERIC = of(Kind.NUMERIC);
  public static final ColumnType TIME = of(Kind.TIME);
  public static final ColumnType TIMETZ = of(Kind.TIMETZ);
  public static final ColumnType INTERVAL = of(Kind.INTERVAL);
  public static final ColumnType UUID = of(Kind.UUID);
  public static final ColumnType JSON = of(Kind.JSON);
  public static final ColumnType TEXT = of(Kind.TEXT);

  private static final Pattern DECIMAL =
      Pattern.compile("(?:decimal|numeric) ?\\( ?(\\d{1,4}) ?(?:, ?(\\d{1,4}) ?)?\\)");
  private static final Map<String, Kind> SYNONYMS =
      Map.of(
          "integer", Kind.INT,
          "bigint", Kind.LONG,
          "string", Kind.TEXT,
          "varchar", Kind.TEXT,
          "blob", Kind.BINARY,
          "decimal", Kind.NUMERIC);

  private static ColumnType of(Kind kind) {
    return new ColumnType(kind, 0, 0);
  }

  /** The type that holds every such decimal: {@link #NUMERIC} where no Iceberg decimal does. */
  public static ColumnType decimal(int precision, int scale) {
    int digits = scale < 0 ? precision - scale : Math.max(precision, scale);
    return precision <= 0 || digits > MAX_PRECISION
        ? NUMERIC
        : new ColumnType(Kind.DECIMAL, digits, Math.max(scale, 0));
  }

  @JsonCreator
  public static ColumnType parse(String text) {
    String name = text.strip().toLowerCase(Locale.ROOT);
    Matcher decimal = DECIMAL.matcher(name);
    if (decimal.matches()) {
      String scale = decimal.group(2);
      return decimal(
          Integer.parseInt(decimal.group(1)), scale == null ? 0 : Integer.parseInt(scale));
    }
    for (Kind kind : Kind.values()) {
      if (kind != Kind.DECIMAL
          && (kind.name().equalsIgnoreCase(name) || kind == SYNONYMS.get(name))) {
        return of(kind);
      }
    }
    throw new UsageException(
        "\""
            + text
            + "\" is not a type. Use one of: "
            + Arrays.stream(Kind.values())
                .map(kind -> kind == Kind.DECIMAL ? "decimal(P,S)" : of(kind).toString())
                .collect(Collectors.joining(", ")));
  }

  public boolean isStoredAsText() {
    return kind.compareTo(Kind.NUMERIC) >= 0;
  }

  public boolean isInteger() {
    return kind == Kind.INT || kind == Kind.LONG;
  }

  public boolean isFloatingPoint() {
    return kind == Kind.FLOAT || kind == Kind.DOUBLE;
  }

  public boolean isNumber() {
    return isInteger() || isFloatingPoint() || kind == Kind.DECIMAL || kind == Kind.NUMERIC;
  }

  /** A date or a timestamp. */
  public boolean isPointInTime() {
    return kind == Kind.DATE || kind == Kind.TIMESTAMP || kind == Kind.TIMESTAMPTZ;
  }

  /** Whether values of both types are ordered and compared by the same rules. */
  public boolean comparesLike(ColumnType other) {
    return kind == other.kind
        || (isNumber() && other.isNumber())
        || (isPointInTime() && other.isPointInTime());
  }

  @JsonValue
  @Override
  public String toString() {
    return kind == Kind.DECIMAL
        ? "decimal(" + precision + "," + scale + ")"
        : kind.name().toLowerCase(Locale.ROOT);
  }
}
