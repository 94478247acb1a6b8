package dev.freshet.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** {@code freshet serve} as a process on a free port, and a client with an admin's token. */
final class Server implements AutoCloseable {
  private static final String USER = "benchmark";
  private static final ObjectMapper JSON = new ObjectMapper();

  private final HttpClient client =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final Process process;
  private final String url;
  private final String token;

  private Server(Process process, String url, String token) {
    this.process = process;
    this.url = url;
    this.token = token;
  }

  /** Returns once it listens. A home can be served once, as this adds its user. */
  static Server start(Path home) throws IOException {
    TimedProcess.run("freshet user add", command(home, "user", "add", USER, "--role", "admin"));
    String token =
        TimedProcess.run("freshet token create", command(home, "token", "create", USER))
            .output()
            .strip();
    Process process =
        new ProcessBuilder(command(home, "serve", "--port", "0", "--json"))
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    Runtime.getRuntime().addShutdownHook(new Thread(process::destroy));
    JsonNode listening = JSON.readTree(JSON.createParser(process.getInputStream()));
    if (listening == null) {
      throw new BenchmarkFailure("freshet serve did not start");
    }
    return new Server(process, listening.required("url").asText(), token);
  }

  private static List<String> command(Path home, String... arguments) {
    return Stream.concat(
            Stream.of(Freshet.launcher(), "--home", home.toString()), Stream.of(arguments))
        .toList();
  }

  String url() {
    return url;
  }

  /** The body at a path like {@code /metrics}. Any status but 200 is a {@link BenchmarkFailure}. */
  String get(String path) throws IOException {
    return send(request(path));
  }

  /** The rows of a query. */
  JsonNode query(String sql) throws IOException {
    return post("query", Map.of("sql", sql));
  }

  /** Updates the benchmark's folder, and returns each dataset's result, inputs first. */
  JsonNode update(String method) throws IOException {
    JsonNode run =
        post("runs", Map.of("targets", List.of(Freshet.FOLDER), "method", method, "wait", true));
    if (!run.required("state").asText().equals("succeeded")) {
      throw new BenchmarkFailure("An update failed: " + run);
    }
    return run.required("datasets");
  }

  /** The time of a request, with the server's peak memory so far. */
  Measurement time(Latencies.Request<?> request) throws IOException {
    Latencies once = new Latencies();
    once.time(request);
    return new Measurement(once.millis(50) / 1000, peakMegabytes() * 1_000_000);
  }

  private JsonNode post(String route, Map<String, ?> body) throws IOException {
    return JSON.readTree(
        send(
            request("/api/v1/" + route)
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString(JSON.writeValueAsString(body)))));
  }

  /** What all its threads have used since it started. */
  Duration cpu() {
    return process.info().totalCpuDuration().orElseThrow();
  }

  long peakMegabytes() throws IOException {
    String status = Files.readString(Path.of("/proc/" + process.pid() + "/status"));
    return Long.parseLong(status.replaceFirst("(?s).*VmHWM:\\s*(\\d+) kB.*", "$1"))
        * 1024
        / 1_000_000;
  }

  private HttpRequest.Builder request(String path) {
    return HttpRequest.newBuilder(URI.create(url + path))
        .header("Authorization", "Bearer " + token);
  }

  private String send(HttpRequest.Builder builder) throws IOException {
    HttpRequest request = builder.build();
    try {
      HttpResponse<String> response = client.send(request, HttpResponse.BodyHandlers.ofString());
      if (response.statusCode() != 200) {
        throw new BenchmarkFailure(
            "%s answered %d: %s"
                .formatted(request.uri().getPath(), response.statusCode(), response.body()));
      }
      return response.body();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IOException(e);
    }
  }

  /** Stops it as a service manager would, and waits. */
  @Override
  public void close() {
    process.toHandle().destroy();
    process.onExit().join();
  }
}
