package dev.freshet.http.web;

import dev.freshet.app.Connections;
import dev.freshet.app.Datasets;
import dev.freshet.app.Define;
import dev.freshet.app.Folders;
import dev.freshet.app.Redefinition;
import dev.freshet.app.Remove;
import dev.freshet.definition.DatasetName;
import dev.freshet.definition.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** The folder tree with its datasets, and a folder's settings. */
public final class CatalogPages {
  /** A folder in the tree, after its parent. */
  public record Branch(Folders.Info folder, int depth, long datasets) {}

  /** One page of the datasets that match. */
  public record Listing(
      List<Branch> tree,
      Folders.@Nullable Info folder,
      String search,
      List<Datasets.Info> datasets,
      Pager pager) {}

  private static final int PAGE_SIZE = 50;

  private CatalogPages() {}

  static void addTo(Router routes) {
    routes.get("/catalog", CatalogPages::catalog);
    routes.get(
        "/add",
        visit ->
            visit.page(
                Section.CATALOG,
                "Add dataset",
                Visit.HTML.catalogAdd(
                    visit.user(),
                    new Connections(visit.freshet()).list(),
                    visit.optional("folder"))));
    routes.get(
        "/folders/{name}",
        visit -> {
          Folders folders = new Folders(visit.freshet());
          Folders.Info folder = folders.show(visit.name());
          visit.page(
              Section.CATALOG,
              folder.name(),
              Visit.HTML.catalogFolder(
                  folder,
                  folders.list(),
                  SchedulePages.of(visit, folder.name(), folder.right()),
                  AccessPages.of(visit, folder)));
        });
    routes.post(
        "/folders/{name}",
        visit -> {
          new Define(visit.freshet())
              .folder(
                  visit.name(),
                  visit.getSubmittedKeys("parent", "in_global_update", "consistent"),
                  Define.Existing.AMEND);
          visit.go(visit.back(), "The folder's settings are saved.");
        });
    routes.post(
        "/folders/{name}/remove",
        visit -> {
          boolean project = new Folders(visit.freshet()).show(visit.name()).project();
          new Remove(visit.freshet(), Redefinition.Mode.DELETE_DATA, () -> {}).folder(visit.name());
          visit.go(project ? "/projects" : "/catalog", "Removed " + visit.name() + ".");
        });
  }

  private static void catalog(Visit visit) {
    Folders folders = new Folders(visit.freshet());
    Datasets datasets = new Datasets(visit.freshet());
    String chosen = visit.optional("folder");
    Folders.Info folder = chosen == null ? null : folders.show(chosen);
    List<Folders.Info> shared =
        folders.list().stream().filter(candidate -> !candidate.project()).toList();
    Map<String, Long> sizes =
        datasets.names(null).stream()
            .collect(
                Collectors.groupingBy(name -> Names.key(name.folder()), Collectors.counting()));
    Set<String> inCatalog =
        shared.stream().map(it -> Names.key(it.name())).collect(Collectors.toSet());
    String search = visit.text("q").strip();
    List<DatasetName> matches =
        datasets.names(chosen).stream()
            .filter(
                name ->
                    inCatalog.contains(Names.key(name.folder()))
                        && name.key().contains(Names.key(search)))
            .toList();
    Pager pager =
        Pager.of(
            visit,
            To.of(To.catalog(chosen), "q", StringUtils.stripToNull(search)),
            PAGE_SIZE,
            matches.size());
    List<Branch> tree = new ArrayList<>();
    grow(
        shared.stream().collect(Collectors.groupingBy(it -> Names.key(Show.text(it.parent())))),
        "",
        0,
        sizes,
        tree);
    visit.page(
        Section.CATALOG,
        "Catalog",
        Visit.HTML.catalogList(
            new Listing(tree, folder, search, datasets.describe(pager.slice(matches)), pager),
            visit.user()));
  }

  /** Returns how many datasets the folders under this parent hold. */
  private static long grow(
      Map<String, List<Folders.Info>> children,
      String parent,
      int depth,
      Map<String, Long> sizes,
      List<Branch> tree) {
    long all = 0;
    for (Folders.Info folder : children.getOrDefault(parent, List.of())) {
      int place = tree.size();
      String key = Names.key(folder.name());
      long held = sizes.getOrDefault(key, 0L) + grow(children, key, depth + 1, sizes, tree);
      tree.add(place, new Branch(folder, depth, held));
      all += held;
    }
    return all;
  }
}
