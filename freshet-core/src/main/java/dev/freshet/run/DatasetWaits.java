package dev.freshet.run;

import dev.freshet.definition.DatasetName;
import dev.freshet.registry.RunLog;
import dev.freshet.source.WaitPolicy;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;

/** What the datasets of one run are waiting for outside the process's own work. Thread-safe. */
final class DatasetWaits {
  private record Entry(Collection<DatasetName> datasets, String description) {}

  private final List<Entry> entries = new CopyOnWriteArrayList<>();
  private Map<DatasetName, String> saved = Map.of();
  private volatile Map<DatasetName, String> indirectWaits = Map.of();

  /** Registers a wait of {@code datasets} until the returned handle is closed. */
  WaitPolicy.Wait add(Collection<DatasetName> datasets, String description) {
    Entry entry = new Entry(datasets, description);
    entries.add(entry);
    return () -> entries.remove(entry);
  }

  /** The description of each waiting dataset's newest wait. */
  Map<DatasetName, String> getDescriptions() {
    Map<DatasetName, String> descriptions = new HashMap<>();
    for (Entry entry : entries) {
      entry.datasets().forEach(name -> descriptions.put(name, entry.description()));
    }
    return descriptions;
  }

  /**
   * Replaces the waits of datasets that are queued behind waiting ones. They are only displayed.
   */
  void setIndirectWaits(Map<DatasetName, String> descriptions) {
    indirectWaits = descriptions;
  }

  /** Makes the waits visible to other processes. */
  synchronized void saveIfChanged(RunLog log, long runId) {
    Map<DatasetName, String> current = new HashMap<>(indirectWaits);
    current.putAll(getDescriptions());
    if (!current.equals(saved)) {
      log.getSignals().saveWaits(runId, current);
      saved = current;
    }
  }
}
