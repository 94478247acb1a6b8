package dev.freshet.app;

import dev.freshet.access.Locations;
import dev.freshet.engine.Engine;
import dev.freshet.registry.Home;
import dev.freshet.registry.Places;
import dev.freshet.registry.Registry;
import dev.freshet.store.Store;
import dev.freshet.strategy.FileDataset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** Makes a home work at the place that it was moved, copied or restored to. */
final class Move {
  private Move() {}

  /** Points the definitions that name files in the home at the files that came along. */
  static void settleDefinitions(Home home, Registry registry) {
    Places noted = new Places(home);
    if (noted.isSettled()) {
      return;
    }
    Places places = noted.isEmpty() ? lastPlaceOfTables(home).map(noted::and).orElse(noted) : noted;
    if (places.hasMoved()) {
      registry.transaction(
          () -> {
            registry.define(new Locations(places::followed).anchor(registry.definitions()));
            return true;
          });
    }
    places.settle();
  }

  private static Optional<Path> lastPlaceOfTables(Home home) {
    if (!Files.exists(home.catalog())) {
      return Optional.empty();
    }
    try (Store store = new Store(home.catalog(), home.warehouse().directory(), home.locks())) {
      return store
          .formerWarehouse()
          .filter(warehouse -> warehouse.endsWith("warehouse"))
          .map(Path::getParent);
    }
  }

  /** The home's store, with every table valid where it now lies. */
  static Store openStore(Home home, Supplier<Engine> engine) {
    Store store = new Store(home.catalog(), home.warehouse().directory(), home.locks());
    try {
      home.warehouse().claim(store::hasTables);
      store.restrictLayers();
      Places places = new Places(home);
      store.settle(
          engine,
          places.hasMoved()
              ? state -> FileDataset.moved(state, places::followedUpload)
              : UnaryOperator.identity());
      return store;
    } catch (RuntimeException e) {
      store.close();
      throw e;
    }
  }
}
