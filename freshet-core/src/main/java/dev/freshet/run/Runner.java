package dev.freshet.run;

import dev.freshet.cluster.Cluster;
import dev.freshet.definition.Dataset;
import dev.freshet.definition.DatasetName;
import dev.freshet.definition.Definitions;
import dev.freshet.definition.Policy;
import dev.freshet.engine.Engine;
import dev.freshet.project.Layers;
import dev.freshet.registry.DatasetReport;
import dev.freshet.registry.RunLog;
import dev.freshet.registry.RunReport;
import dev.freshet.search.SearchIndexes;
import dev.freshet.source.Source;
import dev.freshet.store.Store;
import dev.freshet.store.Version;
import dev.freshet.strategy.FileDataset;
import dev.freshet.view.Lineage;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Supplier;

/** Carries out requests, and records each in the run log. */
public final class Runner {
  /**
   * What a run works with. {@code definitions} are fixed at its start, while {@code
   * savedDefinitions} reads the current ones. {@code sources} opens a connection by its name, and
   * {@code veto} says why a view must not be updated.
   */
  public record Parts(
      Definitions definitions,
      Supplier<Definitions> savedDefinitions,
      Lineage lineage,
      Engine engine,
      Cluster cluster,
      Store store,
      SearchIndexes searchIndexes,
      Function<String, Source> sources,
      RunLog log,
      RunQueue queue,
      Function<DatasetName, Optional<String>> veto) {
    Optional<Layers> layers(Dataset dataset) {
      return Layers.of(engine, store, definitions, lineage, dataset);
    }

    /** Whether it holds its source's rows as they are. All others are updated with the views. */
    boolean isPlainCopy(Dataset dataset) {
      return !dataset.definition().derivesFromDatasets() && layers(dataset).isEmpty();
    }
  }

  private final Parts parts;
  private final RunOverlap overlap;

  public Runner(Parts parts, RunOverlap overlap) {
    this.overlap = overlap;
    this.parts = parts;
  }

  /** Whether its policy is once, and it has had that once. */
  public static boolean isDone(Dataset dataset, Store store) {
    return dataset.definition().policyOrDefault() == Policy.ONCE
        && store.currentIfReadable(dataset.name()).filter(Version::isLoaded).isPresent();
  }

  /**
   * Waits its turn in the queue. A dataset's failure is in the report, and is not thrown.
   *
   * @throws RunRefused if the queue does not take it
   */
  public RunReport run(Request request, Progress progress) {
    Ticket ticket = parts.queue().join(request);
    try {
      Ledger ledger = new Ledger(parts.log(), ticket, parts.store(), progress);
      try {
        progress.queued(ticket.run());
        carryOut(request, ticket, ledger);
      } catch (RuntimeException | Error e) {
        finishBroken(request, ticket.run(), ledger, e);
        throw e;
      }
      return inOrder(parts.log().finish(ticket.run(), false));
    } finally {
      parts.queue().leave(ticket);
    }
  }

  /** A cancelled run goes through every phase, in which each dataset that is due says so. */
  private void carryOut(Request request, Ticket ticket, Ledger ledger) {
    parts.log().lines().add(ticket.run(), null, "Queued");
    if (ticket.start()) {
      parts.log().lines().add(ticket.run(), null, "Started");
      parts.log().start(ticket.run());
    }
    Set<DatasetName> asked = request.asked();
    ledger.progress().begin(asked.size());
    Set<DatasetName> requested = new TreeSet<>();
    List<Dataset> sourced = new ArrayList<>();
    for (DatasetName wanted : asked) {
      Optional<Dataset> found = parts.definitions().findDataset(wanted.toString());
      if (found.isEmpty()) {
        continue;
      }
      Dataset dataset = found.get();
      Optional<String> exemption =
          request.grouped().contains(wanted) ? exemption(dataset, request) : Optional.empty();
      if (exemption.isPresent()) {
        ledger.skip(dataset.name(), exemption.get());
      } else {
        requested.add(dataset.name());
        if (parts.isPlainCopy(dataset)) {
          sourced.add(dataset);
        }
      }
    }
    Attempts attempts = new Attempts(parts, ticket, ledger, request);
    try (RunTasks tasks = new RunTasks(ticket, overlap)) {
      new SourcePhase(parts, request, tasks, ledger, attempts).addTasks(sourced);
      new ViewPhase(parts, request, ticket, ledger, attempts).addTasks(tasks, requested, overlap);
      tasks.runAll();
    }
    new SearchPhase(parts, request, ticket, ledger).run(requested);
  }

  private void finishBroken(Request request, long run, Ledger ledger, Throwable cause) {
    parts.log().lines().add(run, null, "Stopped by an unexpected failure");
    try {
      request.asked().stream()
          .filter(name -> !ledger.hasResult(name))
          .forEach(name -> ledger.fail(name, cause, 0, false));
    } finally {
      parts.log().finish(run, true);
    }
  }

  private RunReport inOrder(RunReport report) {
    Lineage lineage = parts.lineage();
    // Sources end in any order. Views keep theirs, which shows what followed what.
    Comparator<DatasetReport> sourcesByName =
        Comparator.comparing(
            result -> lineage.inputs(result.name()).isEmpty() ? result.name() : null,
            Comparator.nullsLast(Comparator.<DatasetName>naturalOrder()));
    return new RunReport(
        report.run(), report.state(), report.datasets().stream().sorted(sourcesByName).toList());
  }

  /** Why a folder or global update leaves a dataset alone. */
  private Optional<String> exemption(Dataset dataset, Request request) {
    if (!dataset.definition().followsInputs()) {
      return Optional.of("Updated only when named, as it has follow: false");
    }
    if (dataset.definition().file() != null
        && new FileDataset(parts.engine(), dataset)
            .outlivesOriginals(parts.store().currentIfReadable(dataset.name()))) {
      return Optional.of("Kept as it was loaded, since its file is gone");
    }
    boolean done = request.options().method() == null && isDone(dataset, parts.store());
    return done ? Optional.of("Already loaded, and its policy is once") : Optional.empty();
  }
}
