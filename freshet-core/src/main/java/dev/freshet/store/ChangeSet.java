package dev.freshet.store;

import dev.freshet.engine.EngineException;
import dev.freshet.engine.Session;
import java.util.List;
import java.util.Optional;

/** What one commit does to a dataset's rows. */
public sealed interface ChangeSet {
  /**
   * Takes the place of all rows and columns.
   *
   * @param same whether they are known to equal the stored ones, so that only the files are new
   */
  record Replace(Rows rows, boolean same) implements ChangeSet {}

  /**
   * Removes some of the current version's rows and adds others of the same columns.
   *
   * @param removed a temporary table that lists each {@code _row} to remove once
   */
  record Edit(String removed, Rows added, Counts counted) implements ChangeSet {}

  /** Leaves the rows as they are, so that only the state moves. */
  record Keep() implements ChangeSet {}

  static ChangeSet replace(Rows rows) {
    return new Replace(rows, false);
  }

  /** Like {@link #replace}, but pays for finding out whether anything downstream must follow. */
  static ChangeSet replaceComparing(Session session, Rows stored, Rows rows) {
    try {
      return new Replace(
          rows,
          stored.count() == rows.count()
              && stored.columns().equals(rows.columns())
              && Difference.between(session, rows.columns(), stored.sql(), rows.sql()).isEmpty());
    } catch (EngineException unreadable) {
      // Replacing is how a dataset with damaged files is healed.
      return replace(rows);
    }
  }

  /**
   * Puts incoming rows in the place of some stored ones. Rows that come back unchanged are no
   * change.
   *
   * @param superseded a table that lists the {@code _row} of those stored rows, once each
   * @param key positions of the columns by which a removed and an added row count as one update
   */
  static ChangeSet diff(
      Session session,
      Staging staging,
      Rows stored,
      String superseded,
      Rows incoming,
      List<Integer> key) {
    long count = session.count(superseded);
    if (count == 0 && incoming.count() == 0) {
      return new Keep();
    }
    if (count == 0 || incoming.count() == 0) {
      return new Edit(superseded, incoming, new Counts(incoming.count(), 0, count));
    }
    Comparison comparison = Comparison.of(session, stored, superseded, incoming, key);
    Difference difference = comparison.difference();
    if (difference.isEmpty()) {
      return new Keep();
    }
    String added = incoming.pick(session, difference.added());
    long updated = 0;
    if (!key.isEmpty() && difference.addedCount() > 0 && difference.removedCount() > 0) {
      String sameKey = Difference.agree(key, "a", "r");
      updated =
          session.count(
              "(select 1 from %s a semi join %s r on %s)"
                  .formatted(
                      added,
                      session.holds(comparison.before())
                          ? "(from %s semi join %s using (_row))"
                              .formatted(comparison.before(), difference.removed())
                          : stored.pick(session, difference.removed()),
                      sameKey));
    }
    Counts counts =
        new Counts(difference.addedCount() - updated, updated, difference.removedCount() - updated);
    // Where most rows are new, their files are taken as they are, unchanged rows and all.
    return difference.addedCount() > incoming.count() / 2
        ? new Edit(superseded, incoming, counts)
        : new Edit(
            difference.removed(),
            difference.addedCount() == 0
                ? incoming.none()
                : staging.write(session, stored.columns(), added),
            counts);
  }

  /** Like the other {@code diff}, where the incoming rows take the place of all stored ones. */
  static ChangeSet diff(
      Session session, Staging staging, Rows stored, Rows incoming, List<Integer> key) {
    String all = session.materialize("select _row from " + stored.sql());
    return diff(session, staging, stored, all, incoming, key);
  }

  /** What changes, unless all rows are replaced. */
  default Optional<Counts> counts() {
    if (this instanceof Edit edit) {
      return Optional.of(edit.counted());
    }
    return this instanceof Keep ? Optional.of(Counts.NONE) : Optional.empty();
  }

  /** How many rows a dataset that has {@code before} will have. */
  default long rowsAfter(long before) {
    if (this instanceof Replace replace) {
      return replace.rows().count();
    }
    Counts counts = counts().orElseThrow();
    return before + counts.inserted() - counts.deleted();
  }
}
