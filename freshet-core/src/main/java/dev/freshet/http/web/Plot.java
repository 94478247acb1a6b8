package dev.freshet.http.web;

import dev.freshet.app.Charts;
import dev.freshet.definition.Chart;
import dev.freshet.definition.Json;
import dev.freshet.registry.DatasetReport;
import dev.freshet.registry.RunLog;
import dev.freshet.registry.RunState;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What the page's script draws with ECharts.
 *
 * @param kind {@code bar}, {@code line}, {@code pie}, {@code scatter}, {@code histogram} or {@code
 *     history}
 */
public record Plot(String kind, String x, List<@Nullable String> labels, List<Series> series) {
  /** The values are numbers, as text. */
  public record Series(String name, List<@Nullable String> values) {}

  static Plot of(Charts.Points points) {
    Chart chart = points.chart();
    List<List<@Nullable String>> rows = points.points().rows();
    return new Plot(
        Show.word(chart.kind()),
        chart.x(),
        column(rows, row -> row.get(0)),
        List.of(new Series(measure(chart), column(rows, row -> row.get(1)))));
  }

  /** Takes results newest first. A full update shows as the rows that it loaded. */
  static Plot history(List<RunLog.Result> results) {
    List<RunLog.Result> done =
        new ArrayList<>(
            results.stream()
                .filter(result -> result.report().state() == RunState.SUCCEEDED)
                .toList());
    Collections.reverse(done);
    BiFunction<String, Function<DatasetReport, @Nullable Long>, Series> series =
        (name, count) ->
            new Series(
                name, column(done, result -> Objects.toString(count.apply(result.report()), null)));
    return new Plot(
        "history",
        "Run",
        column(done, result -> "Run " + result.run()),
        List.of(
            series.apply(
                "Loaded in full", report -> report.inserted() == null ? report.rows() : null),
            series.apply("Inserted", DatasetReport::inserted),
            series.apply("Updated", DatasetReport::updated),
            series.apply("Deleted", DatasetReport::deleted)));
  }

  /** What the values are, like {@code sum of total}. */
  public static String measure(Chart chart) {
    if (chart.kind() == Chart.Kind.SCATTER) {
      return String.valueOf(chart.y());
    }
    return chart.kind() == Chart.Kind.HISTOGRAM || chart.aggregate() == Chart.Aggregate.COUNT
        ? "Rows"
        : Show.title(chart.aggregate()) + " of " + chart.y();
  }

  public String json() {
    return Json.write(this);
  }

  private static <T> List<@Nullable String> column(
      List<T> rows, Function<T, @Nullable String> cell) {
    List<@Nullable String> cells = new ArrayList<>();
    rows.forEach(row -> cells.add(cell.apply(row)));
    return cells;
  }
}
