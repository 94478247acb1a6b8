package dev.freshet.http.web;

import dev.freshet.app.Charts;
import dev.freshet.app.Datasets;
import dev.freshet.app.Define;
import dev.freshet.app.Folders;
import dev.freshet.app.Search;
import dev.freshet.definition.Chart;
import dev.freshet.definition.ColumnType;
import dev.freshet.definition.Json;
import dev.freshet.http.Inputs;
import dev.freshet.registry.Right;
import dev.freshet.search.Hits;
import dev.freshet.search.SearchRequest;
import dev.freshet.store.ColumnProfile;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Searching a dataset, narrowing it by facets, and charting what is left. */
public final class DiscoverPage {
  /** What is being looked at. It is all in the page's address. */
  public record Focus(
      Datasets.Info dataset, String search, Map<String, String> picks, Chart chart) {
    public String url() {
      return To.of(link(chart, picks), "q", StringUtils.stripToNull(search));
    }

    /** The same with a facet's value picked, or for null no longer picked. */
    public String url(String column, @Nullable String value) {
      Map<String, String> others = new LinkedHashMap<>(picks);
      others.compute(column, (same, old) -> value);
      return new Focus(dataset, search, others, chart).url();
    }
  }

  private static final int MOST_FACETS = 6;
  private static final int MOST_FACET_VALUES = 60;
  private static final int CARDS = 24;

  private DiscoverPage() {}

  static void addTo(Router routes) {
    routes.get("/discover", DiscoverPage::page);
    routes.post(
        "/discover/index",
        visit -> {
          String name = visit.text("dataset");
          new Define(visit.freshet())
              .dataset(name, visit.keys().put("search", true), Define.Existing.AMEND);
          visit.go(visit.back());
        });
    routes.get(
        "/charts",
        visit -> {
          Charts.Points points =
              visit.call().bounded(() -> new Charts(visit.freshet()).points(chart(visit)));
          visit.fragment(Visit.HTML.discoverChart(points, Plot.of(points)));
        });
    routes.post(
        "/charts",
        visit -> {
          String project = visit.required("project", "a project to save it in");
          visit
              .call()
              .bounded(
                  () ->
                      new Charts(visit.freshet())
                          .save(project, visit.required("name", "the chart a name"), chart(visit)));
          visit.go(To.project(project), "The chart is saved. It always shows the current rows.");
        });
    routes.post(
        "/projects/{name}/charts/remove",
        visit -> {
          new Charts(visit.freshet()).remove(visit.name(), visit.text("chart"));
          visit.go(To.project(visit.name()), "The chart is removed.");
        });
  }

  /** The page that shows a chart. */
  public static String link(Chart chart, Map<String, String> picks) {
    return with("/discover", chart, picks);
  }

  public static String with(String path, Chart chart, Map<String, String> picks) {
    String url =
        To.of(
            path,
            "dataset",
            chart.dataset(),
            "kind",
            Show.word(chart.kind()),
            "x",
            chart.x(),
            "y",
            chart.y(),
            "aggregate",
            Show.word(chart.aggregate()));
    for (Map.Entry<String, String> pick : picks.entrySet()) {
      url = To.of(url, "facet", pick.getKey(), "value", pick.getValue());
    }
    return url;
  }

  private static void page(Visit visit) {
    Datasets datasets = new Datasets(visit.freshet());

    if (!visit.checked("dataset")) {
      visit.page(
          Section.DISCOVER,
          "Discover",
          Visit.HTML.discoverChoose(datasets.names(null), datasets.searchable()));
      return;
    }
    Datasets.Profiled profiled =
        visit.call().bounded(() -> datasets.profile(visit.text("dataset")));
    Datasets.Info dataset = profiled.info();
    if (dataset.rows() == null) {
      visit.go(To.dataset(dataset.name()));
      return;
    }
    List<String> facets =
        profiled.profile().stream()
            .filter(
                column ->
                    column.distinct() > 0
                        && column.distinct() <= MOST_FACET_VALUES
                        && column.distinct() < dataset.rows()
                        && !column.type().isFloatingPoint()
                        && !column.type().equals(ColumnType.BINARY))
            .sorted(
                Comparator.comparing((ColumnProfile column) -> column.type().isNumber())
                    .thenComparingLong(ColumnProfile::distinct))
            .limit(MOST_FACETS)
            .map(ColumnProfile::name)
            .toList();
    Map<String, String> picks = visit.pairs("facet", "value");
    Chart chart =
        visit.checked("x")
            ? chart(visit)
            : new Chart(
                dataset.name(),
                Chart.Kind.BAR,
                facets.isEmpty() ? dataset.columns().get(0).name() : facets.get(0),
                null,
                Chart.Aggregate.COUNT,
                picks);
    Focus focus = new Focus(dataset, visit.text("q").strip(), picks, chart);
    Attempt<Hits> hits =
        !datasets.searchable().contains(dataset.name())
            ? null
            : Attempt.of(
                () ->
                    new Search(visit.freshet(), built -> {}, notice -> {})
                        .run(
                            dataset.name().toString(),
                            new SearchRequest(focus.search(), facets, CARDS, picks)));
    visit.page(
        Section.DISCOVER,
        "Discover",
        Visit.HTML.discoverPage(
            focus,
            hits,
            new Folders(visit.freshet()).show(dataset.name().folder()).right(),
            ProjectPages.all(visit).stream()
                .filter(project -> project.right() == Right.MANAGE)
                .toList()));
  }

  private static Chart chart(Visit visit) {
    return Inputs.bind(
        visit
            .keys("dataset", "kind")
            .put("aggregate", StringUtils.defaultIfEmpty(visit.text("aggregate"), "count"))
            .put("x", visit.text("x"))
            .put("y", StringUtils.defaultIfEmpty(visit.text("y"), null))
            .set("picks", Json.MAPPER.valueToTree(visit.pairs("facet", "value"))),
        Chart.class);
  }
}
