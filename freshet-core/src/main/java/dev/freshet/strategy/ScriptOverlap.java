package dev.freshet.strategy;

import dev.freshet.FreshetException;
import dev.freshet.definition.Incremental;
import dev.freshet.definition.Lookback;
import dev.freshet.definition.Names;
import dev.freshet.definition.Period;
import dev.freshet.engine.Session;
import dev.freshet.engine.Sql;
import dev.freshet.source.Condition;
import dev.freshet.source.Read;
import dev.freshet.source.Snapshot;
import dev.freshet.source.Value;
import dev.freshet.store.Difference;
import dev.freshet.store.Rows;
import dev.freshet.strategy.State.Checkpoint;
import dev.freshet.strategy.State.CheckpointSet;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.ObjectUtils;

/**
 * Makes a script read again what a transaction that was still open at the last update may have
 * written, and keeps the rows that are read twice from being stored twice.
 */
record ScriptOverlap(Incremental script) {
  private static final Duration DEFAULT_LOOKBACK = Duration.ofHours(1);
  private static final int MAX_CHECKPOINT_SETS = 4;

  /** Covers a column that drops the fraction of a second, and a time taken just before a write. */
  private static final int ROUNDING_SECONDS = 2;

  private static final Pattern MAXIMIZED_COLUMN =
      Pattern.compile("(?i)\\bmax\\s*\\([^()]*?(\\w+)[\"`\\]]?\\s*\\)");
  private static final Pattern AGGREGATION =
      Pattern.compile("(?i)\\bgroup\\s+by\\b|\\b(sum|count|avg)\\s*\\(");
  private static final Pattern COMPARED_COLUMN =
      Pattern.compile("(?i)(\\w+)[\"`\\]]?\\s*(?:>=?|between)\\s*['\"]?\\$\\((\\w+)");

  /** How long before the snapshot a transaction that it does not see may have begun. */
  private Duration getMargin(Snapshot snapshot) {
    Optional<Duration> age = snapshot.oldestTransaction();
    Duration lookback =
        script.lookback() instanceof Lookback.Time(Period period)
            ? period.duration()
            : age.isPresent() ? Duration.ZERO : DEFAULT_LOOKBACK;
    return lookback.plus(
        ObjectUtils.max(
            age.orElseGet(snapshot::getVisibleTransactionAge), snapshot.getReplicaLag()));
  }

  /** What the next update subtracts from the time of this one for {@code $(last_update_time)}. */
  long getMarginSeconds(Snapshot snapshot) {
    return getMargin(snapshot).toSeconds() + ROUNDING_SECONDS;
  }

  /**
   * Adds this update's checkpoints to the {@code previous} ones. The first set of the result is the
   * one to read from: the newest that is older than every transaction that may still be open.
   */
  List<CheckpointSet> advanceHistory(
      Work work, List<CheckpointSet> previous, List<Checkpoint> current) {
    Snapshot snapshot = work.snapshot();
    // Without a key, a row that is read again must equal a stored one, which a sum would not.
    boolean canRepeat =
        !work.key().isEmpty() || !AGGREGATION.matcher(String.valueOf(script.insert())).find();
    if (!canRepeat
        || snapshot.hasSingleWriter()
        || current.isEmpty()
        || current.stream().anyMatch(it -> it.value() == null)) {
      return List.of();
    }
    Duration margin = getMargin(snapshot);
    OffsetDateTime safeTime = snapshot.time().minus(margin);
    List<CheckpointSet> history = new ArrayList<>(previous);
    if (history.isEmpty()) {
      history.add(
          new CheckpointSet(
              snapshot.time().toString(),
              current.stream().map(it -> moveBack(it, margin)).toList(),
              true));
    }
    if (!history.getLast().values().equals(current)) {
      if (history.size() == MAX_CHECKPOINT_SETS) {
        history.removeLast();
      }
      history.add(new CheckpointSet(snapshot.time().toString(), current, false));
    }
    while (history.size() > 1 && !OffsetDateTime.parse(history.get(1).time()).isAfter(safeTime)) {
      history.removeFirst();
    }
    CheckpointSet first = history.getFirst();
    if (!OffsetDateTime.parse(first.time()).isAfter(safeTime)) {
      history.set(0, new CheckpointSet(first.time(), first.values(), false));
    }
    return List.copyOf(history);
  }

  /** After a full update no earlier value is known, but that of a timestamp can be estimated. */
  private static Checkpoint moveBack(Checkpoint checkpoint, Duration margin) {
    Value value = Objects.requireNonNull(checkpoint.value());
    return margin.isZero() || CursorValues.isDate(value)
        ? checkpoint
        : new Checkpoint(
            checkpoint.name(),
            CursorValues.minus(value, margin.plusSeconds(ROUNDING_SECONDS)).orElse(value));
  }

