package dev.freshet.app;

import dev.freshet.FreshetException;
import dev.freshet.UsageException;
import dev.freshet.definition.Dataset;
import dev.freshet.definition.DatasetName;
import dev.freshet.registry.Right;
import dev.freshet.search.Hits;
import dev.freshet.search.SearchRequest;
import dev.freshet.view.Derivation;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Finds rows in the current version of a dataset that keeps a search index. */
public final class Search {
  private static final int MOST_ROWS = 10_000;

  private final Freshet freshet;
  private final Consumer<DatasetName> onBuild;
  private final Consumer<String> notices;

  /** Calls {@code onBuild} if the index must first be built. See {@link Query} for the notices. */
  public Search(Freshet freshet, Consumer<DatasetName> onBuild, Consumer<String> notices) {
    this.notices = notices;
    this.freshet = freshet;
    this.onBuild = onBuild;
  }

  public Hits run(String name, SearchRequest request) {
    Dataset dataset = freshet.guard().dataset(name, Right.READ);
    Optional<Hits> hits;
    try {
      if (!dataset.definition().keepsSearchIndex()) {
        throw new UsageException("it keeps no search index. Add search: true to its definition");
      }
      if (request.limit() < 0 || request.limit() > MOST_ROWS) {
        throw new UsageException(
            "the limit must be from 0 to " + MOST_ROWS + ". For more rows, use: freshet query");
      }
      hits =
          freshet.read(
              List.of(dataset.name()),
              () ->
                  freshet
                      .searchIndexes()
                      .search(dataset.name(), request, () -> onBuild.accept(dataset.name())));
    } catch (FreshetException e) {
      throw e.whileTrying("search " + dataset.name());
    }
    freshet
        .store()
        .current(dataset.name())
        .flatMap(version -> Datasets.sampleNotice(dataset.name(), version))
        .ifPresent(notices);
    return hits.orElseThrow(() -> Derivation.notLoaded(dataset.name()));
  }
}
