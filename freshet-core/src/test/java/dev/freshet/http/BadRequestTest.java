package dev.freshet.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.Daemons;
import dev.freshet.testing.Served.Reply;
import dev.freshet.testing.ServedCase;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpRequest.BodyPublishers;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;

class BadRequestTest extends ServedCase {
  @Override
  protected Limits limits() {
    return new Limits(Limits.MEGABYTE, Duration.ofSeconds(3), 100_000, 16 * Limits.MEGABYTE);
  }

  @Test
  void aQueryMayNotBuildAHugeValue() {
    for (String value :
        List.of(
            "repeat(chr(65), 2000000000)",
            "repeat(repeat(country, 100000), 100000)",
            "lpad(country, 2e9::int, country)",
            "range(1000 * 1000000)",
            "generate_series(5, 4000000000, 2)")) {
      assertThat(
              admin
                  .post("query", "{'sql': 'select %s from sales.orders'}".formatted(value))
                  .expect(422)
                  .text())
          .contains("would build one value");
    }
    admin
        .post(
            "query",
            "{'sql': 'select max(len(range(1700000000, 1700000009))) from range(2000000)'}")
        .expect(200);
  }

  @Test
  void aMalformedRequestGetsItsCause() {
    Map.of(
            "{'sql': 'select 1'",
            "not valid JSON",
            "{'sql': 'select 1', 'sql': 'select 2'}",
            "repeats a key",
            "[]",
            "must be a JSON object",
            "{}",
            "sql is missing",
            "{'sqll': 'select 1'}",
            "unknown key \"sqll\". Did you mean \"sql\"?",
            "{'sql': {}}",
            "sql must be one value",
            "{'sql': 'select 1', 'format': 'xml'}",
            "format must be one of json, csv, parquet, xlsx",
            "{'sql': 'drop table sales.orders'}",
            "only a SELECT may run",
            "[".repeat(100_000),
            "nested too deeply")
        .forEach((body, cause) -> assertThat(admin.post("query", body).error(400)).contains(cause));
    assertThat(admin.send("POST", "query", BodyPublishers.ofByteArray(new byte[] {-1})).error(400))
        .contains("UTF-8");
    assertThat(admin.post("runs", "{'targets': [null]}").error(400))
        .contains("targets holds a null");
    assertThat(admin.post("runs", "{'targets': ['sale']}").error(404))
        .contains("Did you mean \"sales\"?");
    assertThat(admin.get("runs/first").error(400)).contains("whole number");
    assertThat(admin.get("runs?limit=many").error(400)).contains("limit must be a whole number");
    assertThat(admin.get("nothing").error(404)).contains("openapi.json");
    assertThat(admin.get("query").error(405)).contains("GET");
    assertThat(admin.query("select country::int from sales.orders").error(422))
        .contains("Could not convert");
    assertThat(admin.with("X-Long", "x".repeat(20_000)).get("datasets").error(431))
        .contains("Too Large");
    assertThat(
            admin
                .with("Content-Type", "multipart/form-data; boundary=x")
                .send("POST", "uploads", BodyPublishers.ofString("--x\r\nbroken"))
                .error(400))
        .contains("multipart");
  }

