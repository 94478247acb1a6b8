package dev.freshet.project;

import dev.freshet.definition.Dataset;
import dev.freshet.definition.DatasetDefinition;
import dev.freshet.definition.DatasetName;
import dev.freshet.definition.Definitions;
import dev.freshet.engine.Engine;
import dev.freshet.source.file.KnownFile;
import dev.freshet.store.Store;
import dev.freshet.store.Version;
import dev.freshet.strategy.FileDataset;
import dev.freshet.view.Derivation;
import dev.freshet.view.Lineage;
import dev.freshet.view.View;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * What lies beneath a dataset's steps. A source with steps has one layer, its source's rows. A
 * project's copy has its own version of the origin and of all that the origin is computed from, so
 * it can be updated as the catalog would be, without touching the catalog.
 */
public final class Layers {
  /** A source's rows, and the definition that they are read by. */
  public record Sourced(Dataset dataset, Optional<Version> version) {}

  /** A view's rows, and what they should be. */
  public record Computed(View view, Version version) {}

  private final Engine engine;
  private final Store store;
  private final Definitions definitions;
  private final Lineage lineage;
  private final Dataset owner;
  private final Optional<Dataset> origin;

  private Layers(
      Engine engine, Store store, Definitions definitions, Lineage lineage, Dataset owner) {
    this.engine = engine;
    this.store = store;
    this.definitions = definitions;
    this.lineage = lineage;
    this.owner = owner;
    this.origin = definitions.origin(owner.name()).map(definitions::dataset);
  }

  /** Empty if it has none. A source whose steps have gone has its layer until its next update. */
  public static Optional<Layers> of(
      Engine engine, Store store, Definitions definitions, Lineage lineage, Dataset dataset) {
    DatasetDefinition definition = dataset.definition();
    boolean layered =
        definition.derivesFromDatasets()
            ? definitions.origin(dataset.name()).isPresent()
            : !definition.steps().isEmpty() || restsOnLayer(store, dataset.name());
    return layered
        ? Optional.of(new Layers(engine, store, definitions, lineage, dataset))
        : Optional.empty();
  }

  /** The number of the version that a dataset's version needs of each layer, by label. */
  public static Map<String, Long> beneath(Version version) {
    return Footing.of(version).map(Footing::layers).orElse(Map.of());
  }

  /** The current version of a table's, query's or file's rows before its steps, if it has any. */
  public static Optional<Version> findSourceVersion(Store store, Dataset dataset) {
    return new Layer(dataset, true).inCatalog(store);
  }

  private static boolean restsOnLayer(Store store, DatasetName name) {
    return !store.layers(name).isEmpty()
        && store.current(name).flatMap(Version::footing).isPresent();
  }

  /** Whether the origin was reloaded since this version of a copy last took it. */
  public boolean awaitsUpdate(Version version) {
    return origin
        .flatMap(dataset -> store.current(dataset.name()))
        .flatMap(now -> footing(version).filter(saved -> !edition(now).equals(saved.accepted())))
        .isPresent();
  }

  /** Whether a version lacks some of the steps, or changes of the datasets that they bring in. */
  public boolean isBehind(Version version) {
    Optional<Version> top = footing(version).flatMap(saved -> find(saved, saved.top()));
    if (top.isEmpty()) {
      return true;
    }
    return hasSteps()
        ? steps(top.get()).isBehind(version)
        : !top.get().dataId().equals(version.dataId());
  }

  public boolean hasSteps() {
    return !owner.definition().steps().isEmpty();
  }

  /**
   * Whether a plain update reads a source. A project's sample holds still while it is worked on.
   */
  public boolean followsSource() {
    return origin.isEmpty() || base().filter(version -> !version.note().sample()).isPresent();
  }

  /** The rows that the steps start from now. */
  public Optional<Version> base() {
    Optional<Footing> saved = footing();
    return saved.isPresent() ? find(saved.get(), saved.get().top()) : top().inCatalog(store);
  }

  /** The steps, over the rows that they start from now. */
  public View steps() {
    return steps(base().orElseThrow(() -> Derivation.notLoaded(root().name())));
  }

