package dev.freshet.strategy;

import dev.freshet.definition.Json;
import dev.freshet.source.Value;
import dev.freshet.store.Version;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What an update leaves for the next one. It is saved in the commit that holds the rows.
 *
 * @param time when the update began, by the source's clock, with its offset
 * @param position null if nothing is known about which rows are up to date
 */
record State(Basis basis, String time, @Nullable Position position) {
  private static final String PREFIX = "source ";

  /** How far a strategy has come. Each one uses its own parts, and leaves the others empty. */
  record Position(
      @Nullable String mark,
      List<CursorPosition> cursors,
      long openSeconds,
      @Nullable String reconciled,
      List<Checkpoint> checkpoints,
      List<CheckpointSet> checkpointHistory) {
    static Position atMark(Optional<String> mark) {
      return new Position(mark.orElse(null), List.of(), 0, null, List.of(), List.of());
    }
  }

  /**
   * One cursor column. Either value is null where the column had none.
   *
   * @param settled the greatest value from before any transaction that was still open
   */
  record CursorPosition(String column, @Nullable Value greatest, @Nullable Value settled) {}

  record Checkpoint(String name, @Nullable Value value) {}

  /**
   * The values that a script's checkpoints had at {@code time}, by the source's clock.
   *
   * @param incomplete whether they are of a full update that may have missed rows below them
   */
  record CheckpointSet(String time, List<Checkpoint> values, boolean incomplete) {}

  /** The basis of the latest version that has one, so that {@code clear} does not reset it. */
  static Optional<Basis> findLatestBasis(Optional<Version> current) {
    return current
        .flatMap(
            version ->
                of(version)
                    .or(
                        () ->
                            version
                                .goingBack()
                                .flatMap(earlier -> of(earlier).stream())
                                .findFirst()))
        .map(State::basis);
  }

  /**
   * Whether the live stored rows may include some that the source has purged.
   *
   * @param keyless whether they were stored without a key
   * @param ignoresDeletesNow whether the dataset's cursor is now set never to reconcile
   */
  boolean mayHoldPurgedRows(boolean keyless, boolean ignoresDeletesNow) {
    Boolean recorded = basis.ignoresDeletes();
    // Format 1 did not record it, and never reconciled a cursor without a key.
    boolean hasCursor = position != null && !position.cursors().isEmpty();
    return basis.script()
        || (recorded == null ? hasCursor && (keyless || ignoresDeletesNow) : recorded);
  }

  /** Empty after {@code clear}, and where the dataset was last something other than a source's. */
  static Optional<State> of(Version version) {
    return parse(version.note().state());
  }

  static Optional<State> parse(String state) {
    return state.startsWith(PREFIX)
        ? Optional.of(Json.read(state.substring(PREFIX.length()), State.class))
        : Optional.empty();
  }

  String saved() {
    return PREFIX + Json.write(this);
  }

  OffsetDateTime started() {
    return OffsetDateTime.parse(time);
  }

  State at(@Nullable Position other) {
    return new State(basis, time, other);
  }
}
