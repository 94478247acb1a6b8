package dev.freshet.run;

import dev.freshet.FreshetException;
import dev.freshet.definition.Dataset;
import dev.freshet.definition.DatasetName;
import dev.freshet.definition.Definitions;
import dev.freshet.definition.Policy;
import dev.freshet.engine.Engine;
import dev.freshet.project.Layers;
import dev.freshet.store.Damage;
import dev.freshet.store.Store;
import dev.freshet.store.Version;
import dev.freshet.strategy.FileDataset;
import dev.freshet.strategy.RetainedRows;
import dev.freshet.view.Lineage;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.lang3.StringUtils;

/** Chooses the remediation for a corrupt dataset from its definition and its source files. */
public record CorruptionAdvice(
    Engine engine, Store store, Definitions definitions, Lineage lineage) {
  private static final String RESTORE = "Restore the file from a backup, or ";

  /**
   * Returns {@code failure} itself, unless it is corruption that a plain full update cannot repair.
   */
  public FreshetException addRemediation(FreshetException failure) {
    if (!(failure instanceof Damage damage)) {
      return failure;
    }
    return definitions
        .findDataset(damage.getDataset())
        .flatMap(this::findRemediation)
        .map(damage::withRemediation)
        .orElse(damage);
  }

  /** Returns whether one of the files that {@code dataset} was loaded from no longer exists. */
  boolean hasMissingSourceFile(Dataset dataset) {
    return listSourceFiles(dataset).stream().anyMatch(Files::notExists);
  }

  /** Returns whether a full update of {@code name} may discard rows that exist only in the copy. */
  boolean canRetainRows(DatasetName name, boolean scheduledFull) {
    boolean optedIn =
        scheduledFull || definitions.dataset(name).definition().policyOrDefault() == Policy.FULL;
    Set<DatasetName> stored =
        definitions
            .origin(name)
            .map(origin -> Lineage.reach(List.of(origin), input -> lineage.inputs(input).stream()))
            .orElse(Set.of(name));
    return stored.stream()
        .anyMatch(
            source ->
                RetainedRows.canRetainRows(definitions.dataset(source).definition(), optedIn));
  }

  private Optional<String> findRemediation(Dataset dataset) {
    DatasetName name = dataset.name();
    if (definitions.readBy(name).keepsDeleted()) {
      return Optional.of(
          RESTORE
              + "discard the deleted rows that only the copy has with freshet clear %s --yes and then update or load it"
                  .formatted(name));
    }
    if (hasMissingSourceFile(dataset)) {
      return Optional.of(
          "A file that it was loaded from no longer exists. "
              + RESTORE
              + "replace all rows with freshet clear %1$s --yes and then freshet load FILE --as %1$s"
                  .formatted(name));
    }
    if (canRetainRows(name, false)) {
      return Optional.of(
          RESTORE
              + "discard any rows that only the copy has: freshet update %s --full --force"
                  .formatted(name));
    }
    return Optional.empty();
  }

  private List<Path> listSourceFiles(Dataset dataset) {
    String definedFile = dataset.definition().file();
    if (definedFile == null) {
      return List.of();
    }
    try {
      Optional<Version> version =
          Layers.of(engine, store, definitions, lineage, dataset)
              .map(Layers::base)
              .orElseGet(() -> store.current(dataset.name()));
      return FileDataset.inventory(version).files().stream()
          .map(file -> Path.of(file.path()))
          .toList();
    } catch (Damage _) {
      // The inventory is in the unreadable metadata. A pattern does not name one file.
      return StringUtils.containsAny(definedFile, '*', '?')
          ? List.of()
          : List.of(Path.of(definedFile));
    }
  }
}
