package dev.freshet.http.api;

import static io.javalin.http.HandlerType.GET;
import static io.javalin.http.HandlerType.POST;

import dev.freshet.app.Datasets;
import dev.freshet.app.Explain;
import dev.freshet.app.Graph;
import dev.freshet.app.History;
import dev.freshet.app.Preview;
import dev.freshet.app.Search;
import dev.freshet.app.Undo;
import dev.freshet.app.Validate;
import dev.freshet.app.Verify;
import dev.freshet.engine.Page;
import dev.freshet.http.Answer;
import dev.freshet.http.Call;
import dev.freshet.http.Inputs;
import dev.freshet.http.api.Route.Shape;
import dev.freshet.search.Hits;
import dev.freshet.search.SearchRequest;
import dev.freshet.strategy.Explanation;
import dev.freshet.strategy.UpdateOptions;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What datasets hold, and their versions. */
final class DatasetRoutes {
  record InFolder(@Nullable String folder) {}

  record Showing(boolean profile) {}

  record Previewing(Preview.@Nullable Part part, @Nullable Integer limit) {}

  record Searching(String text, List<String> facet, @Nullable Integer limit) {}

  record Changed(@Nullable Long version, Answer.@Nullable Format format) {}

  record Sql(String sql, Answer.@Nullable Format format) {}

  record Validating(List<String> targets) {}

  record Verifying(
      List<String> targets, boolean all, @Nullable String where, boolean repair, boolean force) {}

  record Rollback(@Nullable Long to) {}

  record Clear(boolean yes) {}

  private DatasetRoutes() {}

  static void addTo(Routes routes) {
    routes.list(
        "/datasets",
        "List datasets, with their definitions, columns and freshness",
        InFolder.class,
        Datasets.Info.class,
        (call, in) -> new Datasets(call.freshet()).list(in.folder()));
    routes.get(
        "/datasets/{name}",
        "Show a dataset. With profile, also what its columns hold",
        Showing.class,
        Datasets.Profiled.class,
        DatasetRoutes::show);
    routes.get(
        "/datasets/{name}/lineage",
        "What it is computed from, and what is computed from it",
        Graph.class,
        call -> Graph.around(call.freshet(), call.name()));
    routes.raw(
        POST,
        "/query",
        "Run read-only SQL",
        Routes.None.class,
        Sql.class,
        Page.class,
        Shape.ROWS,
        (call, none) -> {
          Sql query = Inputs.bind(call.json(), Sql.class);
          call.answer().query(query.sql(), orJson(query.format()));
        });
    routes.get(
        "/datasets/{name}/search",
        "Search a dataset",
        Searching.class,
        Hits.class,
        DatasetRoutes::search);
    routes.get(
        "/datasets/{name}/preview",
        "The first rows that it would read now",
        Previewing.class,
        Preview.Shown.class,
        (call, asked) ->
            call.bounded(
                () ->
                    new Preview(call.freshet())
                        .run(
                            call.name(),
                            asked.part(),
                            Objects.requireNonNullElse(asked.limit(), Preview.DEFAULT_LIMIT))));
    routes.get(
        "/datasets/{name}/explain",
        "How its next update would work",
        Explanation.class,
        call -> call.bounded(() -> new Explain(call.freshet()).run(call.name())));
    routes.post(
        "/validate",
        "Have the sources check datasets' SQL. With no targets, all",
        Validating.class,
        Validate.Report.class,
        (call, asked) -> new Validate(call.freshet()).run(asked.targets()));
    routes.post(
        "/verify",
        "Compare every stored value with the source",
        Verifying.class,
        Verify.Report.class,
        (call, asked) ->
            new Verify(call.freshet(), call.updates())
                .run(
                    asked.targets(),
                    asked.all(),
                    new UpdateOptions(null, asked.where(), null, asked.force(), asked.repair())));
    routes.list(
        "/datasets/{name}/history",
        "Its versions, newest first",
        History.Entry.class,
        call -> new History(call.freshet()).versions(call.name()));
    routes.raw(
        GET,
        "/datasets/{name}/changes",
        "The rows that a version changed",
        Changed.class,
        null,
        Page.class,
        Shape.ROWS,
        DatasetRoutes::changes);
    routes.post(
        "/datasets/{name}/rollback",
        "Go back to an earlier version",
        Rollback.class,
        Undo.Outcome.class,
        (call, asked) -> undo(call).rollback(call.name(), asked.to()));
    routes.post(
        "/datasets/{name}/clear",
        "Empty it and reset its state",
        Clear.class,
        Undo.Outcome.class,
        (call, asked) -> undo(call).clear(call.name(), asked.yes()));
  }

  private static Datasets.Profiled show(Call call, Showing asked) {
    Datasets datasets = new Datasets(call.freshet());
    return asked.profile()
        ? call.bounded(() -> datasets.profile(call.name()))
        : new Datasets.Profiled(datasets.show(call.name()), List.of());
  }

  private static Hits search(Call call, Searching asked) {
    SearchRequest request =
        new SearchRequest(
            asked.text(),
            asked.facet(),
            Objects.requireNonNullElse(asked.limit(), SearchRequest.DEFAULT_LIMIT));
    return new Search(call.freshet(), built -> {}, call.answer()::notice).run(call.name(), request);
  }

  private static void changes(Call call, Changed asked) {
    call.bounded(
        () -> {
          new History(call.freshet())
              .changes(
                  call.name(),
                  asked.version(),
                  changed -> {
                    call.context().header("Freshet-Version", Long.toString(changed.version()));
                    call.answer().rows(changed.rows(), orJson(asked.format()));
                  });
          return true;
        });
  }

  private static Answer.Format orJson(Answer.@Nullable Format format) {
    return Objects.requireNonNullElse(format, Answer.Format.JSON);
  }

  private static Undo undo(Call call) {
    return new Undo(call.freshet(), call.updates(), () -> {});
  }
}
