package dev.freshet.strategy;

import dev.freshet.store.ChangeSet;
import dev.freshet.store.Rows;
import java.util.List;
import java.util.Optional;

/** One way to find what changed at a source. */
sealed interface Strategy permits OwnStrategy, Filter, Repair {
  /**
   * A change set and the state that goes with it.
   *
   * @param worthSaving whether the state deserves a commit even if no row changed
   */
  record Step(ChangeSet change, State state, boolean worthSaving) {}

  String name();

  /** Why it cannot go on from a saved state, fit to follow "because". */
  Optional<String> obstacle(State saved);

  /**
   * Finds the changes since {@code saved}.
   *
   * @param now the state of this update, which still lacks its position
   */
  Step changes(Work work, Rows stored, State saved, State now);

  /** What {@link #changes} would do. */
  Explanation.Steps explain(Work work, Rows stored, State saved);

  /** Something that two updates share only if they would leave the same rows. */
  default Optional<String> stamp(Work work, State now) {
    return Optional.empty();
  }

  /**
   * How many of the {@code deleted} rows of {@link #changes} go only because a comparison did not
   * find them at the source, and not because the user's own queries or bounds select them.
   */
  default long countReconciledDeletes(Work work, Rows stored, State saved, long deleted) {
    return deleted;
  }

  /** The positions of the columns by which the later of two rows with one key wins. */
  default List<Integer> cursors() {
    return List.of();
  }

  /** Rows from the dataset's own table or query, with one for each key. */
  default Rows unique(Work work, Rows rows) {
    return work.key().enforced() ? rows : new Duplicates(work, cursors()).settle(rows);
  }

  /** All the rows that the dataset should hold: the source's, or a sample of them. */
  default Rows readAll(Work work) {
    Integer size = work.dataset().definition().sample();
    return size == null
        ? unique(work, work.fetchAll())
        : new Sampling(work, size).draw(rows -> unique(work, rows));
  }

  /** Reads every row and compares: the last resort of any strategy, and always exact. */
  default ChangeSet compareAll(Work work, Rows stored) {
    return new Merge(work, stored).replaceAll(readAll(work));
  }
}
