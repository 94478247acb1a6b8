package dev.freshet.app;

import dev.freshet.FreshetException;
import dev.freshet.definition.Dataset;
import dev.freshet.definition.DatasetName;
import dev.freshet.definition.Definitions;
import dev.freshet.engine.Session;
import dev.freshet.project.Layers;
import dev.freshet.source.Snapshot;
import dev.freshet.source.WaitPolicy;
import dev.freshet.store.Staging;
import dev.freshet.store.Version;
import dev.freshet.strategy.FileDataset;
import dev.freshet.strategy.Inspection;
import dev.freshet.strategy.SourceDataset;
import dev.freshet.view.Derivation;
import dev.freshet.view.Lineage;
import dev.freshet.view.View;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Opens datasets for the use cases that only look. It takes no lock. */
final class Inspector {
  private final Freshet freshet;
  private final Definitions definitions;
  private final Lineage lineage;

  Inspector(Freshet freshet) {
    this.freshet = freshet;
    this.definitions = freshet.definitions();
    this.lineage = freshet.lineage(definitions);
  }

  Definitions definitions() {
    return definitions;
  }

  /** The snapshot and the session last as long as {@code action}. */
  <T> T source(Dataset dataset, BiFunction<Inspection, Session, T> action) {
    Optional<Layers> layers = layers(dataset);
    return layers.isEmpty()
        ? source(dataset, freshet.store().current(dataset.name()), action)
        : source(layers.get().sources().get(0), action);
  }

  <T> T source(Layers.Sourced layer, BiFunction<Inspection, Session, T> action) {
    return source(layer.dataset(), layer.version(), action);
  }

  <T> T source(
      Dataset dataset, Optional<Version> current, BiFunction<Inspection, Session, T> action) {
    if (dataset.definition().file() != null) {
      try (Session session = freshet.engine().session();
          Staging scratch = freshet.store().scratch()) {
        return new FileDataset(freshet.engine(), dataset)
            .inspect(current, session, scratch, files -> action.apply(files, session));
      }
    }
    String connection = Objects.requireNonNull(dataset.definition().connection());
    SourceDataset source = SourceDataset.of(dataset, definitions);
    try (Snapshot snapshot =
            freshet
                .source(definitions.connectionName(connection), definitions.connection(connection))
                .snapshot(
                    List.of(source.relation(null)),
                    WaitPolicy.of(List.of(dataset.definition()), WaitPolicy.getCurrentListener()));
        Session session = freshet.engine().session();
        Staging scratch = freshet.store().scratch()) {
      return action.apply(
          new Inspection(freshet.engine(), source, current, snapshot, session, scratch), session);
    }
  }

  /** A dataset and its inputs. */
  List<DatasetName> readFor(DatasetName name) {
    return Stream.concat(Stream.of(name), lineage.inputs(name).stream()).toList();
  }

  Derivation query(Dataset view) {
    return lineage.query(view.name());
  }

  Optional<Layers> layers(Dataset dataset) {
    return Layers.of(freshet.engine(), freshet.store(), definitions, lineage, dataset);
  }

  /** Whether it has one source: its own, or that of the dataset of which it is a copy. */
  boolean hasSource(Dataset dataset) {
    return !definitions.readBy(dataset.name()).derivesFromDatasets();
  }

  View view(Dataset view) {
    Optional<Layers> layers = layers(view);
    if (layers.isPresent()) {
      return layers.get().steps();
    }
    Derivation query = query(view);
    return new View(freshet.engine(), query, query.pin(freshet.store()));
  }

  /** Puts the action and the dataset before a failure's cause. */
  static <T> T doing(String verb, DatasetName name, Supplier<T> work) {
    try {
      return work.get();
    } catch (FreshetException e) {
      throw e.whileTrying(verb + " " + name);
    }
  }
}
