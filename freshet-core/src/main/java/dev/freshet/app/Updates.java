package dev.freshet.app;

import dev.freshet.FreshetException;
import dev.freshet.UsageException;
import dev.freshet.cluster.Cluster;
import dev.freshet.definition.DatasetDefinition;
import dev.freshet.definition.DatasetName;
import dev.freshet.definition.Definitions;
import dev.freshet.definition.Method;
import dev.freshet.lock.Locks;
import dev.freshet.project.Purpose;
import dev.freshet.registry.DatasetReport;
import dev.freshet.registry.Right;
import dev.freshet.registry.RunLog;
import dev.freshet.registry.RunReport;
import dev.freshet.registry.RunState;
import dev.freshet.run.Progress;
import dev.freshet.run.Request;
import dev.freshet.run.RunOverlap;
import dev.freshet.run.Runner;
import dev.freshet.source.file.Arrival;
import dev.freshet.strategy.UpdateOptions;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Starts runs. */
public final class Updates {
  private final Freshet freshet;
  private final String origin;
  private final Progress progress;
  private final RunOverlap overlap;

  /** The run log shows {@code origin} as who asked. */
  public Updates(Freshet freshet, String origin, Progress progress) {
    this(freshet, origin, progress, RunOverlap.NONE);
  }

  Updates(Freshet freshet, String origin, Progress progress, RunOverlap overlap) {
    this.overlap = overlap;
    this.freshet = freshet;
    this.origin = origin;
    this.progress = progress;
  }

  /** Updates datasets and folders by name, or with {@code all} runs the global update. */
  public RunReport update(List<String> names, boolean all, UpdateOptions options) {
    Targets.requireNamesOrAll("update", names, all);
    Guard guard = freshet.guard();
    Definitions definitions = guard.all();
    Targets targets =
        all
            ? guard.narrowed(Targets.globalUpdate(definitions), Right.UPDATE)
            : guard.targets(names, Right.UPDATE);
    check(guard, targets, options);
    List<String> words = new ArrayList<>(all ? List.of("--all") : names);
    if (options.method() != null) {
      words.add(options.method() == Method.FULL ? "--full" : "--incremental");
    }
    if (options.where() != null) {
      words.add("--where " + options.where());
    }
    if (options.table() != null) {
      words.add("--table " + options.table());
    }
    if (options.force()) {
      words.add("--force");
    }
    return run(
        definitions,
        "update " + String.join(" ", words),
        targets.exclude(overlap.findExcluded(targets.each())),
        Set.of(),
        options);
  }

  /** Brings a dataset up to its steps. One that has layers reads no source for that. */
  public RunReport applySteps(String dataset) {
    DatasetName name = freshet.guard().dataset(dataset, Right.UPDATE).name();
    return run("apply the steps of " + name, name, Purpose.APPLY_STEPS, false);
  }

  /** Starts a new run of what an earlier one failed at or left undone, with the same options. */
  public RunReport retry(long id) {
    RunLog.Run earlier = new Runs(freshet).controlled(id);
    String refusal = "Cannot retry run " + id + ": ";
    if (!earlier.state().hasEnded()) {
      throw new UsageException(refusal + "it has not ended. To stop it, run: freshet cancel " + id);
    } else if (earlier.state() == RunState.SUCCEEDED) {
      throw new UsageException(refusal + "it succeeded, and left nothing to do");
    }
    String recipe =
        freshet
            .registry()
            .runs()
            .recipe(id)
            .orElseThrow(
                () ->
                    new UsageException(
                        refusal + "only its own command can repeat it. Run that again"));
    Definitions definitions = freshet.definitions();
    Request request = Request.retrying(earlier, recipe, definitions, origin);
    check(freshet.guard(), new Targets(request.named(), request.grouped()), request.options());
    return run(definitions, request);
  }

