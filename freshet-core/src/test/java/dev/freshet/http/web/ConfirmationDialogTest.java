package dev.freshet.http.web;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.freshet.testing.SqliteFile;
import org.junit.jupiter.api.Test;

class ConfirmationDialogTest extends BrowserCase {
  @Test
  void discardsRowsAndRemovesExclusionsOnlyAfterConfirmation() {
    SqliteFile db = new SqliteFile(directory.resolve("log.db"));
    db.execute(
        "create table events (id integer primary key, ip text); insert into events values (1, 'a'),"
            + " (2, 'b'), (3, 'c')");
    cli.apply(
        """
        connections: {db: {url: log.db}}
        folders: {private: {exclude_columns: ip}, log: {parent: private}}
        datasets:
          log.events: {connection: db, table: events, incremental: {insert: select * from events}}
        """);
    cli.ok("update", "log.events");
    db.execute("delete from events where id < 3");

    page.navigate(served.url() + "/datasets/log.events");
    click("Update Now full");
    click("Update anyway");
    assertThat(page.locator("dialog")).containsText("discard 2 row(s)");
    click("Cancel");
    assertEquals(3, cli.json("show", "log.events").get("rows").asInt());
    click("Update anyway");
    confirm();
    sees("succeeded: 1 dataset");
    assertEquals(1, cli.json("show", "log.events").get("rows").asInt());

    page.navigate(served.url() + "/folders/log");
    fill("Parent folder", "");
    choose("Consistent", "Yes");
    click("Save");
    assertThat(page.locator("dialog"))
        .containsText("old: exclude_columns: [ip]; new: no exclusion");
    look("confirm-exclusion");
    confirm();
    sees("The folder's settings are saved");
    assertEquals("{\"consistent\":true}", cli.json("export").at("/folders/log").toString());
  }
}
