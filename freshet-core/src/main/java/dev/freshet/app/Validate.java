package dev.freshet.app;

import dev.freshet.FreshetException;
import dev.freshet.definition.Column;
import dev.freshet.definition.Dataset;
import dev.freshet.definition.DatasetName;
import dev.freshet.engine.Result;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Has each dataset's source check its SQL, and reads no rows. */
public final class Validate {
  public record Report(boolean valid, List<Finding> datasets) {}

  public record Finding(
      DatasetName name, boolean valid, List<Column> columns, @Nullable String message) {}

  private final Freshet freshet;
  private final Inspector inspector;

  public Validate(Freshet freshet) {
    this.freshet = freshet;
    this.inspector = new Inspector(freshet);
  }

  /** Takes datasets and folders; with no names, everything. */
  public Report run(List<String> names) {
    var definitions = inspector.definitions();
    Targets targets = freshet.guard().inspectable(names);
    List<Finding> findings =
        targets.each().stream().map(definitions::dataset).map(this::check).toList();
    return new Report(findings.stream().allMatch(Finding::valid), findings);
  }

  private Finding check(Dataset dataset) {
    try {
      List<Column> read =
          dataset.definition().derivesFromDatasets()
              ? List.of()
              : inspector.source(dataset, (source, session) -> source.validate());
      return dataset.definition().computesRows()
          ? checkView(dataset)
          : new Finding(dataset.name(), true, read, null);
    } catch (FreshetException e) {
      return new Finding(dataset.name(), false, List.of(), e.getMessage());
    }
  }

  private Finding checkView(Dataset view) {
    for (DatasetName input : inspector.query(view).inputs()) {
      if (freshet.store().current(input).isEmpty()) {
        return new Finding(
            view.name(),
            true,
            List.of(),
            "its columns can be checked once " + input + " is loaded");
      }
    }
    List<Column> columns = inspector.view(view).read(Result::columns);
    return new Finding(view.name(), true, columns, null);
  }
}
