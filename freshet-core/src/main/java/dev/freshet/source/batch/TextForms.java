package dev.freshet.source.batch;

import java.time.LocalDate;

/** Writes values as the text that {@link dev.freshet.definition.ColumnType} prescribes. */
public final class TextForms {
  static final long SECOND = 1_000_000;
  static final long DAY = 86_400 * SECOND;

  private TextForms() {}

  /** The fewest digits that read back as this value. */
  public static String shortest(double value) {
    return Double.toString(value);
  }

  public static String shortest(float value) {
    return Float.toString(value);
  }

  static String date(long epochDay) {
    LocalDate date = LocalDate.ofEpochDay(epochDay);
    int year = date.getYear();
    StringBuilder text = pad(new StringBuilder(), year > 0 ? year : 1 - year, 4);
    pad(text.append('-'), date.getMonthValue(), 2);
    pad(text.append('-'), date.getDayOfMonth(), 2);
    return text + (year > 0 ? "" : " (BC)");
  }

  /** A wall-clock time, from microseconds since 1970. */
  public static String timestamp(long micros) {
    return date(Math.floorDiv(micros, DAY)) + " " + time(Math.floorMod(micros, DAY));
  }

  /** A time of day, or a duration of any length and sign. */
  public static String time(long micros) {
    long seconds = Math.abs(micros / SECOND);
    StringBuilder text = pad(new StringBuilder(micros < 0 ? "-" : ""), seconds / 3600, 2);
    pad(text.append(':'), seconds / 60 % 60, 2);
    pad(text.append(':'), seconds % 60, 2);
    long fraction = Math.abs(micros % SECOND);
    if (fraction != 0) {
      int digits = 6;
      for (; fraction % 10 == 0; fraction /= 10) {
        digits--;
      }
      pad(text.append('.'), fraction, digits);
    }
    return text.toString();
  }

  public static String timeWithOffset(long micros, int secondsEast) {
    int offset = Math.abs(secondsEast);
    StringBuilder text = new StringBuilder(time(micros)).append(secondsEast < 0 ? '-' : '+');
    pad(text, offset / 3600, 2);
    if (offset % 3600 != 0) {
      pad(text.append(':'), offset / 60 % 60, 2);
    }
    if (offset % 60 != 0) {
      pad(text.append(':'), offset % 60, 2);
    }
    return text.toString();
  }

  public static String interval(int months, int days, long micros) {
    String calendar = unit(months / 12, "year") + unit(months % 12, "month") + unit(days, "day");
    return micros != 0 || calendar.isEmpty() ? calendar + time(micros) : calendar.strip();
  }

  private static String unit(int count, String name) {
    return count == 0 ? "" : count + " " + name + (count == 1 || count == -1 ? " " : "s ");
  }

  private static StringBuilder pad(StringBuilder text, long value, int width) {
    String digits = Long.toString(value);
    return text.append("0".repeat(Math.max(0, width - digits.length()))).append(digits);
  }
}
