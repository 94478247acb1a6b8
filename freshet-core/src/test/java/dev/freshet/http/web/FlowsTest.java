package dev.freshet.http.web;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.options.AriaRole;
import com.microsoft.playwright.options.FilePayload;
import dev.freshet.app.Service;
import dev.freshet.testing.Poll;
import dev.freshet.testing.Servers;
import dev.freshet.testing.SqliteFile;
import dev.freshet.testing.TestDatabase;
import java.time.Clock;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What users come to do, by clicks alone. */
class FlowsTest extends BrowserCase {
  @Test
  void connectSelectTablesAddAQueryTableAndUpdate() {
    try (TestDatabase db = TestDatabase.on(Servers.postgres())) {
      db.execute(
          "create table customers (id int primary key, \"Full Name\" text)",
          "create table orders (id int primary key, customer int, total numeric(8, 2), modified"
              + " timestamp)",
          "create table order_notes (note text)",
          "insert into customers values (1, 'North Ltd'), (2, 'South Ltd')",
          "insert into orders values (1, 1, 10.5, now()), (2, 2, 20, now())");
      click("Add a connection");
      fill("Name", "shop");
      fill("URL", db.url());
      fill("User", db.user());
      fill("Password", "wrong");
      click("Connect");
      refused("password");
      assertThat(field("URL")).hasValue(db.url());
      look("connection-refused");
      fill("Password", db.password());
      click("Test");
      sees("Connected to PostgreSQL");
      click("Connect");
      sees("Now select the tables");

      click("Preview customers");
      sees("North Ltd");
      field("customers").check();
      fill("Filter tables", "orders");
      field("Select all that are shown").check();
      sees("2 selected");
      fill("Filter tables", "");
      look("connection-tables");
      click("Add and load");
      sees("succeeded: 2 datasets");

      go("Connections");
      click("shop");
      db.execute("alter table customers add country text", "drop table order_notes");
      click("Synchronise");
      assertThat(page.getByRole(AriaRole.STATUS))
          .containsText(
              Pattern.compile(
                  "Added\\s*customers\\s*country.*Dropped\\s*order_notes", Pattern.DOTALL));
      look("connection-changes");
      click("Rules");
      fill("Tables", "order*");
      fill("Cursor column", "modif*");
      click("Show matches");
      sees("orders modified");
      click("Add rule");
      sees("The rule is added");
      look("connection-rules");

      click("New query table");
      control("customers").dragTo(page.locator(".ace_editor"));
      assertThat(page.locator("#sql-sql"))
          .hasValue("select \"id\", \"Full Name\", \"country\" from \"public\".\"customers\"");
      click("orders");
      assertThat(page.locator("#sql-sql")).hasValue(Pattern.compile("from \"public\".\"orders\"$"));
      assertThat(field("Use Subquery")).isChecked();
      type("sql", "select o.id, nme from orders o");
      click("Validate");
      refused("nme");
      type(
          "sql",
          "select o.id, c.\"Full Name\", o.total from orders o join customers c on c.id ="
              + " o.customer");
      click("Validate");
      sees("valid, with 3 columns");
      click("Preview");
      sees("South Ltd");
      fill("Name", "lines");
      look("query-table");
      click("Save");
      sees("Not loaded yet");
      click("Update Now full");
      sees("South Ltd");

      db.execute("insert into orders values (3, 1, 7.25, now())");
      click("shop");
      click("Update folder");
      sees("succeeded: 3 datasets");
      go("SQL");
      type("sql", "select sum(total) as revenue from shop.lines");
      page.keyboard().press("Control+Enter");
      sees("37.75");
    }
  }

