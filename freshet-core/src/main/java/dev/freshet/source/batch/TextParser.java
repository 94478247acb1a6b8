package dev.freshet.source.batch;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.StreamReadConstraints;
import dev.freshet.definition.ColumnType;
import dev.freshet.definition.ColumnType.Kind;
import dev.freshet.source.Field;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Locale;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Converts a source's text to any type, and rounds only where the field does. */
final class TextParser {
  private static final Pattern NUMBER =
      Pattern.compile("[+-]?(?:\\d++\\.?\\d*+|\\.\\d++)(?:[eE][+-]?\\d{1,5})?");
  private static final Pattern UUID =
      Pattern.compile(
          "(\\p{XDigit}{8})-?(\\p{XDigit}{4})-?(\\p{XDigit}{4})-?(\\p{XDigit}{4})-?(\\p{XDigit}{12})");

  private TextParser() {}

  static void parse(String text, ColumnBuffer out) {
    boolean understood =
        switch (out.type().kind()) {
          case TEXT, BINARY -> {
            out.appendText(text);
            yield true;
          }
          case BOOLEAN -> truth(text, out);
          case INT, LONG, FLOAT, DOUBLE, DECIMAL, NUMERIC -> number(text, out);
          case DATE, TIMESTAMP, TIMESTAMPTZ -> TimeParser.pointInTime(text, out);
          case TIME, TIMETZ -> TimeParser.timeOfDay(text, out);
          case INTERVAL -> TimeParser.interval(text, out);
          case UUID -> uuid(text, out);
          case JSON -> Json.parse(text, out);
        };
    if (!understood) {
      out.misfit(kindOf(text), ColumnType.TEXT);
    }
  }

  private static String kindOf(String text) {
    if (NUMBER.matcher(text).matches()) {
      return "a number";
    }
    if (text.equalsIgnoreCase("infinity") || text.equalsIgnoreCase("-infinity")) {
      return "infinity";
    }
    return text.isEmpty() ? "empty text" : "text";
  }

  private static boolean truth(String text, ColumnBuffer out) {
    switch (text.toLowerCase(Locale.ROOT)) {
      case "1", "t", "true" -> out.appendBoolean(true);
      case "0", "f", "false" -> out.appendBoolean(false);
      default -> {
        return false;
      }
    }
    return true;
  }

  private static boolean number(String text, ColumnBuffer out) {
    if (!NUMBER.matcher(text).matches()) {
      return special(text, out);
    }
    BigDecimal value = new BigDecimal(text);
    switch (out.type().kind()) {
      case DECIMAL -> out.appendDecimal(value);
      case NUMERIC -> out.appendText(value.toPlainString());
      case INT, LONG -> integer(out.round(value), out);
      default -> floating(text, value, out);
    }
    return true;
  }

  private static boolean special(String text, ColumnBuffer out) {
    double value;
    switch (text.toLowerCase(Locale.ROOT)) {
      case "nan" -> value = Double.NaN;
      case "inf", "infinity" -> value = Double.POSITIVE_INFINITY;
      case "-inf", "-infinity" -> value = Double.NEGATIVE_INFINITY;
      default -> {
        return false;
      }
    }
    switch (out.type().kind()) {
      case FLOAT -> out.appendFloat((float) value);
      case DOUBLE -> out.appendDouble(value);
      case NUMERIC -> out.appendText(Double.toString(value));
      default -> out.misfit(Double.isNaN(value) ? "NaN" : "infinity", ColumnType.NUMERIC);
    }
    return true;
  }

  private static void integer(BigDecimal value, ColumnBuffer out) {
    try {
      if (out.type().kind() == Kind.INT) {
        out.appendInt(value.intValueExact());
      } else {
        out.appendLong(value.longValueExact());
      }
    } catch (ArithmeticException inexact) {
      boolean fraction = value.stripTrailingZeros().scale() > 0;
      out.rejectNumber(fraction ? "a fraction" : "a number out of range", value);
    }
  }

  /** A number fits if the nearest floating-point value gives all of its digits back. */
  private static void floating(String text, BigDecimal value, ColumnBuffer out) {
    boolean single = out.type().kind() == Kind.FLOAT;
    double nearest = single ? Float.parseFloat(text) : Double.parseDouble(text);
    boolean rounds = out.field().scale() == Field.Scale.ROUNDED;
    if (Double.isInfinite(nearest) || !(rounds || givesBack(nearest, single, value))) {
      out.rejectNumber("a number with more digits", value);
    } else if (single) {
      out.appendFloat((float) nearest);
    } else {
      out.appendDouble(nearest);
    }
  }

  private static boolean givesBack(double nearest, boolean single, BigDecimal value) {
    String shortest = single ? TextForms.shortest((float) nearest) : TextForms.shortest(nearest);
    MathContext digits = new MathContext(value.precision());
    return new BigDecimal(shortest).compareTo(value) == 0
        || new BigDecimal(nearest).round(digits).compareTo(value) == 0;
  }

  private static boolean uuid(String text, ColumnBuffer out) {
    Matcher groups = UUID.matcher(text);
    if (!groups.matches()) {
      return false;
    }
    out.appendText(groups.replaceFirst("$1-$2-$3-$4-$5").toLowerCase(Locale.ROOT));
    return true;
  }

  private static final class Json {
    private static final JsonFactory FACTORY =
        JsonFactory.builder()
            .streamReadConstraints(
                StreamReadConstraints.builder()
                    .maxNumberLength(Integer.MAX_VALUE)
                    .maxNameLength(Integer.MAX_VALUE)
                    .maxNestingDepth(Integer.MAX_VALUE)
                    .build())
            .build();

    static boolean parse(String text, ColumnBuffer out) {
      try (JsonParser parser = FACTORY.createParser(text)) {
        if (parser.nextToken() == null || parser.skipChildren().nextToken() != null) {
          return false;
        }
      } catch (IOException malformed) {
        return false;
      }
      out.appendText(text);
      return true;
    }
  }
}
