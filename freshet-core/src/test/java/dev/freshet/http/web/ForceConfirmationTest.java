package dev.freshet.http.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.testing.Poll;
import dev.freshet.testing.Served;
import dev.freshet.testing.ServedCase;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Pages that would discard rows which a script dataset holds and its source has purged. */
class ForceConfirmationTest extends ServedCase {
  private static final String SCRIPT =
      "{connection: db, table: orders, incremental: {checkpoint: {N: select max(id) from orders},"
          + " insert: select * from orders where id > $(N)}}";

  private Served.Client htmx;

  @BeforeEach
  void purgeSourceRows() {
    htmx = admin.with("HX-Request", "true", "Referer", served.url() + "/catalog");
    define("log.a: " + SCRIPT + "\nlog.b: " + SCRIPT);
    update("log");
    cli.ok("project", "create", "p");
    cli.ok("project", "add", "p", "log.a");
    db.execute("delete from orders where id < 3");
  }

  @Test
  void forcesOnlyTheConfirmedDatasetOfAnUpdate() {
    String page = runAction("/update?targets=log&method=full&force=true");
    assertThat(page).contains("discard 2 row(s)", "hx-confirm=\"Cannot update log.a");
    assertThat(rows("from log.a")).hasSize(3);

    String forceUrl = findAction(page, "/force?dataset=log.a");
    runAction(forceUrl);
    assertThat(rows("from log.a")).hasSize(1);
    assertThat(rows("from log.b")).hasSize(3);
    assertThat(htmx.form(forceUrl, "").text()).contains("latest failure");
  }

  @Test
  void refusesForceWithoutTheUpdateRight() {
    String forceUrl = findAction(runAction("/update?targets=log.a&method=full"), "/force");
    served.user("reader", "viewer", "read log").form(forceUrl, "").expect(403);
    assertThat(rows("from log.a")).hasSize(3);
  }

  @Test
  void repeatsLoadFullOfAProjectCopyWithForce() {
    String page = runAction("/datasets/p.a/load-full");
    assertThat(rows("from p.a")).hasSize(3);
    runAction(findAction(page, "/force?dataset=p.a"));
    assertThat(rows("from p.a")).hasSize(1);
    assertThat(rows("from log.a")).hasSize(3);
  }

  @Test
  void repeatsAcceptWithForce() {
    update("log.a", "--full", "--force");
    String page = runAction("/datasets/p.a/accept");
    assertThat(rows("from p.a")).hasSize(3);
    runAction(findAction(page, "/force?dataset=p.a"));
    assertThat(rows("from p.a")).hasSize(1);
  }

  @Test
  void repeatsARepairWithForceAndTheSameCondition() {
    String verdict = htmx.form("/datasets/log.a/verify?repair=true", "where=id+%3C%3E+1").text();
    assertThat(verdict).contains("discard 1 row(s)", "hx-confirm");
    assertThat(rows("from log.a")).hasSize(3);
    assertThat(htmx.form(findAction(verdict, "force=true"), "").text()).contains("Repaired");
    assertThat(rows("select id from log.a order by id")).containsExactly("1", "3");
  }

  @Test
  void apiDiscardsRowsOnlyWithForce() {
    String update = "{'targets': ['log.a'], 'method': 'full', 'wait': true, 'force': %s}";
    assertThat(admin.post("runs", update.formatted(false)).json().get("state").asText())
        .isEqualTo("failed");
    admin.post("runs", update.formatted(true)).json();
    admin.post("verify", "{'targets': ['log.b'], 'repair': true, 'force': true}").json();
    admin.post("datasets/p.a/load-full", "{'force': true}").json();
    assertThat(
            rows(
                "select id from log.a union all select id from log.b union all select id from p.a"))
        .containsExactly("3", "3", "3");
  }

  /** Posts an action that starts a run, and returns the page that it leads to once the run ends. */
  private String runAction(String url) {
    Served.Reply reply = htmx.form(url, "");
    String page = reply.header("HX-Redirect");
    assertThat(page).as(reply.text()).contains("run=");
    Poll.until(
        () ->
            admin
                .get("runs/" + StringUtils.substringAfter(page, "run="))
                .json()
                .hasNonNull("finished"));
    return admin.get(page).text();
  }

  private static String findAction(String page, String urlPart) {
    return Pattern.compile("hx-post=\"([^\"]*)\"")
        .matcher(page)
        .results()
        .map(match -> match.group(1).replace("&amp;", "&"))
        .filter(url -> url.contains(urlPart))
        .findFirst()
        .orElseThrow();
  }
}
