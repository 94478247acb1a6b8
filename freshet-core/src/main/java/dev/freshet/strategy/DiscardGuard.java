package dev.freshet.strategy;

import dev.freshet.definition.DatasetDefinition;
import dev.freshet.definition.Policy;
import dev.freshet.engine.Sql;
import dev.freshet.source.file.FileSnapshot;
import dev.freshet.store.ChangeSet;
import dev.freshet.store.Rows;
import dev.freshet.store.Version;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Refuses, without {@code --force}, an update that would discard data that exists only in the copy:
 * rows that a script or a cursor has retained, soft-deleted rows, and the rows of missing files.
 */
final class DiscardGuard {
  private final DatasetDefinition definition;
  private final boolean force;
  private final boolean holdsPurgedRows;
  private final boolean holdsSoftDeletedRows;

  DiscardGuard(
      DatasetDefinition definition,
      UpdateOptions options,
      OwnStrategy own,
      Optional<Version> current) {
    this.definition = definition;
    this.force = options.force();
    Optional<State> saved = current.filter(version -> version.rowCount() > 0).flatMap(State::of);
    boolean optedIn = options.scheduledFull() || definition.policyOrDefault() == Policy.FULL;
    this.holdsPurgedRows =
        !optedIn
            && saved
                .filter(
                    state ->
                        state.mayHoldPurgedRows(
                            current.orElseThrow().note().key().isEmpty(), own.ignoresDeletes()))
                .isPresent();
    this.holdsSoftDeletedRows = saved.filter(state -> state.basis().keepsDeleted()).isPresent();
  }

  /** For an incremental update, before its commit. */
  void checkChanges(Work work, Strategy strategy, Rows stored, State saved, ChangeSet change) {
    if (force || !holdsPurgedRows || definition.keepsDeleted()) {
      return;
    }
    long deleted = change.counts().orElseThrow().deleted();
    long rowCount =
        deleted == 0 ? 0 : strategy.countReconciledDeletes(work, stored, saved, deleted);
    if (rowCount > 0) {
      throw createRefusal(
          rowCount,
          strategy instanceof Cursor
              ? ", or set \"reconcile: never\" under incremental to keep them"
              : "");
    }
  }

  /** For a full update that has read {@code loaded}, before its commit. */
  void checkReplacement(Work work, StoredColumns stored, Rows loaded) {
    if (force) {
      return;
    }
    Rows rows = stored.getVersion().rows();
    if (work.source() instanceof FileSnapshot files && !files.getMissingFiles().isEmpty()) {
      checkMissingFiles(work, stored, loaded, files.getMissingFiles());
    }
    if (!definition.keepsDeleted() && (holdsPurgedRows || holdsSoftDeletedRows)) {
      String candidates =
          holdsPurgedRows
              ? rows.sql()
              : "(from %s where %s is not null)"
                  .formatted(rows.sql(), Sql.column(rows.columns().size() - 1));
      long rowCount =
          work.session()
              .count("(" + stored.selectUnmatchedIds(work, candidates, loaded.sql()) + ")");
      if (rowCount > 0) {
        throw createRefusal(
            rowCount,
            work.key().isEmpty() || definition.sample() != null
                ? ""
                : ", or set \"keep_deleted: true\" to keep them");
      }
    }
  }

  /** The stored rows stand in for a missing file, so they lose only what the definition omits. */
  private void checkMissingFiles(Work work, StoredColumns stored, Rows loaded, Set<String> labels) {
    Rows rows = stored.getVersion().rows();
    String before = FileDataset.selectRowsOfFiles(rows, labels);
    long rowCount =
        work.session().count(before)
            - work.session().count(FileDataset.selectRowsOfFiles(loaded, labels));
    if (rowCount > 0 && !definition.keepsDeleted()) {
      throw createRefusal(rowCount, "");
    }
    requireNoValues(
        work,
        stored,
        before,
        stored.getRemovedPositions().stream()
            .filter(i -> work.selection().omits(rows.columns().get(i).name()))
            .toList());
  }

  /** Fails if rows that exist only in the copy have a value at one of the stored positions. */
  static void requireNoValues(
      Work work, StoredColumns stored, String rows, List<Integer> positions) {
    for (int position : positions) {
      long rowCount =
          work.session()
              .count(
                  "(select 1 from %s where %s is not null)".formatted(rows, Sql.column(position)));
      if (rowCount > 0) {
        throw new ForceRequired(
            "it would discard the column \"%s\" of %,d row(s) that the source no longer has. Keep storing it under that name, or run it again with --force to discard its values"
                .formatted(stored.getVersion().columns().get(position).name(), rowCount));
      }
    }
  }

  private static ForceRequired createRefusal(long rowCount, String alternative) {
    return new ForceRequired(
        "it would discard %,d row(s) that exist only in the copy. Run it again with --force to discard them%s"
            .formatted(rowCount, alternative));
  }
}
