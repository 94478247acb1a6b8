package dev.freshet.strategy;

import dev.freshet.FreshetException;

/** Refuses an update that would discard data. With {@link UpdateOptions#force} it goes ahead. */
public final class ForceRequired extends FreshetException {
  private static final long serialVersionUID = 1;

  public ForceRequired(String message) {
    super(message);
  }
}