  private static void check(Guard guard, Targets targets, UpdateOptions options) {
    if (options.where() == null && options.table() == null) {
      return;
    }
    String flag = options.where() == null ? "--table" : "--where";
    if (!targets.grouped().isEmpty() || (options.table() != null && targets.named().size() > 1)) {
      throw new UsageException(flag + " applies to one dataset. Name it alone");
    }
    for (DatasetName name : targets.named()) {
      guard.requireSourceOf(name);
      DatasetDefinition read = guard.all().readBy(name);
      if (read.derivesFromDatasets()) {
        throw new UsageException(
            "Cannot update %s with %s: it is a view. Update the datasets that it reads"
                .formatted(name, flag));
      }
      if (options.table() != null && read.file() != null) {
        throw new UsageException(
            "Cannot update %s with --table: it is read from a file. Use: freshet load"
                .formatted(name));
      }
    }
    if (options.where() != null && options.method() == Method.FULL) {
      throw new UsageException("--where upserts some rows, and --full replaces all. Give only one");
    }
  }

  /** Brings up the views on a dataset that has changed without an update. */
  RunReport follow(String text, DatasetName changed) {
    Targets none = new Targets(Set.of(), Set.of());
    return run(freshet.definitions(), text, none, Set.of(changed), UpdateOptions.BY_POLICY);
  }

  RunReport run(
      Definitions definitions,
      String text,
      Targets targets,
      Set<DatasetName> changed,
      UpdateOptions options) {
    return run(definitions, text, targets, changed, options, null);
  }

  RunReport run(
      Definitions definitions,
      String text,
      Targets targets,
      Set<DatasetName> changed,
      UpdateOptions options,
      @Nullable Arrival arrival) {
    return run(
        definitions,
        new Request(
            text,
            origin,
            targets.named(),
            targets.grouped(),
            changed,
            options,
            Purpose.UPDATE,
            arrival));
  }

  /** Runs one dataset for a project's command. */
  RunReport run(String text, DatasetName name, Purpose purpose, boolean force) {
    UpdateOptions options = new UpdateOptions(null, null, null, force, false);
    Definitions definitions = freshet.definitions();
    Set<DatasetName> named = Set.of(definitions.dataset(name).name());
    return run(
        definitions, new Request(text, origin, named, Set.of(), Set.of(), options, purpose, null));
  }

  private RunReport run(Definitions definitions, Request request) {
    Runner.Parts parts =
        new Runner.Parts(
            definitions,
            freshet::readCommittedDefinitions,
            freshet.lineage(definitions),
            freshet.engine(),
            new Cluster(freshet.home().directory(), freshet.engine()),
            freshet.store(),
            freshet.searchIndexes(),
            connection ->
                freshet.source(
                    definitions.connectionName(connection), definitions.connection(connection)),
            freshet.registry().runs(),
            freshet.queue(),
            Sharing.lapses(freshet, definitions));
    Guard guard = new Guard(freshet, freshet.caller(), definitions);
    RunReport report;
    try (Locks.Lock reading = freshet.store().reading()) {
      report = new Runner(parts, overlap).run(request, progress);
    }
    runAfterCommit("delete the data of removed datasets", () -> dropRemoved(report));
    // The run may have written an index that was turned off meanwhile.
    runAfterCommit(
        "delete unused search indexes", () -> freshet.searchIndexes().prune(freshet::definitions));
    runAfterCommit(
        "send notifications",
        () -> new Alerts(freshet, Clock.systemUTC()).afterRun(report, progress::warn));
    runAfterCommit("maintain the home", () -> new Maintain(freshet).after(report, progress));
    return guard.shown(report);
  }

  /** Reports a failure of {@code step} as a warning, since the run's results are committed. */
  private void runAfterCommit(String action, Runnable step) {
    try {
      step.run();
    } catch (RuntimeException e) {
      progress.warn("Cannot " + action + ": " + FreshetException.describe(e));
    }
  }

  /** A dataset that was removed while it awaited its turn has been stored again. */
  private void dropRemoved(RunReport report) {
    Set<DatasetName> defined = freshet.definitions().datasets().keySet();
    for (DatasetReport dataset : report.datasets()) {
      DatasetName name = dataset.name();
      if (!defined.contains(name)) {
        try (Locks.Lock lock = freshet.store().lock(name, () -> {})) {
          if (!freshet.definitions().datasets().containsKey(name)) {
            freshet.store().drop(name);
            freshet.registry().runs().forget(name);
          }
        }
      }
    }
  }
}
