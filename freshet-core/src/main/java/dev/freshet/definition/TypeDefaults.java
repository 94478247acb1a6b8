package dev.freshet.definition;

import com.fasterxml.jackson.annotation.JsonInclude;
import org.jspecify.annotations.Nullable;

/**
 * The stored types of a connection's columns that no dataset's {@code types} names.
 *
 * @param numeric for numbers whose declared type does not fit a decimal of 38 digits
 * @param array for arrays
 */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record TypeDefaults(@Nullable TypeOverride numeric, @Nullable TypeOverride array) {
  public static final TypeDefaults NONE = new TypeDefaults(null, null);
}
