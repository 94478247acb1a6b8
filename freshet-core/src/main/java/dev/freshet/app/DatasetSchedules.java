package dev.freshet.app;

import dev.freshet.definition.Dataset;
import dev.freshet.definition.DatasetName;
import dev.freshet.definition.Definitions;
import dev.freshet.definition.Names;
import dev.freshet.run.Runner;
import dev.freshet.schedule.Agenda;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/** Finds the schedules that update a dataset: its own, its folders' and the global update's. */
final class DatasetSchedules {
  private static final String GLOBAL_OWNER = "";

  private final Freshet freshet;
  private final Definitions definitions;
  private final Map<String, List<Agenda.Entry>> entriesByOwner;

  DatasetSchedules(Freshet freshet, Definitions definitions) {
    this.freshet = freshet;
    this.definitions = definitions;
    this.entriesByOwner =
        Agenda.of(freshet.registry(), definitions).stream()
            .collect(
                Collectors.groupingBy(
                    entry ->
                        Names.key(
                            Objects.requireNonNullElse(entry.scheduled().owner(), GLOBAL_OWNER))));
  }

  boolean isEmpty() {
    return entriesByOwner.isEmpty();
  }

  /**
   * Omits folder and global schedules that skip {@code name} for its {@code follow} or {@code
   * policy}.
   */
  List<Agenda.Entry> listEntries(DatasetName name) {
    Dataset dataset = definitions.dataset(name);
    List<Agenda.Entry> entries = new ArrayList<>();
    if (dataset.definition().followsInputs()) {
      definitions.ancestry(name.folder()).forEach(folder -> entries.addAll(getOwnEntries(folder)));
      if (definitions.inGlobalUpdate(name.folder())) {
        entries.addAll(getOwnEntries(GLOBAL_OWNER));
      }
    }
    if (!entries.isEmpty() && Runner.isDone(dataset, freshet.store())) {
      entries.removeIf(entry -> entry.scheduled().schedule().method() == null);
    }
    entries.addAll(getOwnEntries(name.toString()));
    return entries;
  }

  private List<Agenda.Entry> getOwnEntries(String owner) {
    return entriesByOwner.getOrDefault(Names.key(owner), List.of());
  }
}
