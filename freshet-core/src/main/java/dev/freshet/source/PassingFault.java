package dev.freshet.source;

import dev.freshet.FreshetException;
import org.jspecify.annotations.Nullable;

/** A source's failure that may be gone at the next try, such as a lost connection or a deadlock. */
public final class PassingFault extends FreshetException {
  private static final long serialVersionUID = 1;

  public PassingFault(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
