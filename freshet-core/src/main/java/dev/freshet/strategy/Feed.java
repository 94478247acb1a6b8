package dev.freshet.strategy;

import dev.freshet.engine.Session;
import dev.freshet.store.Staging;
import dev.freshet.store.Version;
import java.util.Optional;

/** A dataset's source at one moment: all that differs between a database and files. */
interface Feed {
  /** Asks the source for its columns. */
  Work open(Session session, Staging staging, Meter meter, Optional<Version> current);

  OwnStrategy strategy(Work work);

  /** The state of an update at this moment, before it has a position. */
  State state(Work work, OwnStrategy strategy);
}
