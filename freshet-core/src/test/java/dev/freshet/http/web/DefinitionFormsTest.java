package dev.freshet.http.web;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.testing.Served;
import dev.freshet.testing.ServedCase;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class DefinitionFormsTest extends ServedCase {
  private Served.Client htmx;

  @BeforeEach
  void createPageClient() {
    htmx = admin.with("HX-Request", "true");
  }

  @Test
  void requestsConfirmationBeforeAFolderLosesItsParentsExclusion() {
    cli.apply("folders: {root: {exclude_columns: country}, sales: {parent: root}}");
    Served.Reply reply = htmx.form("/folders/sales", "parent=");
    assertThat(reply.header("Freshet-Confirm")).isEqualTo("yes");
    assertThat(reply.text())
        .isEqualTo(
            "This stops excluding country from sales.orders (old: exclude_columns: [country]; new:"
                + " no exclusion).");
    assertThat(admin.get("folders/sales").json().get("parent").asText()).isEqualTo("root");

    assertThat(htmx.form("/folders/sales?yes=true", "parent=").header("HX-Redirect")).isNotNull();
    assertThat(admin.get("folders/sales").json().hasNonNull("parent")).isFalse();
  }

  @Test
  void requestsConfirmationBeforeATableIsCopiedWithoutItsExclusion() {
    cli.apply("folders: {sales: {exclude_columns: country}}");
    assertThat(htmx.form("/connections/db/select", "folder=open&table=orders").text())
        .contains("stops excluding country from open.orders");
    htmx.form("/connections/db/select?yes=true", "folder=open&table=orders");
    admin.get("datasets/open.orders").json();
  }

  @Test
  void apiKeepsOmittedExclusionsAndRequiresYesToRemoveThem() {
    cli.apply("folders: {sales: {exclude_columns: country}}");
    admin.send("PUT", "folders/sales", "{'consistent': true}").json();
    assertThat(admin.send("PATCH", "folders/sales", "{'exclude_columns': null}").error(400))
        .contains("stops excluding country");
    assertThat(
            admin
                .send("PUT", "folders/sales?yes=true", "{'exclude_columns': []}")
                .json()
                .at("/removed_exclusions/0/before")
                .asText())
        .isEqualTo("exclude_columns: [country]");
  }

  @Test
  void connectionFormShowsKeepsAndClearsSessionKeys() {
    admin
        .send(
            "PATCH",
            "connections/db",
            "{'time_zone': 'Asia/Tokyo', 'row_security': 'allow', 'block_writers': 'allow',"
                + " 'type_defaults': {'numeric': 'double'}, 'rules': [{'tables': '*', 'cursor':"
                + " 'id'}]}")
        .json();
    assertThat(admin.get("/connections/db/settings").text())
        .contains("value=\"Asia/Tokyo\"", "value=\"double\"", "value=\"allow\" selected");

    htmx.form("/connections/db/settings", "max_connections=2");
    assertThat(getDefinition("connections/db").fieldNames())
        .toIterable()
        .contains(
            "time_zone",
            "row_security",
            "block_writers",
            "type_defaults",
            "rules",
            "max_connections");

    htmx.form(
        "/connections/db/settings", "time_zone=&row_security=&block_writers=&numeric=&array=json");
    assertThat(getDefinition("connections/db").fieldNames())
        .toIterable()
        .containsExactlyInAnyOrder("url", "max_connections", "type_defaults", "rules");
    assertThat(getDefinition("connections/db").get("type_defaults"))
        .hasToString("{\"array\":\"json\"}");
  }

  @Test
  void datasetFormShowsAndKeepsTimeouts() {
    String path = "/datasets/sales.orders/settings";
    htmx.form(path, "lock_timeout=5s&stall_timeout=2m&row_security=allow&stale_after=never");
    htmx.form(path, "retries=2");
    assertThat(admin.get(path).text())
        .contains("value=\"5s\"", "value=\"2m\"", "value=\"never\"", "value=\"allow\" selected");
    assertThat(getDefinition("datasets/sales.orders").get("retries").asInt()).isEqualTo(2);
  }

  private JsonNode getDefinition(String path) {
    return admin.get(path).json().get("definition");
  }
}
