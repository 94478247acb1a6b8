package dev.freshet.strategy;

import dev.freshet.definition.Json;
import dev.freshet.definition.Step;
import dev.freshet.source.Tracking;
import dev.freshet.store.ChangeSet;
import dev.freshet.store.Rows;
import dev.freshet.strategy.Explanation.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Asks the source the cheapest exact question that it can answer. It needs nothing of the user. */
final class Detect implements OwnStrategy {
  /** An older mark stays good, but not for ever: the source's transaction counter wraps. */
  private static final Duration MARK_LIFE = Duration.ofDays(1);

  private static final long SMALL_ROWS = 50_000;

  @Override
  public String name() {
    return "detect";
  }

  @Override
  public State.Position start(Work work) {
    return State.Position.atMark(track(work, Optional.empty()).mark());
  }

  @Override
  public Optional<String> obstacle(State saved) {
    return Optional.empty();
  }

  @Override
  public Optional<String> stamp(Work work, State now) {
    return work.snapshot().stamp(work.read()).map(stamp -> stamp + Json.write(now.basis()));
  }

  @Override
  public Step changes(Work work, Rows stored, State saved, State now) {
    Tracking tracking = track(work, markOf(saved));
    Optional<ChangeSet> tracked = Optional.empty();
    if (tracking instanceof Tracking.Known known && isSmallAndSame(work, stored, known)) {
      tracked = Optional.of(new ChangeSet.Keep());
    } else if (tracking instanceof Tracking.Known known) {
      try (Deletions deletions = new Deletions(work, stored)) {
        Rows changed = work.fetch(work.read().and(known.changed()));
        tracked =
            deletions.given(changed).map(gone -> new Merge(work, stored).reconcile(gone, changed));
      }
    }
    ChangeSet change =
        tracked
            .or(() -> RangeDigests.of(work, stored).flatMap(RangeDigests::changes))
            .orElseGet(() -> compareAll(work, stored));
    boolean old = Duration.between(saved.started(), now.started()).compareTo(MARK_LIFE) > 0;
    boolean sparesWork = tracked.isEmpty() || work.rowsRead() > 0 || old;
    return new Step(
        change,
        now.at(State.Position.atMark(tracking.mark())),
        sparesWork && !tracking.mark().equals(markOf(saved)));
  }

  @Override
  public Explanation.Steps explain(Work work, Rows stored, State saved) {
    Tracking tracking = track(work, markOf(saved));
    if (tracking instanceof Tracking.Known known) {
      return new Explanation.Steps(
          null,
          List.of(
              new Statement(
                  "Read the rows written since the last update",
                  work.snapshot().sql(work.read().and(known.changed()))),
              Deletions.explain(work)));
    }
    if (RangeDigests.of(work, stored).isPresent()) {
      return new Explanation.Steps(
          null,
          List.of(
              new Statement(
                  "Compare hashes by range of the key, and read the ranges that differ",
                  work.snapshot().sql(work.read()))));
    }
    return Explanation.Steps.comparingAll(work, ((Tracking.Unknown) tracking).reason());
  }

  /** Most tables are small and quiet, and two counts cost far less than an empty read. */
  private static boolean isSmallAndSame(Work work, Rows stored, Tracking.Known known) {
    return stored.count() <= SMALL_ROWS
        && work.snapshot().count(work.read().and(known.changed())) == 0
        && work.snapshot().count(work.read()) == stored.count();
  }

  private static Optional<String> markOf(State saved) {
    return Optional.ofNullable(saved.position()).map(State.Position::mark);
  }

  private static Tracking track(Work work, Optional<String> mark) {
    return work.key().isEmpty()
        ? new Tracking.Unknown(Optional.empty(), "it has no key")
        : work.snapshot().track(work.read(), mark);
  }
}
