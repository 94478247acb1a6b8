package dev.freshet.source.jdbc.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.cli.Main;
import dev.freshet.source.jdbc.Address;
import dev.freshet.testbed.DatabaseServer;
import dev.freshet.testbed.PostgresServer;
import dev.freshet.testbed.TestCertificate;
import dev.freshet.testing.Cli;
import dev.freshet.testing.PgBouncers;
import dev.freshet.testing.Servers;
import dev.freshet.testing.Spawned;
import dev.freshet.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** TLS, Unix-domain sockets, PgBouncer and the session's time zone, through the command line. */
class PostgresConnectionTest {
  private static final TestCertificate CERTIFICATE = TestCertificate.getLoopback();

  /** Only its command line sets its time zone, so no user can look that up. */
  private static PostgresServer server;

  @TempDir Path directory;
  private Cli cli;

  @BeforeAll
  static void startServer() throws SQLException {
    // Skips the class where PostgreSQL is not installed.
    Servers.postgres();
    server =
        PostgresServer.startWithTls(
            CERTIFICATE,
            "timezone=America/Los_Angeles",
            "log_timezone=UTC",
            "unix_socket_directories=.");
    try (Connection connection = server.connect("postgres")) {
      PostgresTestBase.execute(
          connection,
          """
          create view session as select timestamptz '2026-07-09 21:30-07'::date::text as day, ssl
            from pg_stat_ssl where pid = pg_backend_pid();
          create role reader login password 'reader-pw'; grant select on session to reader
          """);
    }
  }

  @AfterAll
  static void stopServer() {
    if (server != null) {
      server.close();
    }
  }

  @BeforeEach
  void createHome() {
    cli = new Cli(directory);
  }

  private static String getReaderUrl(String query) {
    return "postgresql://reader:reader-pw@127.0.0.1:" + server.port() + "/postgres" + query;
  }

  private Cli.Result sync(String url) {
    return cli.run("sync", url, "--into", "app", "--views");
  }

  private String readSession() {
    return cli.ok("query", "select day || ' ' || ssl from app.session", "--format", "csv")
        .out()
        .lines()
        .toList()
        .getLast();
  }

  @ParameterizedTest
  @CsvSource({
    "'', true",
    "?sslmode=disable, false",
    "?ssl=true&sslmode=require, true",
    "?sslMode=verify-full&sslrootcert=CA&channel_binding=require&connect_timeout=9, true",
    "?ssl=true&sslfactory=org.postgresql.ssl.NonValidatingFactory&target_session_attrs=read-write,"
        + " true"
  })
  void viewIsEvaluatedInServerTimeZone(String query, boolean encrypted) {
    sync(getReaderUrl(query.replace("CA", CERTIFICATE.caFile().toString()))).expect(0);

    assertThat(readSession()).isEqualTo("2026-07-09 " + encrypted);
  }

  @Test
  void queryUsesDateOrderOfDatabase() throws SQLException {
    String database = Servers.newDatabase(server);
    try (Connection connection = server.connect(database)) {
      PostgresTestBase.execute(
          connection,
          "alter database "
              + database
              + " set datestyle = 'SQL, DMY'; create view session as select"
              + " '03/11/2026'::text::date as day, 'parsed' ssl");
    }

    sync(server.url(database)).expect(0);

    assertThat(readSession()).isEqualTo("2026-11-03 parsed");
  }

  @Test
  void unknownTimeZoneIsRefusedUntilConfigured() {
    String url = getReaderUrl("?gssencmode=prefer");
    assertThat(sync(url).expect(1).err()).contains("cannot determine the time zone", "time_zone");

    for (String zone : List.of("Europe/Oslo", "Asia/Kolkata")) {
      cli.apply("connections: {app: {url: '%s', time_zone: '%s'}}".formatted(url, zone));
      cli.ok("update", "app");
      assertThat(readSession()).isEqualTo("2026-07-10 true");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "sslMode=verify-full&sslrootcert=",
        "sslmode=require&sslrootcert=",
        "sslrootcert=system&application_name="
      })
  void untrustedCertificateIsRefused(String query) {
    Path otherAuthority = TestCertificate.create("dns:other.test").caFile();

    assertThat(sync(getReaderUrl("?" + query + otherAuthority)).expect(1).err())
        .contains("TLS verification failed");
  }

