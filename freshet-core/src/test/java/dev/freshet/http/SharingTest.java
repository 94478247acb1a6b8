package dev.freshet.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.testing.Served.Client;
import dev.freshet.testing.ServedCase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class SharingTest extends ServedCase {
  @Test
  void aGrantHoldsForSubfoldersUpToTheRoleAndEndsWhenRevoked() {
    cli.apply("folders: {sales: {parent: finance}}");
    Client viewer = served.user("viewer", "viewer", "manage finance");
    Client operator = served.user("operator", "operator", "manage finance");
    assertThat(viewer.query("from sales.orders").json()).hasSize(3);
    assertThat(viewer.post("runs", "{'targets': ['sales']}").error(403))
        .contains("Your role, viewer");
    operator.post("runs", "{'targets': ['sales'], 'wait': true}").json();
    operator.post("datasets/sales.orders/clear", "{'yes': true}").error(403);

    cli.ok("revoke", "viewer", "finance");
    assertThat(viewer.query("from sales.orders").error(400)).contains("there is no dataset");
    assertThat(viewer.get("datasets").json()).isEmpty();
  }

  @Test
  void sqlForASourceNeedsAGrantOnItsConnection() {
    db.execute("create table salaries (id integer primary key, country text, total integer)");
    Client editor = served.user("editor", "editor", "manage sales");
    for (String keys :
        List.of(
            "{'where': 'id in (select id from salaries)'}",
            "{'table': 'salaries'}",
            "{'incremental': {'insert': 'select * from salaries'}}")) {
      assertThat(editor.send("PATCH", "datasets/sales.orders", keys).error(403))
          .contains("connection");
    }
    editor.post("runs", "{'targets': ['sales.orders'], 'table': 'salaries'}").error(403);
    editor.post("verify", "{'targets': ['sales.orders'], 'where': '1 = 1'}").error(403);
    editor
        .send(
            "PATCH", "datasets/sales.orders", "{'schedules': [{'name': 'hourly', 'every': '1h'}]}")
        .json();

    cli.ok("grant", "editor", "use", "db");
    editor
        .send(
            "PUT",
            "datasets/sales.salaries",
            "{'connection': 'db', 'query': 'select * from salaries'}")
        .json();
    editor.post("sync", "{'url': 'db', 'into': 'mine', 'tables': ['salaries']}").json();
    assertThat(editor.get("connections").json().at("/0/definition").isNull()).isTrue();
  }

  @Test
  void onlyAnAdminNamesConnectionsReferencesAndPaths() {
    Client editor = served.user("editor", "editor", "manage sales", "use db");
    String key = cli.home().resolve("registry.db").toString();
    editor.send("PUT", "connections/mine", "{'url': '" + key + "'}").error(403);
    editor.send("PATCH", "connections/db", "{'password': '${env:HOME}'}").error(403);
    editor.post("sync", "{'url': '" + key + "'}").error(403);
    editor.post("sync", "{'url': 'db', 'password': '${env:HOME}'}").error(403);
    editor.post("load", "{'file': '" + key + "', 'as': 'sales.x'}").error(403);
    editor.send("PUT", "datasets/sales.x", "{'file': '" + key + "'}").error(403);
    editor.post("definitions", "{'notify': [{'webhook': 'http://127.0.0.1:1'}]}").error(403);
  }

  @Test
  void onlyAnAdminChoosesTheExecutor() {
    cli.apply("folders: {large: {executor: spark}}");
    Client editor = served.user("editor", "editor", "manage sales", "manage large", "use db");
    String spark = "{'executor': 'spark'}";
    assertThat(
            List.of(
                editor.send("PATCH", "datasets/sales.orders", spark),
                editor.send(
                    "PUT",
                    "datasets/sales.more",
                    "{'connection': 'db', 'table': 'orders', 'executor': 'spark'}"),
                editor.send("PATCH", "folders/sales", spark),
                editor.send("PATCH", "folders/sales", "{'parent': 'large'}"),
                editor.send("PUT", "folders/large", "{}"),
                editor.post("definitions", "{'folders': {'mine': " + spark + "}}")))
        .allSatisfy(reply -> assertThat(reply.error(403)).contains("choose the executor"));

    admin.send("PATCH", "datasets/sales.orders", spark).json();
    editor.send("PATCH", "datasets/sales.orders", "{'retries': 2}").json();
    assertThat(editor.get("datasets/sales.orders").json().at("/definition/executor").asText())
        .isEqualTo("spark");
  }

  @Test
  void anUploadIsPrivateUntilShared() {
    Client owner = served.user("owner", "editor");
    Client other = served.user("other", "editor");
    String id = owner.upload("plan.csv", "a\n1\n");
    other.post("uploads/" + id + "/preview", "").error(404);
    other.post("load", "{'upload': '" + id + "'}").error(404);
    owner.post("load", "{'upload': '" + id + "'}").json();
    String file = owner.get("datasets/owner_uploads.plan").json().at("/definition/file").asText();
    other.get("datasets/owner_uploads.plan").error(404);
    other.send("PUT", "datasets/mine.plan", "{'file': '" + file + "'}").error(403);

    owner.post("grants", "{'user': 'other', 'right': 'read', 'on': 'owner_uploads'}").json();
    assertThat(other.query("from owner_uploads.plan").json()).hasSize(1);
    other.post("grants", "{'user': 'other', 'right': 'manage', 'on': 'owner_uploads'}").error(403);

    owner.send("DELETE", "folders/owner_uploads?yes=true", "").json();
    assertThat(Path.of(file)).doesNotExist();
    assertThat(admin.get("grants").json()).isEmpty();
  }

  @Test
  void aViewsAuthorNeedsReadOnItsInputsForAsLongAsItFollowsThem() {
    Client author = served.user("author", "editor");
    assertThat(author.send("PUT", "datasets/mine.all", "{'view': 'from sales.orders'}").error(400))
        .contains("there is no dataset");
    assertThat(author.send("PUT", "datasets/mine.all", "{'from': 'sales.orders'}").error(400))
        .contains("there is no dataset");
    cli.ok("grant", "author", "read", "sales");
    author.send("PUT", "datasets/mine.all", "{'view': 'from sales.orders'}").json();
    author.post("runs", "{'targets': ['mine'], 'wait': true}").json();

    cli.ok("revoke", "author", "sales");
    db.execute("insert into orders values (4, 'Peru', 5)");
    JsonNode run = admin.post("runs", "{'targets': ['sales'], 'wait': true}").json();
    assertThat(report(run, "mine.all").get("message").asText())
        .contains("may no longer read sales.orders");
    assertThat(author.query("from mine.all").json()).hasSize(3);
    author.get("datasets/mine.all/preview").error(403);
  }

  @Test
  void aSharedViewShowsItsRowsAndNothingOfItsInputs() {
    define("shared.numbers: {view: 'select country::int as n from sales.orders where id > 3'}");
    update("shared");
    db.execute("insert into orders values (4, 'Peru', 5)");
    assertThat(cli.run("update", "sales").expect(1).err()).contains("Peru");
    Client reader = served.user("reader", "editor", "manage shared");
    assertThat(reader.query("from shared.numbers").json()).isEmpty();
    assertThat(reader.get("runs/3").json().get("state").asText()).isEqualTo("failed");
    for (String path :
        List.of(
            "datasets",
            "status",
            "definitions",
            "runs",
            "runs/3/log",
            "runs/3/events",
            "datasets/shared.numbers/results",
            "datasets/shared.numbers/lineage",
            "datasets/shared.numbers/explain",
            "datasets/shared.numbers/preview",
            "/metrics",
            "/iceberg/v1/namespaces/shared/tables/numbers")) {
      assertThat(reader.get(path).text()).as(path).doesNotContain("Peru", "sales");
    }
    assertThat(reader.post("runs", "{'targets': ['shared'], 'wait': true}").text())
        .contains("failed")
        .doesNotContain("Peru", "sales");
  }

  @Test
  void aTokenEndsWithItsRevocationItsTimeOrItsUser() throws IOException {
    Client user = served.user("analyst", "viewer");
    JsonNode created = user.post("tokens", "{'label': 'notebook'}").json();
    Client second =
        served.nobody().with("Authorization", "bearer " + created.get("token").asText());
    assertThat(second.get("me").json().get("name").asText()).isEqualTo("analyst");
    for (String file : List.of("registry.db", "registry.db-wal")) {
      assertThat(new String(Files.readAllBytes(cli.home().resolve(file)), UTF_8))
          .doesNotContain(created.get("token").asText());
    }
    cli.ok("token", "revoke", created.get("id").asText());
    second.get("me").error(401);
    served
        .nobody()
        .with(
            "Authorization",
            "Bearer " + cli.ok("token", "create", "analyst", "--expires-in", "0s").out().strip())
        .get("me")
        .error(401);
    user.post("tokens", "{'user': 'root'}").error(403);
    cli.ok("user", "remove", "analyst");
    user.get("me").error(401);
    assertThat(admin.send("DELETE", "users/root", "").error(400)).contains("only admin");
  }

  @Test
  void takingTheNameOfARemovedFolderShowsNothingOfItsRuns() {
    cli.ok("remove", "sales", "--yes");
    Client editor = served.user("editor", "editor");
    editor.send("PUT", "datasets/sales.orders", "{'view': 'select 1'}").json();
    assertThat(editor.get("runs").json()).isEmpty();
    assertThat(editor.get("datasets/sales.orders/results").json()).isEmpty();
    editor.get("runs/1").error(404);
    editor.get("runs/1/log").error(404);
  }
}
