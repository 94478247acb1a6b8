package dev.freshet.app;

import dev.freshet.definition.DatasetName;
import dev.freshet.definition.Definitions;
import dev.freshet.definition.Notification.Event;
import dev.freshet.lock.Locks;
import dev.freshet.registry.DatasetReport;
import dev.freshet.registry.Outbox;
import dev.freshet.registry.Outbox.Notice;
import dev.freshet.registry.Outbox.Trouble;
import dev.freshet.registry.RunLog;
import dev.freshet.registry.RunReport;
import dev.freshet.registry.RunState;
import dev.freshet.schedule.Courier;
import dev.freshet.view.Lineage;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Notifies of each change in a dataset's state, once, whichever process sees it first. */
final class Alerts {
  private final Freshet freshet;
  private final Clock clock;

  Alerts(Freshet freshet, Clock clock) {
    this.freshet = freshet;
    this.clock = clock;
  }

  /** Looks at the run's datasets and at the views on them, and delivers what is due. */
  void afterRun(RunReport report, Consumer<String> problems) {
    Definitions definitions = freshet.definitions();
    if (definitions.notifications().isEmpty()) {
      return;
    }
    Lineage lineage = freshet.lineage(definitions);
    List<DatasetName> ran =
        report.datasets().stream()
            .map(DatasetReport::name)
            .filter(definitions.datasets()::containsKey)
            .toList();
    Set<DatasetName> names =
        new LinkedHashSet<>(Lineage.reach(ran, name -> lineage.readers(name).stream()));
    // A run that was killed has notified nobody of its failures.
    freshet.registry().runs().listFailedDatasets().stream()
        .flatMap(name -> definitions.findDataset(name.toString()).stream())
        .forEach(dataset -> names.add(dataset.name()));
    examine(definitions, names);
    courier().deliver(problems);
  }

  /** Looks at all datasets, for changes that no run reports: staleness, and killed runs. */
  void examineAging(Definitions definitions) {
    if (!definitions.notifications().isEmpty()) {
      examine(definitions, definitions.datasets().keySet());
    }
  }

  Courier courier() {
    return new Courier(freshet.registry(), freshet.home().locks(), freshet.secrets(), clock);
  }

  private void examine(Definitions definitions, Collection<DatasetName> names) {
    Outbox outbox = freshet.registry().outbox();
    try (Locks.Lock lock = freshet.home().locks().acquire("alerts", () -> {})) {
      Instant now = clock.instant();
      Staleness staleness = new Staleness(freshet, definitions, now, _ -> false);
      Set<Long> unfinishedRuns =
          freshet.registry().runs().unfinished().stream()
              .map(RunLog.Run::run)
              .collect(Collectors.toSet());
      Map<DatasetName, Trouble> told = outbox.troubles();
      Map<DatasetName, Trouble> changed = new HashMap<>();
      List<Notice> notices = new ArrayList<>();
      for (DatasetName name : names) {
        Optional<RunLog.Result> last = freshet.registry().runs().last(name);
        Optional<RunLog.Result> failure = last.filter(it -> it.report().state() == RunState.FAILED);
        Optional<String> overdue = staleness.findExpiry(name);
        Trouble before = told.getOrDefault(name, Trouble.NONE);
        Trouble after = new Trouble(failure.isPresent(), overdue.isPresent());
        // A run sends the events of its own results in one message when it ends.
        boolean isDeferred =
            last.filter(result -> unfinishedRuns.contains(result.run())).isPresent()
                && (before.stale() || !after.stale());
        if (after.equals(before) || isDeferred) {
          continue;
        }
        changed.put(name, after);
        failure
            .filter(it -> !before.failed())
            .ifPresent(
                it ->
                    notices.add(
                        new Notice(Event.FAILED, name, now, it.run(), it.report().message())));
        overdue
            .filter(it -> !before.stale())
            .ifPresent(why -> notices.add(new Notice(Event.STALE, name, now, null, why)));
        if (after.equals(Trouble.NONE)) {
          notices.add(
              new Notice(
                  Event.RECOVERED, name, now, last.map(RunLog.Result::run).orElse(null), null));
        }
      }
      if (!changed.isEmpty()) {
        outbox.post(changed, notices, definitions.notifications());
      }
    }
  }
}
