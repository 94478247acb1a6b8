package dev.freshet.cli;

import dev.freshet.definition.Column;
import dev.freshet.engine.Page;
import dev.freshet.search.Hits;
import java.io.PrintWriter;
import java.util.List;

/** What a search found, for people. */
final class HitsFormat {
  private HitsFormat() {}

  static void print(Hits hits, PrintWriter out) {
    print(hits.rows(), hits.total(), "matching row", out);
    for (Hits.Facet facet : hits.facets()) {
      List<Column> columns = facet.values().columns();
      List<Column> named =
          List.of(new Column(facet.column(), columns.get(0).type()), columns.get(1));
      out.println();
      print(new Page(named, facet.values().rows()), facet.distinct(), "value", out);
    }
  }

  private static void print(Page page, long total, String noun, PrintWriter out) {
    int shown = page.rows().size();
    if (shown > 0) {
      TextTable table = ResultFormat.heading(page.columns());
      page.rows().forEach(row -> table.row(ResultFormat.cells(row)));
      table.print(out);
    }
    String part = shown > 0 && shown < total ? Text.number(shown) + " of " : "";
    out.println("(" + part + Text.count(total, noun) + ")");
  }
}
