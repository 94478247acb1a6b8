package dev.freshet.app;

import dev.freshet.UsageException;
import dev.freshet.definition.Chart;
import dev.freshet.definition.Column;
import dev.freshet.definition.Names;
import dev.freshet.engine.Page;
import dev.freshet.engine.Sql;
import dev.freshet.registry.Right;
import dev.freshet.registry.SavedCharts.Saved;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Computes charts, and keeps them in projects. A saved chart holds no data, so it is never stale.
 */
public final class Charts {
  /**
   * A chart's points, each an x and a y.
   *
   * @param partial whether there are more than a chart can show
   */
  public record Points(Chart chart, Page points, boolean partial, List<String> notices) {}

  private static final int BINS = 20;
  private static final int LONGEST_NAME = 200;

  private final Freshet freshet;

  public Charts(Freshet freshet) {
    this.freshet = freshet;
  }

  public Points points(Chart chart) {
    Browse rows =
        new Browse(
            freshet,
            chart.dataset().toString(),
            chart.picks().entrySet().stream()
                .map(pick -> new Browse.Filter(pick.getKey(), Browse.Test.IS, pick.getValue()))
                .toList());
    int most =
        switch (chart.kind()) {
          case PIE -> 12;
          case BAR -> 50;
          case LINE, SCATTER, HISTOGRAM -> 5_000;
        };
    List<String> notices = new ArrayList<>();
    Page page = new Query(freshet, notices::add).page(sql(chart, rows), most + 1);
    return new Points(chart, page.first(most), page.rows().size() > most, notices);
  }

  private static String sql(Chart chart, Browse rows) {
    String from = "(" + rows.sql() + ")";
    Column x = rows.column(chart.x());
    String name = Sql.identifier(x.name());
    return switch (chart.kind()) {
      // In order of a hash, so that any first rows are a fair sample.
      case SCATTER ->
          "select x, y from (select %s as x, %s as y from %s) where isfinite(x) and isfinite(y) order by hash(x, y)"
              .formatted(number(rows, chart.x()), number(rows, chart.y()), from);
      case HISTOGRAM -> histogram(number(rows, chart.x()), from, x.type().isInteger());
      case BAR, PIE, LINE -> {
        boolean ordered =
            chart.kind() == Chart.Kind.LINE
                || (chart.kind() == Chart.Kind.BAR
                    && (x.type().isNumber() || x.type().isPointInTime()));
        String y =
            chart.aggregate() == Chart.Aggregate.COUNT
                ? "count(*)"
                : chart.aggregate() + "(" + number(rows, chart.y()) + ")";
        yield "select %s as x, %s as y from %s group by 1 order by %s"
            .formatted(name, y, from, ordered ? "1" : "2 desc, 1");
      }
    };
  }

  /** Each bin by its start, empty ones too. Those of whole numbers have a whole width. */
  private static String histogram(String value, String from, boolean whole) {
    return """
    with v as not materialized (select x from (select %1$s::double as x from %2$s) where isfinite(x)),
    scale as (select min(x) as low, max(x) as high, %3$s as width from v),
    counts as (select least(floor((x - low) / width), %4$d - 1) as bin, count(*) as n from v, scale group by 1)
    select low + range * width as x, coalesce(n, 0) as y
    from scale cross join range(%4$d) left join counts on bin = range
    where low + range * width <= high order by range\
    """
        .formatted(
            value,
            from,
            (whole
                    ? "ceil((max(x) - min(x) + 1) / %d)"
                    : "coalesce(nullif((max(x) - min(x)) / %d, 0), 1)")
                .formatted(BINS),
            BINS);
  }

  private static String number(Browse rows, @Nullable String name) {
    if (name == null) {
      throw new UsageException("Choose a column of numbers for the values");
    }
    Column column = rows.column(name);
    if (!column.type().isNumber()) {
      throw new UsageException(
          "This chart needs numbers, and \"%s\" holds %s. Choose another column"
              .formatted(column.name(), column.type()));
    }
    return Sql.identifier(column.name());
  }

  /** Those whose datasets the caller may read. */
  public List<Saved> in(String project) {
    Guard guard = freshet.guard();
    return freshet.registry().charts().in(guard.folder(project, Right.READ)).stream()
        .filter(saved -> guard.clearance().mayRead(saved.chart().dataset()))
        .toList();
  }

  public Saved save(String project, String name, Chart chart) {
    String owner = managed(project);
    if (name.isBlank() || name.length() > LONGEST_NAME) {
      throw new UsageException("A chart needs a name of at most " + LONGEST_NAME + " characters");
    }
    points(chart);
    Saved saved = new Saved(name, chart);
    return freshet
        .registry()
        .transaction(
            () -> {
              if (freshet.registry().charts().in(owner).stream()
                  .anyMatch(other -> Names.same(other.name(), name))) {
                throw new UsageException(
                    "%s has a chart \"%s\" already. Choose another name".formatted(owner, name));
              }
              freshet.registry().charts().save(owner, saved);
              freshet
                  .registry()
                  .journal()
                  .record(freshet.caller(), "added", "chart", name, "in " + owner);
              return saved;
            });
  }

  public void remove(String project, String name) {
    String owner = managed(project);
    freshet.registry().charts().remove(owner, name);
    freshet.registry().journal().record(freshet.caller(), "removed", "chart", name, "in " + owner);
  }

  private String managed(String project) {
    String name = freshet.guard().folder(project, Right.MANAGE);
    if (!freshet.definitions().isProject(name)) {
      throw new UsageException(
          "Charts are saved in projects, and " + name + " is a folder of the catalog");
    }
    return name;
  }
}
