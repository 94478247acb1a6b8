package dev.freshet.view;

import java.util.regex.Pattern;

/** Families of DuckDB's types, by their names. */
final class Types {
  private static final Pattern EXACT_NUMBER =
      Pattern.compile("U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER|DECIMAL\\([\\d,]+\\)");
  private static final Pattern POINT_IN_TIME = Pattern.compile("DATE|TIMESTAMP[A-Z ]*");

  /**
   * Matches within the name of a type whose values can be equal and yet differ, like 0.0 and -0.0,
   * or 1 month and 30 days. Their text tells them apart.
   */
  static final String INEXACT_EQUALITY = "FLOAT|DOUBLE|INTERVAL|TIME WITH|VARIANT";

  private static final Pattern HAS_INEXACT_EQUALITY = Pattern.compile(INEXACT_EQUALITY);

  private Types() {}

  static boolean hasInexactEquality(String type) {
    return HAS_INEXACT_EQUALITY.matcher(type).find();
  }

  static boolean isExactNumber(String type) {
    return EXACT_NUMBER.matcher(type).matches();
  }

  static boolean isPointInTime(String type) {
    return POINT_IN_TIME.matcher(type).matches();
  }

  /** Whether a range of values of one type is also a range in the other. */
  static boolean sortAlike(String one, String other) {
    return one.equals(other)
        || (isExactNumber(one) && isExactNumber(other))
        || (isPointInTime(one) && isPointInTime(other));
  }
}
