package dev.freshet.store;

import dev.freshet.FreshetException;
import dev.freshet.engine.Engine;
import dev.freshet.engine.EngineException;
import dev.freshet.engine.Session;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.iceberg.TableMetadata;

/** The care of one table, by the holder of its lock. None of it changes rows or state. */
public final class Upkeep {
  /**
   * Versions that stay, however old.
   *
   * @param dataIds the newest version with each of these
   */
  public record Needs(Set<String> dataIds, Set<Long> numbers) {}

  private final Store store;
  private Table table;

  Upkeep(Store store, Table table) {
    this.store = store;
    this.table = table;
  }

  public Version current() {
    return table.current();
  }

  /** Returns how many data files were written again, in a version of their own. */
  public int compact(Engine engine, Compaction compaction) {
    Version current = current();
    if (compaction == Compaction.AS_NEEDED && current.fileCount() < Compaction.FEWEST_COMMITS) {
      return 0;
    }
    List<Slice> picked = compaction.pick(current.rows().slices());
    rewrite(engine, picked);
    return picked.size();
  }

  private void rewrite(Engine engine, List<Slice> slices) {
    if (!slices.isEmpty()) {
      try (Draft draft = store.draft(table, () -> {});
          Session session = engine.session()) {
        engine.withRoom(() -> draft.rewrite(session, slices));
      } catch (EngineException e) {
        throw Damage.behind(e, engine, () -> List.of(current()));
      }
      reload();
    }
  }

  /**
   * Expires every version but the current one, so that after a {@link #sweep} the table's directory
   * holds no other values. Returns the number of expired versions.
   */
  public int purgeHistory(Engine engine) {
    int expiredCount = (int) table.versions().count() - 1;
    // Deleted rows remain in their data files, and manifests keep the bounds of removed files.
    rewrite(
        engine, current().rows().slices().stream().filter(slice -> slice.deleted() > 0).toList());
    try {
      Relocation.recommitCurrent(store, table, current().rows(), List.of());
    } catch (UncheckedIOException e) {
      throw SyncedFileIO.failure(current().location(), e);
    }
    reload();
    Swept.deleting(table.directory().resolve(Profile.FILE));
    return expiredCount;
  }

  /** Whether the last sweep had to leave unused files to a reader. */
  public boolean hasPendingDeletes() {
    return Files.exists(table.directory().resolve(Sweep.NOTES));
  }

  /** Whether enough has expired to be worth an update's time. Opens no file. */
  public boolean isExpiryDue(Duration keep) {
    return new Expiry(table, keep).isDue();
  }

  /** Returns how many versions went. Their files stay until they are swept. */
  public int expire(Duration keep, Supplier<Needs> needs) {
    Expiry expiry = new Expiry(table, keep);
    Set<Long> expired = expiry.expired(needs);
    expiry.without(expired).ifPresent(this::commit);
    return expired.size();
  }

  /** Keeps the metadata short, and all versions. */
  public void shelve() {
    new Expiry(table, Duration.ZERO).without(Set.of()).ifPresent(this::commit);
  }

  /** Deletes the files that no kept version and no reader needs. */
  public Swept sweep() {
    try {
      return store.warehouse().sweep().table(table);
    } catch (IOException e) {
      throw new FreshetException(FreshetException.describe(e), e);
    }
  }

  private void commit(TableMetadata next) {
    store.catalog().swap(table.name(), table.metadata(), next);
    reload();
  }

  private void reload() {
    table = store.table(table.name()).orElseThrow();
  }
}