  @Test
  void theFourDayScriptAddsNoRecords() {
    try (TestDatabase db = TestDatabase.on(Servers.mariadb())) {
      db.execute(
          "create table registrations (phone varchar(20), day date, plan varchar(20))",
          "insert into registrations select concat('555-', seq), curdate() - interval seq day,"
              + " 'basic' from seq_0_to_9");
      cli.apply(
          "connections: {crm: {%s}}\ndatasets: {crm.registrations: {connection: crm, table: registrations}}"
              .formatted(db.settings()));
      go("Catalog");
      click("crm.registrations");
      click("Load now");
      sees("555-9");

      click("Update Settings");
      field("CursorRead rows").check();
      field("day").check();
      click("Preview cursor");
      sees("furthest along");
      look("settings-cursor");

      field("Script").check();
      String recent = " from registrations where day >= date_sub(curdate(), interval 3 day)";
      type("delete", "select *" + recent);
      click("Preview delete");
      refused("cannot select *");
      type("delete", "select phone" + recent);
      type("insert", "select *" + recent);
      click("Preview delete");
      sees("0 stored rows would go and not come back");
      assertThat(page.locator("#preview-delete tbody tr")).hasCount(4);
      db.execute("update registrations set plan = 'gold' where phone = '555-1'");
      click("Preview insert");
      assertThat(page.locator("#preview-insert")).containsText("gold");
      fill("Checkpoint name", "DAY");
      fill("Checkpoint query", "select count(*) from registrations");
      click("Preview checkpoints");
      sees("DAY is now 10");
      look("settings-script");
      click("Remove this one");
      click("Save settings");
      sees("The update settings are saved");

      click("Update Information");
      page.getByLabel("Choose the method").click();
      look("update-menu");
      page.getByText("Incremental update").click();
      sees("Incremental (script)");
      sees("0 record(s) added");
      assertThat(page.getByText("Result").locator("..")).hasText("Result0 record(s) added");
      assertThat(cli.ok("query", "select phone from crm.registrations where plan = 'gold'").out())
          .contains("555-1");

      click("Update Settings");
      field("CursorRead rows").check();
      field("day").check();
      click("Preview cursor");
      sees("it no longer has a script");
    }
  }

  @Test
  void aScheduleIsAddedRefusedItsNameTwiceAndFires() {
    SqliteFile db = coffee();
    try (Service service = Service.start(served.freshet(), Clock.systemUTC())) {
      go("Catalog");
      click("coffee.trade");
      click("Update Settings");
      click("Add schedule");
      fill("Name", "weekdays");
      field("On chosen days").check();
      fill("Time of day", "06:30");
      field("Mon").check();
      field("Jun").check();
      assertThat(page.locator(".firings li"))
          .hasText(
              Stream.generate(() -> Pattern.compile("Mon \\d+ Jun \\d+, 06:30:00"))
                  .limit(5)
                  .toArray(Pattern[]::new));
      look("schedule-editor");
      click("Save schedule");
      sees("Mon in Jun at 06:30 Europe/Berlin");

      click("Add schedule");
      fill("Name", "Weekdays");
      page.locator("[name=count]").fill("1");
      choose("Unit", "Seconds");
      choose("End", "After so many runs");
      fill("Runs", "2");
      click("Save schedule");
      refused("another schedule here has that name");
      assertThat(field("Runs")).hasValue("2");
      db.execute("insert into trade values (1, 'import', 1999, 7)");
      fill("Name", "often");
      click("Save schedule");
      sees("Every 1s");

      go("Runs");
      sees("schedule often");
      Poll.until(() -> cli.json("show", "coffee.trade").get("rows").asInt() == 4);
    }
  }

