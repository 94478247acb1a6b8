package dev.freshet.http.web;

import dev.freshet.app.Charts;
import dev.freshet.app.Datasets;
import dev.freshet.app.Folders;
import dev.freshet.app.Freshet;
import dev.freshet.app.Projects;
import dev.freshet.definition.DatasetName;
import dev.freshet.definition.Names;
import dev.freshet.registry.RunReport;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Collectors;

/** Projects: their datasets, charts and members. */
final class ProjectPages {
  private static final String COPY = "/datasets/{name}";

  private ProjectPages() {}

  static void addTo(Router routes) {
    routes.get(
        "/projects",
        visit ->
            visit.page(
                Section.PROJECTS,
                "Projects",
                Visit.HTML.projectList(
                    all(visit), new Datasets(visit.freshet()).names(null), visit.user())));
    routes.post(
        "/projects",
        visit -> {
          String name = visit.required("name", "the project a name");
          projects(visit).create(name);
          visit.go(To.project(name));
        });
    routes.get("/projects/{name}", ProjectPages::page);
    routes.post(
        "/projects/{name}/datasets",
        visit ->
            visit.finish(
                To.project(visit.name()),
                projects(visit)
                    .add(
                        visit.name(),
                        visit.required("dataset", "a dataset of the catalog"),
                        visit.optional("as"))));
    routes.post(
        COPY + "/configure",
        visit ->
            visit.finish(
                visit.back(), projects(visit).configure(visit.name(), visit.chosen("key"))));
    routes.post(
        COPY + "/publish",
        visit ->
            visit.finish(
                visit.back(), projects(visit).publish(visit.name(), visit.optional("as"))));
    routes.post(
        COPY + "/load-full",
        visit -> start(visit, (projects, name) -> projects.loadFull(name, false)));
    routes.post(
        COPY + "/accept", visit -> start(visit, (projects, name) -> projects.accept(name, false)));
  }

  static List<Folders.Info> all(Visit visit) {
    return new Folders(visit.freshet()).list().stream().filter(Folders.Info::project).toList();
  }

  private static void page(Visit visit) {
    Folders.Info project = new Folders(visit.freshet()).show(visit.name());
    if (!project.project()) {
      visit.go(To.listing(project));
      return;
    }
    Datasets datasets = new Datasets(visit.freshet());
    Set<String> projects =
        all(visit).stream().map(folder -> Names.key(folder.name())).collect(Collectors.toSet());
    List<DatasetName> catalog =
        datasets.names(null).stream()
            .filter(name -> !projects.contains(Names.key(name.folder())))
            .toList();
    visit.page(
        Section.PROJECTS,
        project.name(),
        Visit.HTML.projectPage(
            project,
            datasets.list(project.name()),
            catalog,
            new Charts(visit.freshet()).in(project.name()),
            SchedulePages.of(visit, project.name(), project.right()),
            AccessPages.of(visit, project)));
  }

  private static void start(Visit visit, BiFunction<Projects, String, RunReport> work) {
    Freshet freshet = visit.freshet();
    String name = visit.name();
    visit.start(visit.back(), updates -> work.apply(new Projects(freshet, updates), name));
  }

  private static Projects projects(Visit visit) {
    return new Projects(visit.freshet(), visit.call().updates());
  }
}
