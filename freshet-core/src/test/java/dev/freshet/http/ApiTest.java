package dev.freshet.http;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.definition.DatasetName;
import dev.freshet.definition.Json;
import dev.freshet.lock.Locks;
import dev.freshet.testing.Served.Client;
import dev.freshet.testing.Served.Reply;
import dev.freshet.testing.ServedCase;
import java.io.IOException;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ApiTest extends ServedCase {
  @Test
  void answersAsTheCommandLineDoes() {
    assertThat(admin.get("datasets").json()).isEqualTo(cli.json("list"));
    assertThat(admin.get("datasets/SALES.orders?profile=true").json())
        .isEqualTo(cli.json("show", "sales.orders"));
    assertThat(admin.get("definitions").json()).isEqualTo(cli.json("export"));
    assertThat(admin.get("definitions?format=yaml").text()).isEqualTo(cli.ok("export").out());
    assertThat(admin.get("runs/1").json()).isEqualTo(cli.json("runs", "1"));
    for (String command : List.of("preview", "explain", "history", "changes")) {
      assertThat(admin.get("datasets/sales.orders/" + command).json())
          .isEqualTo(cli.json(command, "sales.orders"));
    }
    assertThat(admin.get("datasets/sales.orders/search?text=kenya&facet=country").json())
        .isEqualTo(cli.json("search", "sales.orders", "kenya", "--facet", "country"));
    assertThat(admin.post("verify", "{'all': true}").json()).isEqualTo(cli.json("verify", "--all"));
    assertThat(admin.post("validate", "").json()).isEqualTo(cli.json("validate"));
    assertThat(admin.get("connect-info?engine=duckdb").json().get("text").asText())
        .isEqualTo(cli.ok("connect-info", "duckdb").out())
        .contains(served.url() + "/iceberg");
  }

  @Test
  void anAnswerFromASampleSaysSo() {
    define("sales.some: {connection: db, table: orders, sample: 2}");
    cli.ok("update", "sales.some");
    assertThat(admin.post("query", "{'sql': 'from sales.some'}").header("Freshet-Notice"))
        .contains("sales.some", "sample");
  }

  @Test
  void aRunThatHeldAViewBackShowsAsFailedToItsReader() {
    define("open.all: {view: from sales.orders}");
    cli.ok("update", "open");
    Client reader = served.user("reader", "viewer", "read open");
    db.execute("drop table orders");
    JsonNode run = cli.run("update", "--all", "--json").expect(1).json();
    assertThat(reader.get("runs/" + run.get("run")).json().get("state").asText())
        .isEqualTo("failed");
  }

  @Test
  void aRunIsAwaitedOrWatched() {
    db.execute("insert into orders values (4, 'Peru', 5)");
    JsonNode run =
        admin
            .post("runs", "{'targets': ['sales'], 'method': 'incremental', 'wait': true}")
            .expect(200)
            .json();
    assertThat(summary(report(run, "sales.orders"))).isEqualTo("detect 4/1/0/0");
    assertThat(run.get("origin").asText()).isEqualTo("root");

    Reply started =
        admin.post("runs", "{'targets': ['sales.orders'], 'method': 'full'}").expect(202);
    Reply events = admin.get(started.header("Location") + "/events").expect(200);
    assertThat(events.header("Content-Type")).startsWith("text/event-stream");
    JsonNode end =
        Json.read(StringUtils.substringAfter(events.text(), "event: end\ndata: "), JsonNode.class);
    assertThat(end.get("state").asText()).isEqualTo("succeeded");
    assertThat(admin.get(started.header("Location") + "/log").text()).contains("Succeeded, full");
  }

  @Test
  void aRunIsCancelledAndRetried() {
    String run;
    try (Locks.Lock busy =
        served.freshet().store().lock(DatasetName.parse("sales.orders"), () -> {})) {
      run = admin.post("runs", "{'targets': ['sales.orders']}").expect(202).header("Location");
      assertThat(admin.post(run + "/cancel", "").json().get("state").asText())
          .isEqualTo("cancelled");
    }
    assertThat(states(admin.post(run + "/retry", "{'wait': true}").json()))
        .containsExactly("sales.orders succeeded");
  }

  @Test
  void aQueryStreamsInEachFormat(@TempDir Path directory) throws IOException {
    assertThat(admin.query("select * from totals order by 1").json().toString())
        .isEqualTo("[{\"country\":\"Brazil\",\"total\":10},{\"country\":\"Kenya\",\"total\":50}]");
    assertThat(admin.query("from range(200000)").json()).hasSize(200_000);
    for (String format : List.of("csv", "parquet", "xlsx")) {
      Reply file =
          admin
              .post("query", "{'sql': 'from sales.orders', 'format': '" + format + "'}")
              .expect(200);
      cli.ok(
          "load",
          Files.write(directory.resolve("out." + format), file.response().body()).toString(),
          "--as",
          "back." + format);
      assertThat(rows("from back." + format + " order by 1"))
          .isEqualTo(rows("from sales.orders order by 1"));
    }
  }

  @Test
  void listsComeInPages() {
    Reply first = admin.get("datasets?folder=sales&limit=1");
    assertThat(first.json().findValuesAsText("kind")).containsExactly("table");
    assertThat(first.header("X-Total-Count")).isEqualTo("2");
    Reply second = admin.get(StringUtils.substringBetween(first.header("Link"), "<", ">"));
    assertThat(second.json().findValuesAsText("kind")).containsExactly("view");
    assertThat(second.header("Link")).isNull();

    update("sales");
    Reply newest = admin.get("runs?limit=1");
    assertThat(newest.json().at("/0/run").asInt()).isEqualTo(2);
    assertThat(
            admin
                .get(StringUtils.substringBetween(newest.header("Link"), "<", ">"))
                .json()
                .at("/0/run")
                .asInt())
        .isEqualTo(1);
  }

  @Test
  void definitionsAreEditedOneByOneOrApplied() {
    admin
        .send(
            "PUT",
            "datasets/sales.big",
            "{'from': 'sales.orders', 'steps': [{'filter': 'total > 10'}], 'retries': 2}")
        .json();
    admin.send("PATCH", "datasets/sales.big", "{'retries': null, 'stale_after': '1h'}").json();
    assertThat(cli.json("export").at("/datasets/sales.big").toString())
        .isEqualTo(
            "{\"from\":\"sales.orders\",\"steps\":[{\"filter\":\"total >"
                + " 10\"}],\"stale_after\":\"1h\"}");
    assertThat(admin.send("PUT", "datasets/sales.x", "{'veiw': 'from sales.big'}").error(400))
        .isEqualTo("sales.x: unknown key \"veiw\". Did you mean \"view\"?");
    assertThat(
            admin
                .send(
                    "POST",
                    "definitions",
                    BodyPublishers.ofString("datasets:\n  sales.x: {view: from nowhere.y}"))
                .error(400))
        .startsWith("definitions:2: sales.x: there is no dataset");
    assertThat(admin.send("DELETE", "datasets/sales.totals", "").error(400))
        .contains("deletes the stored data");
    assertThat(
            admin.send("DELETE", "datasets/sales.totals?yes=true", "").json().get("deleted_data"))
        .hasSize(1);

    admin
        .send("PUT", "connections/other", "{'url': 'postgresql://me:hunter2@127.0.0.1/shop'}")
        .json();
    assertThat(
            admin.get("connections").text()
                + admin.get("definitions").text()
                + admin.get("audit").text())
        .contains("other")
        .doesNotContain("hunter2");
    assertThat(
            admin
                .get("audit")
                .json()
                .valueStream()
                .limit(4)
                .map(
                    entry ->
                        entry.get("who").asText()
                            + " "
                            + entry.get("action").asText()
                            + " "
                            + entry.get("name").asText()))
        .containsExactly(
            "root added other",
            "root removed sales.totals",
            "root changed sales.big",
            "root added sales.big");
  }

  @ParameterizedTest
  @ValueSource(strings = {"a/b", "50% + ?#", "..", "a\\b;c", "Übersicht 日本", "a%2Fb"})
  void anyNameFitsInAPath(String name) {
    String path = "datasets/" + Urls.encode("sales." + name);
    admin.send("PUT", path, "{'view': 'select 1 as one'}").json();
    assertThat(admin.get(path).json().get("name").asText()).isEqualTo("sales." + name);
    assertThat(admin.get(path + "/history").json()).isEmpty();
  }

  @Test
  void anUploadIsPreviewedLoadedAndAppendedTo() {
    String id = admin.upload("../March 2025.csv", "code;amount\n7;1,5\n");
    assertThat(
            admin
                .post("uploads/" + id + "/preview", "{'types': {'code': 'text'}}")
                .json()
                .get("rows")
                .toString())
        .isEqualTo("[{\"code\":\"7\",\"amount\":1.5}]");
    assertThat(states(admin.post("load", "{'upload': '" + id + "'}").json()))
        .containsExactly("root_uploads.march_2025 succeeded");
    assertThat(admin.post("load", "{'upload': '" + id + "'}").error(404))
        .contains("no such upload");

    String form =
        String.join(
            "\r\n",
            "--x",
            "Content-Disposition: form-data; name=\"file\"; filename=\"april.csv\"",
            "",
            "code;amount\n8;2,5\n",
            "--x--",
            "");
    String second =
        admin
            .with("Content-Type", "multipart/form-data; boundary=x")
            .send("POST", "uploads", BodyPublishers.ofString(form))
            .json()
            .get("id")
            .asText();
    admin
        .post(
            "load", "{'upload': '" + second + "', 'as': 'root_uploads.march_2025', 'append': true}")
        .json();
    assertThat(rows("select sum(amount) from march_2025")).containsExactly("4.0");
    cli.ok("verify", "root_uploads");
  }

  @Test
  void aProjectGoesFromCopyToPublished() {
    admin.post("projects", "{'name': 'study'}").json();
    admin.post("projects/study/datasets", "{'dataset': 'sales.orders'}").json();
    admin.send("PATCH", "datasets/study.orders", "{'steps': [{'filter': 'total > 10'}]}").json();
    for (String step : List.of("load-full", "accept")) {
      assertThat(states(admin.post("datasets/study.orders/" + step, "").json()))
          .containsExactly("study.orders succeeded");
    }
    admin.post("datasets/study.orders/configure", "{'key': ['id']}").json();
    admin.post("datasets/study.orders/publish", "{'as': 'sales.big'}").json();
    assertThat(rows("select id from sales.big order by 1")).containsExactly("2", "3");
    assertThat(
            admin.get("datasets/sales.orders/lineage").json().get("edges").findValuesAsText("to"))
        .containsExactlyInAnyOrder("sales.big", "sales.totals", "study.orders");
  }

  @Test
  void metricsHaveFreshnessPerDataset() {
    served.nobody().get("/healthz").expect(200);
    assertThat(admin.get("/metrics").expect(200).text())
        .contains(
            "freshet_dataset_rows{dataset=\"sales.orders\"} 3.0",
            "freshet_dataset_stale{dataset=\"sales.totals\"} 0.0",
            "freshet_dataset_age_seconds{dataset=\"sales.orders\"}",
            "freshet_runs{state=\"running\"} 0.0");
  }

  @Test
  void theDocumentDescribesExactlyTheRoutes() {
    JsonNode document = admin.get("openapi.json").json();
    List<String> described =
        document
            .get("paths")
            .propertyStream()
            .flatMap(
                path ->
                    path.getValue()
                        .propertyStream()
                        .map(
                            method ->
                                method.getKey().toUpperCase(Locale.ROOT) + " " + path.getKey()))
            .toList();
    assertThat(described)
        .containsExactlyInAnyOrderElementsOf(
            served.routes().stream().filter(route -> route.contains(" /api/")).toList());
    assertThat(document.findValuesAsText("$ref"))
        .isNotEmpty()
        .allSatisfy(
            reference ->
                assertThat(document.at(reference.substring(1)).isObject()).as(reference).isTrue());
    assertThat(document.findValuesAsText("operationId")).doesNotHaveDuplicates();
    assertThat(document.at("/components/schemas/DatasetsProfiled/properties").fieldNames())
        .toIterable()
        .containsExactlyInAnyOrderElementsOf(admin.get("datasets/sales.orders").json()::fieldNames);
    assertThat(document.at("/components/schemas/RunUpdate/properties").has("wait")).isTrue();
  }

  @Test
  void everyCommandHasARoute() {
    Map<String, String> otherName =
        Map.ofEntries(
            Map.entry("update", "runs"),
            Map.entry("apply", "definitions"),
            Map.entry("export", "definitions"),
            Map.entry("remove", "datasets"),
            Map.entry("list", "datasets"),
            Map.entry("show", "datasets"),
            Map.entry("revoke", "grants"));
    List<String> commands =
        StringUtils.substringBetween(cli.ok("--help").out(), "Commands:\n", "\nExamples")
            .lines()
            .filter(line -> line.matches("  \\w.*"))
            .map(line -> StringUtils.substringBefore(line.strip(), " "))
            .toList();
    // Two need a home on which no server runs yet, and two need no home.
    assertThat(commands)
        .hasSizeGreaterThan(30)
        .filteredOn(
            command -> !Set.of("serve", "restore", "schema", "completion").contains(command))
        .allSatisfy(
            command ->
                assertThat(served.routes())
                    .as(command)
                    .anyMatch(
                        route ->
                            route.matches(
                                ".* /api/.*/" + otherName.getOrDefault(command, command) + "s?")));
  }
}
