package dev.freshet.testbed;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** The life of a server process; each database fills in its own commands. */
abstract sealed class LocalServer implements DatabaseServer
    permits PostgresServer, PgBouncerServer, MariaDbServer {
  static final String HOST = "127.0.0.1";
  private static final int PORT_ATTEMPTS = 3;
  private static final Duration START_TIMEOUT = Duration.ofMinutes(2);
  private static final Duration POLL_INTERVAL = Duration.ofMillis(25);

  final ServerDirectory directory;
  private final String scheme;
  private final String systemDatabase;
  private final Installation installation;
  private final String password;
  private volatile int port;
  private @Nullable Process process;
  private List<String> settings = List.of();

  LocalServer(String scheme, String systemDatabase, Installation installation) {
    this(
        scheme, systemDatabase, installation, "pw" + UUID.randomUUID().toString().replace("-", ""));
  }

  LocalServer(String scheme, String systemDatabase, Installation installation, String password) {
    this.password = password;
    this.scheme = scheme;
    this.systemDatabase = systemDatabase;
    this.installation = installation;
    this.directory = new ServerDirectory("freshet-" + scheme + "-");
  }

  /** Creates the data directory. */
  abstract void initialize() throws IOException;

  /** Runs the server in the foreground, on {@link #port()}. */
  abstract List<String> command(List<String> settings) throws IOException;

  /** Makes the server exit without waiting for its clients. */
  abstract void stop(Process server) throws IOException;

  final synchronized void launch(String... settings) {
    Runtime.getRuntime().addShutdownHook(new Thread(this::close));
    try {
      this.settings = List.of(settings);
      initialize();
      // Another process can take a free port before the server binds it.
      for (int attempt = 0; attempt < PORT_ATTEMPTS; attempt++) {
        port = freePort();
        process = directory.start(command(this.settings));
        if (becomesReady(process)) {
          return;
        }
      }
      throw new IOException("it exited:\n" + directory.log());
    } catch (IOException e) {
      close();
      throw new IllegalStateException("Cannot start " + scheme + ": " + e.getMessage(), e);
    }
  }

  @Override
  public synchronized void restart() {
    try {
      Process old = Objects.requireNonNull(process);
      stop(old);
      old.onExit().join();
      process = directory.start(command(settings));
      if (!becomesReady(process)) {
        throw new IOException("it exited:\n" + directory.log());
      }
    } catch (IOException e) {
      throw new IllegalStateException("Cannot restart " + scheme + ": " + e.getMessage(), e);
    }
  }

  private boolean becomesReady(Process server) throws IOException {
    Instant deadline = Instant.now().plus(START_TIMEOUT);
    while (server.isAlive()) {
      try {
        connect(systemDatabase).close();
        return true;
      } catch (SQLException e) {
        if (Instant.now().isAfter(deadline)) {
          throw new IOException("it accepts no connection:\n" + directory.log(), e);
        }
        LockSupport.parkNanos(POLL_INTERVAL.toNanos());
      }
    }
    return false;
  }

  private static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }

  @Override
  public String jdbcUrl(String db) {
    return "jdbc:" + scheme + "://" + HOST + ":" + port + "/" + db;
  }

  @Override
  public String url(String db) {
    return scheme + "://" + user() + ":" + password + "@" + HOST + ":" + port + "/" + db;
  }

  @Override
  public String user() {
    return "tester";
  }

  @Override
  public String password() {
    return password;
  }

  @Override
  public int port() {
    return port;
  }

  @Override
  public void createDatabase(String name) {
    try (Connection connection = connect(systemDatabase);
        Statement statement = connection.createStatement()) {
      String quote = connection.getMetaData().getIdentifierQuoteString();
      statement.execute("create database " + quote + name.replace(quote, quote + quote) + quote);
    } catch (SQLException e) {
      throw new IllegalStateException("Cannot create database " + name + ": " + e.getMessage(), e);
    }
  }

  @Override
  public Connection connect(String db) throws SQLException {
    return DriverManager.getConnection(jdbcUrl(db), user(), password);
  }

  @Override
  public Path program(String name) {
    return installation.program(name);
  }

  @Override
  public synchronized void close() {
    if (process != null && process.isAlive()) {
      try {
        stop(process);
      } catch (IOException e) {
        process.destroyForcibly();
      }
      process.onExit().join();
    }
    directory.close();
  }
}
