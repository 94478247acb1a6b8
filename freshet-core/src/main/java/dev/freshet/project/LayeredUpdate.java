package dev.freshet.project;

import dev.freshet.FreshetException;
import dev.freshet.definition.Dataset;
import dev.freshet.definition.DatasetDefinition;
import dev.freshet.definition.DatasetName;
import dev.freshet.definition.Json;
import dev.freshet.definition.Method;
import dev.freshet.definition.Policy;
import dev.freshet.engine.Session;
import dev.freshet.source.file.Inventory;
import dev.freshet.store.ChangeSet;
import dev.freshet.store.Counts;
import dev.freshet.store.Draft;
import dev.freshet.store.Note;
import dev.freshet.store.Version;
import dev.freshet.strategy.FileDataset;
import dev.freshet.strategy.Outcome;
import dev.freshet.strategy.RetainedRows;
import dev.freshet.strategy.UpdateOptions;
import dev.freshet.view.ColumnTypeGuard;
import dev.freshet.view.DeclaredKey;
import dev.freshet.view.Derivation;
import dev.freshet.view.View;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One update of a dataset with layers: first those, then its steps, in the commit that counts. */
public final class LayeredUpdate {
  private final Means means;
  private final Layers layers;
  private final LayerTables tables;
  private final Draft draft;
  private final UpdateOptions options;
  private final Optional<Footing> saved;
  private final Set<String> labels = new TreeSet<>();
  private final Map<Layer, Outcome> updated = new LinkedHashMap<>();
  private final List<String> remarks = new ArrayList<>();
  private String top;
  private @Nullable Edition accepted;
  private boolean readsSource;
  private View.Effort effort;

  public LayeredUpdate(Means means, Layers layers, Draft draft, UpdateOptions options) {
    DatasetDefinition definition = layers.owner().definition();
    this.means = means;
    this.layers = layers;
    this.tables = new LayerTables(means, layers);
    this.draft = draft;
    this.effort = View.Effort.of(definition, options);
    UpdateOptions effective =
        effort == View.Effort.FULL && options.where() == null ? options.inFull() : options;
    // A copy's layers are read by the origin's definition, which lacks the copy's own opt-in.
    this.options =
        definition.policyOrDefault() == Policy.FULL && effective.method() == Method.FULL
            ? effective.withScheduledFull()
            : effective;
    this.saved = draft.base().flatMap(layers::footing);
    this.top = saved.map(Footing::top).orElse(layers.top().label());
    this.accepted = saved.map(Footing::accepted).orElse(null);
    this.readsSource = wasAhead();
    saved.ifPresent(footing -> labels.addAll(footing.layers().keySet()));
  }

  /** A failure gives its cause in lower case, and has changed nothing that anyone reads. */
  public Outcome run(Purpose purpose) {
    saved.ifPresent(tables::rewind);
    if (layers.origin().isPresent()) {
      updateCopy(purpose, layers.origin().get().name());
    } else {
      updateSource(purpose);
    }
    return report(layers.origin().isPresent() || layers.hasSteps() ? commit() : leaveLayer());
  }

  private void updateSource(Purpose purpose) {
    Layer source = layers.top();
    labels.add(source.label());
    if (saved.isEmpty()) {
      // Until now the dataset held its source's rows itself.
      draft.base().ifPresent(base -> tables.link(source, base));
    }
    if (purpose == Purpose.UPDATE || tables.current(source).isEmpty()) {
      refresh(source);
    }
  }

  private void updateCopy(Purpose purpose, DatasetName name) {
    Version origin = means.store().current(name).orElseThrow(() -> Derivation.notLoaded(name));
    Edition edition = layers.edition(origin);
    boolean waiting = !edition.equals(accepted);
    if (saved.isEmpty() || purpose == Purpose.LOAD_FULL || (purpose == Purpose.ACCEPT && waiting)) {
      accepted = edition;
      take(purpose == Purpose.LOAD_FULL);
    } else if (purpose == Purpose.ACCEPT) {
      remarks.add("No update was waiting");
    } else if (purpose == Purpose.FOLLOW_PUBLISH) {
      if (accepted != null && accepted.precedes(origin)) {
        accepted = accepted.withRowsOf(origin);
      }
      top = layers.top().label();
      layers.all().forEach(this::takeIfNew);
      computeViews(layers.all());
    }
    if (purpose == Purpose.UPDATE && (saved.isPresent() || options.insists())) {
      followSources();
    }
  }

  /** Brings each layer to the catalog's version, or past it where the copy has more. */
  private void take(boolean inFull) {
    top = layers.top().label();
    effort = View.Effort.FULL;
    for (Layer layer : layers.all()) {
      labels.add(layer.label());
      if (layer.isSource() && (inFull || Layer.isFull(tables.current(layer)))) {
        takeAllRows(layer, inFull);
      } else {
        layer.inCatalog(means.store()).ifPresent(version -> tables.link(layer, version));
        if (layer.isSource() && tables.current(layer).isEmpty()) {
          read(layer, false, options.inFull());
        }
      }
    }
    if (!updated.isEmpty() || tables.current(top).isEmpty()) {
      computeViews(layers.all());
    }
  }

