package dev.freshet.run;

import dev.freshet.Daemons;
import dev.freshet.FreshetException;
import dev.freshet.definition.Dataset;
import dev.freshet.definition.DatasetName;
import dev.freshet.definition.Definitions;
import dev.freshet.definition.Executor;
import dev.freshet.definition.Method;
import dev.freshet.definition.Names;
import dev.freshet.definition.Policy;
import dev.freshet.store.Draft;
import dev.freshet.store.Version;
import dev.freshet.strategy.FileDataset;
import dev.freshet.strategy.SourceDataset;
import dev.freshet.strategy.Update;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Updates a run's tables, queries and files. */
final class SourcePhase {
  private final Runner.Parts parts;
  private final Definitions definitions;
  private final Request request;

  private final Ledger ledger;
  private final Attempts attempts;
  private final RunTasks tasks;

  SourcePhase(
      Runner.Parts parts, Request request, RunTasks tasks, Ledger ledger, Attempts attempts) {
    this.parts = parts;
    this.definitions = parts.definitions();
    this.request = request;
    this.tasks = tasks;
    this.ledger = ledger;
    this.attempts = attempts;
  }

  /** Starts a task for each connection, and queues one for each file dataset, in order of name. */
  void addTasks(List<Dataset> datasets) {
    Map<String, List<Dataset>> byConnection = new TreeMap<>(Names.ORDER);
    List<Dataset> files = new ArrayList<>();
    for (Dataset dataset : datasets) {
      String connection = dataset.definition().connection();
      if (connection == null) {
        files.add(dataset);
      } else {
        byConnection.computeIfAbsent(connection, name -> new ArrayList<>()).add(dataset);
      }
    }
    byConnection.forEach(
        (connection, members) ->
            tasks.startTask(
                members.stream().map(Dataset::name).collect(Collectors.toSet()),
                "earlier reads of " + connection,
                () -> attempts.inRounds(members, due -> runOn(connection, due))));
    files.forEach(
        dataset -> tasks.queueTask(dataset.name(), List.of(), () -> updateFiles(dataset)));
  }

  private void updateFiles(Dataset dataset) {
    FileDataset files = new FileDataset(parts.engine(), dataset);
    attempts.alone(
        dataset,
        draft ->
            attempts.compute(
                dataset.name(),
                draft,
                () ->
                    files.update(
                        draft, request.options(), request.arrival(), isFollowed(dataset))));
  }

  private boolean isFollowed(Dataset dataset) {
    return dataset.definition().keepsSearchIndex()
        || !parts.lineage().readers(dataset.name()).isEmpty();
  }

  private void runOn(String connection, List<Dataset> datasets) {
    List<SourceDataset> consistent = new ArrayList<>();
    List<List<SourceDataset>> groups = new ArrayList<>();
    for (Dataset dataset : datasets) {
      SourceDataset source = SourceDataset.of(dataset, definitions);
      if (definitions.consistent(dataset.name().folder())) {
        consistent.add(source);
      } else {
        groups.add(List.of(source));
      }
    }
    if (!consistent.isEmpty()) {
      groups.add(0, consistent);
    }
    int threads =
        Math.min(RunQueue.READS_AT_ONCE, definitions.connection(connection).connectionLimit());
    // A load on Spark takes the connections that are free, so it goes last and alone.
    Map<Boolean, List<List<SourceDataset>>> alone =
        groups.stream()
            .collect(
                Collectors.partitioningBy(group -> group.stream().anyMatch(this::expectsSpark)));
    inParallel(
        alone.getOrDefault(false, List.of()), threads, group -> inOneSnapshot(group, threads));
    alone.getOrDefault(true, List.of()).forEach(group -> inOneSnapshot(group, 1));
  }

  private boolean expectsSpark(SourceDataset source) {
    Dataset dataset = source.dataset();
    Method asked = request.options().method();
    return definitions.executor(dataset) == Executor.SPARK
        && (asked == Method.FULL
            || (asked == null && dataset.definition().policyOrDefault() == Policy.FULL)
            || parts.store().currentIfReadable(dataset.name()).filter(Version::isLoaded).isEmpty());
  }

  private void inOneSnapshot(List<SourceDataset> group, int threads) {
    Map<SourceDataset, Draft> drafts = new LinkedHashMap<>();
    try {
      for (SourceDataset source : group) {
        DatasetName name = source.dataset().name();
        try {
          drafts.put(source, attempts.draft(name));
        } catch (RuntimeException e) {
          attempts.failed(name, e, 0);
        }
      }
      if (!drafts.isEmpty()) {
        read(drafts, threads);
      }
    } finally {
      drafts.forEach((source, draft) -> closeDraft(source.dataset().name(), draft));
    }
    List<DatasetName> names = group.stream().map(source -> source.dataset().name()).toList();
    if (!attempts.retryTogether(names)) {
      names.forEach(tasks::markFinished);
    }
  }

  /** Does not throw, so that the locks of the other datasets in the group are released too. */
  private void closeDraft(DatasetName name, Draft draft) {
    try {
      draft.close();
    } catch (RuntimeException e) {
      ledger
          .progress()
          .warn(
              "Cannot clean up after updating %s: %s"
                  .formatted(name, FreshetException.describe(e)));
    }
  }

  private void read(Map<SourceDataset, Draft> drafts, int threads) {
    try {
      attempts.readSnapshot(
          List.copyOf(drafts.keySet()),
          Math.min(threads, drafts.size()),
          open ->
              inParallel(
                  List.copyOf(drafts.entrySet()),
                  open.parallelism(),
                  entry -> update(entry.getKey(), entry.getValue(), open)));
    } catch (RuntimeException e) {
      drafts.keySet().forEach(source -> attempts.failed(source.dataset().name(), e, 0));
    }
  }

  private void update(SourceDataset source, Draft draft, Attempts.OpenSnapshot open) {
    Dataset dataset = source.dataset();
    Update update =
        new Update(parts.engine(), dataset, draft, request.options(), isFollowed(dataset));
    if (definitions.executor(dataset) == Executor.SPARK) {
      update.loadOn(parts.cluster());
    }
    attempts.read(
        dataset.name(),
        draft,
        open,
        () -> update.run(source, open.snapshot(), ledger.meter(dataset.name())));
  }

  /** Returns when all are done, even if one throws. */
  private static <T> void inParallel(List<T> items, int threads, Consumer<T> action) {
    if (items.size() <= 1) {
      items.forEach(action);
      return;
    }
    ExecutorService pool = Executors.newFixedThreadPool(threads);
    try {
      Daemons.await(
          CompletableFuture.allOf(
              items.stream()
                  .map(item -> CompletableFuture.runAsync(() -> action.accept(item), pool))
                  .toArray(CompletableFuture<?>[]::new)));
    } finally {
      pool.shutdown();
    }
  }
}
