package dev.freshet.app;

import dev.freshet.UsageException;
import dev.freshet.definition.Dataset;
import dev.freshet.definition.DatasetName;
import dev.freshet.definition.Definitions;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * The datasets that a request means.
 *
 * @param grouped those that came with a folder or with "all", and were not also named
 */
record Targets(Set<DatasetName> named, Set<DatasetName> grouped) {
  /** Each name is a dataset's or a folder's. */
  static Targets of(Definitions definitions, List<String> names) {
    Set<DatasetName> named = new TreeSet<>();
    Set<DatasetName> grouped = new TreeSet<>();
    for (String name : names) {
      if (name.contains(".")) {
        named.add(definitions.dataset(name).name());
      } else {
        definitions.datasetsIn(name).stream().map(Dataset::name).forEach(grouped::add);
      }
    }
    grouped.removeAll(named);
    return new Targets(named, grouped);
  }

  static Targets all(Definitions definitions) {
    return new Targets(Set.of(), definitions.datasets().keySet());
  }

  static Targets globalUpdate(Definitions definitions) {
    Set<DatasetName> grouped = new TreeSet<>(definitions.datasets().keySet());
    grouped.removeIf(name -> !definitions.inGlobalUpdate(name.folder()));
    return new Targets(Set.of(), grouped);
  }

  static void requireNamesOrAll(String verb, List<String> names, boolean all) {
    if (names.isEmpty() != all) {
      throw new UsageException(
          "Say what to " + verb + ": datasets or folders by name, or else --all");
    }
  }

  Set<DatasetName> each() {
    Set<DatasetName> each = new TreeSet<>(named);
    each.addAll(grouped);
    return each;
  }

  Targets exclude(Set<DatasetName> excluded) {
    Set<DatasetName> remainingNamed = new TreeSet<>(named);
    Set<DatasetName> remainingGrouped = new TreeSet<>(grouped);
    remainingNamed.removeAll(excluded);
    remainingGrouped.removeAll(excluded);
    return new Targets(remainingNamed, remainingGrouped);
  }
}