  @Test
  void anUploadGoesThroughAProjectToAChartThatFollowsAReload() {
    click("Upload a file");
    upload("sales.csv", "region;code;amount\n" + "north;7;1,5\nsouth;8;2\nwest;9;-1\n".repeat(10));
    sees("north");
    choose("Type of code", "text");
    assertThat(page.locator("#guesses td").nth(1)).not().hasClass("num");
    fill("Folder", "files");
    fill("Keep a sample of", "6");
    look("upload");
    click("Load");
    sees("File sales.csv · 6 rows");
    sees("Sample");

    go("Projects");
    fill("Project name", "study");
    click("Create project");
    sees("No datasets yet");
    look("project-empty");
    fill("Logical name", "mine");
    click("Add to project");
    sees("Project copy of files.sales");
    click("Transform");
    addStep("Filter rows");
    type("settings", "amont > 0");
    click("Save step");
    refused("amont");
    type("settings", "amount > 0");
    click("Save step");
    sees("After step 1");
    addStep("Add or compute columns");
    fill("Name", "doubled");
    fill("SQL expression", "amount * 2");
    click("Preview");
    assertThat(page.locator("#rows")).containsText("doubled");
    look("transform");
    click("Save step");
    sees("After step 2");
    click("Apply steps");
    sees("succeeded");

    click("study");
    click("Load full data");
    sees("20 rows");
    click("Chart");
    choose("By", "region");
    choose("Aggregate", "Sum");
    choose("Of", "doubled");
    sees("Sum of doubled by region");
    fill("Chart name", "By region");
    click("Save chart");
    sees("The chart is saved");
    assertThat(plot().toString()).contains("[\"south\",\"north\"]", "[\"40.0\",\"30.0\"]");

    go("Catalog");
    click("files.sales");
    click("Reload");
    look("reload");
    upload("sales.csv", "region;code;amount\n" + "north;7;5\neast;6;1\nwest;9;-1\n".repeat(10));
    sees("east");
    click("Reload");
    sees("succeeded");
    go("Projects");
    page.getByText("study").click();
    sees("An update is waiting for mine");
    assertThat(plot().toString()).contains("south");
    look("project");
    click("Accept");
    sees("succeeded");
    assertThat(plot().toString()).contains("[\"north\",\"east\"]", "[\"100", "\"20");

    click("Publish");
    fill("As a new dataset", "files.positive");
    look("project-publish");
    click("Publish to the catalog");
    Poll.until(() -> cli.run("query", "from files.positive").exitCode() == 0);
  }

  @Test
  void searchFindsTheYearThatWasAdded() {
    SqliteFile db = coffee();
    search("1999");
    sees("No row matches");
    db.execute("insert into trade values (2, 'import', 1999, 7)");
    go("Overview");
    click("Update everything");
    sees("succeeded");
    search("1999");
    assertThat(page.locator("article"))
        .hasText(Pattern.compile("^\\s*Côte d'Ivoire.*last_import_year1999", Pattern.DOTALL));

    search("");
    page.getByLabel("Facets")
        .getByText("Africa", new Locator.GetByTextOptions().setExact(true))
        .click();
    sees("1 matching row");
    sees("region: Africa.");
    assertThat(plot().get("labels").toString()).isEqualTo("[\"Africa\"]");
  }

  private void search(String text) {
    go("Discover");
    page.getByText("coffee.summary").click();
    fill("Search", text);
    click("Search");
  }

  private void addStep(String kind) {
    click("Add step");
    click(kind);
  }

  private void upload(String name, String content) {
    page.locator("[type=file]")
        .setInputFiles(new FilePayload(name, "text/csv", content.getBytes(UTF_8)));
  }

  private SqliteFile coffee() {
    SqliteFile db = new SqliteFile(directory.resolve("coffee.db"));
    db.execute(
        """
        create table countries (id integer primary key, name text, region text);
        create table trade (id integer, type text, year integer, volume integer, primary key (id, type, year));
        insert into countries values (1, 'Austria', 'Europe'), (2, 'Côte d''Ivoire', 'Africa'), (3, 'Malawi', 'Southern Africa'), (4, 'Finland', 'Europe');
        insert into trade values (1, 'import', 1998, 5), (2, 'import', 1997, 3), (3, 'export', 1998, 9)
        """);
    cli.apply(
        """
        connections: {coffee: {url: coffee.db}}
        datasets:
          coffee.countries: {connection: coffee, table: countries}
          coffee.trade: {connection: coffee, table: trade}
          coffee.summary:
            search: true
            view: |
              select name, region, max(year) filter (where type = 'import') as last_import_year
              from coffee.countries left join coffee.trade using (id) group by all
        """);
    cli.ok("update", "--all");
    return db;
  }
}
