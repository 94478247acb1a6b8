package dev.freshet.http.web;

import dev.freshet.app.Datasets;
import dev.freshet.app.Folders;
import dev.freshet.definition.DatasetDefinition;
import dev.freshet.registry.Right;
import gg.jte.models.runtime.JteModel;
import java.util.ArrayList;
import java.util.List;

/** The dataset that a page is about, and what its visitor may do there. */
public record Subject(Datasets.Info info, Folders.Info folder) {
  /** A tab of a dataset's page. */
  public record Tab(String path, String label) {}

  static Subject of(Visit visit) {
    Datasets.Info info = new Datasets(visit.freshet()).show(visit.name());
    return new Subject(info, new Folders(visit.freshet()).show(info.name().folder()));
  }

  void show(Visit visit, String tab, JteModel body) {
    visit.page(
        folder.project() ? Section.PROJECTS : Section.CATALOG,
        name(),
        Visit.HTML.datasetFrame(this, tab, body));
  }

  public String name() {
    return info.name().toString();
  }

  public DatasetDefinition definition() {
    return info.definition();
  }

  public String url(String part) {
    return part.isEmpty() ? To.dataset(name()) : To.dataset(name(), part);
  }

  public boolean loaded() {
    return info.rows() != null;
  }

  public boolean updatable() {
    return folder.right().includes(Right.UPDATE);
  }

  public boolean manageable() {
    return folder.right() == Right.MANAGE;
  }

  public List<Tab> tabs() {
    List<Tab> tabs =
        new ArrayList<>(
            List.of(
                new Tab("", "Data"),
                new Tab("columns", "Columns"),
                new Tab("updates", "Update Information"),
                new Tab("versions", "Versions"),
                new Tab("lineage", "Lineage")));
    if (updatable()) {
      tabs.add(new Tab("verify", "Verify"));
    }
    if (manageable()) {
      tabs.add(new Tab("transform", "Transform"));
      if (info.kind() == Datasets.Kind.FILE) {
        tabs.add(new Tab("reload", "Reload"));
      }
    }
    tabs.addAll(List.of(new Tab("settings", "Update Settings"), new Tab("access", "Access")));
    return tabs;
  }
}
