package dev.freshet.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.testing.Cli;
import dev.freshet.testing.Served;
import dev.freshet.testing.Served.Client;
import dev.freshet.testing.Served.Reply;
import java.io.IOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SignInTest {
  private static final String PASSWORD = "correct-horse";

  private Cli cli;
  private Served served;
  private String link;
  private Reply welcomed;

  @BeforeEach
  void createAdmin(@TempDir Path directory) {
    cli = new Cli(directory);
    served = new Served(cli, Limits.DEFAULT, URI.create("https://freshet.example.com"));
    link = served.setupLink().orElseThrow();
    welcomed = welcome("root").expect(303);
  }

  @AfterEach
  void stop() {
    served.close();
  }

  @Test
  void theFirstLinkWorksOnceAndNoSecretIsStored() throws IOException {
    assertThat(link).startsWith("https://freshet.example.com/welcome?key=");
    assertThat(welcome("second").expect(403).text()).contains("has been used");
    assertThat(welcomed.header("Set-Cookie")).contains("HttpOnly", "Secure", "SameSite=Lax");
    try (Stream<Path> files = Files.walk(cli.home())) {
      for (Path file :
          files.filter(it -> it.getFileName().toString().startsWith("registry.db")).toList()) {
        assertThat(Files.readString(file, StandardCharsets.ISO_8859_1))
            .doesNotContain(PASSWORD, key(), StringUtils.substringAfter(cookie(welcomed), "="));
      }
    }
  }

  @Test
  void aSessionChangesNothingFromAnotherPageAndEndsAtSignOut() {
    Client browser = served.nobody().with("Cookie", cookie(welcomed));
    Client page =
        browser.with(
            Gate.CSRF_HEADER,
            StringUtils.substringBetween(browser.get("/").text(), "data-csrf=\"", "\""));
    String project = "{'name': 'study'}";
    browser.post("projects", project).error(403);
    page.with("Sec-Fetch-Site", "same-site").post("projects", project).error(403);
    page.with("Origin", "https://other.example.com").post("projects", project).error(403);
    signIn(served.nobody().with("Origin", "https://other.example.com"), "root", PASSWORD)
        .expect(403);
    assertThat(browser.get("folders").json()).isEmpty();
    page.with("Origin", "https://freshet.example.com").post("projects", project).json();

    page.form("/logout", "").expect(303);
    browser.get("me").error(401);
  }

  @Test
  void wrongPasswordsAreLimitedAndAResetEndsSessions() {
    Client nobody = served.nobody();
    Reply session =
        nobody
            .form("/login", "name=ROOT&next=//other.example.com&password=" + PASSWORD)
            .expect(303);
    assertThat(session.header("Location")).isEqualTo("/");
    assertThat(signIn(nobody, "unknown", "wrong").expect(403).text()).contains("do not match");

    List<Integer> statuses =
        Stream.generate(
                () ->
                    CompletableFuture.supplyAsync(
                        () -> signIn(nobody, "root", "wrong").status(),
                        work -> new Thread(work).start()))
            .limit(12)
            .toList()
            .stream()
            .map(CompletableFuture::join)
            .toList();
    assertThat(statuses)
        .containsOnly(403, 429)
        .filteredOn(status -> status == 403)
        .hasSizeBetween(5, 6);

    Client browser = nobody.with("Cookie", cookie(session));
    assertThat(browser.get("me").json().get("name").asText()).isEqualTo("root");
    cli.ok("user", "reset", "root");
    browser.get("me").error(401);
  }

  private Reply welcome(String name) {
    return served
        .nobody()
        .form(
            "/welcome", "key=%s&name=%s&password=%3$s&again=%3$s".formatted(key(), name, PASSWORD));
  }

  private String key() {
    return StringUtils.substringAfter(link, "key=");
  }

  private static Reply signIn(Client client, String name, String password) {
    return client.form("/login", "name=" + name + "&password=" + password);
  }

  private static String cookie(Reply reply) {
    return StringUtils.substringBefore(reply.header("Set-Cookie"), ";");
  }
}