  /**
   * Adds to {@code incoming} the rows at or below a numeric checkpoint that a full update missed:
   * those with a value of the checkpoint's column that no stored row has.
   *
   * @param deleteJoin an anti join of rows {@code s} that removes those which the script deletes
   */
  Rows addMissedRows(
      Work work, Rows stored, List<CheckpointSet> history, String deleteJoin, Rows incoming) {
    if (history.isEmpty() || !history.getFirst().incomplete()) {
      return incoming;
    }
    Rows rows = incoming;
    for (Checkpoint checkpoint : history.getFirst().values()) {
      Value bound = Objects.requireNonNull(checkpoint.value());
      Optional<Integer> position =
          findColumns(work.selection(), checkpoint.name()::equals)
              .filter(work.selection()::isNative)
              .filter(i -> work.selection().field(i).type().isNumber())
              .findFirst();
      if (position.isPresent() && bound.type().isNumber()) {
        Rows missed =
            fetchAbsentValues(
                work,
                "(from %s union all from %s)".formatted(stored.sql(), rows.sql()),
                position.get(),
                bound);
        rows =
            missed.count() == 0
                ? rows
                : rows.plus(work.write("from " + missed.sql() + " s" + deleteJoin));
      }
    }
    return rows;
  }

  private static Rows fetchAbsentValues(Work work, String known, int position, Value bound) {
    Read below =
        work.read().and(new Condition.AtMost(work.selection().field(position).column(), bound));
    String column = Sql.column(position);
    String absent =
        work.session()
            .materialize(
                "select distinct %1$s from %2$s anti join %3$s using (%1$s)"
                    .formatted(column, work.fetchColumns(below, List.of(position)), known));
    return work.fetchByValues(absent, List.of(position))
        .orElseGet(
            () ->
                work.write(
                    "from %s semi join %s using (%s)"
                        .formatted(work.fetch(below).sql(), absent, column)));
  }

  /** The stored columns that a checkpoint takes the maximum of, or {@code insert} compares with. */
  private Stream<Integer> findColumns(Selection selection, Predicate<String> isParameter) {
    Stream<MatchResult> maximized =
        script.checkpoint().entrySet().stream()
            .filter(entry -> isParameter.test(entry.getKey()))
            .flatMap(entry -> MAXIMIZED_COLUMN.matcher(entry.getValue()).results());
    Stream<MatchResult> compared =
        COMPARED_COLUMN
            .matcher(String.valueOf(script.insert()))
            .results()
            .filter(match -> isParameter.test(match.group(2)));
    return Stream.concat(compared, maximized)
        .flatMap(
            match ->
                selection.positions().stream()
                    .filter(i -> Names.same(selection.name(i), match.group(1))));
  }

  /**
   * For a dataset without a key, the {@code incoming} rows less one for each equal stored row.
   *
   * @param deleted a query for the {@code _row} of the stored rows that the script deletes
   */
  Rows removeStoredRows(Work work, Rows stored, String deleted, Rows incoming) {
    if (incoming.count() == 0) {
      return incoming;
    }
    Session session = work.session();
    Optional<Integer> marker = findMarkerColumn(work.selection());
    String candidates =
        session.materialize(
            "select _row from %s s semi join %s i on %s except %s"
                .formatted(
                    stored.sql(),
                    incoming.sql(),
                    Difference.agree(List.of(marker.orElse(0)), "s", "i"),
                    deleted));
    if (session.count(candidates) == 0) {
      return incoming;
    }
    Difference difference =
        Difference.between(
            session, stored.columns(), stored.pick(session, candidates), incoming.sql());
    if (difference.addedCount() == incoming.count()) {
      return incoming;
    }
    if (marker.isEmpty()) {
      throw new FreshetException(
          "\"insert\" returned %,d row(s) that equal stored ones, and nothing shows whether they are new or were read before. Set \"key\", or store the column that \"insert\" filters on"
              .formatted(incoming.count() - difference.addedCount()));
    }
    return work.write(incoming.pick(session, difference.added()));
  }

  /** A stored column that differs between a new row and an otherwise equal, older one. */
  private Optional<Integer> findMarkerColumn(Selection selection) {
    return Stream.concat(
            findColumns(selection, _ -> true),
            selection.positions().stream()
                .filter(i -> selection.field(i).column().type().isPointInTime()))
        .findFirst();
  }
}
