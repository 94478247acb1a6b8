package dev.freshet.project;

import dev.freshet.definition.Dataset;
import dev.freshet.store.Store;
import dev.freshet.store.Version;
import java.util.Optional;

/** A hidden table: the rows that a dataset reads from its source, or those that it computes. */
record Layer(Dataset dataset, boolean isSource) {
  /** The layer that holds the rows that a dataset shows. */
  static Layer resultOf(Dataset dataset) {
    return new Layer(dataset, !dataset.definition().computesRows());
  }

  String label() {
    return (isSource ? "source " : "view ") + dataset.name().key();
  }

  /** The catalog's current version of these rows. */
  Optional<Version> inCatalog(Store store) {
    Optional<Version> shown = store.current(dataset.name());
    Optional<Footing> footing = shown.flatMap(Footing::of).filter(any -> isSource);
    return footing.isPresent() ? footing.get().find(store, dataset.name(), label()) : shown;
  }

  /** Whether a version has all of its source's rows: it is neither a sample nor cleared. */
  static boolean isFull(Optional<Version> version) {
    return version.filter(it -> it.isLoaded() && !it.note().sample()).isPresent();
  }
}
