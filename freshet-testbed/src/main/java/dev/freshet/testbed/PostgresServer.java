package dev.freshet.testbed;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** The newest PostgreSQL that is installed, with SCRAM passwords and the C collation. */
public final class PostgresServer extends LocalServer {
  private static final Installation INSTALLATION =
      new Installation("postgresql", debianDirectories());

  private static final Duration REPLAY_TIMEOUT = Duration.ofSeconds(60);

  private final @Nullable PostgresServer primary;

  private PostgresServer() {
    super("postgresql", "postgres", INSTALLATION);
    this.primary = null;
  }

  private PostgresServer(PostgresServer primary) {
    super("postgresql", "postgres", INSTALLATION, primary.password());
    this.primary = primary;
  }

  public static boolean isInstalled() {
    return INSTALLATION.has("initdb", "postgres", "pg_ctl");
  }

  /** Each setting is {@code name=value}, as in postgresql.conf, and overrides the defaults. */
  public static PostgresServer start(String... settings) {
    PostgresServer server = new PostgresServer();
    server.launch(settings);
    return server;
  }

  /** Like {@link #start}, for a server that offers TLS with {@code certificate}. */
  public static PostgresServer startWithTls(TestCertificate certificate, String... settings) {
    PostgresServer server = new PostgresServer();
    List<String> all = new ArrayList<>(List.of(settings));
    try {
      Path key = server.directory.write("server.key", certificate.privateKeyPem());
      Files.setPosixFilePermissions(key, PosixFilePermissions.fromString("rw-------"));
      Path chain = server.directory.write("server.crt", certificate.certificatePem());
      all.addAll(List.of("ssl=on", "ssl_key_file=" + key, "ssl_cert_file=" + chain));
    } catch (IOException e) {
      server.close();
      throw new UncheckedIOException(e);
    }
    server.launch(all.toArray(String[]::new));
    return server;
  }

  /** Starts a streaming standby of this server, which has the same databases and accounts. */
  public PostgresServer startStandby(String... settings) {
    PostgresServer standby = new PostgresServer(this);
    standby.launch(settings);
    standby.waitUntil("exists (select from pg_stat_wal_receiver where status = 'streaming')");
    return standby;
  }

  /** On a standby, waits until all that its primary has committed is replayed. */
  public void waitForReplay() {
    waitUntil("pg_last_wal_replay_lsn() >= '" + getPrimaryPosition() + "'");
  }

  /**
   * On a standby, waits until all that its primary has committed is received, even while paused.
   */
  public void waitForReceipt() {
    waitUntil("pg_last_wal_receive_lsn() >= '" + getPrimaryPosition() + "'");
  }

  /** On a standby, stops replay. WAL is still received. */
  public void pauseReplay() {
    queryValue("pg_wal_replay_pause()");
    waitUntil("pg_get_wal_replay_pause_state() = 'paused'");
  }

  /** On a standby, resumes replay and waits until it has caught up. */
  public void resumeReplay() {
    queryValue("pg_wal_replay_resume()");
    waitForReplay();
  }

  /** The WAL position up to which the primary has flushed, which covers every commit. */
  private String getPrimaryPosition() {
    return Objects.requireNonNull(primary, "the server is not a standby")
        .queryValue("pg_current_wal_flush_lsn()");
  }

  private void waitUntil(String condition) {
    Instant deadline = Instant.now().plus(REPLAY_TIMEOUT);
    while (!"t".equals(queryValue(condition))) {
      if (Instant.now().isAfter(deadline)) {
        throw new IllegalStateException("Timed out waiting for " + condition);
      }
      LockSupport.parkNanos(Duration.ofMillis(20).toNanos());
    }
  }

  private String queryValue(String expression) {
    try (Connection connection = connect("postgres");
        Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery("select " + expression)) {
      result.next();
      return result.getString(1);
    } catch (SQLException e) {
      throw new IllegalStateException("Cannot select " + expression + ": " + e.getMessage(), e);
    }
  }

  @Override
  void initialize() throws IOException {
    if (primary != null) {
      directory.run(
          List.of(
              program("pg_basebackup").toString(),
              dataOption(),
              "--dbname=" + primary.url("postgres"),
              "--write-recovery-conf",
              "--checkpoint=fast",
              "--no-sync"));
      return;
    }
    directory.run(
        List.of(
            program("initdb").toString(),
            dataOption(),
            "--username=" + user(),
            "--pwfile=" + directory.write("password", password()),
            "--auth=scram-sha-256",
            "--encoding=UTF8",
            "--locale=C",
            "--no-sync"));
  }

  @Override
  List<String> command(List<String> settings) {
    List<String> command =
        new ArrayList<>(
            List.of(
                program("postgres").toString(),
                "-D",
                directory.resolve("data").toString(),
                "--listen_addresses=" + HOST,
                "--port=" + port(),
                "--unix_socket_directories=",
                "--timezone=UTC",
                "--fsync=off",
                "--full_page_writes=off"));
    settings.forEach(setting -> command.add("--" + setting));
    return command;
  }

  @Override
  void stop(Process server) throws IOException {
    // SIGTERM would wait for clients, and SIGKILL would leak shared memory.
    directory.run(
        List.of(program("pg_ctl").toString(), "stop", dataOption(), "--mode=immediate", "-W"));
  }

  private String dataOption() {
    return "--pgdata=" + directory.resolve("data");
  }

  private static List<Path> debianDirectories() {
    File[] versions = new File("/usr/lib/postgresql").listFiles(f -> f.getName().matches("\\d+"));
    return Arrays.stream(Objects.requireNonNullElse(versions, new File[0]))
        .sorted(Comparator.comparingInt((File f) -> Integer.parseInt(f.getName())).reversed())
        .map(version -> version.toPath().resolve("bin"))
        .toList();
  }
}
