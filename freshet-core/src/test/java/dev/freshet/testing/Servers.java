package dev.freshet.testing;

import dev.freshet.testbed.DatabaseServer;
import dev.freshet.testbed.MariaDbServer;
import dev.freshet.testbed.PostgresServer;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Assumptions;

/**
 * The servers that all tests of a JVM share. Each starts on first use and stops with the JVM.
 * Asking for one that is not installed skips the test, or fails it under {@code CI=true}.
 */
public final class Servers {
  private static final AtomicInteger DATABASES = new AtomicInteger();
  private static DatabaseServer postgres;
  private static DatabaseServer mariadb;

  private Servers() {}

  /** Autovacuum is off, so that only a test freezes or moves its rows. */
  public static synchronized DatabaseServer postgres() {
    if (postgres == null) {
      require(PostgresServer.isInstalled(), "PostgreSQL", "postgresql");
      postgres = PostgresServer.start("autovacuum=off");
    }
    return postgres;
  }

  public static synchronized DatabaseServer mariadb() {
    if (mariadb == null) {
      require(MariaDbServer.isInstalled(), "MariaDB", "mariadb-server");
      mariadb = MariaDbServer.start();
    }
    return mariadb;
  }

  /** Creates an empty database, and returns its name. */
  public static String newDatabase(DatabaseServer server) {
    String name = "shop" + DATABASES.incrementAndGet();
    server.createDatabase(name);
    return name;
  }

  static void require(boolean installed, String product, String debianPackage) {
    if (installed) {
      return;
    }
    String reason =
        "%s is not installed (on Debian: apt-get install %s)".formatted(product, debianPackage);
    if (Boolean.parseBoolean(System.getenv("CI"))) {
      Assertions.fail(reason + ", and under CI=true no suite may be skipped");
    }
    Assumptions.abort(reason);
  }
}