  @ParameterizedTest
  @ValueSource(strings = {"sslMode=require", "ssl-mode=require", "requiressl=1", "ssl=true"})
  void serverWithoutTlsIsRefused(String query) {
    assertThat(sync(Servers.postgres().url("postgres") + "?" + query).expect(1).err())
        .contains("the server does not offer TLS");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ssl=true&sslmode=prefer | conflicting parameters ssl=true and sslmode=prefer
          sslmode=require&sslmode=disable | conflicting parameters sslmode=require and sslmode=disable
          sslmode=verify-full&ssl_mode=require | sslmode=verify-full and ssl_mode=require
          sslmode=allow&requiressl=1 | requiressl=1 and sslmode=allow
          sslmode=requir | parameter sslmode of app must be one of: disable, allow, prefer, require,
          sslmode= | parameter sslmode of app must be one of
          ssl-mode=REQUIRED | parameter ssl-mode of app must be one of
          ssl=1 | parameter ssl of app must be one of: true, false
          channel_binding=yes | parameter channel_binding of app must be one of
          channel_binding=require | channel_binding=require (or PGCHANNELBINDING) needs TLS
          channel_binding=require&sslmode=disable | channel_binding=require (or PGCHANNELBINDING) needs TLS
          """)
  void invalidOrConflictingTlsParameterIsNamed(String query, String expected) {
    Cli.Result result = sync(Servers.postgres().url("postgres") + "?" + query);

    assertThat(result.exitCode()).isNotZero();
    assertThat(result.err()).contains(expected);
  }

  @Test
  void unknownParameterIsRefused() {
    Cli.Result result = sync(getReaderUrl("?sslmod=require"));

    assertThat(result.exitCode()).isNotZero();
    assertThat(result.err()).contains("\"sslmod\"", "sslmode").doesNotContain("reader-pw");
  }

  @Test
  void environmentVariableRequiresTls() throws IOException {
    List<String> arguments =
        List.of("--home", cli.home().toString(), "sync", Servers.postgres().url("postgres"));
    try (Spawned process =
        Spawned.start(
            directory, List.of("env", "PGSSLMODE=require"), List.of(), Main.class, arguments)) {
      assertThat(process.process().onExit().join().exitValue()).isEqualTo(1);
      assertThat(Files.readString(process.err())).contains("the server does not offer TLS");
    }
  }

  @Test
  void environmentIsHonoredOrRefusedAndTravelsWithShares() {
    Address address = new Address("shop", "jdbc:postgresql://127.0.0.1/db", null, null);
    String shared = PostgresUrl.parse(address, Map.of("PGSSLMODE", "verify-full")).format();
    Address onExecutor = new Address("shop", shared, null, null);

    assertThat(PostgresUrl.parse(onExecutor, Map.of("PGSSLMODE", "disable")).parameters())
        .isEqualTo(Map.of("sslmode", "verify-full"));
    assertThatThrownBy(() -> PostgresUrl.parse(address, Map.of("PGSSLCRL", "revoked.crl")))
        .hasMessageContaining("PGSSLCRL");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void connectsOverUnixSocket(boolean asParameter) {
    String socketDirectory;
    try (TestDatabase database = TestDatabase.on(server)) {
      socketDirectory = database.rows("show data_directory").getFirst();
    }
    String location =
        asParameter
            ? "/postgres?host=" + socketDirectory + "&port=" + server.port()
            : socketDirectory.replace("/", "%2F") + ":" + server.port() + "/postgres";

    sync("postgresql://reader:reader-pw@" + location).expect(0);

    assertThat(readSession()).isEqualTo("2026-07-09 false");
  }

  @Test
  void missingUnixSocketIsNamed() {
    assertThat(sync("postgresql://reader@/postgres?host=" + directory).expect(1).err())
        .contains(directory + "/.s.PGSQL.5432");
  }

  @Test
  void urlWithoutSchemeSuggestsOne() {
    assertThat(sync("127.0.0.1:" + server.port() + "/postgres").err())
        .contains("postgresql://")
        .doesNotContain("SQLite");
  }

  @Test
  void mirrorsManyTablesThroughPgBouncer() throws SQLException {
    String database = Servers.newDatabase(server);
    try (DatabaseServer pooler =
            PgBouncers.start(server, "default_pool_size=3", "server_round_robin=1");
        Connection connection = server.connect(database)) {
      for (int i = 0; i < 40; i++) {
        PostgresTestBase.execute(
            connection,
            "create table t%1$d (id int primary key); insert into t%1$d values (%1$d)"
                .formatted(i));
      }
      PostgresTestBase.execute(
          connection,
          "create view session as select current_setting('timezone') as day, 'pooled' ssl");
      sync(pooler.url(database)).expect(0);
      PostgresTestBase.execute(connection, "insert into t39 values (3)");
      sync(pooler.url(database)).expect(0);
    }

    assertThat(cli.ok("query", "select sum(id) from app.t39", "--format", "csv").out())
        .contains("42");
    assertThat(readSession()).isEqualTo("America/Los_Angeles pooled");
  }
}
