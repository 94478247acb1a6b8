package dev.freshet.suite;

import static dev.freshet.testing.Vendor.MARIADB;
import static dev.freshet.testing.Vendor.POSTGRES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.testbed.PostgresServer;
import dev.freshet.testing.Relay;
import dev.freshet.testing.TestDatabase;
import java.io.IOException;
import java.net.URI;

/** A source that goes away in the middle of a read. */
class SourceFaultTest extends EndToEnd {
  @On({POSTGRES, MARIADB})
  void connectionThatIsCutOrStalledChangesNothing() throws IOException {
    URI server = URI.create(source.url().substring("jdbc:".length()));
    // A request to cancel stalls too.
    String impatient = vendor == POSTGRES ? "?cancelSignalTimeout=1" : "?connectTimeout=1500";
    try (Relay relay = new Relay(server.getPort())) {
      cli.apply(
          "connections: {shop: {%s}}"
              .formatted(
                  source
                      .settings()
                      .replace(
                          source.url(),
                          source.url().replace(":" + server.getPort(), ":" + relay.port())
                              + impatient)));
      loadThenChange(source, 20_000);
      relay.after(200_000, relay::cut);
      assertFailsAndChangesNothing("shop");
      define("t", "table: t", "timeout: 2s");
      relay.after(200_000, relay::stall);
      assertFailsAndChangesNothing("timeout of 2s");
      relay.cut();
      define("t", "table: t", "retries: 1");
      relay.after(200_000, relay::cut);
      assertThat(summary(update("t"))).isEqualTo("detect +0 ~20000 -0");
      cli.ok("verify", "sales.t");
    }
  }

  @On(POSTGRES)
  void serverThatRestartsChangesNothing() throws IOException {
    try (PostgresServer server = PostgresServer.start();
        Relay relay = new Relay(server.port())) {
      try (TestDatabase own = TestDatabase.on(server)) {
        cli.apply(
            "connections: {shop: {%s}}"
                .formatted(own.settings().replace(":" + server.port(), ":" + relay.port())));
        // More than the sockets' buffers hold, so that the server is still sending.
        loadThenChange(own, 150_000);
      }
      relay.after(200_000, server::restart);
      assertFailsAndChangesNothing("shop");
      assertThat(update("t").get("rows").asInt()).isEqualTo(150_000);
      cli.ok("verify", "sales.t");
    }
  }

  private void loadThenChange(TestDatabase database, int rows) {
    database.execute(
        "create table t (id int primary key, v int, pad text)",
        "insert into t select n, 0, repeat('x', 200) from " + vendor.series(rows));
    load("t", "table: t");
    database.execute("update t set v = 1");
  }

  private void assertFailsAndChangesNothing(String cause) {
    assertThat(refusal("t")).contains(cause);
    assertThat(select("select max(v) from sales.t")).containsExactly("0");
    assertThat(cli.json("history", "sales.t")).hasSize(1);
  }
}
