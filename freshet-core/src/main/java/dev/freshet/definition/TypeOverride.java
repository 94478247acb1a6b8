package dev.freshet.definition;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.freshet.UsageException;
import java.util.Locale;

/**
 * The type that the user chose for a column.
 *
 * @param rounds whether a number with too many digits after the point is rounded, instead of
 *     failing
 * @param orNull whether a value that the type cannot hold becomes NULL, instead of failing
 */
public record TypeOverride(ColumnType type, boolean rounds, boolean orNull) {
  private static final String ROUND = " round";
  private static final String OR_NULL = " or null";

  @JsonCreator
  public static TypeOverride parse(String text) {
    String lowerCase = text.strip().toLowerCase(Locale.ROOT);
    boolean orNull = lowerCase.endsWith(OR_NULL);
    String rest = orNull ? removeSuffix(text, OR_NULL) : text;
    boolean rounds = rest.strip().toLowerCase(Locale.ROOT).endsWith(ROUND);
    ColumnType type = ColumnType.parse(rounds ? removeSuffix(rest, ROUND) : rest);
    if (rounds && (!type.isNumber() || type.equals(ColumnType.NUMERIC))) {
      throw new UsageException(
          "\"%s\" cannot round. Use int, long, float, double or decimal(P,S) with P up to 38, like \"decimal(18,4) round\""
              .formatted(text));
    }
    return new TypeOverride(type, rounds, orNull);
  }

  private static String removeSuffix(String text, String suffix) {
    return text.strip().substring(0, text.strip().length() - suffix.length());
  }

  @JsonValue
  @Override
  public String toString() {
    return type + (rounds ? ROUND : "") + (orNull ? OR_NULL : "");
  }
}
