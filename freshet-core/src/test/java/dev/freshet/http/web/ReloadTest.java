package dev.freshet.http.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.testing.Served;
import dev.freshet.testing.ServedCase;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Uploading a file again for a dataset that has one. */
class ReloadTest extends ServedCase {
  private static final String RELOAD = "folder=f&name=t&reload=true&";

  private Served.Client htmx;

  @BeforeEach
  void createPageClient() {
    htmx = admin.with("HX-Request", "true");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          skip_footer=1               | v/1/2/end     | skip_footer=       | v/5/6/7        | 5/6/7
          delimiter=%3B&decimal=%2C   | v/1,5         | decimal=           | v/2.125/3.5    | 2.125/3.500
          date_format=%25Y%25m%25d    | v/20240102    | date_format=       | v/2025-03-04   | 2025-03-04
          column=v&type=text          | v/1           | column=v&type=     | v/10/9         | 9/10
          """)
  void loadsWhatThePreviewShowsAfterAnOptionIsCleared(
      String oldFields, String oldLines, String newFields, String newLines, String expectedRows) {
    load("a.csv", oldLines, "folder=f&name=t&" + oldFields);
    String url = "/uploads/" + admin.upload("b.csv", newLines.replace('/', '\n'));
    String[] expected = expectedRows.split("/");
    assertThat(listCells(htmx.form(url + "/preview", RELOAD + newFields)))
        .containsExactlyInAnyOrder(expected);
    expectRedirect(htmx.form(url + "/load", RELOAD + newFields));
    assertThat(rows("from f.t order by v")).containsExactly(expected);
  }

  @Test
  void clearsTheSheetWhenAWorkbookIsReplacedByText() throws IOException {
    Path workbook = cli.home().resolveSibling("a.xlsx");
    cli.ok("query", "select 1 as v", "--output", workbook.toString());
    cli.ok("load", workbook.toString(), "--as", "f.t", "--sheet", "1", "--rename", "v=w");
    String url = "/uploads/" + admin.upload("b.csv", "v\n4\n");
    assertThat(listCells(admin.get(url + "?as=f.t"))).containsExactly("4");
    expectRedirect(htmx.form(url + "/load", RELOAD));
    assertThat(rows("select w from f.t")).containsExactly("4");
    assertThat(cli.ok("export").out()).doesNotContain("sheet");
  }

  @Test
  void previewsAnAppendedFileWithTheOptionsThatItInherits() {
    load("a.csv", "v,note/1,7/end,", "folder=f&name=t&skip_footer=1&column=note&type=text");
    String url = "/uploads/" + admin.upload("b.csv", "v\n2\n3\n");
    String fields = RELOAD + "append=true&skip_footer=";
    assertThat(listCells(htmx.form(url + "/preview", fields))).containsExactly("2");
    assertThat(listCells(htmx.form(url + "/preview", fields + "0"))).containsExactly("2", "3");
    expectRedirect(htmx.form(url + "/load", fields + "0"));
    assertThat(rows("select v, note || '' from f.t order by v")).containsExactly("1,7", "2,", "3,");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {"{'as': 'f.t' | 2", "{'as': 'f.t', 'options': {} | 3"})
  void apiPreviewsAndLoadsTheSameRows(String fields, int expectedRowCount) {
    load("a.csv", "v/1/end", "folder=f&name=t&skip_footer=1");
    String id = admin.upload("b.csv", "v\n5\n6\n7\n");
    assertThat(admin.post("uploads/" + id + "/preview", fields + "}").json().get("rows"))
        .hasSize(expectedRowCount);
    admin.post("load", fields + ", 'upload': '" + id + "'}").json();
    assertThat(rows("from f.t")).hasSize(expectedRowCount);
  }

  @Test
  void keepsTheUploadOfADatasetWithPublishedSteps() {
    load("a.csv", "v/1/2/3", "folder=f&name=t&sample=2");
    cli.ok("project", "create", "p");
    cli.ok("project", "add", "p", "f.t");
    cli.ok("project", "load-full", "p.t");
    define("p.t: {from: f.t, steps: [add: {w: v * 10}]}");
    cli.ok("project", "publish", "p.t");

    load("b.csv", "v/4/5/6", RELOAD);
    cli.ok("project", "accept", "p.t");
    assertThat(rows("select w from p.t order by w")).containsExactly("40", "50", "60");
    assertThat(update("f.t", "--full").get("rows").asInt()).isEqualTo(2);
  }

  @Test
  void requestsConfirmationBeforeAppendedUploadsAreReplaced() {
    load("a.csv", "v/1/2", "folder=f&name=t");
    load("b.csv", "v/3", RELOAD + "append=true");
    String url = "/uploads/" + admin.upload("c.csv", "v\n9\n") + "/load";
    Served.Reply refusal = htmx.form(url, RELOAD);
    assertThat(refusal.header("Freshet-Confirm")).isEqualTo("force");
    assertThat(refusal.text()).contains("3 row(s) from a.csv, b.csv");
    assertThat(rows("from f.t")).hasSize(3);

    expectRedirect(htmx.form(url + "?force=true", RELOAD));
    assertThat(rows("from f.t")).containsExactly("9");
  }

  @Test
  void requestsConfirmationBeforeAnAppendedUploadOverwritesOneOfTheSameName() {
    load("a.csv", "v/1/2", "folder=f&name=t");
    load("a.csv", "v/1/2", RELOAD + "append=true");
    String url = "/uploads/" + admin.upload("a.csv", "v\n9\n") + "/load";

    Served.Reply refusal = htmx.form(url, RELOAD + "append=true");

    assertThat(refusal.header("Freshet-Confirm")).isEqualTo("force");
    assertThat(refusal.text()).contains("2 row(s) from a.csv", "another name");
    assertThat(rows("select v from f.t")).containsExactlyInAnyOrder("1", "2");
    expectRedirect(htmx.form(url + "?force=true", RELOAD + "append=true"));
    assertThat(rows("select v from f.t")).containsExactly("9");
  }

  @Test
  void restoresTheOverwrittenUploadAfterAFailedReload() {
    load("a.csv", "v,w/1,2", "folder=f&name=t");
    Served.Reply failure =
        htmx.form(
            "/uploads/" + admin.upload("a.csv", "v,w\n3,4\n5,6,7\n") + "/load",
            RELOAD + "header_row=1&delimiter=%2C");
    assertThat(failure.header("Freshet-Problem")).isNotNull();
    update("f.t", "--full");
    assertThat(rows("from f.t")).containsExactly("1,2");
  }

  private void load(String fileName, String lines, String fields) {
    expectRedirect(
        htmx.form(
            "/uploads/" + admin.upload(fileName, lines.replace('/', '\n')) + "/load", fields));
  }

  private static void expectRedirect(Served.Reply reply) {
    assertThat(reply.header("HX-Redirect")).as(reply.text()).isNotNull();
  }

  private static List<String> listCells(Served.Reply page) {
    assertThat(page.header("Freshet-Problem")).as(page.text()).isNull();
    return Pattern.compile("<td[^>]*>([^<]*)")
        .matcher(page.text())
        .results()
        .map(cell -> cell.group(1).strip())
        .toList();
  }
}
