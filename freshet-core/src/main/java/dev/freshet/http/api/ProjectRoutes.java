package dev.freshet.http.api;

import dev.freshet.app.Projects;
import dev.freshet.app.Redefinition;
import dev.freshet.http.Call;
import dev.freshet.registry.RunReport;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Projects, and their copies of the catalog's datasets. */
final class ProjectRoutes {
  record Creating(String name) {}

  record Adding(String dataset, @Nullable String as) {}

  record Configuring(List<String> key) {}

  record Forcing(boolean force) {}

  record Publishing(@Nullable String as, boolean yes) {}

  private ProjectRoutes() {}

  static void addTo(Routes routes) {
    routes.post(
        "/projects",
        "Create a project",
        Creating.class,
        Redefinition.Outcome.class,
        (call, asked) -> projects(call).create(asked.name()));
    routes.post(
        "/projects/{name}/datasets",
        "Give a project its own version of a dataset",
        Adding.class,
        RunReport.class,
        (call, asked) -> projects(call).add(call.name(), asked.dataset(), asked.as()));
    routes.post(
        "/datasets/{name}/configure",
        "Set the key of a project's dataset",
        Configuring.class,
        RunReport.class,
        (call, asked) -> projects(call).configure(call.name(), asked.key()));
    routes.post(
        "/datasets/{name}/load-full",
        "Read all of the source's rows into a copy",
        Forcing.class,
        RunReport.class,
        (call, asked) -> projects(call).loadFull(call.name(), asked.force()));
    routes.post(
        "/datasets/{name}/accept",
        "Take the update that waits for a copy",
        Forcing.class,
        RunReport.class,
        (call, asked) -> projects(call).accept(call.name(), asked.force()));
    routes.post(
        "/datasets/{name}/publish",
        "Apply a copy's steps to the catalog. Breaking a dependent needs yes",
        Publishing.class,
        RunReport.class,
        (call, asked) ->
            new Projects(call.freshet().withConfirmation(asked.yes()), call.updates())
                .publish(call.name(), asked.as()));
  }

  private static Projects projects(Call call) {
    return new Projects(call.freshet(), call.updates());
  }
}