  /** A source that has all of its rows never becomes a sample again, nor goes back in time. */
  private void takeAllRows(Layer source, boolean reload) {
    Optional<Version> theirs = source.inCatalog(means.store());
    boolean keepsOwn =
        tables.current(source).isPresent()
            && canGoOnAlone(source, theirs)
            && (reload || wasAhead() || !Layer.isFull(theirs));
    Optional<Version> replaced = Optional.empty();
    if (!keepsOwn && theirs.isPresent()) {
      replaced = tables.current(source).filter(own -> needsDiscardCheck(source, own, theirs.get()));
      tables.link(source, theirs.get());
    }
    if (!Layer.isFull(tables.current(source)) || (reload && !tables.outlivesOriginals(source))) {
      read(source, true, options.inFull());
    } else if (keepsOwn || (wasAhead() && !tables.outlivesOriginals(source))) {
      read(source, true, options);
    }
    if (replaced.isPresent()) {
      try (Session session = means.engine().session()) {
        RetainedRows.requirePreserved(
            session, replaced.get(), tables.current(source).orElseThrow());
      }
    }
  }

  /** Whether the copy had read its source by itself before this update. */
  private boolean wasAhead() {
    return saved.filter(Footing::readsSource).isPresent();
  }

  /**
   * Only the catalog's version of files lists those that were appended, and has the rows of those
   * that are gone. So it is taken, unless that would gain nothing and lose the copy's kept rows.
   */
  private boolean canGoOnAlone(Layer source, Optional<Version> theirs) {
    DatasetDefinition definition = source.dataset().definition();
    if (definition.file() == null) {
      return true;
    }
    return definition.keepsDeleted()
        && Stream.of(theirs, tables.current(source))
            .map(FileDataset::inventory)
            .noneMatch(Inventory::hasAppended)
        && !FileDataset.inventory(theirs).outlivesOriginals(definition.file());
  }

  /**
   * Whether the catalog's version of a source may lack data that the copy's version has retained.
   */
  private boolean needsDiscardCheck(Layer source, Version own, Version inCatalog) {
    boolean optedIn =
        options.scheduledFull() || source.dataset().definition().policyOrDefault() == Policy.FULL;
    return saved.isPresent()
        && !options.force()
        && (!optedIn || RetainedRows.canRetainRows(source.dataset().definition(), true))
        && !RetainedRows.followsIncrementally(inCatalog, own);
  }

  private void followSources() {
    boolean sample = tables.current(top).orElseThrow().note().sample();
    String loadFull = "freshet project load-full " + layers.owner().name();
    if (sample && !options.insists()) {
      remarks.add("A project's sample holds still. To follow the source, first run: " + loadFull);
      return;
    }
    if (sample && options.method() != Method.FULL && !options.repair()) {
      throw new FreshetException(
          "it is a sample, which takes no single rows. First run: " + loadFull);
    }
    // Steps that the origin has gained since are part of the update that waits.
    List<Layer> all = layers.all();
    int position = all.stream().map(Layer::label).toList().indexOf(top);
    List<Layer> used = position < 0 ? all : all.subList(0, position + 1);
    top = used.get(used.size() - 1).label();
    used.forEach(this::takeIfNew);
    used.stream().filter(Layer::isSource).forEach(this::refresh);
    computeViews(used);
  }

  /** The origin may have come to read other datasets. */
  private void takeIfNew(Layer layer) {
    if (labels.add(layer.label())) {
      layer.inCatalog(means.store()).ifPresent(version -> tables.link(layer, version));
    }
  }

  private void refresh(Layer source) {
    if (layers.hasUnacceptedFile(source)) {
      remarks.add(
          "A newer file of %s is waiting. To read it, run: freshet project accept %s"
              .formatted(source.dataset().name(), layers.owner().name()));
    } else if (means.arrival() == null && !options.insists() && tables.outlivesOriginals(source)) {
      remarks.add("Its rows stay as they were loaded, since their file is gone");
    } else {
      read(source, Layer.isFull(tables.current(source)), options);
    }
  }

  private void read(Layer source, boolean full, UpdateOptions how) {
    Optional<Version> previous = tables.current(source);
    Outcome outcome = tables.read(source, full, how);
    // The origin's definition, which the layer is read by, does not show a copy's steps and views.
    boolean feedsQueries =
        layers.origin().isPresent() && (layers.hasSteps() || layers.all().size() > 1);
    if (feedsQueries && !options.force()) {
      previous.ifPresent(
          stored -> ColumnTypeGuard.requireCompatibleTypes(stored, outcome.version().columns()));
    }
    updated.put(source, outcome);
    remarks.addAll(outcome.remarks());
    readsSource = true;
    if (outcome.method() == Method.FULL) {
      effort = View.Effort.FULL;
    }
  }

