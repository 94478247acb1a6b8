package dev.freshet.testbed;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** PgBouncer in transaction mode, in front of every database of one server. */
public final class PgBouncerServer extends LocalServer {
  private static final Installation INSTALLATION =
      new Installation("pgbouncer", List.of(Path.of("/usr/sbin")));

  private final DatabaseServer backend;

  private PgBouncerServer(DatabaseServer backend) {
    super("postgresql", "postgres", INSTALLATION, backend.password());
    this.backend = backend;
  }

  public static boolean isInstalled() {
    return INSTALLATION.has("pgbouncer");
  }

  /** Each setting is {@code name=value}, as in pgbouncer.ini. */
  public static PgBouncerServer start(DatabaseServer backend, String... settings) {
    PgBouncerServer server = new PgBouncerServer(backend);
    server.launch(settings);
    return server;
  }

  @Override
  void initialize() throws IOException {
    directory.write("users", "\"%s\" \"%s\"%n".formatted(user(), password()));
  }

  @Override
  List<String> command(List<String> settings) throws IOException {
    String configuration =
        """
        [databases]
        * = host=%1$s port=%2$d
        [pgbouncer]
        listen_addr = %1$s
        listen_port = %3$d
        unix_socket_dir =
        auth_type = scram-sha-256
        auth_file = %4$s
        pool_mode = transaction
        %5$s
        """
            .formatted(
                HOST,
                backend.port(),
                port(),
                directory.resolve("users"),
                String.join("\n", settings));
    return List.of(
        program("pgbouncer").toString(),
        directory.write("pgbouncer.ini", configuration).toString());
  }

  @Override
  void stop(Process server) {
    server.destroyForcibly();
  }
}
