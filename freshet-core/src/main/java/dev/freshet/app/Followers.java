package dev.freshet.app;

import dev.freshet.definition.DatasetName;
import dev.freshet.project.Layers;
import dev.freshet.store.Damage;
import dev.freshet.store.Store;
import dev.freshet.store.Upkeep;
import dev.freshet.view.View;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Tells which old versions something will go on from: a view, a search index, or the dataset above
 * a layer. Each may have moved on since, which only keeps a version for longer.
 */
final class Followers {
  private final Freshet freshet;
  private final Map<DatasetName, Collection<String>> consumed = new HashMap<>();

  Followers(Freshet freshet) {
    this.freshet = freshet;
  }

  Upkeep.Needs needsOf(DatasetName dataset) {
    Set<String> dataIds = new HashSet<>();
    for (DatasetName reader : freshet.lineage(freshet.definitions()).readers(dataset)) {
      dataIds.addAll(consumed.computeIfAbsent(reader, this::consumedBy));
    }
    freshet.searchIndexes().held(dataset).ifPresent(dataIds::add);
    return new Upkeep.Needs(dataIds, Set.of());
  }

  /** Every kept version of the owner counts, since a rollback takes the layers back too. */
  Upkeep.Needs needsOf(DatasetName owner, DatasetName layer) {
    return new Upkeep.Needs(
        Set.of(),
        freshet.store().history(owner).stream()
            .flatMap(version -> Layers.beneath(version).entrySet().stream())
            .filter(entry -> Store.layer(owner, entry.getKey()).equals(layer))
            .map(Map.Entry::getValue)
            .collect(Collectors.toSet()));
  }

  private Collection<String> consumedBy(DatasetName reader) {
    try {
      return freshet.store().currentWithLayers(List.of(reader)).stream()
          .flatMap(version -> View.consumedBy(version).stream())
          .toList();
    } catch (Damage willBeBuiltAgain) {
      return List.of();
    }
  }
}
