package dev.freshet.app;

import dev.freshet.FreshetException;
import dev.freshet.UsageException;
import dev.freshet.definition.DatasetName;
import dev.freshet.engine.Result;
import dev.freshet.engine.Session;
import dev.freshet.lock.Locks;
import dev.freshet.registry.Right;
import dev.freshet.store.Changes;
import dev.freshet.store.Counts;
import dev.freshet.store.Version;
import dev.freshet.view.Derivation;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A dataset's versions, and the rows that each one changed. */
public final class History {
  /**
   * One version. The counts are null where all rows were replaced without being compared.
   *
   * @param restores the version that a rollback went back to
   */
  public record Entry(
      long version,
      Instant time,
      String operation,
      long rows,
      @Nullable Long inserted,
      @Nullable Long updated,
      @Nullable Long deleted,
      @Nullable Long restores) {
    static Entry of(Version version) {
      Optional<Counts> counts = version.counts();
      return new Entry(
          version.number(),
          version.time(),
          version.isCompaction() ? "compact" : version.note().operation(),
          version.rowCount(),
          counts.map(Counts::inserted).orElse(null),
          counts.map(Counts::updated).orElse(null),
          counts.map(Counts::deleted).orElse(null),
          version.isCompaction() ? null : version.restores().orElse(null));
    }
  }

  /**
   * The rows that a version changed, which can be read only while the reader runs.
   *
   * @param newColumns whether it changed the columns, so that all of its rows count as inserted
   */
  public record Changed(DatasetName name, long version, boolean newColumns, Result rows) {}

  private final Freshet freshet;

  public History(Freshet freshet) {
    this.freshet = freshet;
  }

  /** Newest first. */
  public List<Entry> versions(String name) {
    DatasetName dataset = freshet.guard().dataset(name, Right.READ).name();
    return freshet.store().history(dataset).stream().map(Entry::of).toList();
  }

  /** For no number, the latest version that changed any row. */
  public void changes(String name, @Nullable Long number, Consumer<Changed> reader) {
    DatasetName dataset = freshet.guard().dataset(name, Right.READ).name();
    try (Locks.Lock reading = freshet.store().reading()) {
      changes(dataset, number, reader);
    }
  }

  private void changes(DatasetName dataset, @Nullable Long number, Consumer<Changed> reader) {
    List<Version> history = freshet.store().history(dataset);
    if (history.isEmpty()) {
      throw Derivation.notLoaded(dataset);
    }
    int index = number == null ? 0 : history.indexOf(find(dataset, history, number));
    while (number == null
        && index + 1 < history.size()
        && history.get(index + 1).dataId().equals(history.get(index).dataId())) {
      index++;
    }
    Version version = history.get(index);
    Optional<Version> before = history.stream().skip(index + 1L).findFirst();
    if (before.map(Version::number).orElse(0L) != version.number() - 1) {
      throw new FreshetException(
          "Cannot show what version %d of %s changed: the one before it has expired. To keep versions for longer, set keep_versions"
              .formatted(version.number(), dataset));
    }
    Optional<Changes> changes = before.flatMap(from -> Changes.between(from, version));
    try (Session session = freshet.engine().session()) {
      String rows =
          changes
              .orElse(new Changes(version.rows().none(), version.rows()))
              .labelled(session, version);
      reader.accept(
          new Changed(
              dataset,
              version.number(),
              before.isPresent() && changes.isEmpty(),
              new Result(session, rows)));
    }
  }

  static Version find(DatasetName name, List<Version> history, long number) {
    return history.stream()
        .filter(version -> version.number() == number)
        .findFirst()
        .orElseThrow(
            () ->
                new UsageException(
                    "%1$s has no version %2$d. See which it has: freshet history %1$s"
                        .formatted(name, number)));
  }
}
