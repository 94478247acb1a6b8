package dev.freshet.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.icegreen.greenmail.util.DummySSLServerSocketFactory;
import com.icegreen.greenmail.util.GreenMail;
import com.icegreen.greenmail.util.ServerSetup;
import com.icegreen.greenmail.util.ServerSetupTest;
import com.sun.net.httpserver.BasicAuthenticator;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.freshet.cli.Main;
import dev.freshet.definition.Json;
import dev.freshet.testbed.TestCertificate;
import dev.freshet.testing.Spawned;
import dev.freshet.testing.SqliteCase;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Notifications over TLS, from a process that trusts the test's certificate authority. */
class NotificationTlsTest extends SqliteCase {
  private static final String SECRET = "very-secret-token";
  private static final TestCertificate CERTIFICATE = TestCertificate.create("ip:127.0.0.1");

  @TempDir Path processDirectory;

  @BeforeEach
  void defineFailingDataset() {
    define("s.t: {connection: db, table: missing}");
  }

  @Test
  void httpsWebhookSendsUserInfoAsBasicAuthentication() throws Exception {
    List<String> accepted = new CopyOnWriteArrayList<>();
    HttpsServer server =
        HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.setHttpsConfigurator(new HttpsConfigurator(CERTIFICATE.createServerContext()));
    server
        .createContext(
            "/hook",
            exchange -> {
              try (exchange) {
                accepted.add(Json.MAPPER.readTree(exchange.getRequestBody()).get("text").asText());
                exchange.sendResponseHeaders(204, -1);
              }
            })
        .setAuthenticator(
            new BasicAuthenticator("hooks", StandardCharsets.UTF_8) {
              @Override
              public boolean checkCredentials(String user, String password) {
                return user.equals("ops@shop") && password.equals(SECRET + ":é+/");
              }
            });
    server.start();
    try {
      cli.apply(
          """
          notify:
            - webhook: 'https://ops%%40shop:%1$s:%%C3%%A9+%%2F@127.0.0.1:%2$d/hook'
            - webhook: 'https://ops%%40shop:not-%1$s@127.0.0.1:%2$d/hook'
            - webhook: 'https://ops%%40shop:%1$s:%%C3%%A9+%%2F@localhost:%2$d/hook'
          """
              .formatted(SECRET, server.getAddress().getPort()));

      assertThat(updateInTrustingProcess())
          .contains(
              "2: the webhook answered with status 401",
              "3: the webhook made no trusted TLS connection");
      assertThat(accepted).containsExactly("Freshet: s.t failed");
    } finally {
      server.stop(0);
    }
  }

  @Test
  void mailIsSentOverStartTlsAndTlsOnlyToTheCertifiedHost() throws Exception {
    System.setProperty(
        DummySSLServerSocketFactory.GREENMAIL_KEYSTORE_FILE_PROPERTY,
        CERTIFICATE.keyStore().toString());
    System.setProperty(
        DummySSLServerSocketFactory.GREENMAIL_KEYSTORE_PASSWORD_PROPERTY,
        TestCertificate.STORE_PASSWORD);
    GreenMail server =
        new GreenMail(
            new ServerSetup[] {
              ServerSetupTest.SMTP.dynamicPort().startTlsEnabled(true),
              ServerSetupTest.SMTPS.dynamicPort()
            });
    server.start();
    try {
      server.setUser("freshet@example.com", "freshet", SECRET);
      String login = "from: freshet@example.com, user: freshet, password: " + SECRET;
      cli.apply(
          """
          notify:
            - {email: starttls@example.com, smtp: {host: 127.0.0.1, port: %2$d, %1$s}}
            - {email: tls@example.com, smtp: {host: 127.0.0.1, port: %3$d, security: tls, %1$s}}
            - {email: other-host@example.com, smtp: {host: localhost, port: %2$d, %1$s}}
            - {email: other-host@example.com, smtp: {host: localhost, port: %3$d, security: tls, %1$s}}
            - {email: wrong@example.com, smtp: {host: 127.0.0.1, port: %2$d, %1$s-wrong}}
          """
              .formatted(login, server.getSmtp().getPort(), server.getSmtps().getPort()));

      assertThat(updateInTrustingProcess())
          .contains(
              "3: the mail server localhost made no trusted TLS connection",
              "4: the mail server localhost made no trusted TLS connection",
              "5: the mail server 127.0.0.1 refused the login");
      assertThat(server.getReceivedMessages())
          .extracting(mail -> mail.getHeader("To")[0])
          .containsExactlyInAnyOrder("starttls@example.com", "tls@example.com");
    } finally {
      server.stop();
    }
  }

  /**
   * Returns the standard error of a failing update, after checking that no output has the secret.
   */
  private String updateInTrustingProcess() throws IOException, InterruptedException {
    List<String> arguments = List.of("--home", cli.home().toString(), "update", "s.t", "--debug");
    try (Spawned update =
        Spawned.start(
            processDirectory, List.of(), CERTIFICATE.getTrustOptions(), Main.class, arguments)) {
      assertThat(update.process().waitFor()).isEqualTo(1);
      String errors = Files.readString(update.err());
      assertThat(
              List.of(
                  errors,
                  Files.readString(update.out()),
                  cli.json("status").toString(),
                  cli.ok("export").out(),
                  cli.ok("runs", "1", "--log").out()))
          .noneMatch(output -> output.contains(SECRET));
      return errors;
    }
  }
}
