package dev.freshet.run;

import dev.freshet.definition.DatasetName;
import dev.freshet.definition.Definitions;
import dev.freshet.definition.Json;
import dev.freshet.definition.Names;
import dev.freshet.project.Purpose;
import dev.freshet.registry.DatasetReport;
import dev.freshet.registry.RunLog;
import dev.freshet.registry.RunState;
import dev.freshet.source.file.Arrival;
import dev.freshet.strategy.UpdateOptions;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What a run is to do.
 *
 * @param text how to show it in the run log, like {@code update sales --full}
 * @param origin who asked, like {@code cli}
 * @param named datasets that were asked for by name
 * @param grouped those that came with a folder or the global update, where policies may skip them
 * @param changed those that have just changed by other means, so that only their views are due
 * @param purpose what it wants of those that have layers
 * @param arrival for a load, what it brings to the dataset that is named
 */
public record Request(
    String text,
    String origin,
    Set<DatasetName> named,
    Set<DatasetName> grouped,
    Set<DatasetName> changed,
    UpdateOptions options,
    Purpose purpose,
    @Nullable Arrival arrival) {

  /** What the run log keeps of a request, besides its datasets. */
  private record Recipe(
      Set<DatasetName> named, Set<DatasetName> changed, UpdateOptions options, Purpose purpose) {}

  Set<DatasetName> asked() {
    Set<DatasetName> asked = new TreeSet<>(named);
    asked.addAll(grouped);
    return asked;
  }

  /** Null where the command changes definitions too, and takes that back if the run fails. */
  @Nullable String recipe() {
    boolean alone =
        arrival == null && purpose != Purpose.APPLY_STEPS && purpose != Purpose.FOLLOW_PUBLISH;
    return alone ? Json.write(new Recipe(named, changed, options, purpose)) : null;
  }

  /**
   * Asks again for what a run left undone, as far as it is still defined. What it did finish counts
   * as changed, so that the views on it catch up. Datasets that share a consistent snapshot are
   * repeated together.
   */
  public static Request retrying(
      RunLog.Run run, String recipe, Definitions defined, String origin) {
    Recipe first = Json.read(recipe, Recipe.class);
    Set<DatasetName> undone = new TreeSet<>(run.asked());
    Set<DatasetName> changed = new TreeSet<>(first.changed());
    for (DatasetReport report : run.datasets()) {
      if (report.state() == RunState.SUCCEEDED && undone.remove(report.name())) {
        changed.add(report.name());
      } else if (report.state() == RunState.SKIPPED && !first.named().contains(report.name())) {
        undone.remove(report.name());
      }
    }
    undone.retainAll(defined.datasets().keySet());
    changed.retainAll(defined.datasets().keySet());
    Set<String> retriedSnapshots =
        undone.stream()
            .flatMap(name -> findConsistentConnection(name, defined).stream())
            .collect(Collectors.toSet());
    for (DatasetName name : run.asked()) {
      if (changed.contains(name)
          && findConsistentConnection(name, defined)
              .filter(retriedSnapshots::contains)
              .isPresent()) {
        changed.remove(name);
        undone.add(name);
      }
    }
    Set<DatasetName> named = new TreeSet<>(undone);
    named.retainAll(first.named());
    undone.removeAll(named);
    return new Request(
        "retry " + run.run(),
        origin,
        named,
        undone,
        changed,
        first.options(),
        first.purpose(),
        null);
  }

  /** The connection whose snapshot a dataset shares, if it is in a {@code consistent} folder. */
  private static Optional<String> findConsistentConnection(
      DatasetName name, Definitions definitions) {
    return Optional.ofNullable(definitions.dataset(name).definition().connection())
        .filter(_ -> definitions.consistent(name.folder()))
        .map(Names::key);
  }
}
