package dev.freshet.source.jdbc.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.testbed.DatabaseServer;
import dev.freshet.testbed.MariaDbServer;
import dev.freshet.testbed.TestCertificate;
import dev.freshet.testing.Cli;
import dev.freshet.testing.Servers;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** URL parameters against one MariaDB server that offers TLS and one that does not. */
class MySqlTlsTest {
  private static final TestCertificate CERTIFICATE = TestCertificate.create("ip:127.0.0.1");
  private static DatabaseServer plaintextServer;
  private static DatabaseServer tlsServer;

  @TempDir Path directory;

  @BeforeAll
  static void startServers() {
    plaintextServer = Servers.mariadb();
    tlsServer = MariaDbServer.startWithTls(CERTIFICATE);
  }

  @AfterAll
  static void stopServer() {
    if (tlsServer != null) {
      tlsServer.close();
    }
  }

  @ParameterizedTest
  @CsvSource({
    "'', true",
    "ssl-mode=PREFERRED, true",
    "ssl-mode=REQUIRED, true",
    "useSSL=true&verifyServerCertificate=false, true",
    "ssl-ca=CA_FILE, true",
    "ssl_mode=VERIFY_IDENTITY&ssl_ca=CA_FILE, true",
    "sslMode=verify-full&serverSslCert=CA_FILE, true",
    "ssl-mode=DISABLED, false",
    "useSSL=false, false"
  })
  void encryptsWhenServerOffersTlsUnlessDisabled(String parameters, boolean encrypted) {
    assertThat(isEncrypted(getUrl(tlsServer, parameters))).isEqualTo(encrypted);
  }

  @Test
  void connectsInPlaintextWhenTlsIsNeitherOfferedNorRequired() {
    assertThat(isEncrypted(getUrl(plaintextServer, ""))).isFalse();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ssl-mode=REQUIRED",
        "SSLMODE=require",
        "sslMode=trust",
        "ssl=true",
        "usessl=TRUE",
        "requireSSL=true",
        "ssl-verify-server-cert",
        "ssl-ca=CA_FILE",
        "serverSslCert=CA_FILE",
        "tls-version=TLSv1.3",
        "ssl-mode=REQUIRED&sslMode=PREFERRED"
      })
  void refusesServerWithoutTlsWhenUrlRequiresIt(String parameters) {
    assertThat(getError(getUrl(plaintextServer, parameters)))
        .contains("requires TLS, but the server does not offer TLS");
  }

  @Test
  void verifiesAuthorityAndHostNameAsRequested() {
    String otherAuthority = "ssl-ca=" + TestCertificate.getLoopback().caFile();
    for (String parameters :
        List.of("ssl-mode=VERIFY_CA", "useSSL=true", "ssl-mode=REQUIRED&" + otherAuthority)) {
      assertThat(getError(getUrl(tlsServer, parameters)))
          .contains("server's certificate", "Set ssl-ca");
    }

    String otherHostName = getUrl(tlsServer, "ssl-ca=CA_FILE").replace("127.0.0.1", "localhost");
    assertThat(isEncrypted(otherHostName)).isTrue();
    assertThat(getError(otherHostName + "&ssl-mode=VERIFY_IDENTITY"))
        .contains("hostname verification failed");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ssl-mode=VERIFY_CA",
        "ssl-mode=VERIFY_IDENTITY",
        "useSSL=true",
        "ssl-mode=VERIFY_CA&deferCertificateValidation=true"
      })
  void sendsNoCredentialsToUnverifiedServer(String parameters) {
    String url = "mysql://unknown:wrong-password@127.0.0.1:" + tlsServer.port() + "/mysql?";
    assertThat(getError(url + parameters))
        .contains("server's certificate")
        .doesNotContain("Access denied");
    assertThat(getError(url + "ssl-mode=REQUIRED")).contains("Access denied");
  }

  @Test
  void verificationErrorNamesParametersToReplace() {
    String otherAuthority = "ssl-ca=" + TestCertificate.getLoopback().caFile();
    assertThat(getError(getUrl(tlsServer, otherAuthority + "&verifyServerCertificate=true")))
        .contains("replace ssl-ca and verifyServerCertificate with ssl-mode=REQUIRED");
  }

  @Test
  void appliesTlsModeOfOneHost() {
    String url =
        "jdbc:mariadb://address=(host=127.0.0.1)(port=%d)(%%s)/mysql?user=%s&password=%s"
            .formatted(tlsServer.port(), tlsServer.user(), tlsServer.password());
    assertThat(getError(url.formatted("sslMode=verify-full"))).contains("server's certificate");
    assertThat(getError(url.formatted("ssl-mode=REQUIRED")))
        .contains("no url parameter \"ssl-mode\"");
  }

  @ParameterizedTest
  @CsvSource({
    "tls=hunter2, no url parameter \"tls\"",
    "ssl-mod=REQUIRED, no url parameter \"ssl-mod\"",
    "ssl-mode=hunter2, ssl-mode must be DISABLED",
    "ssl=hunter2, ssl must be true or false",
    "ssl-cert=client.pem, set keyStore",
    "ssl-ca=/missing.crt, '\"/missing.crt\", the path in the url parameter ssl-ca'",
    "tls-version=TLSv1.1, tls-version must list TLS versions that Java enables: TLSv1.3",
    "useSSL=false&ssl-mode=REQUIRED, 'useSSL disables TLS, but ssl-mode asks for it'"
  })
  void refusesUnknownAndConflictingParameters(String parameters, String expected) {
    assertThat(getError(getUrl(tlsServer, parameters)))
        .contains(expected)
        .doesNotContain("hunter2");
  }

  @Test
  void plainUrlCompletesCachingSha2LoginWithUntrustedCertificate() throws Exception {
    try (CachingSha2Server server = new CachingSha2Server(CERTIFICATE)) {
      assertThat(getError("mysql://report:first-login@127.0.0.1:" + server.getPort() + "/shop"))
          .contains(CachingSha2Server.MESSAGE_AFTER_LOGIN);
      assertThat(server.getReceivedPassword()).isEqualTo("first-login");
    }
  }

  private static String getUrl(DatabaseServer server, String parameters) {
    return server.url("mysql").replace("mariadb:", "mysql:")
        + (parameters.isEmpty()
            ? ""
            : "?" + parameters.replace("CA_FILE", CERTIFICATE.caFile().toString()));
  }

  private boolean isEncrypted(String url) {
    update(url).expect(0);
    return new Cli(directory)
        .json("query", "select cipher <> '' as encrypted from s.session")
        .at("/0/encrypted")
        .asBoolean();
  }

  private String getError(String url) {
    return update(url).expect(1).json().at("/datasets/0/message").asText();
  }

  private Cli.Result update(String url) {
    Cli cli = new Cli(directory);
    cli.apply(
        """
        connections: {db: {url: '%s'}}
        datasets:
          s.session:
            connection: db
            retries: 0
            query: >
              select variable_value as cipher from information_schema.session_status
              where variable_name = 'Ssl_cipher'
        """
            .formatted(url));
    return cli.run("update", "s.session", "--json");
  }
}
