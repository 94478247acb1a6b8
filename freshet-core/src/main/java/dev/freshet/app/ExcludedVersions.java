package dev.freshet.app;

import dev.freshet.definition.Dataset;
import dev.freshet.definition.DatasetName;
import dev.freshet.definition.Definitions;
import dev.freshet.definition.Names;
import dev.freshet.project.Layers;
import dev.freshet.store.Store;
import dev.freshet.store.Version;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Finds the kept versions that contain a column which the definitions now exclude. */
record ExcludedVersions(Freshet freshet, Definitions definitions) {
  /** Every update searches this far back, so the limit keeps it from reading archived versions. */
  private static final int MAX_VERSIONS_SINCE_STEPS = 16;

  /** Searches the tables that hold source rows for {@code dataset}: its own, and its layers. */
  List<Version> findInSourceRows(Dataset dataset) {
    Store store = freshet.store();
    if (!dataset.definition().derivesFromDatasets()) {
      return ColumnFilter.of(dataset, definitions).isEmpty()
          ? List.of()
          : find(dataset, store.currentWithLayers(List.of(dataset.name())));
    }
    if (definitions.origin(dataset.name()).isEmpty()) {
      return List.of();
    }
    return Layers.of(freshet.engine(), store, definitions, freshet.lineage(definitions), dataset)
        .stream()
        .flatMap(layers -> layers.sources().stream())
        .flatMap(source -> find(source.dataset(), source.version().stream().toList()).stream())
        .toList();
  }

  /**
   * Whether a table or file that has gained steps still has a version from before them, which shows
   * its readers a column that the steps drop or overwrite.
   */
  boolean hasVersionBeforeSteps(Dataset dataset, Version current) {
    if (dataset.definition().derivesFromDatasets() || current.footing().isEmpty()) {
      return false;
    }
    ColumnFilter filter = ColumnFilter.of(dataset, definitions);
    return current
        .goingBack()
        .limit(MAX_VERSIONS_SINCE_STEPS)
        .filter(ExcludedVersions::holdsSourceRows)
        .flatMap(version -> version.columns().stream())
        .anyMatch(column -> !filter.exposesColumn(column.name()));
  }

  /** Searches the histories of {@code tables}, which hold rows of {@code source}. */
  private List<Version> find(Dataset source, List<Version> tables) {
    ColumnFilter filter = ColumnFilter.of(source, definitions);
    if (filter.isEmpty()) {
      return List.of();
    }
    // An exclusion takes effect with the update that stops storing the column.
    Set<String> stored = new TreeSet<>(Names.ORDER);
    stored.add("_deleted_at");
    findSourceRows(source.name())
        .ifPresent(version -> version.columns().forEach(column -> stored.add(column.name())));
    return tables.stream()
        .flatMap(
            table ->
                table.findVersionsWithColumn(
                    column -> !filter.storesColumn(column) && !stored.contains(column)))
        .filter(ExcludedVersions::holdsSourceRows)
        .toList();
  }

  private static boolean holdsSourceRows(Version version) {
    return version.footing().isEmpty() && version.isLoaded();
  }

  /** Returns the current rows of a table or file, before any steps. */
  private Optional<Version> findSourceRows(DatasetName name) {
    Store store = freshet.store();
    return store
        .current(name)
        .flatMap(
            current ->
                current.footing().isEmpty()
                    ? Optional.of(current)
                    : store.layers(name).stream().findFirst().flatMap(store::current));
  }
}
