package dev.freshet.spark;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * A home that is used through the launcher, as Freshet's libraries cannot be loaded beside Spark's.
 */
record Home(Path directory) {
  record Ended(int exitCode, String output, String errors) {
    /** The first dataset of a run's report. */
    JsonNode report() throws IOException {
      return new ObjectMapper().readTree(output).required("datasets").required(0);
    }
  }

  /** A command under way. */
  record Started(Process process, Path output, Path errors) implements AutoCloseable {
    Ended await() throws Exception {
      assertThat(process.waitFor(3, TimeUnit.MINUTES)).as("the command ends").isTrue();
      return new Ended(process.exitValue(), Files.readString(output), Files.readString(errors));
    }

    Ended succeed() throws Exception {
      Ended ended = await();
      assertThat(ended.exitCode()).as(ended.output() + ended.errors()).isZero();
      return ended;
    }

    @Override
    public void close() {
      process.destroyForcibly().onExit().join();
    }
  }

  Started start(String... arguments) throws IOException {
    List<String> command =
        new ArrayList<>(
            List.of(
                System.getProperty("freshet.launcher"),
                "--home",
                directory.resolve("home").toString()));
    command.addAll(List.of(arguments));
    Path output = Files.createTempFile(directory, "output", "");
    Path errors = Files.createTempFile(directory, "errors", "");
    return new Started(
        new ProcessBuilder(command)
            .redirectOutput(output.toFile())
            .redirectError(errors.toFile())
            .start(),
        output,
        errors);
  }

  Ended run(String... arguments) throws Exception {
    try (Started started = start(arguments)) {
      return started.succeed();
    }
  }

  void apply(String yaml) throws Exception {
    run("apply", Files.writeString(directory.resolve("definitions.yaml"), yaml).toString());
  }

  void settings(String text) throws IOException {
    Files.writeString(
        Files.createDirectories(directory.resolve("home")).resolve("settings.properties"), text);
  }

  /** The one number that a query gives. */
  long number(String sql) throws Exception {
    return new ObjectMapper()
        .readTree(run("query", sql, "--format", "json").output())
        .required(0)
        .elements()
        .next()
        .asLong();
  }

  /** A server on a free port, with a token that may read and update one folder. */
  record Served(Started server, URI url, String token) implements AutoCloseable {
    JsonNode get(String path) throws Exception {
      return send(HttpRequest.newBuilder(url.resolve(path)));
    }

    /** A run's server-sent events as they come, until it ends. */
    Stream<String> events(long run) throws Exception {
      return HttpClient.newHttpClient()
          .send(
              signed(HttpRequest.newBuilder(url.resolve("/api/v1/runs/" + run + "/events"))),
              HttpResponse.BodyHandlers.ofLines())
          .body();
    }

    private HttpRequest signed(HttpRequest.Builder request) {
      return request.header("Authorization", "Bearer " + token).build();
    }

    JsonNode post(String path, String json) throws Exception {
      return send(
          HttpRequest.newBuilder(url.resolve(path))
              .header("Content-Type", "application/json")
              .POST(HttpRequest.BodyPublishers.ofString(json)));
    }

    private JsonNode send(HttpRequest.Builder builder) throws Exception {
      return new ObjectMapper()
          .readTree(
              HttpClient.newHttpClient()
                  .send(signed(builder), HttpResponse.BodyHandlers.ofString())
                  .body());
    }

    @Override
    public void close() {
      server.close();
    }
  }

  Served serve(String folder) throws Exception {
    run("user", "add", "reader", "--role", "operator");
    run("grant", "reader", "update", folder);
    String token = run("token", "create", "reader").output().strip();
    Started server = start("serve", "--port", "0", "--json");
    Poll.until("the server listens", () -> Files.readString(server.output()).contains("}"));
    return new Served(
        server,
        URI.create(new ObjectMapper().readTree(server.output().toFile()).required("url").asText()),
        token);
  }
}
