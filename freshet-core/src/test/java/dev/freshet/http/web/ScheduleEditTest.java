package dev.freshet.http.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.app.Freshet;
import dev.freshet.schedule.Scheduler;
import dev.freshet.testing.ServedCase;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Edits of a schedule, in a definitions file and in the web form, that must keep its state. */
class ScheduleEditTest extends ServedCase {
  @Test
  void renamingInAFileKeepsThePauseAndTheRunCount() {
    String schedules = "schedules: [{name: %s, every: 1h, runs: 1}, {name: %s, every: 1d}]";
    cli.apply(schedules.formatted("single", "daily"));
    cli.ok("pause", "daily");
    fireDueSchedules();

    cli.apply(schedules.formatted("finished", "suspended"));
    assertThat(listStates()).containsExactlyInAnyOrder("finished ended", "suspended paused");
  }

  @Test
  void savingTheFormUnchangedOrRenamedKeepsAnEndedSchedule() {
    cli.apply(
        "schedules: [{name: single, cron: '00 02 * * FRI,MON', start: '2020-01-01T00:00:00.5Z',"
            + " runs: 1, zone: Asia/Tokyo}]");
    fireDueSchedules();
    String form =
        "&frequency=calendar&time=02:00&weekday=MON&weekday=FRI&start=2020-01-01T09:00&ends=count&runs=1&zone=Asia/Tokyo";

    String before = cli.ok("export").out();
    saveSchedule("was=single&name=single" + form);
    assertThat(cli.ok("export").out()).isEqualTo(before);
    saveSchedule("was=single&name=renamed" + form);
    assertThat(listStates()).containsExactly("renamed ended");

    saveSchedule("was=renamed&name=renamed" + form.replace("02:00", "03:00"));
    assertThat(listStates()).containsExactly("renamed active");
  }

  @Test
  void newNameAndTimingInTheFormKeepThePause() {
    cli.apply("schedules: [{name: hourly, every: 1h}]");
    cli.ok("pause", "hourly");
    saveSchedule("was=hourly&name=daily&frequency=every&count=1&unit=d&ends=never");
    assertThat(listStates()).containsExactly("daily paused");
  }

  @Test
  void blankEndTimeOrRunCountIsRefused() {
    String form = "name=hourly&frequency=every&count=1&unit=h";
    assertThat(admin.form("/schedules", form + "&ends=time&end=").expect(400).text())
        .contains("Give the time at which it ends");
    assertThat(admin.form("/schedules", form + "&ends=count&runs=").expect(400).text())
        .contains("Give the number of runs");
    assertThat(listStates()).isEmpty();
  }

  private void saveSchedule(String form) {
    admin.form("/schedules", form).expect(303);
  }

  private void fireDueSchedules() {
    Freshet freshet = served.freshet();
    Clock nextWeek = Clock.offset(Clock.systemUTC(), Duration.ofDays(8));
    new Scheduler(
            freshet.registry(), freshet.home().locks(), nextWeek, Runnable::run, (_, _) -> true)
        .tick();
  }

  private List<String> listStates() {
    return cli.json("schedules")
        .valueStream()
        .map(info -> info.get("name").asText() + " " + info.get("state").asText())
        .toList();
  }
}
