package dev.freshet.definition;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.freshet.UsageException;
import org.jspecify.annotations.Nullable;

/**
 * The time without a successful update after which a dataset is stale.
 *
 * @param period null for {@code never}
 */
public record StaleAfter(@Nullable Period period) {
  @JsonCreator
  public static StaleAfter parse(String text) {
    try {
      return new StaleAfter(text.strip().equalsIgnoreCase("never") ? null : Period.parse(text));
    } catch (UsageException e) {
      throw new UsageException("\"" + text + "\" is neither never nor a period like 2h", e);
    }
  }

  @JsonValue
  @Override
  public String toString() {
    return period == null ? "never" : period.toString();
  }
}
