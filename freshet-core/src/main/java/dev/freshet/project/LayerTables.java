package dev.freshet.project;

import dev.freshet.definition.Column;
import dev.freshet.definition.Dataset;
import dev.freshet.definition.DatasetDefinition;
import dev.freshet.definition.Method;
import dev.freshet.definition.Step;
import dev.freshet.engine.Session;
import dev.freshet.store.Draft;
import dev.freshet.store.Store;
import dev.freshet.store.Version;
import dev.freshet.strategy.FileDataset;
import dev.freshet.strategy.Outcome;
import dev.freshet.strategy.Rekey;
import dev.freshet.strategy.SourceDataset;
import dev.freshet.strategy.Update;
import dev.freshet.strategy.UpdateOptions;
import dev.freshet.view.DeclaredKey;
import dev.freshet.view.View;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The ways in which one dataset's layers change. Whoever holds the dataset's lock may use them. */
final class LayerTables {
  private final Means means;
  private final Layers layers;
  private final Dataset owner;

  LayerTables(Means means, Layers layers) {
    this.means = means;
    this.layers = layers;
    this.owner = layers.owner();
  }

  Optional<Version> current(String label) {
    return means.store().current(Store.layer(owner.name(), label));
  }

  Optional<Version> current(Layer layer) {
    return current(layer.label());
  }

  /** Undoes what a failed update did to the layers, or follows a rollback of their owner. */
  void rewind(Footing footing) {
    for (String label : footing.layers().keySet()) {
      try (Draft draft = draft(label);
          Session session = means.engine().session()) {
        layers
            .find(footing, label)
            .filter(wanted -> !isAlike(wanted, draft.base().orElseThrow()))
            .ifPresent(wanted -> draft.restore(session, wanted));
      }
    }
  }

  /** A compaction is not undone. */
  private static boolean isAlike(Version one, Version other) {
    return one.dataId().equals(other.dataId()) && one.note().equals(other.note());
  }

  /** Takes another table's rows and state. */
  void link(Layer layer, Version version) {
    try (Draft draft = draft(layer.label());
        Session session = means.engine().session()) {
      draft.adopt(session, version, version.note(), null);
    }
  }

  Outcome compute(Layer layer, View.Effort effort) {
    DatasetDefinition definition = layer.dataset().definition();
    List<String> key =
        definition.derivesFromDatasets()
            ? definition.key()
            : KeyTrace.forward(
                current(new Layer(layer.dataset(), true)).orElseThrow().note().key(),
                definition.steps());
    try (Draft draft = draft(layer.label())) {
      return layers.view(layer, this::current).update(draft, key, effort).reported();
    }
  }

  /** Whether the stored rows are all that is left of a layer's files. */
  boolean outlivesOriginals(Layer layer) {
    return new FileDataset(means.engine(), layer.dataset()).outlivesOriginals(current(layer));
  }

  /** Updates a layer from its source; with {@code full}, whatever sample the origin is. */
  Outcome read(Layer layer, boolean full, UpdateOptions options) {
    DatasetDefinition definition = withLentKey(layer, layers.definition(layer, full), options);
    Dataset named = new Dataset(owner.name(), definition);
    try (Draft draft = draft(layer.label())) {
      String connection = definition.connection();
      if (connection == null) {
        return new FileDataset(means.engine(), named)
            .update(draft, options, means.arrival(), false);
      }
      // The origin's name decides which columns its folder keeps out.
      SourceDataset source =
          SourceDataset.of(new Dataset(layer.dataset().name(), definition), means.definitions());
      Update update = new Update(means.engine(), named, draft, options, false);
      return means
          .sourceReader()
          .readSnapshot(source, snapshot -> update.run(source, snapshot, means.meter()));
    }
  }

  /** Lends a copy's key to a source that has none, so that its strategy and --where can upsert. */
  private DatasetDefinition withLentKey(
      Layer layer, DatasetDefinition definition, UpdateOptions options) {
    Optional<Version> version = current(layer);
    boolean keyless =
        layers.origin().equals(Optional.of(layer.dataset()))
            && definition.key().isEmpty()
            && layer.inCatalog(means.store()).filter(v -> v.note().key().isEmpty()).isPresent();
    if (!keyless || version.isEmpty()) {
      return definition;
    }
    List<Step> steps = new ArrayList<>(definition.steps());
    steps.addAll(owner.definition().steps());
    // Rows that the steps drop may repeat the key, so it is not lent where it serves nothing.
    boolean serves =
        steps.isEmpty()
            || options.where() != null
            || (definition.connection() != null && options.method() != Method.FULL);
    List<Column> columns = version.get().columns();
    List<String> key =
        serves ? KeyTrace.backward(owner.definition().key(), steps, columns) : List.of();
    boolean sparesFullUpdate = !key.isEmpty() || definition.connection() == null;
    if (sparesFullUpdate && !key.equals(version.get().note().key())) {
      try (Draft draft = draft(layer.label());
          Session session = means.engine().session()) {
        if (DeclaredKey.of(columns, key)
            .repeated(session, version.get().rows().sql())
            .isPresent()) {
          return definition;
        }
        Rekey.commit(session, draft, key);
      }
    }
    return definition.withKey(key);
  }

  private Draft draft(String label) {
    return means.store().draft(Store.layer(owner.name(), label), () -> {});
  }
}
