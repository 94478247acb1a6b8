package dev.freshet.app;

import dev.freshet.FreshetException;
import dev.freshet.definition.Dataset;
import dev.freshet.definition.DatasetName;
import dev.freshet.definition.Definitions;
import dev.freshet.lock.Locks;
import dev.freshet.project.Layers;
import dev.freshet.store.Damage;
import dev.freshet.store.PurgeRequests;
import dev.freshet.store.Store;
import dev.freshet.store.Swept;
import dev.freshet.store.Version;
import dev.freshet.view.View;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedSet;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Deletes the earlier versions of each dataset that has stopped storing an excluded column, and
 * then those of the views and copies that were made from them. A view's SQL can put a value into
 * any column, so all of its earlier versions count.
 *
 * <p>A dataset whose current rows still come from such a version keeps its {@link PurgeRequests}
 * until an update has replaced them.
 */
final class HistoryPurge {
  /** What was done to one dataset. */
  record Result(int versionsExpired, Swept swept, @Nullable String error) {
    static final Result NONE = new Result(0, Swept.NOTHING, null);

    Result plus(Result other) {
      return new Result(
          versionsExpired + other.versionsExpired,
          swept.plus(other.swept),
          error == null ? other.error : error);
    }
  }

  private final Freshet freshet;
  private final Store store;
  private final Definitions definitions;
  private final ExcludedVersions excludedVersions;
  private final SequencedSet<DatasetName> queue = new LinkedHashSet<>();
  private final Set<DatasetName> deferred = new TreeSet<>();

  HistoryPurge(Freshet freshet, Definitions definitions) {
    this.freshet = freshet;
    this.store = freshet.store();
    this.definitions = definitions;
    this.excludedVersions = new ExcludedVersions(freshet, definitions);
  }

  /** Skips each dataset for which {@code lock} is empty: the update that holds it purges next. */
  Map<DatasetName, Result> run(
      Collection<DatasetName> names, Function<DatasetName, Optional<Locks.Lock>> lock) {
    Map<DatasetName, Result> results = new TreeMap<>();
    queue.addAll(names);
    while (!queue.isEmpty()) {
      DatasetName name = queue.removeFirst();
      lock.apply(name)
          .ifPresent(
              held -> {
                try (held) {
                  results.merge(name, purgeIfRequired(definitions.dataset(name)), Result::plus);
                } catch (FreshetException e) {
                  results.merge(
                      name,
                      new Result(
                          0, Swept.NOTHING, "Cannot maintain " + name + ": " + e.getMessage()),
                      Result::plus);
                }
              });
    }
    return results;
  }

  /** Names each dataset that the caller may read and whose purge had to be deferred. */
  List<String> listWarnings() {
    return deferred.stream()
        .filter(name -> freshet.guard().visible().datasets().containsKey(name))
        .map(
            name ->
                "%1$s may still hold values of an excluded column. To delete them, remove it or run: freshet %2$s %1$s"
                    .formatted(
                        name, definitions.origin(name).isPresent() ? "project accept" : "update"))
        .toList();
  }

  private Result purgeIfRequired(Dataset dataset) {
    DatasetName name = dataset.name();
    deferred.remove(name);
    Version current = store.current(name).orElse(null);
    if (current == null) {
      return Result.NONE;
    }
    PurgeRequests requests = PurgeRequests.read(current);
    List<Version> excluded = excludedVersions.findInSourceRows(dataset);
    boolean affectsDependents = !requests.dataIds().isEmpty() || !excluded.isEmpty();
    if (!affectsDependents
        && requests.isEmpty()
        && !excludedVersions.hasVersionBeforeSteps(dataset, current)) {
      return Result.NONE;
    }
    Set<String> excludedIds = new HashSet<>(requests.dataIds());
    excluded.forEach(version -> excludedIds.add(version.dataId()));
    List<DatasetName> usedLayers =
        Layers.beneath(current).keySet().stream().map(label -> Store.layer(name, label)).toList();
    if (hasUncommittedLayer(name, current)
        || Stream.concat(
                Stream.of(current),
                usedLayers.stream().flatMap(layer -> store.current(layer).stream()))
            .anyMatch(version -> derivesFrom(version, excludedIds))) {
      deferred.add(name);
      return Result.NONE;
    }
    if (affectsDependents) {
      requestPurgeOfDependents(current, name);
    }

    return purge(dataset, current, usedLayers, requests);
  }

  /** Whether a failed update has left a layer ahead of the version that {@code current} uses. */
  private boolean hasUncommittedLayer(DatasetName name, Version current) {
    return Layers.beneath(current).entrySet().stream()
        .anyMatch(
            layer ->
                store.current(Store.layer(name, layer.getKey())).stream()
                    .flatMap(Version::goingBack)
                    .takeWhile(version -> version.number() > layer.getValue())
                    .anyMatch(version -> !version.isCompaction()));
  }

  private static boolean derivesFrom(Version version, Set<String> dataIds) {
    return dataIds.contains(version.dataId())
        || View.consumedBy(version).stream().anyMatch(dataIds::contains);
  }

  /** Searches every dataset, since one that read {@code name} may since have been redefined. */
  private void requestPurgeOfDependents(Version current, DatasetName name) {
    Set<String> purgedIds =
        current.goingBack().map(Version::dataId).collect(Collectors.toCollection(HashSet::new));
    purgedIds.remove(current.dataId());
    for (DatasetName other : definitions.datasets().keySet()) {
      try {
        List<Version> tables =
            other.equals(name) ? List.of() : store.currentWithLayers(List.of(other));
        if (tables.stream()
            .flatMap(Version::goingBack)
            .anyMatch(version -> derivesFrom(version, purgedIds))) {
          store.current(other).ifPresent(version -> PurgeRequests.add(version, purgedIds));
          queue.add(other);
        } else if (!tables.isEmpty() && definitions.origin(other).isPresent()) {
          // A copy may have read the column from the source itself.
          queue.add(other);
        }
      } catch (Damage _) {
        // Its repair replaces the whole table.
      }
    }
  }

  private Result purge(
      Dataset dataset, Version current, List<DatasetName> usedLayers, PurgeRequests requests) {
    DatasetName name = dataset.name();
    // Makes the next run finish this purge if it is interrupted.
    Path progressMarker = PurgeRequests.add(current, Set.of());
    Result result = purgeTable(name);
    for (DatasetName layer : store.layers(name)) {
      if (usedLayers.contains(layer)) {
        result = result.plus(purgeTable(layer));
      } else {
        store.drop(layer);
      }
    }
    // Lucene keeps the terms of deleted documents.
    freshet.searchIndexes().delete(name);
    requests.delete();
    Swept.deleting(progressMarker);
    if (dataset.definition().keepsSearchIndex()) {
      freshet.searchIndexes().update(name, () -> {});
    }
    return result;
  }

  private Result purgeTable(DatasetName name) {
    return store
        .upkeep(name)
        .map(table -> new Result(table.purgeHistory(freshet.engine()), table.sweep(), null))
        .orElse(Result.NONE);
  }
}
