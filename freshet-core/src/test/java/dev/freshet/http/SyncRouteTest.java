package dev.freshet.http;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.testing.Served;
import dev.freshet.testing.ServedCase;
import dev.freshet.testing.Servers;
import dev.freshet.testing.TestDatabase;
import org.junit.jupiter.api.Test;

class SyncRouteTest extends ServedCase {
  @Test
  void setsTypeDefaultsAndReportsSkippedTables() {
    try (TestDatabase database = TestDatabase.on(Servers.postgres())) {
      database.execute(
          "create table posts as select array[7, 8] ids; create materialized view drafts as select"
              + " 1 id with no data");
      String request =
          "{'url': '%s', 'user': '%s', 'password': '%s', 'into': 'app', 'views': true, 'type_defaults': {'array': 'json'}}"
              .formatted(database.url(), database.user(), database.password());

      JsonNode report = admin.post("sync", request).json();

      assertThat(report.at("/datasets/0/name").asText()).isEqualTo("app.posts");
      assertThat(report.at("/skipped/0/table").asText()).isEqualTo("drafts");
      assertThat(admin.query("select 'id ' || (ids ->> 1) from app.posts").text()).contains("id 8");
    }
  }

  @Test
  void onlyAdminSetsTypeDefaults() {
    Served.Client editor = served.user("editor", "editor", "use db", "manage sales");

    editor.post("sync", "{'url': 'db', 'into': 'sales'}").expect(200);
    editor
        .post("sync", "{'url': 'db', 'into': 'sales', 'type_defaults': {'array': 'json'}}")
        .expect(403);
  }
}
