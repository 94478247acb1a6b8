package dev.freshet.care;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.testing.Cli;
import dev.freshet.testing.Poll;
import dev.freshet.testing.Served;
import dev.freshet.testing.Servers;
import dev.freshet.testing.Spawned;
import dev.freshet.testing.TestDatabase;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ShutdownTest {
  @ParameterizedTest
  @ValueSource(ints = {0, 12})
  void runCommitsAfterSigterm(int earlierUpdateCount, @TempDir Path directory) throws IOException {
    Cli cli = new Cli(directory);
    try (TestDatabase source = TestDatabase.on(Servers.postgres())) {
      source.execute("create table orders (id int primary key)");
      cli.apply(
          "connections: {db: {%s}}\ndatasets: {s.orders: {connection: db, table: orders}}"
              .formatted(source.settings()));
      // After ten commits, each one also deletes a metadata file.
      for (int i = 0; i < earlierUpdateCount; i++) {
        cli.ok("update", "s.orders", "--full");
      }
      cli.ok("user", "add", "admin", "--role", "admin");
      String token = cli.ok("token", "create", "admin").out().strip();

      try (Spawned server = Spawned.start(directory, cli.home(), "UTC", "serve", "--port", "0");
          TestDatabase writer = source.transaction()) {
        Poll.until(() -> findUrl(server).isPresent());
        Served.Client client =
            new Served.Client(
                findUrl(server).orElseThrow(), List.of("Authorization", "Bearer " + token));
        writer.execute("lock table orders", "insert into orders values (7)");
        client.post("runs", "{'targets': ['s.orders']}").expect(202);
        Poll.until(
            () ->
                !source
                    .rows(
                        "select 1 from pg_locks where not granted and relation ="
                            + " 'orders'::regclass")
                    .isEmpty());

        server.process().destroy();
        Poll.until(() -> readOutput(server).contains("Stopping"));
        writer.execute("commit");

        server.finish();
        assertThat(readOutput(server)).doesNotContain("Exception");
      }
      assertThat(cli.json("runs").at("/0/state").asText()).isEqualTo("succeeded");
      assertThat(cli.ok("query", "from s.orders", "--format", "csv").out().lines())
          .containsExactly("id", "7");
    }
  }

  private static Optional<String> findUrl(Spawned server) {
    return Pattern.compile("(http://127\\.0\\.0\\.1:\\d+)\\s")
        .matcher(readOutput(server))
        .results()
        .findFirst()
        .map(match -> match.group(1));
  }

  private static String readOutput(Spawned server) {
    try {
      return Files.readString(server.out()) + Files.readString(server.err());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
