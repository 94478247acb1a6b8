package dev.freshet.http.web;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.microsoft.playwright.options.AriaRole;
import com.microsoft.playwright.options.ColorScheme;
import dev.freshet.definition.Json;
import dev.freshet.engine.Sql;
import dev.freshet.testing.Served;
import dev.freshet.testing.SqliteFile;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Each page shows without an error, and fits a narrow window. */
class EveryPageTest extends BrowserCase {
  private static final String MARKUP = "<img src=x onerror=alert(1)>'\"&amp;";
  private static final List<String> GENERAL =
      List.of(
          "/",
          "/catalog",
          "/add",
          "/projects",
          "/discover",
          "/sql",
          "/connections",
          "/new-connection",
          "/editor",
          "/schedules",
          "/runs",
          "/users",
          "/tokens",
          "/audit",
          "/account");
  private static final List<String> TABS =
      List.of(
          "",
          "/columns",
          "/updates",
          "/versions",
          "/lineage",
          "/verify",
          "/transform",
          "/settings",
          "/access");

  @Test
  void inANewHome() {
    GENERAL.forEach(path -> visit("empty", path));
    cli.apply(
        "connections: {db: {url: none.db}}\n"
            + "datasets: {shop.orders: {connection: db, table: orders}}");
    Stream.of("", "/updates", "/lineage")
        .forEach(tab -> visit("empty", "/datasets/shop.orders" + tab));
    Stream.of("", "/queries", "/rules").forEach(tab -> visit("empty", "/connections/db" + tab));
  }

  @Test
  void withTheSample() {
    click("Load the sample");
    sees("The sample is loaded");
    cli.apply(
        """
        schedules: [{name: nightly, cron: "0 2 * * *"}]
        folders: {coffee: {parent: markets, schedules: [{name: hourly, every: 1h}]}}
        datasets:
          markets.prices: {connection: coffee, table: prices}
          markets.by_year: {from: coffee.trade, steps: [{filter: volume > 0}, {group: {by: year, volume: sum(volume)}}]}
        """);
    cli.run("update", "markets").expect(1);
    cli.ok("discover", "coffee");
    cli.ok("project", "create", "study");
    cli.ok("project", "add", "study", "coffee.trade");
    served.user("analyst", "viewer", "read coffee");
    GENERAL.forEach(path -> visit("full", path));
    TABS.forEach(tab -> visit("full", "/datasets/coffee.trade" + tab));
    Stream.of(
            "/folders/coffee",
            "/projects/study",
            "/connections/coffee/settings",
            "/runs/5",
            "/datasets/markets.prices",
            "/datasets/markets.by_year/transform?edit=1",
            "/discover?dataset=coffee.country_summary")
        .forEach(path -> visit("full", path));

    for (String kind : List.of("Line", "Pie", "Scatter", "Histogram")) {
      choose("By", kind.equals("Pie") ? "region" : "average_volume");
      choose("Chart", kind);
      assertThat(page.locator("[data-plot]"))
          .hasAttribute(
              "data-plot", Pattern.compile("\"kind\":\"" + kind.toLowerCase(Locale.ROOT)));
      settle();
      look("chart-" + kind);
    }
    assertThat(plot().at("/series/0/values").valueStream().mapToInt(JsonNode::asInt).sum())
        .isEqualTo(
            cli.json("query", "select count(average_volume) as n from country_summary")
                .at("/0/n")
                .asInt());

    page.emulateMedia(
        new com.microsoft.playwright.Page.EmulateMediaOptions().setColorScheme(ColorScheme.DARK));
    Stream.of("/", "/datasets/coffee.trade/lineage", "/editor?dataset=coffee.country_summary")
        .forEach(path -> visit("dark", path));
    click("Plan");
    sees("Follow the query");
    look("dark-plan");
    click("Switch between light and dark");
    page.reload();
    assertThat(page.locator("html")).hasClass("light");
  }

  @Test
  void markupInNamesAndValuesStaysText() {
    String quoted = Sql.identifier(MARKUP);
    new SqliteFile(directory.resolve("a.db"))
        .execute(
            "create table %1$s (id integer primary key, %1$s text); insert into %1$s values (1, %2$s), (2, %2$s)"
                .formatted(quoted, Sql.literal(MARKUP)));
    Served.Client admin = served.user("script", "admin");
    cli.apply("connections: {%s: {url: a.db}}".formatted(Json.write(MARKUP)));
    cli.ok("sync", MARKUP, "--into", MARKUP);
    cli.ok("discover", MARKUP);
    String name = MARKUP + "." + MARKUP;
    cli.apply(
        "datasets: "
            + Json.write(
                Map.of(
                    name,
                    Map.of(
                        "connection",
                        MARKUP,
                        "table",
                        quoted,
                        "search",
                        true,
                        "schedules",
                        Map.of("name", MARKUP, "every", "1d")),
                    MARKUP + ".bad",
                    Map.of("view", "select %1$s::int from %1$s.%1$s".formatted(quoted)))));
    cli.run("update", MARKUP).expect(1);
    admin
        .send(
            "POST",
            "tokens",
            java.net.http.HttpRequest.BodyPublishers.ofString(Json.write(Map.of("label", MARKUP))))
        .json();

    Stream<String> others =
        Stream.of(
            "/",
            "/catalog",
            "/schedules",
            "/runs",
            "/runs/2",
            "/sql",
            "/tokens",
            "/audit",
            To.folder(MARKUP),
            To.connection(MARKUP),
            To.of("/editor", "connection", MARKUP),
            To.of("/discover", "dataset", name, "q", MARKUP, "facet", MARKUP, "value", MARKUP));
    Stream.concat(others, TABS.stream().map(tab -> To.dataset(name) + tab))
        .forEach(
            path -> {
              page.navigate(served.url() + path);
              sees(MARKUP);
              assertThat(page.locator("main img")).hasCount(0);
            });
    click("Data");
    choose("Column to filter", MARKUP);
    fill("Value", MARKUP);
    click("Filter");
    assertThat(page.locator("tbody td:last-child")).hasText(new String[] {MARKUP, MARKUP});
    assertThat(admin.get("/").header("Content-Security-Policy"))
        .startsWith("default-src 'none'; script-src 'self'; style-src 'self';")
        .doesNotContain("unsafe");
  }

  private void visit(String state, String path) {
    assertThat(page.navigate(served.url() + path).status()).as(path).isEqualTo(200);
    settle();
    assertThat(page.getByRole(AriaRole.HEADING).first()).isVisible();
    assertThat(page.getByRole(AriaRole.ALERT)).hasCount(0);
    String name = state + path.replaceAll("\\W+", "-");
    look(name);
    page.setViewportSize(400, 800);
    look("narrow-" + name);
    page.waitForCondition(() -> page.evaluate("document.documentElement.scrollWidth").equals(400));
    page.setViewportSize(1280, 800);
  }
}
