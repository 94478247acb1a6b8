package dev.freshet.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.testing.Cli;
import dev.freshet.testing.Poll;
import dev.freshet.testing.Served.Client;
import dev.freshet.testing.Spawned;
import dev.freshet.testing.SqliteFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The command, in processes of its own. */
class ServeTest {
  @Test
  void twoServersFireAScheduleOnceAndStopCleanly(@TempDir Path directory) throws IOException {
    Cli cli = new Cli(directory);
    SqliteFile db = new SqliteFile(directory.resolve("shop.db"));
    db.execute(
        "create table orders (id integer primary key, total integer); insert into orders values (1,"
            + " 10)");
    cli.ok("sync", db.url());
    cli.apply("datasets: {shop.revenue: {view: select sum(total) as total from shop.orders}}");
    cli.ok("update", "shop");
    cli.ok("user", "add", "root", "--role", "admin");
    String token = cli.ok("token", "create", "root").out().strip();

    try (Spawned first = Spawned.start(directory, cli.home(), "UTC", "serve", "--port", "0");
        Spawned second = Spawned.start(directory, cli.home(), "UTC", "serve", "--port", "0")) {
      Client one = client(first).with("Authorization", "Bearer " + token);
      assertThat(client(second).get("/healthz").text()).isEqualTo("ok\n");
      assertThat(
              cli.run("serve", "--port", StringUtils.substringAfterLast(one.url(), ":"))
                  .expect(1)
                  .err())
          .contains("Cannot listen", "--port");

      db.execute("insert into orders values (2, 5)");
      cli.apply("folders: {shop: {schedules: [{name: twice, every: 1s, runs: 2}]}}");
      Poll.until(() -> one.query("from shop.revenue").json().at("/0/total").asInt() == 15);
      Poll.until(() -> cli.json("runs").size() >= 4);

      first.process().destroy();
      second.process().destroy();
      for (Spawned server : List.of(first, second)) {
        assertThat(server.finish()).doesNotContain("welcome");
        assertThat(Files.readString(server.err())).contains("Stopping").doesNotContain("Exception");
      }
    }
    assertThat(cli.json("runs").findValuesAsText("origin"))
        .filteredOn(origin -> origin.startsWith("schedule"))
        .hasSize(2);
  }

  private static Client client(Spawned server) throws IOException {
    Poll.until(() -> server.out().toFile().length() > 0);
    return new Client(
        StringUtils.substringAfterLast(Files.readString(server.out()).strip(), " at "), List.of());
  }
}
