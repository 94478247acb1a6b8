package dev.freshet.http.web;

import dev.freshet.FreshetException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One part of a page, or why it cannot be shown while the rest is. */
public record Attempt<T>(@Nullable T value, @Nullable String problem) {
  static <T> Attempt<T> of(Supplier<T> work) {
    try {
      return new Attempt<>(work.get(), null);
    } catch (FreshetException e) {
      return new Attempt<>(null, FreshetException.describe(e));
    }
  }
}
