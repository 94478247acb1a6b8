package dev.freshet.http.web;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserContext;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.assertions.PlaywrightAssertions;
import com.microsoft.playwright.options.AriaRole;
import com.microsoft.playwright.options.SelectOption;
import dev.freshet.definition.Json;
import dev.freshet.testing.Chromium;
import dev.freshet.testing.Cli;
import dev.freshet.testing.Served;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.io.TempDir;

/**
 * A new home's server, and a browser that has just created its admin. Any error in the browser's
 * console fails the test. With {@code -Dscreenshots=DIRECTORY}, each {@link #look} saves a picture.
 */
abstract class BrowserCase {
  static final String PASSWORD = "correct horse";
  private static final int PATIENCE_MILLIS = Integer.getInteger("patience", 30_000);

  private final List<String> errors = new CopyOnWriteArrayList<>();
  Path directory;
  Cli cli;
  Served served;
  Page page;

  @BeforeEach
  final void open(@TempDir Path temporary) {
    BrowserContext context =
        Chromium.browser()
            .newContext(
                new Browser.NewContextOptions()
                    .setViewportSize(1280, 800)
                    .setTimezoneId("Europe/Berlin")
                    .setLocale("en-GB"));
    PlaywrightAssertions.setDefaultAssertionTimeout(PATIENCE_MILLIS);
    context.setDefaultTimeout(PATIENCE_MILLIS);
    directory = temporary;
    cli = new Cli(directory);
    served = new Served(cli);
    page = context.newPage();
    page.onConsoleMessage(
        message -> {
          if (message.type().equals("error")) {
            errors.add(page.url() + ": " + message.text());
          }
        });
    page.onPageError(errors::add);
    page.onDialog(
        dialog -> {
          errors.add("A script ran: " + dialog.message());
          dialog.dismiss();
        });
    page.navigate(served.setupLink().orElseThrow());
    look("welcome");
    choosePassword("admin");
    sees("Welcome to Freshet");
  }

  @AfterEach
  final void close(TestInfo test) {
    if (page != null) {
      look("last-" + test.getTestMethod().orElseThrow().getName());
      page.context().close();
      served.close();
      org.assertj.core.api.Assertions.assertThat(errors).isEmpty();
    }
  }

  final void choosePassword(String name) {
    if (name != null) {
      fill("Name", name);
    }
    fill("New password", PASSWORD);
    fill("Repeat it", PASSWORD);
    click("Continue");
  }

  /** A button, a link or the opener of a menu, by its whole name. */
  final Locator control(String name) {
    Locator all = page.locator("body");
    return all.getByRole(
            AriaRole.BUTTON, new Locator.GetByRoleOptions().setName(name).setExact(true))
        .or(
            all.getByRole(
                AriaRole.LINK, new Locator.GetByRoleOptions().setName(name).setExact(true)))
        .or(
            all.locator("summary")
                .filter(
                    new Locator.FilterOptions()
                        .setHasText(
                            Pattern.compile("^\\s*" + name.replaceAll("\\W", "\\\\$0") + "\\s*$"))))
        .last();
  }

  final void click(String name) {
    control(name).click();
    settle();
  }

  /** Waits until the page and the parts that it has asked for have come. */
  final void settle() {
    page.waitForLoadState();
    assertThat(
            page.locator(
                ".htmx-request:not([hx-trigger^=every]), textarea[data-sql]:not([hidden]),"
                    + " [data-plot]:empty"))
        .hasCount(0);
  }

  final void go(String section) {
    page.getByLabel("Main").getByText(section).click();
    settle();
  }

  /** The field whose label starts with this. */
  final Locator field(String label) {
    return labelled(label, "input:visible, select:visible");
  }

  private Locator labelled(String label, String selector) {
    return page.getByLabel(Pattern.compile("^\\s*" + label.replaceAll("\\W", "\\\\$0")))
        .and(page.locator(selector))
        .last();
  }

  final void fill(String label, String text) {
    field(label).fill(text);
  }

  final void choose(String label, String option) {
    labelled(label, "select:visible").selectOption(new SelectOption().setLabel(option));
  }

  /** Replaces all that the SQL editor with this field's name holds. */
  final void type(String name, String sql) {
    page.locator("#sql-" + name + " + .ace_editor").click();
    page.keyboard().press("Control+a");
    page.keyboard().insertText(sql);
    assertThat(page.locator("#sql-" + name)).hasValue(sql);
  }

  final void confirm() {
    page.locator("dialog [value=yes]").click();
  }

  final void sees(String text) {
    assertThat(page.getByText(text).filter(new Locator.FilterOptions().setVisible(true)).first())
        .isVisible();
    settle();
  }

  final void refused(String cause) {
    assertThat(page.getByRole(AriaRole.ALERT)).containsText(cause);
  }

  /** What the only chart on the page draws. */
  final JsonNode plot() {
    return Json.read(
        page.locator("[data-plot]:has(canvas)").getAttribute("data-plot"), JsonNode.class);
  }

  final void look(String name) {
    String screenshots = System.getProperty("screenshots");
    if (screenshots != null) {
      page.screenshot(
          new Page.ScreenshotOptions()
              .setPath(Path.of(screenshots, name + ".png"))
              .setFullPage(true));
    }
  }
}
