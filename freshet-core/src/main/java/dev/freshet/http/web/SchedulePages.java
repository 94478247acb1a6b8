package dev.freshet.http.web;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.app.Datasets;
import dev.freshet.app.Define;
import dev.freshet.app.Folders;
import dev.freshet.app.Schedules;
import dev.freshet.definition.Moment;
import dev.freshet.definition.Names;
import dev.freshet.definition.Schedule;
import dev.freshet.http.Inputs;
import dev.freshet.registry.Right;
import gg.jte.models.runtime.JteModel;
import java.time.ZoneId;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Schedules, and the one editor for those of datasets, folders and the global update. */
final class SchedulePages {
  private static final int FIRINGS = 5;
  private static final int PAGE_SIZE = 50;

  private SchedulePages() {}

  static void addTo(Router routes) {
    routes.get(
        "/schedules",
        visit -> {
          List<Schedules.Info> owned =
              schedules(visit).list(1).stream()
                  .filter(schedule -> schedule.owner() != null)
                  .toList();
          Pager pager = Pager.of(visit, "/schedules", PAGE_SIZE, owned.size());
          visit.page(
              Section.SCHEDULES,
              "Schedules",
              Visit.HTML.scheduleAll(
                  visit.user().isAdmin() ? of(visit, null, Right.MANAGE) : null,
                  pager.slice(owned),
                  pager));
        });
    routes.get(
        "/schedules/edit",
        visit -> {
          String owner = visit.optional("owner");
          Schedule schedule =
              findSchedule(visit, visit.text("name")).map(Schedules.Info::schedule).orElse(null);
          visit.page(
              Section.SCHEDULES,
              "Schedule",
              Visit.HTML.scheduleEdit(owner, home(visit, owner), schedule));
        });
    routes.post(
        "/schedules/preview",
        visit ->
            visit.fragment(
                Visit.HTML.scheduleFirings(
                    Attempt.of(
                        () -> {
                          Schedule schedule =
                              schedule(visit, "preview", findSchedule(visit, visit.text("was")));
                          return schedules(visit).preview(schedule, FIRINGS).stream()
                              .map(time -> Show.time(time, schedule.zoneOr(ZoneId.systemDefault())))
                              .toList();
                        }))));
    routes.post("/schedules", SchedulePages::saveSchedule);
    routes.post(
        "/schedules/remove",
        visit -> {
          change(
              visit,
              all -> all.stream().filter(it -> !it.name().equals(visit.text("name"))).toList());
          visit.go(home(visit, visit.optional("owner")), "The schedule is removed.");
        });
    routes.post(
        "/schedules/pause",
        visit -> {
          schedules(visit).pause(visit.text("name"));
          visit.go(visit.back());
        });
    routes.post(
        "/schedules/resume",
        visit -> {
          schedules(visit).resume(visit.text("name"));
          visit.go(visit.back());
        });
  }

  /** The card with the schedules of a dataset, a folder, or for null the global update. */
  static JteModel of(Visit visit, @Nullable String owner, Right right) {
    return Visit.HTML.scheduleCard(owner, owned(visit, owner), right);
  }

  private static List<Schedules.Info> owned(Visit visit, @Nullable String owner) {
    return schedules(visit).list(1).stream()
        .filter(schedule -> Names.same(Show.text(schedule.owner()), Show.text(owner)))
        .toList();
  }

  /** The page that has the owner's card. */
  private static String home(Visit visit, @Nullable String owner) {
    if (owner == null) {
      return "/schedules";
    } else if (owner.contains(".")) {
      return To.dataset(new Datasets(visit.freshet()).show(owner).name(), "settings");
    }
    Folders.Info folder = new Folders(visit.freshet()).show(owner);
    return folder.project() ? To.project(folder.name()) : To.folder(folder.name());
  }

  private static Optional<Schedules.Info> findSchedule(Visit visit, String name) {
    return owned(visit, visit.optional("owner")).stream()
        .filter(info -> info.schedule().name().equals(name))
        .findFirst();
  }

  private static void saveSchedule(Visit visit) {
    String previousName = visit.text("was");
    Optional<Schedules.Info> previous = findSchedule(visit, previousName);
    Schedule schedule = schedule(visit, visit.required("name", "the schedule a name"), previous);
    change(
        visit,
        all ->
            all.stream().anyMatch(it -> it.name().equals(previousName))
                ? all.stream().map(it -> it.name().equals(previousName) ? schedule : it).toList()
                : Stream.concat(all.stream(), Stream.of(schedule)).toList());
    // With both a new name and a new timing, the registry sees an unrelated schedule.
    if (previous.filter(info -> info.state() == Schedules.State.PAUSED).isPresent()) {
      findSchedule(visit, schedule.name()).ifPresent(saved -> schedules(visit).pause(saved.id()));
    }
    visit.go(home(visit, visit.optional("owner")), "The schedule is saved.");
  }

  private static void change(Visit visit, UnaryOperator<List<Schedule>> change) {
    new Define(visit.freshet()).schedules(visit.optional("owner"), change);
  }

  private static Schedule schedule(Visit visit, String name, Optional<Schedules.Info> previous) {
    ObjectNode keys = visit.keys("method", "zone", "start", "end", "runs").put("name", name);
    switch (visit.text("ends")) {
      case "time" -> keys.put("end", visit.required("end", "the time at which it ends"));
      case "count" -> keys.put("runs", visit.required("runs", "the number of runs"));
      default -> {}
    }
    switch (visit.text("frequency")) {
      case "once" -> keys.put("at", visit.required("at", "the time at which it fires"));
      case "every" ->
          keys.put("every", visit.required("count", "how often it fires") + visit.text("unit"));
      case "calendar" ->
          keys.put(
              "cron",
              new Calendar(
                      visit.chosen("time"),
                      visit.chosen("weekday"),
                      visit.chosen("day"),
                      visit.chosen("month"))
                  .cron());
      default -> keys.put("cron", visit.required("cron", "a cron expression"));
    }
    Schedule entered = Inputs.bind(keys.removeNulls(), Schedule.class);
    return previous.map(info -> restoreUneditedValues(entered, info.schedule())).orElse(entered);
  }

  /**
   * The form shows times without their offset and cron expressions as a calendar, so it submits
   * another text for them than is stored. Keeps the stored text of each one that was not edited.
   */
  private static Schedule restoreUneditedValues(Schedule entered, Schedule stored) {
    if (!Objects.equals(entered.zone(), stored.zone())) {
      return entered;
    }
    ZoneId zone = stored.zoneOr(ZoneId.systemDefault());
    boolean hasSameCalendar =
        Calendar.of(stored.cron())
            .map(Calendar::sortValues)
            .filter(
                calendar ->
                    Calendar.of(entered.cron())
                        .map(Calendar::sortValues)
                        .equals(Optional.of(calendar)))
            .isPresent();
    return new Schedule(
        entered.name(),
        entered.method(),
        restoreUneditedTime(entered.at(), stored.at(), zone),
        entered.every(),
        hasSameCalendar ? stored.cron() : entered.cron(),
        restoreUneditedTime(entered.start(), stored.start(), zone),
        restoreUneditedTime(entered.end(), stored.end(), zone),
        entered.runs(),
        entered.zone());
  }

  private static @Nullable Moment restoreUneditedTime(
      @Nullable Moment entered, @Nullable Moment stored, ZoneId zone) {
    return entered != null
            && stored != null
            && entered.local(zone).equals(stored.local(zone).withNano(0))
        ? stored
        : entered;
  }

  private static Schedules schedules(Visit visit) {
    return new Schedules(visit.freshet());
  }
}
