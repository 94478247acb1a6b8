package dev.freshet.app;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.freshet.NotFoundException;
import dev.freshet.UsageException;
import dev.freshet.definition.Definitions;
import dev.freshet.definition.Names;
import dev.freshet.definition.Schedule;
import dev.freshet.definition.Scheduled;
import dev.freshet.registry.Right;
import dev.freshet.registry.ScheduleStates;
import dev.freshet.schedule.Agenda;
import dev.freshet.schedule.Timetable;
import java.time.Clock;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** What will run and when, and pausing it. */
public final class Schedules {
  public static final int MOST_FIRINGS = 1000;

  public enum State {
    ACTIVE,
    /** A firing is owed: its last run goes on, or no server is running. */
    DUE,
    PAUSED,
    ENDED
  }

  /**
   * One schedule.
   *
   * @param id what {@link #pause} and {@link #resume} know it by
   * @param owner a dataset or a folder, or null for the global update
   * @param fired how often it has fired with its present timing
   * @param next its next firings, of which the first is in the past if it is due
   */
  public record Info(
      String id,
      @Nullable String owner,
      @JsonUnwrapped Schedule schedule,
      State state,
      int fired,
      List<Instant> next) {}

  private final Freshet freshet;
  private final Clock clock;

  public Schedules(Freshet freshet) {
    this(freshet, Clock.systemUTC());
  }

  public Schedules(Freshet freshet, Clock clock) {
    this.freshet = freshet;
    this.clock = clock;
  }

  /** Every schedule with so many of its next firings, the soonest first. */
  public List<Info> list(int firings) {
    return describe(agenda(), checked(firings));
  }

  /** When a schedule would fire if it were saved now. It needs no name. */
  public List<Instant> preview(Schedule schedule, int firings) {
    Collection<String> faults = schedule.faults().values();
    if (!faults.isEmpty()) {
      throw new UsageException("Cannot use the schedule: " + String.join("; ", faults));
    }
    Instant now = clock.instant();
    return new Timetable(schedule).next(ScheduleStates.State.fresh(now), now, checked(firings));
  }

  /**
   * Stops a schedule from firing, or all of a dataset's or folder's own. A run under way goes on.
   */
  public List<Info> pause(String name) {
    return setPaused(name, true);
  }

  public List<Info> resume(String name) {
    return setPaused(name, false);
  }

  /** By id; else all of a dataset's or a folder's own; else the only one of that name. */
  private static List<Scheduled> named(Definitions definitions, String name) {
    List<Scheduled> all = Scheduled.in(definitions);
    List<Scheduled> exact =
        all.stream()
            .filter(
                it ->
                    Names.same(it.id(), name)
                        || (it.owner() != null && Names.same(it.owner(), name)))
            .toList();
    if (!exact.isEmpty()) {
      return exact;
    }
    List<Scheduled> alike =
        all.stream().filter(it -> Names.same(it.schedule().name(), name)).toList();
    if (alike.size() > 1) {
      throw new UsageException(
          "Several schedules are named \"%s\". Give one of: %s"
              .formatted(name, Redefinition.few(alike.stream().map(Scheduled::id).toList())));
    } else if (alike.size() == 1) {
      return alike;
    }
    String advice = "See what there is: freshet schedules";
    if (definitions.findDataset(name).isPresent() || definitions.folderNames().contains(name)) {
      throw new UsageException(name + " has no schedule of its own. " + advice);
    }
    throw new NotFoundException(
        "There is no schedule \"%s\". %s"
            .formatted(
                name, Names.suggest(name, all.stream().map(Scheduled::id).toList(), advice)));
  }

  private List<Info> setPaused(String name, boolean paused) {
    Guard guard = freshet.guard();
    List<Scheduled> schedules = named(guard.visible(), name);
    // Only an admin sees those of the global update, which have no owner.
    schedules.stream()
        .flatMap(it -> Stream.ofNullable(it.owner()))
        .forEach(owner -> guard.require(Right.UPDATE, StringUtils.substringBefore(owner, '.')));
    freshet.registry().schedules().setPaused(schedules, paused, clock.instant());
    return describe(
        agenda().stream().filter(entry -> schedules.contains(entry.scheduled())).toList(), 1);
  }

  private List<Agenda.Entry> agenda() {
    freshet.registry().clampFutureTimes(clock.instant());
    return Agenda.of(freshet.registry(), freshet.guard().visible());
  }

  private List<Info> describe(List<Agenda.Entry> entries, int firings) {
    Instant now = clock.instant();
    return entries.stream()
        .map(entry -> describe(entry, now, firings))
        .sorted(
            Comparator.comparing(info -> info.next().isEmpty() ? Instant.MAX : info.next().get(0)))
        .toList();
  }

  private static Info describe(Agenda.Entry entry, Instant now, int firings) {
    List<Instant> next = entry.timetable().next(entry.state(), now, firings);
    State state;
    if (next.isEmpty()) {
      state = entry.state().paused() ? State.PAUSED : State.ENDED;
    } else {
      state = next.get(0).isAfter(now) ? State.ACTIVE : State.DUE;
    }
    Scheduled scheduled = entry.scheduled();
    return new Info(
        scheduled.id(),
        scheduled.owner(),
        scheduled.schedule(),
        state,
        entry.state().fired(),
        next);
  }

  private static int checked(int firings) {
    if (firings < 1 || firings > MOST_FIRINGS) {
      throw new UsageException(
          "Cannot show %d firings: ask for 1 to %d".formatted(firings, MOST_FIRINGS));
    }
    return firings;
  }
}