  @Test
  void noValueInAnyFieldOfAnyRouteIsAFaultOfTheServer() {
    List<String> values =
        List.of(
            "null",
            "''",
            "' '",
            "-1",
            "0",
            "1e99",
            "true",
            "[]",
            "['']",
            "[[]]",
            "{}",
            "{'a': null}",
            "'a\\u0000b'",
            "'\\ud800'",
            "'.'",
            "'a.b'",
            "'sales.orders'",
            "'" + "x".repeat(300) + "'");
    List<String> names =
        List.of(
            "sales.orders",
            "sales",
            "db",
            "x",
            "%20",
            "a.%0A",
            "%E2%80%AE.x",
            "x.".repeat(200) + "x");
    JsonNode document = admin.get("openapi.json").json();
    Random random = new Random(6);
    document
        .get("paths")
        .properties()
        .forEach(
            path ->
                path.getValue()
                    .properties()
                    .forEach(
                        method -> {
                          JsonNode body =
                              document.at(
                                  StringUtils.removeStart(
                                      method
                                          .getValue()
                                          .at("/requestBody/content/application~1json/schema/$ref")
                                          .asText("#/none"),
                                      '#'));
                          List<String> fields =
                              body.path("properties")
                                  .propertyStream()
                                  .map(Map.Entry::getKey)
                                  .toList();
                          List<String> parameters =
                              method
                                  .getValue()
                                  .get("parameters")
                                  .valueStream()
                                  .filter(it -> it.get("in").asText().equals("query"))
                                  .map(it -> it.get("name").asText())
                                  .toList();
                          for (int i = 0;
                              i < (fields.isEmpty() && parameters.isEmpty() ? 8 : 40)
                                  && !path.getKey().endsWith("demo");
                              i++) {
                            String url =
                                path.getKey()
                                    .replace("{name}", names.get(random.nextInt(names.size())))
                                    .replace(
                                        "{id}", List.of("99", "-1", "9".repeat(30)).get(i % 3));
                            String query =
                                parameters.stream()
                                    .filter(it -> random.nextBoolean())
                                    .map(
                                        it ->
                                            it
                                                + "="
                                                + Urls.encode(
                                                    values
                                                        .get(random.nextInt(values.size()))
                                                        .replace("'", "")
                                                        .replace("\\u0000", "\0")))
                                    .collect(Collectors.joining("&"));
                            String json =
                                fields.stream()
                                    .filter(
                                        it ->
                                            random.nextInt(fields.size()) < 2
                                                || body.path("required")
                                                    .toString()
                                                    .contains('"' + it + '"'))
                                    .map(
                                        it ->
                                            "'"
                                                + it
                                                + "': "
                                                + values.get(random.nextInt(values.size())))
                                    .collect(Collectors.joining(", ", "{", "}"));
                            // Each would write a file wherever the value points.
                            if (!path.getKey().endsWith("backup")) {
                              Reply reply =
                                  admin.send(
                                      method.getKey().toUpperCase(Locale.ROOT),
                                      url + "?" + query,
                                      json);
                              assertThat(reply.status())
                                  .as("%s %s?%s %s", method.getKey(), url, query, json)
                                  .isLessThan(500);
                            }
                          }
                        }));
  }

  @Test
  void whatIsTooLargeIsRefused() throws IOException {
    URI url = URI.create(served.url());
    for (String path : List.of("query", "uploads?name=a.csv")) {
      try (Socket socket = new Socket(url.getHost(), url.getPort())) {
        String head =
            String.join(
                "\r\n",
                "POST /api/v1/%s HTTP/1.1",
                "Host: x",
                "%s: %s",
                "Content-Length: 999999999",
                "Expect: 100-continue",
                "",
                "");
        socket
            .getOutputStream()
            .write(
                head.formatted(path, admin.headers().get(0), admin.headers().get(1))
                    .getBytes(UTF_8));
        assertThat(new String(socket.getInputStream().readNBytes(12), UTF_8))
            .isEqualTo("HTTP/1.1 413");
      }
    }
    byte[] oneTooMany = new byte[(int) Limits.MEGABYTE + 1];
    assertThat(
            admin
                .send(
                    "POST",
                    "uploads?name=a.csv",
                    BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(oneTooMany)))
                .error(413))
        .contains("1 MB", "--max-upload");
    assertThat(admin.query("from range(100000)").json()).hasSize(100_000);
    assertThat(admin.query("from range(100000000000)").error(422))
        .contains("more than the 100,000 rows");
    assertThat(admin.post("query", "{'sql': 'from range(100001)', 'format': 'parquet'}").error(422))
        .contains("100,000 rows");
  }

  @Test
  void aFailureInMidStreamIsNeverTakenForTheEnd() {
    String sql =
        "select repeat('x', 1000) as wide, if(range < 99000, 1, error('late')) as n from"
            + " range(100000)";
    assertThatThrownBy(() -> admin.query(sql).json())
        .satisfiesAnyOf(
            failure -> assertThat(failure).hasCauseInstanceOf(IOException.class),
            failure -> assertThat(failure).hasMessageContaining("late"));
  }

  @Test
  void heavyQueriesAreStoppedAndHoldUpNoUpdate() {
    List<CompletableFuture<Reply>> heavy =
        Stream.generate(
                () ->
                    CompletableFuture.supplyAsync(
                        () ->
                            admin.query(
                                "select count(*) from range(10000000000000) where hash(range) = 1"),
                        Daemons.POOL))
            .limit(4)
            .toList();
    db.execute("delete from orders where id = 1");
    assertThat(states(admin.post("runs", "{'all': true, 'wait': true}").json()))
        .containsExactly("sales.orders succeeded", "sales.totals succeeded");
    assertThat(heavy)
        .allSatisfy(query -> assertThat(query.join().error(422)).contains("longer than the 3 s"));
    assertThat(admin.query("from sales.totals").json()).hasSize(1);
  }
}
