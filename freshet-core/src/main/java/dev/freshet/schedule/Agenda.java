package dev.freshet.schedule;

import dev.freshet.definition.Definitions;
import dev.freshet.definition.Schedule;
import dev.freshet.definition.Scheduled;
import dev.freshet.registry.Registry;
import dev.freshet.registry.ScheduleStates.State;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Every schedule of a home, with its state at one moment. */
public final class Agenda {
  /** One schedule. */
  public record Entry(Scheduled scheduled, Timetable timetable, State state) {
    public Optional<Instant> next(Instant now) {
      return timetable.next(state, now);
    }
  }

  private Agenda() {}

  /** In the order of {@link Scheduled#in}. */
  public static List<Entry> of(Registry registry, Definitions definitions) {
    Map<String, State> states = registry.schedules().all();
    Map<Schedule, Timetable> timetables = new HashMap<>();
    List<Entry> entries = new ArrayList<>();
    for (Scheduled scheduled : Scheduled.in(definitions)) {
      State state = states.get(scheduled.key());
      if (state != null) {
        entries.add(
            new Entry(
                scheduled,
                timetables.computeIfAbsent(scheduled.schedule(), Timetable::new),
                state));
      }
    }
    return entries;
  }
}
