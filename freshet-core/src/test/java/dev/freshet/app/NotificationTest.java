package dev.freshet.app;

import static dev.freshet.testing.Poll.until;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.icegreen.greenmail.util.GreenMail;
import com.icegreen.greenmail.util.ServerSetupTest;
import com.sun.net.httpserver.HttpServer;
import dev.freshet.definition.Json;
import dev.freshet.testing.SqliteCase;
import jakarta.mail.MessagingException;
import jakarta.mail.internet.MimeMessage;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class NotificationTest extends SqliteCase {
  private static final String SECRET = "very-secret-token";

  private final List<JsonNode> received = new CopyOnWriteArrayList<>();
  private volatile int answer = 200;
  private HttpServer receiver;

  @BeforeEach
  void listen() throws IOException {
    receiver = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    receiver.createContext(
        "/" + SECRET,
        exchange -> {
          try (exchange) {
            JsonNode body = Json.MAPPER.readTree(exchange.getRequestBody());
            int status = answer;
            if (status == 200) {
              received.add(body);
            }
            exchange.sendResponseHeaders(status, -1);
          }
        });
    receiver.start();
    define("s.t: {connection: db, table: t, stale_after: 1h}");
  }

  @AfterEach
  void stop() {
    receiver.stop(0);
  }

  @Test
  void commandsTellOfEachChangeOnceAndOfARunInOneMessage() {
    notifyWebhook("failed, recovered");
    define("s.u: {connection: db, table: t}");
    failure("s");
    failure("s");
    createTable();
    update("s.t");
    update("s.t");

    assertThat(texts()).containsExactly("Freshet: 2 datasets failed", "Freshet: s.t recovered");
    JsonNode first = received.get(0).at("/events/0");
    assertThat(first.get("event").asText()).isEqualTo("failed");
    assertThat(first.get("run").asInt()).isEqualTo(1);
    assertThat(first.get("message").asText()).startsWith("Cannot update s.t");
  }

  @Test
  void twoServersTellOfStalenessOnce() {
    notifyWebhook("stale, recovered");
    createTable();
    update("s.t");
    Clock later = Clock.offset(Clock.systemUTC(), Duration.ofHours(2));
    try (Freshet one = Freshet.open(cli.home());
        Freshet other = Freshet.open(cli.home());
        Service first = Service.start(one, later);
        Service second = Service.start(other, later)) {
      until(() -> !received.isEmpty());
      new Alerts(other, later).examineAging(other.definitions());
    }
    update("s.t");

    assertThat(texts()).containsExactly("Freshet: s.t became stale", "Freshet: s.t recovered");
  }

  @Test
  void refusedNoticeWaitsForTheNextTryAndNoErrorHasTheAddress() {
    notifyWebhook("");
    answer = 503;
    assertThat(cli.run("update", "s.t", "--debug").expect(1).err())
        .contains("the webhook answered with status 503")
        .doesNotContain(SECRET);
    assertThat(cli.json("status").get("undelivered").toString())
        .contains("503")
        .doesNotContain(SECRET);
    assertThat(cli.ok("export").out()).doesNotContain(SECRET);
    answer = 200;

    try (Freshet freshet = Freshet.open(cli.home());
        Service service =
            Service.start(freshet, Clock.offset(Clock.systemUTC(), Duration.ofMinutes(1)))) {
      until(() -> !received.isEmpty());
    }

    assertThat(texts()).containsExactly("Freshet: s.t failed");
    assertThat(cli.json("status").get("undelivered")).isEmpty();
  }

  @Test
  void mailNeedsTheRightLoginAndIsNeverSentInTheClearUnasked()
      throws IOException, MessagingException {
    GreenMail server = new GreenMail(ServerSetupTest.SMTP.dynamicPort().startTlsEnabled(false));
    server.start();
    try {
      server.setUser("freshet@example.com", "freshet", SECRET);
      String smtp =
          "host: 127.0.0.1, port: %d, from: freshet@example.com, user: freshet"
              .formatted(server.getSmtp().getPort());
      cli.apply(
          """
          notify:
            - {email: clear@example.com, smtp: {%1$s, password: %2$s}}
            - {email: wrong@example.com, smtp: {%1$s, password: not-%2$s, security: none}}
            - {email: team@example.com, smtp: {%1$s, password: %2$s, security: none}}
          """
              .formatted(smtp, SECRET));

      assertThat(cli.run("update", "s.t", "--debug").expect(1).err())
          .contains(
              "1: the mail server 127.0.0.1 does not offer STARTTLS",
              "2: the mail server 127.0.0.1 refused the login")
          .doesNotContain(SECRET);

      assertThat(server.getReceivedMessages()).hasSize(1);
      MimeMessage mail = server.getReceivedMessages()[0];
      assertThat(mail.getHeader("To")).containsExactly("team@example.com");
      assertThat(mail.getSubject()).isEqualTo("Freshet: s.t failed");
      assertThat(mail.getContent().toString()).contains("in run 1", "Cannot update s.t");
    } finally {
      server.stop();
    }
  }

  private void notifyWebhook(String events) {
    cli.apply(
        "notify: [{events: [%s], webhook: 'http://127.0.0.1:%d/%s'}]"
            .formatted(events, receiver.getAddress().getPort(), SECRET));
  }

  private void createTable() {
    db.execute("create table t (id integer primary key)");
  }

  private List<String> texts() {
    return received.stream().map(body -> body.get("text").asText()).toList();
  }
}
