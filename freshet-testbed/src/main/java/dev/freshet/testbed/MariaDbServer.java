package dev.freshet.testbed;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The installed MariaDB, in utf8mb4, with packets of up to 256 MB. */
public final class MariaDbServer extends LocalServer {
  private static final Installation INSTALLATION =
      new Installation("mariadb-server", List.of(Path.of("/usr/sbin"), Path.of("/usr/bin")));

  private @Nullable TestCertificate certificate;

  private MariaDbServer() {
    super("mariadb", "mysql", INSTALLATION);
  }

  public static boolean isInstalled() {
    return INSTALLATION.has("mariadb-install-db", "mariadbd");
  }

  /** Each setting is {@code name=value}, as in my.cnf, and overrides the defaults. */
  public static MariaDbServer start(String... settings) {
    MariaDbServer server = new MariaDbServer();
    server.launch(settings);
    return server;
  }

  /** Like {@link #start}, for a server that offers TLS with {@code certificate}. */
  public static MariaDbServer startWithTls(TestCertificate certificate, String... settings) {
    MariaDbServer server = new MariaDbServer();
    server.certificate = certificate;
    server.launch(settings);
    return server;
  }

  @Override
  public Connection connect(String db) throws SQLException {
    return DriverManager.getConnection(jdbcUrl(db) + "?sslMode=disable", user(), password());
  }

  @Override
  void initialize() throws IOException {
    directory.run(commandLine("mariadb-install-db", "--skip-test-db"));
  }

  @Override
  List<String> command(List<String> settings) throws IOException {
    String account =
        "grant all on *.* to '%s'@'%%' identified by '%s' with grant option;\n"
            .formatted(user(), password());
    List<String> command =
        commandLine(
            "mariadbd",
            "--bind-address=" + HOST,
            "--port=" + port(),
            "--socket=" + directory.resolve("socket"),
            "--init-file=" + directory.write("account.sql", account),
            "--character-set-server=utf8mb4",
            "--default-time-zone=+00:00",
            "--max-allowed-packet=256M");
    if (certificate == null) {
      command.add("--skip-ssl");
    } else {
      command.add("--ssl-cert=" + directory.write("server.crt", certificate.certificatePem()));
      command.add("--ssl-key=" + directory.write("server.key", certificate.privateKeyPem()));
    }
    settings.forEach(setting -> command.add("--" + setting));
    return command;
  }

  @Override
  void stop(Process server) {
    server.destroyForcibly();
  }

  private List<String> commandLine(String program, String... options) {
    List<String> command =
        new ArrayList<>(
            List.of(
                program(program).toString(),
                "--no-defaults",
                "--datadir=" + directory.resolve("data"),
                // A starting server deletes the temporary tables that it finds, another's too.
                "--tmpdir=" + directory.resolve(""),
                "--skip-name-resolve",
                "--debug-no-sync",
                "--innodb-flush-method=nosync",
                "--innodb-flush-log-at-trx-commit=0",
                "--innodb-doublewrite=0",
                "--innodb-log-file-size=32M"));
    command.addAll(List.of(options));
    return command;
  }
}
