package dev.freshet.app;

import dev.freshet.definition.Definitions;

/** The definitions that the caller may see, in the form that {@code apply} takes. */
public final class Export {
  private final Freshet freshet;

  public Export(Freshet freshet) {
    this.freshet = freshet;
  }

  public Definitions run() {
    Guard guard = freshet.guard();
    return guard
        .visible()
        .without(connection -> false, folder -> false, name -> !guard.seesThrough(name));
  }
}