  private void computeViews(List<Layer> some) {
    for (Layer layer : some) {
      if (!layer.isSource()) {
        try {
          updated.put(layer, tables.compute(layer, effort));
        } catch (FreshetException e) {
          throw new FreshetException("in " + layer.dataset().name() + ", " + e.getMessage(), e);
        }
      }
    }
  }

  /** A source whose steps have gone takes back its rows and state, and is an ordinary one again. */
  private Outcome leaveLayer() {
    Version source = tables.current(top).orElseThrow();
    requireCompatibleTypes(source);
    try (Session session = means.engine().session()) {
      Version version = draft.adopt(session, source, source.note(), null);
      return new Outcome(Method.FULL, null, 0, null, version, List.of());
    }
  }

  private Outcome commit() {
    Map<String, Long> numbers = new TreeMap<>();
    labels.forEach(label -> tables.current(label).ifPresent(v -> numbers.put(label, v.number())));
    DatasetName origin = layers.origin().map(Dataset::name).orElse(null);
    Footing footing = new Footing(numbers, top, origin, accepted, readsSource);
    draft.restOn(Json.write(footing));

    Version base = tables.current(top).orElseThrow();
    DatasetDefinition definition = layers.owner().definition();
    List<String> key =
        origin == null || definition.key().isEmpty()
            ? KeyTrace.forward(base.note().key(), definition.steps())
            : definition.key();
    Outcome outcome =
        layers.hasSteps()
            ? layers
                .steps(base)
                .guardColumnTypes(guardsTypes())
                .update(draft, key, effort)
                .reported()
            : show(base, DeclaredKey.of(base.columns(), key));
    if (Footing.of(outcome.version()).equals(Optional.of(footing))) {
      return outcome;
    }
    try (Session session = means.engine().session()) {
      Note last = outcome.version().note();
      Note note = new Note("state", last.key(), last.state(), last.sample());
      Version version = draft.commit(session, new ChangeSet.Keep(), note);
      return new Outcome(
          outcome.method(), outcome.strategy(), 0, outcome.counts(), version, outcome.remarks());
    }
  }

  /** Without steps, the dataset's files are those of its top layer. */
  private Outcome show(Version base, DeclaredKey key) {
    requireCompatibleTypes(base);
    Optional<Version> same = draft.base().filter(old -> old.dataId().equals(base.dataId()));
    Counts counts =
        same.isPresent() && effort != View.Effort.FULL ? Counts.NONE : countsOfTop().orElse(null);
    Version version = same.filter(old -> old.note().key().equals(key.names())).orElse(null);
    if (version == null) {
      try (Session session = means.engine().session()) {
        if (!key.names().equals(base.note().key())) {
          key.requireUnique(session, base.rows().sql());
        }
        String operation = updated.isEmpty() ? "copy" : base.note().operation();
        Note note = new Note(operation, key.names(), "copy", base.note().sample());
        version = draft.adopt(session, base, note, counts);
      }
    }
    return counts == null
        ? new Outcome(Method.FULL, null, 0, null, version, List.of())
        : new Outcome(Method.INCREMENTAL, "none", 0, counts, version, List.of());
  }

  private boolean guardsTypes() {
    return !options.force() && layers.hasReaders();
  }

  private void requireCompatibleTypes(Version next) {
    if (guardsTypes()) {
      draft
          .base()
          .ifPresent(stored -> ColumnTypeGuard.requireCompatibleTypes(stored, next.columns()));
    }
  }

  /** What this update did to the top layer, if the dataset showed just that layer before. */
  private Optional<Counts> countsOfTop() {
    Optional<String> before =
        saved.flatMap(footing -> layers.find(footing, top)).map(Version::dataId);
    return updated.entrySet().stream()
        .filter(entry -> entry.getKey().label().equals(top) && effort != View.Effort.FULL)
        .filter(entry -> before.equals(draft.base().map(Version::dataId)))
        .findFirst()
        .map(entry -> entry.getValue().counts());
  }

  /** What was read is the sources', and what changed is the dataset's own. */
  private Outcome report(Outcome own) {
    List<Outcome> reads =
        updated.entrySet().stream()
            .filter(entry -> entry.getKey().isSource())
            .map(Map.Entry::getValue)
            .toList();
    remarks.addAll(own.remarks());
    return new Outcome(
        own.method(),
        reads.isEmpty() || own.method() == Method.FULL ? own.strategy() : reads.get(0).strategy(),
        reads.isEmpty() ? own.rowsRead() : reads.stream().mapToLong(Outcome::rowsRead).sum(),
        own.counts(),
        own.version(),
        remarks);
  }
}
