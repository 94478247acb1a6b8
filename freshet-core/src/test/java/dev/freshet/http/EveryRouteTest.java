package dev.freshet.http;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.definition.Json;
import dev.freshet.testing.Cli;
import dev.freshet.testing.Served;
import dev.freshet.testing.Served.Client;
import dev.freshet.testing.Served.Reply;
import dev.freshet.testing.SqliteFile;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Sends each route, whatever routes there are, the requests that would show or change something
 * private. All private names and values have "hush" in them.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class EveryRouteTest {
  private static final List<String> NAMES =
      List.of(
          "hush.hush_pay",
          "hush.hush_pax",
          "hush.hush_view",
          "hush_study.hush_pay",
          "hush",
          "hus",
          "hush_study",
          "hush_db",
          "hush_user",
          "hush_pay");
  private static final Set<String> OPEN =
      Set.of("/healthz", "/login", "/welcome", "/assets/<file>");

  /** A value for each field that any route takes. A route gets those that its document names. */
  private static final String FIELDS =
      """
      {"sql": "from NAME", "targets": ["NAME"], "wait": true, "yes": true, "repair": true, "force": true, "url": "hush_db", "into": "hush",
       "name": "NAME", "dataset": "NAME", "as": "hush.hush_pay", "key": ["id"], "upload": "UPLOAD", "role": "admin", "user": "hush_user",
       "right": "manage", "on": "NAME", "text": "*", "facet": "hush_who", "folder": "NAME", "profile": true, "engine": "duckdb", "file": "/nowhere/backup.zip",
       "view": "from hush.hush_pay", "parent": "hush", "datasets": {"hush.hush_new": {"view": "select 1"}, "open.new": {"view": "from hush.hush_pay"}}}
      """;

  private Cli cli;
  private Served served;
  private Client admin;
  private JsonNode document;
  private String upload;

  @BeforeAll
  void serve(@TempDir Path directory) {
    cli = new Cli(directory);
    SqliteFile db = new SqliteFile(directory.resolve("hush.db"));
    db.execute(
        "create table hush_pay (id integer primary key, hush_who text); insert into hush_pay values"
            + " (1, 'hush value')");
    cli.apply(
        """
        connections: {hush_db: {url: hush.db}}
        folders: {hush: {schedules: [{name: hush folder, every: 1d}]}}
        schedules: [{name: hush all, every: 1d}]
        datasets:
          hush.hush_pay: {connection: hush_db, table: hush_pay, search: true, schedules: [{name: hush table, every: 1d}]}
          hush.hush_query: {connection: hush_db, query: select * from hush_pay}
          hush.hush_view: {view: 'select hush_who::int as n from hush.hush_pay'}
          open.numbers: {view: 'from range(3)'}
        """);
    cli.run("update", "--all").expect(1);
    cli.ok("discover", "hush_db");
    cli.ok("project", "create", "hush_study");
    cli.ok("project", "add", "hush_study", "hush.hush_pay");
    db.execute("insert into hush_pay values (2, 'hush other')");
    served = new Served(cli);
    upload =
        served
            .user("hush_user", "editor", "manage hush")
            .upload("hush.csv", "hush_column\nhush cell\n");
    admin = served.user("root", "admin");
    document = admin.get("openapi.json").json();
  }

  @AfterAll
  void stop() {
    served.close();
  }

  @Test
  void nobodyGetsPastTheDoor() {
    String before = state();
    for (Client nobody :
        List.of(
            served.nobody(),
            served.nobody().with("Authorization", "Bearer wrong"),
            served.nobody().with("Cookie", "freshet_session=wrong"))) {
      walk(
          nobody,
          List.of("hush.hush_pay"),
          (route, reply) -> {
            if (!OPEN.contains(StringUtils.substringAfter(route, " "))) {
              assertThat(
                      reply.status() == 401
                          || (reply.status() == 303
                              && reply.header("Location").startsWith("/login")))
                  .as("%s: %s", route, reply.status())
                  .isTrue();
            }
          });
    }
    assertThat(state()).isEqualTo(before);
  }

  @ParameterizedTest
  @CsvSource({"viewer,", "viewer,read open", "operator,update open", "editor,manage open"})
  void aUserSeesAndChangesNothingWithoutAGrant(String role, String grant) {
    Client user =
        served.user(
            role + (grant == null ? "" : "_of_open"),
            role,
            Stream.ofNullable(grant).toArray(String[]::new));
    String before = state();
    assertThat(walk(user, NAMES, (route, reply) -> {})).isEmpty();
    assertThat(state()).isEqualTo(before);
  }

  @Test
  void aReaderOfAllChangesNothing() {
    Client reader = served.user("reader", "editor", "read hush", "read hush_study");
    String before = state();
    // The walk would be blind if it could not see what a grant shows.
    assertThat(walk(reader, NAMES, (route, reply) -> {}))
        .contains(
            "GET /api/v1/datasets",
            "POST /api/v1/query",
            "GET /api/v1/datasets/{name}/search",
            "GET /api/v1/datasets/{name}/lineage",
            "GET /api/v1/runs/{id}/log",
            "GET /api/v1/runs/{id}/events",
            "GET /api/v1/schedules",
            "GET /metrics",
            "GET /iceberg/v1/namespaces/{folder}/tables/{name}");
    assertThat(state()).isEqualTo(before);
  }

  @Test
  void anAdminIsRefusedNothingThatOnlyReads() {
    for (String route : served.routes()) {
      if (route.startsWith("GET ") && !route.contains(" /welcome")) {
        assertThat(NAMES.stream().flatMap(name -> requests(admin, route, name)).map(Reply::status))
            .as(route)
            .doesNotContain(401, 403, 500);
      }
    }
  }

  /** Returns the routes whose answers told something private that the request had not. */
  private Set<String> walk(Client client, List<String> names, BiConsumer<String, Reply> check) {
    Set<String> telling = new TreeSet<>();
    for (String route : served.routes()) {
      for (String name : names) {
        requests(client, route, name)
            .forEach(
                reply -> {
                  assertThat(reply.status())
                      .as("%s for %s: %s", route, name, reply.text())
                      .isLessThan(500);
                  check.accept(route, reply);
                  String told = reply.text() + reply.response().headers().map();
                  if (reply.status() >= 300 || reply.header("Freshet-Problem") != null) {
                    for (String sent :
                        List.of(
                            name + "." + name,
                            "hush." + name,
                            name,
                            StringUtils.substringBefore(name, "."),
                            "hush.hush_pay",
                            "hush_user",
                            "hush_db",
                            "hush")) {
                      told =
                          told.replaceAll(
                              "(?<![\\w.])" + Pattern.quote(sent) + "(?![\\w]|\\.\\w)", "");
                    }
                  }
                  if (told.replace(Urls.encode("from " + name), "")
                      .replace("from " + name, "")
                      .contains("hush")) {
                    telling.add(route);
                  }
                });
      }
    }
    return telling;
  }

  private Stream<Reply> requests(Client client, String route, String name) {
    String method = StringUtils.substringBefore(route, " ");
    String pattern = StringUtils.substringAfter(route, " ");
    String path =
        pattern
            .replace("{name}", pattern.contains("/uploads/") ? upload : name)
            .replace("{folder}", "hush")
            .replace("{id}", name.length() % 2 == 0 ? "1" : "2")
            .replace("<file>", "app.css")
            .replace("*", "namespaces/hush/tables/hush_pay");
    ObjectNode fields =
        Json.read(
            FIELDS
                .replace("NAME", pattern.endsWith("/uploads") ? "a.csv" : name)
                .replace("UPLOAD", upload),
            ObjectNode.class);
    // Making a project or a folder of a name that is free is no change to what is private.
    if (name.matches("hus|hush_(db|user|pay)")
        && pattern.matches(".*/(projects|folders/\\{name})")
        && !method.equals("GET")) {
      return Stream.of();
    }
    // This page only fills a field with the folder that it is given.
    if (pattern.equals("/add")) {
      fields.remove("folder");
    }
    if (pattern.startsWith("/api/")) {
      JsonNode operation = document.get("paths").get(pattern).get(method.toLowerCase(Locale.ROOT));
      JsonNode body =
          document.at(
              operation
                  .at("/requestBody/content/application~1json/schema/$ref")
                  .asText("#/none")
                  .substring(1));
      List<String> parameters =
          operation
              .get("parameters")
              .valueStream()
              .filter(it -> it.get("in").asText().equals("query"))
              .map(it -> it.get("name").asText())
              .toList();
      String json =
          fields
              .deepCopy()
              .retain(body.path("properties").propertyStream().map(Map.Entry::getKey).toList())
              .toString();
      return Stream.of(
          client
              .with("Content-Type", "application/json")
              .send(
                  method,
                  path + "?" + encoded(fields.deepCopy().retain(parameters)),
                  BodyPublishers.ofString(json)));
    }
    return Stream.of(
        method.equals("POST")
            ? client.form(path, encoded(fields))
            : client.send(method, path + "?" + encoded(fields), ""));
  }

  private static String encoded(ObjectNode fields) {
    return fields
        .propertyStream()
        .map(
            field ->
                field.getKey()
                    + "="
                    + Urls.encode(
                        field.getValue().isArray()
                            ? field.getValue().get(0).asText()
                            : field.getValue().asText()))
        .collect(Collectors.joining("&"));
  }

  /** All that a request could change. */
  private String state() {
    return Stream.of("definitions", "datasets", "runs", "users", "schedules", "audit?limit=1000")
        .map(path -> admin.get(path).json().toString())
        .collect(Collectors.joining("\n"));
  }
}
