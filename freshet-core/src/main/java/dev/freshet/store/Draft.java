package dev.freshet.store;

import dev.freshet.FreshetException;
import dev.freshet.definition.DatasetName;
import dev.freshet.engine.Session;
import dev.freshet.lock.Locks;
import dev.freshet.registry.OwnerOnly;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import org.apache.commons.io.FileUtils;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/**
 * The right to make a dataset's next version, held against all other threads and processes until
 * closed. It commits at most once; closed without a commit, it has changed nothing.
 */
public final class Draft implements AutoCloseable {
  private final DatasetName name;
  private final Locks.Lock lock;
  private final Optional<Version> base;
  private final Path location;
  private final Staging staging;
  private final Function<TableMetadata, Version> swap;
  private Runnable beforeCommit = () -> {};
  private @Nullable String footing;

  /** {@code swap} makes some metadata the table's, in place of the base's. */
  Draft(
      DatasetName name,
      Locks.Lock lock,
      Optional<Version> base,
      Path location,
      Staging staging,
      Function<TableMetadata, Version> swap) {
    this.name = name;
    this.lock = lock;
    this.base = base;
    this.location = location;
    this.staging = staging;
    this.swap = swap;
  }

  /** The current version, unless the dataset was never loaded. */
  public Optional<Version> base() {
    return base;
  }

  public Staging staging() {
    return staging;
  }

  /** Sets the next version's {@link Version#footing}. */
  public void restOn(String layers) {
    this.footing = layers;
  }

  /** Sets what runs at the point of no return. If it throws, nothing is committed. */
  public void beforeCommit(Runnable lastCheck) {
    this.beforeCommit = lastCheck;
  }

  /** Makes the change and its note visible together, and durable, or else fails with neither. */
  public Version commit(Session session, ChangeSet change, Note note) {
    Rows rows;
    Map<Integer, Digits> digits;
    String dataId = UUID.randomUUID().toString();
    if (change instanceof ChangeSet.Replace replace) {
      rows = replace.rows();
      if (replace.same()) {
        digits = base.orElseThrow().summary().digits();
        dataId = base.orElseThrow().dataId();
      } else {
        digits = Digits.of(rows, session);
      }
    } else if (change instanceof ChangeSet.Edit edit) {
      Version current = base.orElseThrow();
      rows = Layout.after(session, staging, current, edit);
      digits = Digits.covering(current.summary().digits(), edit.added(), session);
    } else {
      Version current = base.orElseThrow();
      rows = current.rows();
      digits = current.summary().digits();
      dataId = current.dataId();
    }
    // What is built on these rows must learn that they became a sample, or ceased to be one.
    if (base.filter(current -> current.note().sample() != note.sample()).isPresent()) {
      dataId = UUID.randomUUID().toString();
    }
    return commit(
        rows,
        new Summary(
            dataId, rows.count(), note, change.counts().orElse(null), null, digits, footing));
  }

  /** Commits an earlier version's rows, columns and state again, as the newest version. */
  public Version restore(Session session, Version earlier) {
    Summary old = earlier.summary();
    Note note = new Note("rollback", old.note().key(), old.note().state(), old.note().sample());
    long original = earlier.restores().orElse(earlier.number());
    return commit(
        earlier.rows().withOwnDeletes(session, staging),
        new Summary(old.dataId(), old.rows(), note, null, original, old.digits(), old.footing()));
  }

  /**
   * Commits the rows and columns of another table's version, which then share their disk space.
   *
   * @param counts how they differ from the current rows, if that is known
   */
  public Version adopt(Session session, Version other, Note note, @Nullable Counts counts) {
    markIfNew();
    Rows held = base.map(Version::rows).orElse(other.rows().none());
    Rows rows = new Links(session, staging, location.resolve(Table.DATA), held).to(other);
    Map<Integer, Digits> digits = other.summary().digits();
    return commit(
        rows, new Summary(other.dataId(), rows.count(), note, counts, null, digits, footing));
  }

  /** Commits the same rows and state, with those of some files in new ones. */
  Version rewrite(Session session, List<Slice> slices) {
    Version current = base.orElseThrow();
    Rows stored = current.rows();
    Checksums.verify(current.table().name(), slices);
    Rows old = new Rows(stored.schema(), slices);
    Rows merged = staging.write(session, stored.columns(), old.sql());
    if (merged.count() != old.count()) {
      throw new FreshetException(
          "its files hold %,d rows where there should be %,d. Run: freshet verify %s"
              .formatted(merged.count(), old.count(), Store.ownerOf(current.table().name())));
    }
    Set<Path> gone = Set.copyOf(old.files());
    List<Slice> others =
        stored.slices().stream().filter(slice -> !gone.contains(Slice.path(slice.data()))).toList();
    Summary was = current.summary();
    Summary summary =
        new Summary(
            was.dataId(),
            was.rows(),
            was.note(),
            Counts.NONE,
            was.restores(),
            was.digits(),
            was.footing());
    return commit(
        new Rows(stored.schema(), others).plus(merged),
        after -> Commit.rewriting(current.table().metadata(), stored, after, summary));
  }

  private Version commit(Rows rows, Summary summary) {
    TableMetadata metadata = base.map(version -> version.table().metadata()).orElse(null);
    Rows before = base.map(Version::rows).orElse(rows.none());
    return commit(
        rows, after -> Commit.next(metadata, location.toString(), before, after, summary));
  }

  private Version commit(Rows rows, Function<Rows, TableMetadata> next) {
    beforeCommit.run();
    try {
      markIfNew();
      long number = base.map(Version::number).orElse(0L) + 1;
      Version version = swap.apply(next.apply(new Arrivals(staging, location, number).move(rows)));
      FileUtils.deleteQuietly(location.resolve(Sweep.UNLISTED).toFile());
      return version;
    } catch (IOException | UncheckedIOException e) {
      throw SyncedFileIO.failure(location.toString(), e);
    }
  }

  private void markIfNew() {
    try {
      if (base.isEmpty()) {
        SyncedFileIO.createDirectories(location);
        if (Store.isLayer(name)) {
          OwnerOnly.restrict(location);
        }
        Sweep.markUnlisted(location);
      }
    } catch (IOException e) {
      throw SyncedFileIO.failure(location.toString(), e);
    }
  }

  /** Releases the lock, even if closing the staging directory throws. */
  @Override
  public void close() {
    try {
      staging.close();
    } finally {
      lock.close();
    }
  }
}
