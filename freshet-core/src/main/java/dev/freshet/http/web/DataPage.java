package dev.freshet.http.web;

import dev.freshet.app.Browse;
import dev.freshet.engine.Page;
import dev.freshet.http.Answer;
import dev.freshet.http.Inputs;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A dataset's rows: paged, sorted, filtered and exported. */
public final class DataPage {
  /** Which rows, in which order. It is all in the page's address. */
  public record Choice(List<Browse.Filter> filters, Browse.@Nullable Order order) {
    public String in(String url) {
      String all =
          order == null
              ? url
              : To.of(url, "sort", order.column(), "desc", order.descending() ? "true" : null);
      for (Browse.Filter filter : filters) {
        all = To.of(all, "column", filter.column(), "test", filter.test(), "value", filter.value());
      }
      return all;
    }

    /** What a click on a column's heading leads to. */
    public Choice sortedBy(String column) {
      return new Choice(
          filters, new Browse.Order(column, new Browse.Order(column, false).equals(order)));
    }

    public Choice without(Browse.Filter filter) {
      return new Choice(filters.stream().filter(other -> !other.equals(filter)).toList(), order);
    }

    /** For {@code aria-sort}. */
    public @Nullable String direction(String column) {
      return order == null || !order.column().equals(column)
          ? null
          : order.descending() ? "descending" : "ascending";
    }
  }

  public record Shown(Page rows, Pager pager) {}

  private record Exporting(Answer.Format format) {}

  private static final int PAGE_SIZE = 50;

  private DataPage() {}

  static void addTo(Router routes) {
    DatasetPages.tab(
        routes,
        "",
        (visit, subject) -> {
          Choice choice = choice(visit);
          return subject.loaded()
              ? Visit.HTML.datasetData(
                  subject,
                  choice,
                  Attempt.of(() -> visit.call().bounded(() -> rows(visit, subject, choice))))
              : Visit.HTML.datasetUnloaded(subject);
        });
    routes.get(
        "/datasets/{name}/export",
        visit -> {
          Choice choice = choice(visit);
          export(
              visit,
              visit.name(),
              new Browse(visit.freshet(), visit.name(), choice.filters()).sql(choice.order()));
        });
  }

  static void export(Visit visit, String name, String sql) {
    Answer.Format format = visit.bind(Exporting.class, "format").format();
    visit.call().answer().asDownload(name, format).query(sql, format);
  }

  private static Shown rows(Visit visit, Subject subject, Choice choice) {
    Browse browse = new Browse(visit.freshet(), subject.name(), choice.filters());
    Pager pager = Pager.of(visit, choice.in(subject.url("")), PAGE_SIZE, browse.count());
    return new Shown(browse.rows(choice.order(), pager.offset(), PAGE_SIZE), pager);
  }

  private static Choice choice(Visit visit) {
    List<Browse.Filter> filters =
        visit.rows("column", "test", "value").stream()
            .map(
                row ->
                    Inputs.bind(
                        visit
                            .keys()
                            .put("column", row.get(0))
                            .put("test", row.get(1))
                            .put("value", row.get(2)),
                        Browse.Filter.class))
            .distinct()
            .toList();
    return new Choice(
        filters,
        visit.text("sort").isEmpty()
            ? null
            : new Browse.Order(visit.text("sort"), visit.checked("desc")));
  }
}
