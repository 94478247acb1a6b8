package dev.freshet.store;

import dev.freshet.definition.ColumnType;
import dev.freshet.engine.Session;
import dev.freshet.engine.Sql;
import java.math.BigDecimal;
import java.util.Map;
import java.util.TreeMap;

/**
 * The most digits before and after the point in a column whose stored type does not suit queries.
 * One is a numeric that is stored as text. The other is a decimal of 38 digits: where DuckDB needs
 * a common type for it and a larger scale, as in UNION or COALESCE, it rounds to the smaller scale.
 *
 * @param finite false if it holds NaN or an infinity
 */
record Digits(int whole, int fraction, boolean finite) {
  private static final Digits NONE = new Digits(0, 0, true);

  /** Leaves a common type 20 digits after the point. */
  private static final int NARROW_WHOLE_DIGITS = 18;

  /** DuckDB multiplies decimals of fewer digits in 64 bits, which overflows. */
  private static final int MIN_NARROW_PRECISION = 19;

  /** By position, for all the rows of a version. */
  static Map<Integer, Digits> of(Rows rows, Session session) {
    Map<Integer, Digits> narrow = new TreeMap<>();
    for (int i = 0; i < rows.columns().size(); i++) {
      ColumnType type = rows.columns().get(i).type();
      if (type.precision() == ColumnType.MAX_PRECISION
          && type.scale() + NARROW_WHOLE_DIGITS < type.precision()) {
        narrow.put(i, new Digits(NARROW_WHOLE_DIGITS, type.scale(), true));
      }
    }
    return covering(narrow, rows, session);
  }

  /** By position: enough for what was {@code known} and for new rows. */
  static Map<Integer, Digits> covering(Map<Integer, Digits> known, Rows rows, Session session) {
    Map<Integer, Digits> digits = new TreeMap<>();
    for (int i = 0; i < rows.columns().size(); i++) {
      if (rows.columns().get(i).type().equals(ColumnType.NUMERIC)) {
        digits.put(i, measure(known.getOrDefault(i, NONE), Sql.column(i), rows, session));
      } else if (known.containsKey(i)
          && rows.isBounded(i, BigDecimal.TEN.pow(NARROW_WHOLE_DIGITS))) {
        digits.put(i, known.get(i));
      }
    }
    return digits;
  }

  private static Digits measure(Digits known, String column, Rows rows, Session session) {
    String query =
        ("select max(length(ltrim(split_part(%1$s, '.', 1), '-0'))),"
                + " max(length(split_part(%1$s, '.', 2))),"
                + " bool_or(%1$s in ('NaN', 'Infinity', '-Infinity')) from %2$s")
            .formatted(column, rows.sql());
    return session
        .list(
            query,
            row ->
                new Digits(
                    Math.max(known.whole, row.getInt(1)),
                    Math.max(known.fraction, row.getInt(2)),
                    known.finite && !row.getBoolean(3)))
        .get(0);
  }

  /** As a number where some type holds all of the column exactly, else as the text it is. */
  String toQuery(String expression, ColumnType stored) {
    if (stored.kind() == ColumnType.Kind.DECIMAL) {
      return "cast(%s as decimal(%d,%d))"
          .formatted(expression, Math.max(MIN_NARROW_PRECISION, whole + fraction), fraction);
    }
    if (finite && whole + fraction <= ColumnType.MAX_PRECISION) {
      return "cast(%s as decimal(%d,%d))".formatted(expression, ColumnType.MAX_PRECISION, fraction);
    }
    return finite && fraction == 0 ? "cast(" + expression + " as bignum)" : expression;
  }
}
