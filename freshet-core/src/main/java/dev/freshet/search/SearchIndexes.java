package dev.freshet.search;

import dev.freshet.FreshetException;
import dev.freshet.definition.DatasetName;
import dev.freshet.definition.Definitions;
import dev.freshet.engine.Engine;
import dev.freshet.lock.Locks;
import dev.freshet.registry.Home;
import dev.freshet.store.Store;
import dev.freshet.store.Version;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;

/**
 * The search indexes of a home. An index is changed under its lock, and searched without one.
 * Lucene loads only when an index is opened, and the engine only when one is behind.
 */
public final class SearchIndexes {
  private interface Use<T> {
    Optional<T> of(Index index) throws IOException;
  }

  private final Home home;
  private final Supplier<Engine> engine;
  private final Supplier<Store> store;

  public SearchIndexes(Home home, Supplier<Engine> engine, Supplier<Store> store) {
    this.home = home;
    this.engine = engine;
    this.store = store;
  }

  /**
   * Brings an index up to its dataset's current version, if there is one.
   *
   * @param onBuild called if that takes indexing every row
   */
  public void update(DatasetName name, Runnable onBuild) {
    try (Locks.Lock lock = lock(path(name))) {
      use(
          name,
          index -> {
            index.catchUp(engine, onBuild);
            return Optional.empty();
          });
    }
  }

  /** Searches the current version, after an {@link #update} if need be. Empty if there is none. */
  public Optional<Hits> search(DatasetName name, SearchRequest request, Runnable onBuild) {
    Optional<Hits> hits = use(name, index -> index.trySearch(request));
    if (hits.isPresent()) {
      return hits;
    }
    try (Locks.Lock lock = lock(path(name))) {
      return use(name, index -> Optional.of(index.search(request, engine, onBuild)));
    }
  }

  /** The data id of the version that a dataset's index would go on from. */
  public Optional<String> held(DatasetName name) {
    return Files.isDirectory(path(name)) ? use(name, Index::held) : Optional.empty();
  }

  /** Deletes each index that no dataset asks for. */
  public void prune(Supplier<Definitions> definitions) {
    if (!Files.isDirectory(home.search())) {
      return;
    }
    List<Path> wanted =
        definitions.get().allDatasets().stream()
            .filter(dataset -> dataset.definition().keepsSearchIndex())
            .map(dataset -> path(dataset.name()))
            .toList();
    try (Stream<Path> all = Files.list(home.search())) {
      for (Path path : all.filter(path -> !wanted.contains(path)).toList()) {
        deleteDirectory(path);
      }
    } catch (IOException e) {
      throw new FreshetException(
          "Cannot delete an unused search index: " + FreshetException.describe(e), e);
    }
  }

  /** Deletes the index of {@code name}, if there is one. The next search or update rebuilds it. */
  public void delete(DatasetName name) {
    try {
      deleteDirectory(path(name));
    } catch (IOException e) {
      throw failure(e);
    }
  }

  private void deleteDirectory(Path index) throws IOException {
    try (Locks.Lock lock = lock(index)) {
      if (Files.exists(index)) {
        PathUtils.delete(index);
      }
    }
  }

  /** A writer calls this under the lock, so that an index never goes back to an older version. */
  private <T> Optional<T> use(DatasetName name, Use<T> use) {
    Optional<Version> current = store.get().current(name);
    if (current.isEmpty()) {
      return Optional.empty();
    }
    try (Index index = new Index(path(name), current.get())) {
      return use.of(index);
    } catch (IOException e) {
      throw failure(e);
    } catch (UncheckedIOException e) {
      throw failure(Objects.requireNonNull(e.getCause()));
    }
  }

  private static FreshetException failure(IOException cause) {
    return new FreshetException(
        "its search index cannot be written: " + FreshetException.describe(cause), cause);
  }

  private Locks.Lock lock(Path index) {
    return home.locks().acquire("search index " + index.getFileName(), () -> {});
  }

  private Path path(DatasetName name) {
    return home.search()
        .resolve(UUID.nameUUIDFromBytes(name.key().getBytes(StandardCharsets.UTF_8)).toString());
  }
}
