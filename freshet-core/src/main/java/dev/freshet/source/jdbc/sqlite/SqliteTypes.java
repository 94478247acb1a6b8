package dev.freshet.source.jdbc.sqlite;

import dev.freshet.definition.ColumnType;
import dev.freshet.definition.ColumnType.Kind;
import dev.freshet.source.Field;
import dev.freshet.source.SourceColumn.Matching;
import dev.freshet.source.batch.ColumnBuffer;
import dev.freshet.source.batch.TextForms;
import dev.freshet.source.jdbc.ColumnMapping;
import dev.freshet.source.jdbc.ColumnMapping.Access;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.DoubleStream;
import org.sqlite.core.Codes;
import org.sqlite.core.CoreStatement;

/**
 * Gives a column its declared type, and checks each value against that. A misfit leads from long to
 * double, and from any type to text and then to binary.
 */
final class SqliteTypes {
  private static final Pattern DECIMAL =
      Pattern.compile("(?:DECIMAL|NUMERIC|NUMBER) *\\( *(\\d{1,4}) *(?:, *(\\d{1,4}) *)?\\)");
  private static final long EXACT_IN_DOUBLE = 1L << 53;

  private static final int SAFE_DIGITS = 15;
  private static final double[] POWERS_OF_TEN =
      DoubleStream.iterate(1, power -> 10 * power).limit(SAFE_DIGITS + 1).toArray();

  private SqliteTypes() {}

  static ColumnMapping mapping(String name, String declared, Matching matching, boolean utf8) {
    Access access = Access.plain((row, column, out) -> read(row, column, out, utf8));
    return new ColumnMapping(name, declared, type(declared), matching, access);
  }

  private static ColumnType type(String declared) {
    String name = declared.toUpperCase(Locale.ROOT);
    Matcher decimal = DECIMAL.matcher(name);
    if (decimal.matches()) {
      String scale = decimal.group(2);
      return ColumnType.decimal(
          Integer.parseInt(decimal.group(1)), scale == null ? 0 : Integer.parseInt(scale));
    }
    return switch (name.replaceFirst(" *\\(.*\\)", "")) {
      case "BOOL", "BOOLEAN" -> ColumnType.BOOLEAN;
      case "DATE" -> ColumnType.DATE;
      case "DATETIME", "TIMESTAMP", "TIMESTAMP WITHOUT TIME ZONE" -> ColumnType.TIMESTAMP;
      case "TIMESTAMPTZ", "TIMESTAMP WITH TIME ZONE" -> ColumnType.TIMESTAMPTZ;
      case "TIME" -> ColumnType.TIME;
      case "JSON" -> ColumnType.JSON;
      case "UUID", "GUID", "STRING" -> ColumnType.TEXT;
      default -> byAffinity(name);
    };
  }

  private static ColumnType byAffinity(String name) {
    if (name.contains("INT")) {
      return ColumnType.LONG;
    } else if (name.contains("CHAR") || name.contains("CLOB") || name.contains("TEXT")) {
      return ColumnType.TEXT;
    } else if (name.contains("BLOB") || name.contains("BINARY")) {
      return ColumnType.BINARY;
    } else if (name.contains("REAL") || name.contains("FLOA") || name.contains("DOUB")) {
      return ColumnType.DOUBLE;
    }
    return ColumnType.LONG;
  }

  private static void read(ResultSet row, int column, ColumnBuffer out, boolean utf8)
      throws SQLException {
    // The result's getters for numbers would ask for the storage class again.
    ((CoreStatement) row.getStatement())
        .pointer.safeRunConsume(
            (database, statement) -> {
              int at = column - 1;
              switch (database.column_type(statement, at)) {
                case Codes.SQLITE_NULL -> out.appendNull();
                case Codes.SQLITE_INTEGER -> integer(database.column_long(statement, at), out);
                case Codes.SQLITE_FLOAT -> real(database.column_double(statement, at), out);
                case Codes.SQLITE_TEXT -> text(row, column, out, utf8);
                default -> blob(row, column, out);
              }
            });
  }

  private static void integer(long value, ColumnBuffer out) {
    Kind kind = out.type().kind();
    if (kind == Kind.LONG) {
      out.appendLong(value);
    } else if (kind == Kind.DECIMAL) {
      if (!appendShort((double) value, out)) {
        out.appendDecimal(BigDecimal.valueOf(value));
      }
    } else if (kind != Kind.DOUBLE) {
      out.appendParsed(Long.toString(value));
    } else if (value >= -EXACT_IN_DOUBLE && value <= EXACT_IN_DOUBLE) {
      out.appendDouble((double) value);
    } else {
      out.misfit("a large integer", ColumnType.TEXT, Long.toString(value));
    }
  }

  private static void real(double value, ColumnBuffer out) {
    Kind kind = out.type().kind();
    if (kind == Kind.DOUBLE) {
      out.appendDouble(value);
    } else if (kind == Kind.LONG && !isOverridden(out)) {
      out.misfit("a floating-point number", ColumnType.DOUBLE, TextForms.shortest(value));
    } else if (kind == Kind.DECIMAL && Double.isFinite(value)) {
      if (!appendShort(value, out)) {
        out.appendDecimal(new BigDecimal(TextForms.shortest(value)));
      }
    } else {
      out.appendParsed(TextForms.shortest(value));
    }
  }

  /**
   * Appends a decimal that fits and has at most 15 digits. No two of those are the same double, so
   * one that gives the value back is its shortest form.
   */
  private static boolean appendShort(double value, ColumnBuffer out) {
    ColumnType type = out.type();
    if (type.scale() > SAFE_DIGITS) {
      return false;
    }
    double unit = POWERS_OF_TEN[type.scale()];
    double unscaled = Math.rint(value * unit);
    boolean exact =
        Math.abs(unscaled) < POWERS_OF_TEN[Math.min(type.precision(), SAFE_DIGITS)]
            && unscaled / unit == value;
    if (exact) {
      out.appendUnscaled((long) unscaled);
    }
    return exact;
  }

  private static void text(ResultSet row, int column, ColumnBuffer out, boolean utf8)
      throws SQLException {
    boolean number = out.type().isNumber() || out.type().kind() == Kind.BOOLEAN;
    if (number && !isOverridden(out)) {
      // Text that only looks like a number, such as '007', would not survive the trip.
      out.misfit("text", ColumnType.TEXT, row.getString(column));
    } else if (utf8) {
      ColumnMapping.readBytes(row, column, out);
    } else {
      ColumnMapping.readText(row, column, out);
    }
  }

  private static void blob(ResultSet row, int column, ColumnBuffer out) throws SQLException {
    boolean declaredBinary = out.field().column().type().kind() == Kind.BINARY;
    if (out.type().kind() == Kind.BINARY || declaredBinary) {
      ColumnMapping.readBytes(row, column, out);
    } else {
      out.misfit("a blob", ColumnType.BINARY);
    }
  }

  /** Whether the field's type can only have been the user's choice, and not that of a misfit. */
  private static boolean isOverridden(ColumnBuffer out) {
    ColumnType own = out.field().column().type();
    boolean widened =
        (own.kind() == Kind.LONG && out.type().kind() == Kind.DOUBLE)
            || (own.kind() == Kind.DECIMAL
                && (out.type().kind() == Kind.NUMERIC
                    || out.field().scale() == Field.Scale.INFERRED));
    return !out.type().equals(own) && !widened;
  }
}
