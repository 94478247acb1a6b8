package dev.freshet.testing;

import dev.freshet.testbed.DatabaseServer;
import dev.freshet.testbed.PgBouncerServer;

/** Starts a PgBouncer, or skips the test as {@link Servers} does where none is installed. */
public final class PgBouncers {
  private PgBouncers() {}

  public static DatabaseServer start(DatabaseServer backend, String... settings) {
    Servers.require(PgBouncerServer.isInstalled(), "PgBouncer", "pgbouncer");
    return PgBouncerServer.start(backend, settings);
  }
}