  public List<Sourced> sources() {
    List<Sourced> sources = new ArrayList<>();
    for (Layer layer : all()) {
      if (layer.isSource()) {
        Optional<Version> version = held(layer);
        DatasetDefinition definition = definition(layer, Layer.isFull(version));
        if (definition.key().isEmpty() && version.isPresent()) {
          definition = definition.withKey(version.get().note().key());
        }
        sources.add(new Sourced(new Dataset(layer.dataset().name(), definition), version));
      }
    }
    return sources;
  }

  /** The views between the sources and the steps. */
  public List<Computed> views() {
    return all().stream()
        .filter(layer -> !layer.isSource())
        .flatMap(layer -> held(layer).map(v -> new Computed(view(layer, this::held), v)).stream())
        .toList();
  }

  boolean hasReaders() {
    return !lineage.readers(owner.name()).isEmpty();
  }

  /**
   * Whether {@code load} has brought the catalog a file for this layer that the copy has not
   * accepted.
   */
  boolean hasUnacceptedFile(Layer source) {
    if (origin.isEmpty() || source.dataset().definition().file() == null) {
      return false;
    }
    Set<String> heldFiles =
        FileDataset.inventory(held(source)).files().stream()
            .map(Edition::identifyFile)
            .collect(Collectors.toSet());
    return FileDataset.inventory(source.inCatalog(store)).files().stream()
            .anyMatch(
                file ->
                    file.origin() != KnownFile.Origin.DEFINED
                        && !heldFiles.contains(Edition.identifyFile(file)))
        && store.current(owner.name()).filter(this::awaitsUpdate).isPresent();
  }

  Edition edition(Version ofOrigin) {
    return Edition.of(store, ofOrigin, all());
  }

  Dataset owner() {
    return owner;
  }

  Optional<Dataset> origin() {
    return origin;
  }

  /** As they are defined now, each after those that it reads. */
  List<Layer> all() {
    if (origin.isEmpty()) {
      return List.of(top());
    }
    Set<Layer> layers = new LinkedHashSet<>();
    addAfterInputs(origin.get(), layers);
    return List.copyOf(layers);
  }

  private void addAfterInputs(Dataset dataset, Set<Layer> layers) {
    if (!layers.contains(Layer.resultOf(dataset))) {
      lineage
          .inputs(dataset.name())
          .forEach(name -> addAfterInputs(definitions.dataset(name), layers));
      if (!dataset.definition().derivesFromDatasets()) {
        layers.add(new Layer(dataset, true));
      }
      layers.add(Layer.resultOf(dataset));
    }
  }

  Layer top() {
    return origin.map(Layer::resultOf).orElse(new Layer(owner, true));
  }

  /** Empty where the version is from before the dataset was what it is now, or was cleared. */
  Optional<Footing> footing(Version version) {
    return Footing.of(version)
        .filter(saved -> Optional.ofNullable(saved.origin()).equals(origin.map(Dataset::name)));
  }

  Optional<Version> find(Footing footing, String label) {
    return footing.find(store, owner.name(), label);
  }

  /** What a source layer is read by: a copy that has all rows does not become a sample. */
  DatasetDefinition definition(Layer layer, boolean full) {
    DatasetDefinition definition = layer.dataset().definition();
    return full && origin.isPresent() ? definition.withSample(null) : definition;
  }

  View steps(Version base) {
    return view(
        owner, name -> name.equals(root().name()) ? Optional.of(base) : store.current(name));
  }

  /** A layer's view, over the layers beneath it. */
  View view(Layer layer, Function<Layer, Optional<Version>> versions) {
    Dataset view = layer.dataset();
    return view(
        view,
        name ->
            versions.apply(
                name.equals(view.name())
                    ? new Layer(view, true)
                    : Layer.resultOf(definitions.dataset(name))));
  }

  private View view(Dataset dataset, Function<DatasetName, Optional<Version>> versions) {
    Derivation query = lineage.query(dataset.name());
    return new View(engine, query, query.pin(versions));
  }

  private Dataset root() {
    return origin.orElse(owner);
  }

  private Optional<Footing> footing() {
    return store.current(owner.name()).flatMap(this::footing);
  }

  private Optional<Version> held(Layer layer) {
    Optional<Footing> saved = footing();
    return saved.isPresent() ? find(saved.get(), layer.label()) : layer.inCatalog(store);
  }
}
