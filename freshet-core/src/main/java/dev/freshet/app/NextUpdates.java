package dev.freshet.app;

import dev.freshet.definition.Dataset;
import dev.freshet.definition.DatasetName;
import dev.freshet.definition.Definitions;
import dev.freshet.run.Runner;
import dev.freshet.schedule.Agenda;
import dev.freshet.store.Store;
import dev.freshet.view.Lineage;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Tells when a schedule will next reach a dataset: its own, a folder's, or an input's. */
final class NextUpdates {
  private final Store store;
  private final Definitions definitions;
  private final Lineage lineage;
  private final DatasetSchedules schedules;
  private final Instant now;
  private final Map<Agenda.Entry, Optional<Instant>> firings = new HashMap<>();
  private final Map<DatasetName, Optional<Instant>> times = new HashMap<>();

  NextUpdates(Freshet freshet, Definitions definitions) {
    this(freshet, definitions, Instant.now());
  }

  NextUpdates(Freshet freshet, Definitions definitions, Instant now) {
    this.store = freshet.store();
    this.definitions = definitions;
    this.lineage = freshet.lineage(definitions);
    this.schedules = new DatasetSchedules(freshet, definitions);
    this.now = now;
  }

  /** In the past if the firing is owed. */
  Optional<Instant> of(DatasetName name) {
    Optional<Instant> time = times.get(name);
    if (time == null) {
      time =
          schedules.isEmpty() ? Optional.empty() : candidates(name).min(Comparator.naturalOrder());
      times.put(name, time);
    }
    return time;
  }

  private Stream<Instant> candidates(DatasetName name) {
    Dataset dataset = definitions.dataset(name);
    Stream<Instant> scheduled =
        schedules.listEntries(name).stream()
            .flatMap(entry -> firings.computeIfAbsent(entry, _ -> entry.next(now)).stream());
    return !dataset.definition().followsInputs() || Runner.isDone(dataset, store)
        ? scheduled
        : Stream.concat(
            scheduled, lineage.inputs(name).stream().flatMap(input -> of(input).stream()));
  }
}
