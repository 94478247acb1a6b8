package dev.freshet.source.jdbc.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.freshet.cli.Main;
import dev.freshet.testing.Cli;
import dev.freshet.testing.Spawned;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Signals to a command whose query is running on the server, and the commands that wait for it. */
class SignalTest extends PostgresTestBase {
  private static final String SLEEPING_QUERY =
      "select 1 from pg_stat_activity where datname = current_database() and wait_event ="
          + " 'PgSleep'";

  @TempDir Path workDirectory;
  private Cli cli;

  @BeforeEach
  void defineDataset() {
    execute("create table delay as select 0 seconds");
    cli = new Cli(workDirectory);
    cli.apply(
        """
        connections: {db: {url: '%s', max_connections: 1}}
        datasets:
          s.slow: {connection: db, query: 'select count(*) n from delay, pg_sleep(seconds)'}
          s.fast: {connection: db, table: delay}
        """
            .formatted(server.url(database)));
    cli.ok("update", "s.slow");
    execute("update delay set seconds = 300");
  }

  private Spawned startCommand(String... arguments) {
    return closeLater(Spawned.start(workDirectory, cli.home(), "UTC", arguments));
  }

  /** Without the server's own check of the connection, only a cancellation ends the query. */
  @ParameterizedTest
  @ValueSource(strings = {"update", "verify"})
  void sigtermCancelsSourceQuery(String command) throws IOException {
    execute("alter database " + database + " set client_connection_check_interval = '1h'");
    closeLater(() -> execute("alter database " + database + " reset all"));
    Spawned spawned = startCommand(command, "s.slow");
    awaitRow(SLEEPING_QUERY);

    spawned.process().destroy();

    assertThat(spawned.process().onExit().join().exitValue()).isEqualTo(143);
    awaitRow("select 1 where not exists (" + SLEEPING_QUERY + ")");
    if (command.equals("update")) {
      assertThat(cli.json("runs").findValuesAsText("state")).startsWith("cancelled");
      assertThat(Files.readString(spawned.out())).contains("cancelled");
    }
  }

  @Test
  void serverEndsQueryOfKilledClient() {
    assumeTrue(strings("select version()").getFirst().contains("-linux"));
    Spawned spawned = startCommand("update", "s.slow");
    awaitRow(SLEEPING_QUERY);

    spawned.close();

    awaitRow("select 1 where not exists (" + SLEEPING_QUERY + ")");
  }

  @ParameterizedTest
  @ValueSource(strings = {"discover db", "sync db", "update s.fast"})
  void commandReportsWaitForConnectionSlot(String command) {
    Spawned update = startCommand("update", "s.slow");
    awaitRow(SLEEPING_QUERY);
    StringWriter err =
        new StringWriter() {
          @Override
          public void flush() {
            if (toString().contains("Waiting for")) {
              update.process().destroy();
            }
          }
        };

    int exitCode =
        Main.run(
            new String[] {
              "--home", cli.home().toString(), command.split(" ", -1)[0], command.split(" ", -1)[1]
            },
            new StringWriter(),
            err);

    assertThat(err.toString())
        .contains("Waiting for a free connection to db (max_connections is 1).");
    assertThat(exitCode).isZero();
  }
}
