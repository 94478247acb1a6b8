package dev.freshet.app;

import dev.freshet.FreshetException;
import dev.freshet.UsageException;
import dev.freshet.definition.DatasetName;
import dev.freshet.engine.Session;
import dev.freshet.registry.DatasetReport;
import dev.freshet.registry.Right;
import dev.freshet.store.ChangeSet;
import dev.freshet.store.Checksums;
import dev.freshet.store.Damage;
import dev.freshet.store.Draft;
import dev.freshet.store.Note;
import dev.freshet.store.Version;
import dev.freshet.view.Derivation;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Takes a dataset back to an earlier version, or to nothing. Both add a version, and lose none. */
public final class Undo {
  /**
   * The dataset afterwards.
   *
   * @param restores the version that it went back to; null after a clear
   * @param views the results of the views that followed
   */
  public record Outcome(
      DatasetName name,
      long version,
      @Nullable Long restores,
      long rows,
      List<DatasetReport> views) {}

  private final Freshet freshet;
  private final Updates updates;
  private final Runnable onWait;

  public Undo(Freshet freshet, Updates updates, Runnable onWait) {
    this.freshet = freshet;
    this.updates = updates;
    this.onWait = onWait;
  }

  /** For no number, goes back past the latest change of rows; repeated, it goes further back. */
  public Outcome rollback(String name, @Nullable Long number) {
    DatasetName dataset = freshet.guard().dataset(name, Right.MANAGE).name();
    return change(
        "rollback",
        dataset,
        (draft, current) -> {
          Version earlier =
              number == null
                  ? previous(dataset, current)
                  : History.find(dataset, current.history(), number);
          try {
            Checksums.verifyAll(earlier);
          } catch (Damage damage) {
            throw damage.ofOldVersion(earlier);
          }
          try (Session session = freshet.engine().session()) {
            return draft.restore(session, earlier);
          }
        });
  }

  /** Keeps the columns, unless its metadata is damaged. The next update is a full one. */
  public Outcome clear(String name, boolean confirmed) {
    DatasetName dataset = freshet.guard().dataset(name, Right.MANAGE).name();
    if (!confirmed) {
      throw new UsageException(
          "This would empty %1$s and reset its state. To do so, run: freshet clear %1$s --yes"
              .formatted(dataset));
    }
    if (freshet.store().dropIfUnreadable(dataset, onWait)) {
      return new Outcome(
          dataset, 0, null, 0, updates.follow("clear " + dataset, dataset).datasets());
    }
    return change(
        "clear",
        dataset,
        (draft, current) -> {
          try (Session session = freshet.engine().session()) {
            return draft.commit(
                session,
                ChangeSet.replace(current.rows().none()),
                new Note("clear", current.note().key(), ""));
          }
        });
  }

  private Outcome change(
      String verb, DatasetName name, BiFunction<Draft, Version, Version> commit) {
    Version version;
    try (Draft draft = freshet.store().draft(name, onWait)) {
      version = commit.apply(draft, draft.base().orElseThrow(() -> Derivation.notLoaded(name)));
    }
    return new Outcome(
        name,
        version.number(),
        version.restores().orElse(null),
        version.rowCount(),
        updates.follow(verb + " " + name, name).datasets());
  }

  private static Version previous(DatasetName name, Version current) {
    long from = current.restores().orElse(current.number());
    List<Version> history = current.history();
    return history.stream()
        .filter(version -> version.number() < from && !version.dataId().equals(current.dataId()))
        .findFirst()
        // One that was kept for a view, past others that expired, is not the one before.
        .filter(version -> history.stream().anyMatch(next -> next.number() == version.number() + 1))
        .orElseThrow(
            () ->
                new FreshetException(
                    "Cannot roll back %1$s: no earlier version has other rows, or the last that had has expired. See them all: freshet history %1$s"
                        .formatted(name)));
  }
}
