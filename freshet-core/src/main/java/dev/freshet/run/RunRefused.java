package dev.freshet.run;

import dev.freshet.BusyException;

/** The queue is full, or takes no more runs. Nothing was started or recorded. */
public final class RunRefused extends BusyException {
  private static final long serialVersionUID = 1;

  RunRefused(String why) {
    super("Cannot start a run: " + why + ". Try again later");
  }
}
