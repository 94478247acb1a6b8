package dev.freshet.strategy;

import dev.freshet.FreshetException;
import dev.freshet.definition.ColumnType;
import dev.freshet.definition.Lookback;
import dev.freshet.source.Condition;
import dev.freshet.source.Read;
import dev.freshet.source.SourceColumn;
import dev.freshet.source.Value;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One column of a cursor: the value to save for it, and the bound to read from. */
record CursorColumn(int position, String name, SourceColumn column, @Nullable Lookback lookback) {
  private static final Duration DEFAULT_LOOKBACK = Duration.ofHours(1);

  /** Whether the lookback is of this column's kind. Text may hold either. */
  boolean takesLookback() {
    if (lookback instanceof Lookback.Amount number) {
      return number.amount().signum() == 0 || !column.type().isPointInTime();
    }
    return lookback == null || !column.type().isNumber();
  }

  FreshetException wrongLookback() {
    return new FreshetException(
        "lookback %s does not suit the cursor \"%s\" of type %s. Give %s"
            .formatted(
                lookback,
                name,
                column.type(),
                column.type().isNumber() ? "a number, like 1000" : "a period, like 1h"));
  }

  /**
   * The position after a read.
   *
   * @param saved the last position, and {@code then} its time; null after reading every row
   */
  State.CursorPosition advance(
      Work work, Read read, State.@Nullable CursorPosition saved, @Nullable OffsetDateTime then) {
    Value greatest = greatest(work, read).orElse(saved == null ? null : saved.greatest());
    Duration open =
        work.snapshot().oldestTransaction().orElseGet(work.snapshot()::getVisibleTransactionAge);
    Value settled = greatest;
    if (!open.isZero()) {
      boolean openThen = then == null || !work.snapshot().time().minus(open).isAfter(then);
      settled = saved == null ? null : openThen ? saved.settled() : saved.greatest();
    }
    return new State.CursorPosition(name, greatest, settled);
  }

  /** A value from the future, infinity too, would hide every row written until then. */
  private Optional<Value> greatest(Work work, Read read) {
    Optional<Value> greatest = work.snapshot().greatest(read, column);
    if (greatest.isEmpty()) {
      return greatest;
    }
    Optional<LocalDateTime> time = CursorValues.time(greatest.get());
    if (time.isEmpty() && !column.type().isPointInTime()) {
      return greatest;
    }
    Value form = time.isPresent() ? greatest.get() : form();
    LocalDateTime clock = CursorValues.clock(form, work.snapshot().time());
    if (time.isPresent() && !time.get().isAfter(clock)) {
      return greatest;
    }
    // A second earlier, since the form's fraction comes with it.
    Value now = CursorValues.withTime(form, clock.minusSeconds(1));
    return work.snapshot()
        .greatest(read.and(new Condition.AtMost(column, now)), column)
        .or(() -> Optional.of(now));
  }

  private Value form() {
    String text = column.type().equals(ColumnType.DATE) ? "2000-01-01" : "2000-01-01 00:00:00";
    String zone = column.type().equals(ColumnType.TIMESTAMPTZ) ? "+00" : "";
    return new Value(column.type(), text + zone, column.sourceType());
  }

  /**
   * The least value to read again; empty for all of them.
   *
   * @param open how long the oldest transaction had been open when the position was saved
   */
  Optional<Value> bound(State.CursorPosition saved, Duration open) {
    Value greatest = saved.greatest();
    if (greatest != null && CursorValues.time(greatest).isPresent()) {
      Duration back = DEFAULT_LOOKBACK;
      if (lookback instanceof Lookback.Time time) {
        back = time.period().duration();
      } else if (lookback instanceof Lookback.Amount number && number.amount().signum() == 0) {
        back = Duration.ZERO;
      }
      if (CursorValues.isDate(greatest)) {
        back = Duration.ofDays(back.toDays());
      }
      return CursorValues.minus(greatest, back.compareTo(open) > 0 ? back : open);
    }
    if (column.type().isPointInTime() || (lookback instanceof Lookback.Time && takesLookback())) {
      return Optional.empty();
    }
    BigDecimal back = lookback instanceof Lookback.Amount n ? n.amount() : BigDecimal.ZERO;
    return Optional.ofNullable(saved.settled())
        .filter(value -> !value.text().matches("(?i)nan|inf(inity)?"))
        // Sources order text after numbers, so a stray text would hide every number.
        .filter(value -> value.type().isNumber() == column.type().isNumber())
        .filter(value -> value.type().isNumber() || back.signum() == 0)
        .flatMap(value -> CursorValues.minus(value, back));
  }
}
