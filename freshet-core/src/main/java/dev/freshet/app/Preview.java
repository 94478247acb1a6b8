package dev.freshet.app;

import dev.freshet.UsageException;
import dev.freshet.definition.Column;
import dev.freshet.definition.Dataset;
import dev.freshet.definition.DatasetName;
import dev.freshet.engine.Page;
import dev.freshet.engine.Result;
import dev.freshet.engine.Session;
import dev.freshet.engine.Sql;
import dev.freshet.registry.Right;
import dev.freshet.strategy.Inspection;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Shows the first rows that a dataset, or a query of its script, would read now. */
public final class Preview {
  public enum Part {
    DELETE,
    INSERT
  }

  /**
   * First rows.
   *
   * @param lost for a delete, how many stored rows would go and not come back
   */
  public record Shown(DatasetName name, @Nullable Long lost, Page rows) {}

  public static final int DEFAULT_LIMIT = 20;
  private static final int MOST_ROWS = 100_000;

  private final Freshet freshet;
  private final Inspector inspector;

  public Preview(Freshet freshet) {
    this.freshet = freshet;
    this.inspector = new Inspector(freshet);
  }

  public Shown run(String name, @Nullable Part part, int limit) {
    Guard guard = freshet.guard();
    Dataset dataset = guard.inspectable(name);
    if (part != null) {
      guard.require(
          Right.MANAGE, guard.all().origin(dataset.name()).orElse(dataset.name()).folder());
    }
    return Inspector.doing(
        "preview",
        dataset.name(),
        () -> {
          requireValid(limit);
          if (inspector.hasSource(dataset)
              && (part != null || !dataset.definition().computesRows())) {
            return inspector.source(
                dataset, (source, session) -> source(dataset, source, session, part, limit));
          }
          if (part != null) {
            throw new UsageException("it is a view, which has no script. Leave out --part");
          }
          return inspector
              .view(dataset)
              .read(rows -> new Shown(dataset.name(), null, Page.of(rows.first(limit))));
        });
  }

  /** For a table, a query or a file that no dataset has yet. */
  Page source(Dataset dataset, int limit) {
    requireValid(limit);
    return inspector
        .source(
            dataset,
            Optional.empty(),
            (source, session) -> source(dataset, source, session, null, limit))
        .rows();
  }

  private static void requireValid(int limit) {
    if (limit < 1) {
      throw new UsageException("the limit must be at least 1");
    } else if (limit > MOST_ROWS) {
      throw new UsageException(
          "the limit must be at most " + MOST_ROWS + ". For more rows, update it and query");
    }
  }

  private static Shown source(
      Dataset dataset, Inspection source, Session session, @Nullable Part part, int limit) {
    Inspection.Sample sample;
    Long lost = null;
    if (part == Part.DELETE) {
      sample = source.firstDeletes(limit);
      lost = source.scriptEffect().deleted();
    } else {
      sample = part == null ? source.firstRows(limit) : source.firstInserts(limit);
    }
    List<Column> columns = sample.columns();
    String named =
        Sql.list(
            columns.size(), i -> "#" + (i + 1) + " as " + Sql.identifier(columns.get(i).name()));
    return new Shown(
        dataset.name(),
        lost,
        Page.of(new Result(session, "(select " + named + " from " + sample.relation() + ")")));
  }
}
