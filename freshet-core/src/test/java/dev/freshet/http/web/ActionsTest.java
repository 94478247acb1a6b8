package dev.freshet.http.web;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.definition.DatasetName;
import dev.freshet.lock.Locks;
import dev.freshet.testing.SqliteFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ActionsTest extends BrowserCase {
  private SqliteFile db;

  @BeforeEach
  void load() {
    db = new SqliteFile(directory.resolve("shop.db"));
    db.execute(
        """
        create table orders (id integer primary key, country text, total integer);
        with recursive n(i) as (select 1 union all select i + 1 from n where i < 120)
        insert into orders select i, iif(i % 2, 'Kenya', 'Peru'), i * 10 from n
        """);
    cli.ok("sync", db.url());
    go("Catalog");
    click("shop.orders");
  }

  @Test
  void rowsArePagedSortedFilteredAndExported() throws IOException {
    click("Next");
    sees("51–100 of 120 rows");
    click("total long");
    click("total long");
    assertThat(page.locator("tbody td").first()).hasText("120");
    filter("country", "contains", "KEN");
    filter("id", "≥", "114.5");
    assertThat(page.locator("tbody td:first-child")).hasText(new String[] {"119", "117", "115"});
    look("data-filtered");
    click("Export");
    Path file = page.waitForDownload(() -> page.getByText("CSV").click()).path();
    assertThat(Files.readString(file))
        .isEqualTo("id,country,total\n119,Kenya,1190\n117,Kenya,1170\n115,Kenya,1150\n");
    filter("id", "=", "many");
    sees("\"id\" holds numbers");
  }

  @Test
  void aCopyIsVerifiedRepairedRolledBackAndCleared() {
    db.execute("update orders set country = 'Laos' where id = 7");
    click("Verify");
    click("Verify");
    sees("country: Kenya → Laos");
    look("verify");
    click("Repair");
    sees("Repaired");
    click("Versions");
    page.getByText("Changed rows").first().click();
    assertThat(page.locator("#changes")).containsText("Laos");
    look("changes");
    click("Roll back");
    look("confirm");
    confirm();
    sees("Rolled back to version 1");
    click("More");
    click("Clear");
    confirm();
    sees("Cleared");
    assertThat(cli.json("show", "shop.orders").get("rows").asInt()).isZero();
  }

  @Test
  void aRunIsWatchedCancelledAndRetried() {
    try (Locks.Lock busy =
        served.freshet().store().lock(DatasetName.parse("shop.orders"), () -> {})) {
      click("Update Now full");
      sees("Run 2 is running");
      look("banner");
      go("Runs");
      sees("Waiting");
      look("runs-live");
      click("Cancel");
      sees("Kept as it was");
    }
    click("Retry");
    sees("Run 3");
    assertThat(page.locator("header .badge")).hasText("Succeeded");
  }

  @Test
  void stepsAreEditedMovedAndRemoved() {
    click("Transform");
    click("Start");
    sees("Before any step");
    cli.apply(
        "datasets: {shop.orders_shaped: {from: shop.orders, steps: [{filter: id < 3}, {rename:"
            + " {country: land}}, {drop: [total]}]}}");
    page.reload();
    click("Move step 3 up");
    sees("2. Drop columns");
    click("Edit step 1");
    type("settings", "country = 'Peru' and id < 3");
    click("Save step");
    sees("After step 3");
    click("Remove step 2");
    sees("After step 2");
    assertThat(page.locator("#rows td")).hasText(new String[] {"2", "Peru", "20"});
    click("Move step 1 down");
    refused("country");
  }

  @Test
  void everyKindOfStepSurvivesItsForm() {
    List<String> steps =
        List.of(
            "{filter: id > 1}",
            "{add: {a: id + 1, b: a + 1}}",
            "{select: [total, id]}",
            "{drop: [total]}",
            "{rename: {id: n}}",
            "{cast: {id: text}}",
            "{replace: {country: {Peru: null, Kenya: ''}}}",
            "{replace: {column: country, find: e, with: ''}}",
            "{fill: {total: '0'}}",
            "{fill: {down: [total], order_by: [id desc], by: [country]}}",
            "{split: {column: country, on: ' ', into: [a, b]}}",
            "dedupe",
            "{dedupe: {by: [country], order_by: [id]}}",
            "{join: {dataset: shop.orders, on: {id: total}, type: left, columns: [country], prefix:"
                + " o_}}",
            "{union: [shop.orders]}",
            "{group: {by: country, n: count(*)}}",
            "{pivot: {on: country, using: sum(total), by: [id], values: [Peru]}}",
            "{unpivot: {columns: [id, total], name: k}}");
    cli.apply(
        "datasets:\n"
            + IntStream.range(0, steps.size())
                .mapToObj(
                    i -> "  s.v%d: {from: shop.orders, steps: [%s]}\n".formatted(i, steps.get(i)))
                .collect(Collectors.joining()));
    String before = cli.ok("export").out();
    for (int i = 0; i < steps.size(); i++) {
      page.navigate(served.url() + To.dataset("s.v" + i, "transform?edit=0"));
      look("step-" + i);
      click("Save step");
      sees("After step 1");
    }
    assertThat(cli.ok("export").out()).isEqualTo(before);
  }

  @Test
  void aUserIsInvitedGrantedAndSignsIn() {
    go("Users");
    fill("Name", "analyst");
    click("Add user");
    String link = field("Secret").inputValue();
    look("invited");
    click("Done");
    click("Grant");
    sees("Granted analyst read on shop");
    click("Sign out");
    sees("Sign in");

    page.navigate(link);
    choosePassword(null);
    sees("1 dataset");
    assertThat(page.getByLabel("Main")).not().containsText("Users");
    page.getByTitle("Your account").click();
    click("Create token");
    assertThat(
            served
                .nobody()
                .with("Authorization", "Bearer " + field("Secret").inputValue())
                .query("from orders")
                .json())
        .hasSize(120);
    click("Sign out");
    sees("Sign in");

    page.navigate(served.url() + "/datasets/shop.orders?page=3");
    fill("Name", "analyst");
    fill("Password", "wrong");
    page.keyboard().press("Enter");
    refused("do not match");
    look("sign-in");
    fill("Password", PASSWORD);
    page.keyboard().press("Enter");
    sees("101–120 of 120 rows");
    assertThat(control("Update Now full")).hasCount(0);
  }

  private void filter(String column, String test, String value) {
    choose("Column to filter", column);
    choose("Test", test);
    fill("Value", value);
    click("Filter");
  }
}
