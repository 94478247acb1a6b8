package dev.freshet.store;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.freshet.definition.DatasetName;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;

/** Spares queries that follow each other the reading of the same metadata and manifests. */
public final class RecentVersions {
  private final Store store;

  // By metadata file, whose name is never used again.
  private final Cache<Path, Optional<Version>> versions =
      Caffeine.newBuilder().maximumSize(64).expireAfterWrite(Duration.ofSeconds(5)).build();

  public RecentVersions(Store store) {
    this.store = store;
  }

  /**
   * As new as {@link Store#current}, since the catalog is asked each time. Throws if {@link
   * Checksums#verifyBounded} does.
   */
  public Optional<Version> current(DatasetName name) {
    return store
        .catalog()
        .metadataFile(name)
        .flatMap(file -> versions.get(file, _ -> readVerified(name)));
  }

  private Optional<Version> readVerified(DatasetName name) {
    Optional<Version> version = store.current(name);
    version.ifPresent(Checksums::verifyBounded);
    return version;
  }
}
