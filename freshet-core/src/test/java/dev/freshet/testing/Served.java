package dev.freshet.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.app.Freshet;
import dev.freshet.definition.Json;
import dev.freshet.http.Limits;
import dev.freshet.http.Server;
import dev.freshet.http.Urls;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublisher;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/**
 * A server on a command line's home, on a free port of loopback. It fails the test if it logs a
 * fault.
 */
public final class Served implements AutoCloseable {
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  /** One answer. */
  public record Reply(HttpResponse<byte[]> response) {
    public int status() {
      return response.statusCode();
    }

    public String text() {
      return new String(response.body(), UTF_8);
    }

    public String header(String name) {
      return response.headers().firstValue(name).orElse(null);
    }

    public Reply expect(int status) {
      assertThat(status()).as("%s: %s", response.request(), text()).isEqualTo(status);
      return this;
    }

    /** The document of a request that must have succeeded. */
    public JsonNode json() {
      return Json.read(expect(status() == 202 ? 202 : 200).text(), JsonNode.class);
    }

    /** The message of a request that must have failed, in the API's one shape. */
    public String error(int status) {
      JsonNode document = Json.read(expect(status).text(), JsonNode.class);
      assertThat(document.fieldNames()).toIterable().containsExactly("error");
      return document.get("error").asText();
    }
  }

  /** Sends requests with the same headers. Paths that start with no slash are the API's. */
  public record Client(String url, List<String> headers) {
    public Client with(String... more) {
      return new Client(url, Stream.concat(headers.stream(), Stream.of(more)).toList());
    }

    public Reply get(String path) {
      return send("GET", path, "");
    }

    /** Single quotes in the body stand for double ones, and backticks for single ones. */
    public Reply post(String path, String json) {
      return send("POST", path, json);
    }

    public Reply send(String method, String path, String json) {
      return with("Content-Type", "application/json")
          .send(method, path, BodyPublishers.ofString(json.replace('\'', '"').replace('`', '\'')));
    }

    public Reply send(String method, String path, BodyPublisher body) {
      HttpRequest.Builder request =
          HttpRequest.newBuilder(URI.create(url + (path.startsWith("/") ? "" : "/api/v1/") + path))
              .method(method, body);
      for (int i = 0; i < headers.size(); i += 2) {
        request.setHeader(headers.get(i), headers.get(i + 1));
      }
      return new Reply(
          HTTP.sendAsync(request.build(), BodyHandlers.ofByteArray())
              .orTimeout(2, TimeUnit.MINUTES)
              .join());
    }

    public Reply form(String path, String fields) {
      return with("Content-Type", "application/x-www-form-urlencoded")
          .send("POST", path, BodyPublishers.ofString(fields));
    }

    public Reply query(String sql) {
      return send("POST", "query", BodyPublishers.ofString(Json.write(Map.of("sql", sql))));
    }

    /** Returns the upload's id. */
    public String upload(String name, String content) {
      return send("POST", "uploads?name=" + Urls.encode(name), BodyPublishers.ofString(content))
          .json()
          .get("id")
          .asText();
    }
  }

  private final List<String> log = new CopyOnWriteArrayList<>();
  private final Cli cli;
  private final Freshet freshet;
  private final Server server;
  private final Optional<String> setupLink;

  public Served(Cli cli) {
    this(cli, Limits.DEFAULT, null);
  }

  public Served(Cli cli, Limits limits, URI url) {
    this.cli = cli;
    this.freshet = Freshet.open(cli.home());
    this.server = Server.start(freshet, new Server.Settings("127.0.0.1", 0, url, limits), log::add);
    this.setupLink = server.announce();
  }

  public Freshet freshet() {
    return freshet;
  }

  public List<String> routes() {
    return server.routes();
  }

  public Optional<String> setupLink() {
    return setupLink;
  }

  public String url() {
    return "http://127.0.0.1:" + server.port();
  }

  public Client nobody() {
    return new Client(url(), List.of());
  }

  /** Adds a user with grants like {@code read sales}, and returns a client with their token. */
  public Client user(String name, String role, String... grants) {
    cli.ok("user", "add", name, "--role", role);
    for (String grant : grants) {
      cli.ok(
          "grant",
          name,
          StringUtils.substringBefore(grant, " "),
          StringUtils.substringAfter(grant, " "));
    }
    return nobody()
        .with("Authorization", "Bearer " + cli.ok("token", "create", name).out().strip());
  }

  @Override
  public void close() {
    freshet.stopRuns(Duration.ZERO);
    server.close();
    freshet.close();
    assertThat(log).isEmpty();
  }
}
