package dev.freshet.run;

import dev.freshet.FreshetException;
import dev.freshet.definition.Dataset;
import dev.freshet.definition.DatasetName;
import dev.freshet.definition.Definitions;
import dev.freshet.project.LayeredUpdate;
import dev.freshet.project.Layers;
import dev.freshet.project.Means;
import dev.freshet.project.Purpose;
import dev.freshet.store.Draft;
import dev.freshet.store.Store;
import dev.freshet.strategy.UpdateOptions;
import dev.freshet.view.Derivation;
import dev.freshet.view.Lineage;
import dev.freshet.view.View;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;

/**
 * Updates a run's views and datasets with layers, each once and after all of its inputs. They
 * compute one at a time, since each uses every core and the whole memory budget.
 */
final class ViewPhase {
  private final Runner.Parts parts;
  private final Store store;
  private final Definitions definitions;
  private final Lineage lineage;
  private final Request request;
  private final Ticket ticket;
  private final Ledger ledger;
  private final Attempts attempts;

  ViewPhase(Runner.Parts parts, Request request, Ticket ticket, Ledger ledger, Attempts attempts) {
    this.parts = parts;
    this.store = parts.store();
    this.definitions = parts.definitions();
    this.lineage = parts.lineage();
    this.request = request;
    this.ticket = ticket;
    this.ledger = ledger;
    this.attempts = attempts;
  }

  /** Takes all that the run updates by request, views or not. */
  void addTasks(RunTasks tasks, Set<DatasetName> requested, RunOverlap overlap) {
    Set<DatasetName> origins = new TreeSet<>(requested);
    origins.addAll(request.changed());
    // A view that a crash left behind catches up before any view that reads it.
    Set<DatasetName> due = reach(reach(origins, lineage::readers), this::nearInputs);
    for (DatasetName name : lineage.inOrder(reach(due, lineage::readers))) {
      Dataset dataset = definitions.dataset(name);
      if (!parts.isPlainCopy(dataset) && !request.changed().contains(name)) {
        List<DatasetName> inputs = lineage.inputs(name);
        tasks.queueTask(
            name,
            inputs,
            () -> {
              boolean isDue = due.contains(name) || inputs.stream().anyMatch(ledger::hasChanged);
              if (isDue
                  && (requested.contains(name) || overlap.findExcluded(Set.of(name)).isEmpty())) {
                updateAfterInputs(dataset, requested.contains(name));
              }
            });
      }
    }
  }

  private void updateAfterInputs(Dataset dataset, boolean asked) {
    DatasetName name = dataset.name();
    List<DatasetName> inputs = lineage.inputs(name);
    Optional<DatasetName> failed =
        inputs.stream().flatMap(input -> ledger.blocker(input).stream()).findFirst();

    Optional<String> veto = parts.veto().apply(name);
    if (ticket.cancellation().isStopped()) {
      if (asked
          || failed.isPresent()
          || inputs.stream()
              .anyMatch(it -> ledger.hasChanged(it) || request.changed().contains(it))) {
        ledger.cancel(name, 0);
      }
    } else if (failed.isPresent()) {
      ledger.block(name, failed.get());
    } else if (veto.isPresent()) {
      ledger.fail(name, new FreshetException(veto.get()), 0, false);
    } else {
      parts
          .layers(dataset)
          .ifPresentOrElse(
              layers -> attempts.alone(dataset, draft -> update(name, layers, draft, asked)),
              () -> attempts.alone(dataset, draft -> update(dataset, draft, asked)));
    }
    ticket.showFinished(name);
  }

  private void update(Dataset dataset, Draft draft, boolean requested) {
    DatasetName name = dataset.name();
    Derivation query = lineage.query(name);
    Optional<DatasetName> unloaded =
        query.inputs().stream().filter(input -> store.current(input).isEmpty()).findFirst();
    if (!requested && unloaded.isPresent()) {
      ledger.skip(name, "Waits for " + unloaded.get() + ", which was never loaded");
      return;
    }
    boolean force = requested && request.options().force();
    View view =
        new View(parts.engine(), query, query.pin(store))
            .guardColumnTypes(!force && !lineage.readers(name).isEmpty());
    // A rollback of its input can put a failed view right, which only a result records.
    if (requested || draft.base().map(view::isBehind).orElse(true) || parts.log().hasFailed(name)) {
      View.Effort effort =
          View.Effort.of(
              dataset.definition(), requested ? request.options() : UpdateOptions.BY_POLICY);
      attempts.compute(
          name, draft, () -> view.update(draft, dataset.definition().key(), effort).reported());
    }
  }

  /**
   * Unless requested, it follows only the datasets that its steps bring in, and reads no source. A
   * table or file whose last update failed does read its source, since a success clears the
   * failure.
   */
  private void update(DatasetName name, Layers layers, Draft draft, boolean requested) {
    if (requested || draft.base().filter(layers::isBehind).isPresent()) {
      UpdateOptions options = requested ? request.options() : UpdateOptions.BY_POLICY;
      Purpose unrequested =
          definitions.origin(name).isEmpty() && parts.log().hasFailed(name)
              ? Purpose.UPDATE
              : Purpose.APPLY_STEPS;
      Purpose purpose = requested ? request.purpose() : unrequested;
      if (purpose == Purpose.APPLY_STEPS || purpose == Purpose.FOLLOW_PUBLISH) {
        ledger.retainDataAge(name);
      }
      attempts.computeWithSources(
          name,
          draft,
          reader -> {
            Means means =
                new Means(
                    parts.engine(),
                    store,
                    definitions,
                    reader,
                    ledger.meter(name),
                    requested ? request.arrival() : null);
            return new LayeredUpdate(means, layers, draft, options).run(purpose);
          });
    }
  }

  /** Work in a project never reaches into the catalog. */
  private List<DatasetName> nearInputs(DatasetName name) {
    boolean inProject = definitions.isProject(name.folder());
    return lineage.inputs(name).stream()
        .filter(input -> definitions.isProject(input.folder()) == inProject)
        .toList();
  }

  /** These datasets, and the following views that can be reached from them. */
  private Set<DatasetName> reach(
      Collection<DatasetName> start, Function<DatasetName, List<DatasetName>> neighbours) {
    return Lineage.reach(start, name -> neighbours.apply(name).stream().filter(this::follows));
  }

  private boolean follows(DatasetName name) {
    var definition = definitions.dataset(name).definition();
    return (definition.derivesFromDatasets() || !lineage.inputs(name).isEmpty())
        && definition.followsInputs()
        && !Runner.isDone(definitions.dataset(name), store);
  }
}
