package dev.freshet.http.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.UsageException;
import dev.freshet.app.Connections;
import dev.freshet.app.Datasets;
import dev.freshet.app.Define;
import dev.freshet.app.Define.Existing;
import dev.freshet.app.Folders;
import dev.freshet.app.Trial;
import dev.freshet.app.Validate;
import dev.freshet.definition.Checks;
import dev.freshet.definition.DatasetDefinition;
import dev.freshet.definition.DatasetName;
import dev.freshet.registry.Inventory;
import dev.freshet.strategy.UpdateOptions;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The SQL editor for query tables and views. */
public final class EditorPages {
  /**
   * What the editor opens with.
   *
   * @param connection null for a view
   * @param tables what its pane offers: the connection's tables, or for a view the datasets
   */
  public record Draft(
      @Nullable String connection,
      String folder,
      String name,
      boolean exists,
      String sql,
      boolean subquery,
      List<String> tables,
      List<Folders.Info> folders) {}

  private static final int PREVIEW_ROWS = 100;

  private EditorPages() {}

  static void addTo(Router routes) {
    routes.get("/editor", EditorPages::open);
    routes.get(
        "/editor/select",
        visit ->
            visit
                .context()
                .contentType("text/plain; charset=utf-8")
                .result(select(visit).getBytes(UTF_8)));
    routes.post(
        "/editor/validate",
        visit -> {
          Validate.Finding finding = visit.call().bounded(() -> trial(visit).validate());
          if (!finding.valid()) {
            throw new UsageException("The SQL is not valid: " + finding.message());
          }
          visit.fragment(Visit.HTML.editorValid(finding));
        });
    routes.post(
        "/editor/preview",
        visit ->
            visit.fragment(
                Visit.HTML.partPreview(
                    visit.call().bounded(() -> trial(visit).preview(null, PREVIEW_ROWS)))));
    routes.post(
        "/editor/plan",
        visit ->
            visit.fragment(
                Visit.HTML.partPlan(visit.call().bounded(() -> trial(visit).explain()))));
    routes.post(
        "/editor",
        visit -> {
          String name = datasetName(visit);
          new Define(visit.freshet()).dataset(name, keys(visit), existing(visit));
          if (visit.checked("load")) {
            visit.start(
                To.dataset(name),
                updates -> updates.update(List.of(name), false, UpdateOptions.BY_POLICY));
          } else {
            visit.go(To.dataset(name), "Saved " + name + ".");
          }
        });
  }

  /** From a form's {@code folder} and {@code name}. */
  static String datasetName(Visit visit) {
    String folder = visit.required("folder", "a folder");
    Checks.folderFault(folder)
        .ifPresent(
            fault -> {
              throw new UsageException(Show.sentence(fault));
            });
    return folder + "." + visit.required("name", "the dataset a name");
  }

  private static void open(Visit visit) {
    String edited = visit.optional("dataset");
    Datasets.Info old = edited == null ? null : new Datasets(visit.freshet()).show(edited);
    DatasetDefinition definition = old == null ? DatasetDefinition.none() : old.definition();
    if (old != null && definition.view() == null && definition.query() == null) {
      throw new UsageException(old.name() + " has no SQL that you can edit");
    }
    String connection = old == null ? visit.optional("connection") : definition.connection();
    List<String> tables =
        connection == null
            ? new Datasets(visit.freshet()).names(null).stream().map(DatasetName::toString).toList()
            : new Connections(visit.freshet())
                .tables(connection).stream().map(Inventory.Table::name).toList();
    String sql =
        old == null
            ? visit.text("sql")
            : Show.text(connection == null ? definition.view() : definition.query());
    String folder =
        old == null
            ? Objects.requireNonNullElse(visit.optional("folder"), Show.text(connection))
            : old.name().folder();
    visit.page(
        connection == null ? Section.CATALOG : Section.CONNECTIONS,
        connection == null ? "View" : "Query table",
        Visit.HTML.editorPage(
            new Draft(
                connection,
                folder,
                old == null ? "" : old.name().name(),
                old != null,
                sql,
                definition.wrapsQuery(),
                tables,
                new Folders(visit.freshet()).list())));
  }

  private static String select(Visit visit) {
    String connection = visit.optional("connection");
    return connection == null
        ? new Datasets(visit.freshet()).show(visit.text("table")).startQuery()
        : new Connections(visit.freshet()).startQuery(connection, visit.text("table"));
  }

  private static ObjectNode keys(Visit visit) {
    String sql = visit.required("sql", "a query");
    return visit.checked("connection")
        ? visit
            .keys("connection")
            .put("query", sql)
            .put("subquery", visit.checked("subquery") ? null : Boolean.FALSE)
        : visit.keys().put("view", sql);
  }

  private static Existing existing(Visit visit) {
    return visit.checked("exists") ? Existing.AMEND : Existing.REFUSE;
  }

  /** SQL can be tried before it has a name. */
  private static Trial trial(Visit visit) {
    String name =
        visit.checked("exists")
            ? datasetName(visit)
            : Objects.requireNonNullElse(visit.optional("folder"), "(new)") + ".(new)";
    return new Trial(visit.freshet(), name, keys(visit), existing(visit));
  }
}
