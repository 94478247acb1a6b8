package dev.freshet.app;

import dev.freshet.FreshetException;
import dev.freshet.access.Login;
import dev.freshet.access.Secrets;
import dev.freshet.definition.ConnectionDefinition;
import dev.freshet.definition.DatasetName;
import dev.freshet.definition.Definitions;
import dev.freshet.definition.OptIn;
import dev.freshet.engine.Engine;
import dev.freshet.lock.Locks;
import dev.freshet.registry.Home;
import dev.freshet.registry.Registry;
import dev.freshet.registry.User;
import dev.freshet.run.CorruptionAdvice;
import dev.freshet.run.RunQueue;
import dev.freshet.search.SearchIndexes;
import dev.freshet.source.SessionOptions;
import dev.freshet.source.Source;
import dev.freshet.source.Sources;
import dev.freshet.store.Damage;
import dev.freshet.store.RecentVersions;
import dev.freshet.store.Store;
import dev.freshet.view.Lineage;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * An open home, as one caller may use it. Use cases check the caller's access through its guard.
 */
public final class Freshet implements AutoCloseable {
  private final Resources shared;
  private final User caller;
  private final @Nullable Definitions supposed;

  private final boolean confirmed;

  private Freshet(
      Resources shared, User caller, @Nullable Definitions supposed, boolean confirmed) {
    this.confirmed = confirmed;
    this.shared = shared;
    this.caller = caller;
    this.supposed = supposed;
  }

  /** Opens the home in a directory, or for null the default home, for its owner. */
  public static Freshet open(@Nullable Path directory) {
    Freshet freshet =
        new Freshet(new Resources(Home.open(Home.locate(directory))), User.OWNER, null, false);
    try {
      new PendingLoads(freshet).recoverLoads();
      return freshet;
    } catch (RuntimeException e) {
      freshet.close();
      throw e;
    }
  }

  Freshet as(User user) {
    return new Freshet(shared, user, null, false);
  }

  /** For looking only, and with no check of access: as if these were the definitions. */
  Freshet supposing(Definitions definitions) {
    return new Freshet(shared, User.OWNER, definitions, false);
  }

  /** The same caller, who with {@code yes} accepts what a {@link ConfirmationException} reports. */
  public Freshet withConfirmation(boolean yes) {
    return new Freshet(shared, caller, supposed, yes);
  }

  boolean isConfirmed() {
    return confirmed;
  }

  public User caller() {
    return caller;
  }

  /** For one use case: it does not see later changes. */
  Guard guard() {
    if (supposed == null) {
      new PendingLoads(this).recoverLoads();
    }
    return new Guard(this, caller, definitions());
  }

  public Home home() {
    return shared.home();
  }

  public Registry registry() {
    return shared.registry();
  }

  /** All that is defined at this moment, whoever may see it. */
  public Definitions definitions() {
    return supposed == null ? registry().definitions() : supposed;
  }

  /** Like {@link #definitions}, after saving those of loads that have committed but not ended. */
  Definitions readCommittedDefinitions() {
    new PendingLoads(this).saveCommittedDefinitions();
    return definitions();
  }

  Secrets secrets() {
    return new Secrets(home(), registry());
  }

  public Engine engine() {
    return shared.engine();
  }

  public Store store() {
    return shared.store();
  }

  RecentVersions recentVersions() {
    return shared.recentVersions();
  }

  Lineage lineage(Definitions definitions) {
    return shared.lineage(definitions);
  }

  RunQueue queue() {
    return shared.queue();
  }

  /** See {@link RunQueue#stop}. */
  public void stopRuns(Duration grace) {
    queue().stop(grace);
  }

  /**
   * Does work that opens the files of some datasets. No sweep takes one meanwhile, and a damaged
   * one is named.
   */
  <T> T read(Collection<DatasetName> datasets, Supplier<T> work) {
    try (Locks.Lock reading = home().locks().join(Locks.Group.READERS)) {
      return work.get();
    } catch (FreshetException e) {
      RuntimeException failure =
          datasets.isEmpty()
              ? e
              : Damage.behind(e, engine(), () -> store().currentWithLayers(datasets));
      throw failure instanceof Damage damage ? addRemediation(damage) : failure;
    }
  }

  /** See {@link CorruptionAdvice#addRemediation}. */
  FreshetException addRemediation(FreshetException failure) {
    if (!(failure instanceof Damage)) {
      return failure;
    }
    Definitions definitions = definitions();
    return new CorruptionAdvice(engine(), store(), definitions, lineage(definitions))
        .addRemediation(failure);
  }

  SearchIndexes searchIndexes() {
    return new SearchIndexes(home(), this::engine, this::store);
  }

  /** A defined connection's source. Its references are resolved at each call. */
  public Source source(String connection) {
    Definitions defined = definitions();
    return source(defined.connectionName(connection), defined.connection(connection));
  }

  /** The same settings give the same source, whether or not they are defined yet. */
  Source source(String name, ConnectionDefinition connection) {
    return shared.source(resolveSettings(name, connection));
  }

  /** A source that is not cached, for settings that may never be saved. The caller closes it. */
  Source openSource(String name, ConnectionDefinition connection) {
    return Sources.open(resolveSettings(name, connection), home().locks());
  }

  /** Closes the cached sources of these connections, and releases their passwords. */
  void evictSources(List<String> connections) {
    shared.evictSources(connections);
  }

  private Sources.Settings resolveSettings(String name, ConnectionDefinition connection) {
    Login login = secrets().resolve(connection);
    return new Sources.Settings(
        name,
        login.url(),
        login.user(),
        login.password(),
        connection.connectionLimit(),
        new SessionOptions(connection.timeZone(), connection.blockWriters() == OptIn.ALLOW),
        home().drivers());
  }

  /** Closes the home for all of its callers. */
  @Override
  public void close() {
    shared.close();
  }
}
