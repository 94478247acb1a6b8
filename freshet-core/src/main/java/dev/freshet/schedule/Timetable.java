package dev.freshet.schedule;

import dev.freshet.definition.Cron;
import dev.freshet.definition.Moment;
import dev.freshet.definition.Period;
import dev.freshet.definition.Schedule;
import dev.freshet.registry.ScheduleStates.State;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The moments at which a valid schedule fires. A time of day that the clocks skip comes just after
 * the gap, and one that they repeat comes once. A pace of hours or less goes on through both.
 */
public final class Timetable {
  private static final Instant NEVER = Instant.parse("+10000-01-01T00:00:00Z");

  private final Schedule schedule;
  private final ZoneId zone;
  private final @Nullable Cron cron;

  public Timetable(Schedule schedule) {
    this.schedule = schedule;
    this.zone = schedule.zoneOr(ZoneId.systemDefault());
    this.cron = schedule.cron() == null ? null : Cron.parse(schedule.cron());
  }

  /** The first firing that is owed or still to come. Empty if it is paused or has ended. */
  public Optional<Instant> next(State state, Instant now) {
    if (state.paused() || countRemainingRuns(state) <= 0 || !isBeforeEnd(now)) {
      return Optional.empty();
    }
    return after(state.settled(), state.since()).filter(this::isBeforeEnd);
  }

  /**
   * The second firing after {@code time}, past or future. Firings from before the schedule was
   * defined or last resumed do not count. Empty if it is paused, or ends sooner.
   */
  public Optional<Instant> findSecondFiring(State state, Instant time) {
    if (state.paused()) {
      return Optional.empty();
    }
    Optional<Instant> first =
        after(Collections.max(List.of(time, state.since(), state.resumed())), state.since());
    Optional<Instant> second =
        first
            .filter(this::isBeforeEnd)
            .flatMap(firing -> after(firing, state.since()))
            .filter(this::isBeforeEnd);
    long pendingCount =
        Stream.concat(first.stream(), second.stream()).filter(state.settled()::isBefore).count();
    return second.filter(_ -> pendingCount <= countRemainingRuns(state));
  }

  private int countRemainingRuns(State state) {
    Integer runs = schedule.runs();
    return runs == null ? Integer.MAX_VALUE : runs - state.fired();
  }

  private boolean isBeforeEnd(Instant time) {
    Moment end = schedule.end();
    return time.isBefore(end == null ? NEVER : instant(end));
  }

  /**
   * The next firings. Only the first can lie in the past, and it stands for all that were missed.
   */
  public List<Instant> next(State state, Instant now, int count) {
    List<Instant> firings = new ArrayList<>();
    State then = state;
    while (firings.size() < count) {
      Optional<Instant> next = next(then, now);
      if (next.isEmpty()) {
        break;
      }
      firings.add(next.get());
      then = then.afterFiring(next.get().isAfter(now) ? next.get() : now);
    }
    return firings;
  }

  private Optional<Instant> after(Instant time, Instant since) {
    Moment start = schedule.start();
    Period every = schedule.every();
    if (cron != null) {
      Instant from =
          start != null && instant(start).isAfter(time) ? instant(start).minusMillis(1) : time;
      return cron.matchesEveryHour() ? byPace(cron, from) : byTimeOfDay(cron, from);
    } else if (every == null) {
      return Optional.ofNullable(schedule.at()).map(this::instant).filter(time::isBefore);
    } else if (start != null && instant(start).isAfter(time)) {
      return Optional.of(instant(start));
    } else if (every.unit() == 'd' || every.unit() == 'w') {
      LocalDateTime first =
          start == null ? LocalDateTime.ofInstant(since, zone) : start.local(zone);
      return Optional.of(byDays(first, every.duration().toDays(), time));
    }
    Instant first = start == null ? since : instant(start);
    long steps = Duration.between(first, time).toSeconds() / every.duration().toSeconds();
    return Optional.of(first.plus(every.duration().multipliedBy(steps + 1)));
  }

  private Instant byDays(LocalDateTime first, long days, Instant time) {
    long passed = ChronoUnit.DAYS.between(first, LocalDateTime.ofInstant(time, zone));
    LocalDateTime next = first.plusDays(passed / days * days);
    while (!instant(next).isAfter(time)) {
      next = next.plusDays(days);
    }
    return instant(next);
  }

  private Optional<Instant> byTimeOfDay(Cron times, Instant time) {
    Optional<LocalDateTime> next = times.after(LocalDateTime.ofInstant(time, zone));
    while (next.isPresent() && !instant(next.get()).isAfter(time)) {
      next = times.after(next.get());
    }
    return next.map(this::instant);
  }

  /** Looks in each stretch between two changes of the clocks, by that stretch's offset. */
  private Optional<Instant> byPace(Cron times, Instant time) {
    ZoneRules rules = zone.getRules();
    Instant from = time;
    while (true) {
      Instant within = from.plusMillis(1);
      ZoneOffset offset = rules.getOffset(within);
      Optional<Instant> next =
          times.after(LocalDateTime.ofInstant(from, offset)).map(local -> local.toInstant(offset));
      ZoneOffsetTransition change = rules.nextTransition(within);
      if (next.isEmpty() || change == null || next.get().isBefore(change.getInstant())) {
        return next;
      }
      from = change.getInstant().minusMillis(1);
    }
  }

  private Instant instant(Moment moment) {
    LocalDateTime local = moment.local(zone);
    Instant exact = isSkipped(local) ? instant(local) : moment.in(zone).toInstant();
    return exact.truncatedTo(ChronoUnit.MILLIS);
  }

  private Instant instant(LocalDateTime local) {
    return isSkipped(local)
        ? zone.getRules().getTransition(local).getInstant()
        : local.atZone(zone).toInstant().truncatedTo(ChronoUnit.MILLIS);
  }

  private boolean isSkipped(LocalDateTime local) {
    return zone.getRules().getValidOffsets(local).isEmpty();
  }
}
