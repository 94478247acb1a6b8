package dev.freshet.app;

import dev.freshet.definition.Definitions;
import dev.freshet.engine.Engine;
import dev.freshet.lock.Locks;
import dev.freshet.registry.Home;
import dev.freshet.registry.Registry;
import dev.freshet.run.RunQueue;
import dev.freshet.source.Source;
import dev.freshet.source.Sources;
import dev.freshet.store.RecentVersions;
import dev.freshet.store.Store;
import dev.freshet.view.Lineage;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What all callers of one open home share. Each part starts when it is first asked for, since most
 * commands need only some.
 */
final class Resources implements AutoCloseable {
  private final Home home;
  private final Locks.Lock inside;
  private final Registry registry;
  private final SourceCache sources;
  private final RunQueue queue;
  private @Nullable Lineage lineage;
  private @Nullable Engine engine;
  private @Nullable Store store;
  private @Nullable RecentVersions recentVersions;

  Resources(Home home) {
    this.home = home;
    this.sources = new SourceCache(home.locks());
    this.inside = home.enter();
    try {
      this.registry = Registry.open(home);
    } catch (RuntimeException e) {
      inside.close();
      throw e;
    }
    this.queue = new RunQueue(registry.runs(), RunQueue.LONGEST);
    try {
      Move.settleDefinitions(home, registry);
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  Home home() {
    return home;
  }

  Registry registry() {
    return registry;
  }

  RunQueue queue() {
    return queue;
  }

  synchronized Engine engine() {
    if (engine == null) {
      engine = new Engine(home.tmp(), home.locks());
    }
    return engine;
  }

  synchronized Store store() {
    if (store == null) {
      store = Move.openStore(home, this::engine);
    }
    return store;
  }

  synchronized RecentVersions recentVersions() {
    if (recentVersions == null) {
      recentVersions = new RecentVersions(store());
    }
    return recentVersions;
  }

  /** Kept for as long as the definitions last, so that each view's SQL is parsed once. */
  synchronized Lineage lineage(Definitions definitions) {
    if (lineage == null || !lineage.describes(definitions)) {
      lineage = new Lineage(engine(), definitions);
    }
    return lineage;
  }

  /** The same settings give the same source. */
  Source source(Sources.Settings settings) {
    return sources.getSource(settings);
  }

  void evictSources(List<String> connections) {
    connections.forEach(sources::evictSource);
  }

  @Override
  public synchronized void close() {
    try (inside;
        registry;
        Engine closingEngine = engine;
        Store closingStore = store) {
      engine = null;
      store = null;
      sources.close();
    }
  }
}
