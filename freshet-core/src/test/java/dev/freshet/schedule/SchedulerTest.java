package dev.freshet.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.definition.Definitions;
import dev.freshet.definition.Json;
import dev.freshet.definition.Schedule;
import dev.freshet.definition.Scheduled;
import dev.freshet.registry.Home;
import dev.freshet.registry.Registry;
import dev.freshet.testing.TestClock;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SchedulerTest {
  @TempDir Path directory;
  private final List<String> fired = new ArrayList<>();
  private final Deque<Runnable> unfinished = new ArrayDeque<>();
  private TestClock clock;
  private Home home;
  private Registry registry;

  @AfterEach
  void close() {
    finishRuns();
    registry.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          cron: '15 2 * * *', zone: 'America/Chicago'                     | 2025-03-08T00:00:00Z | 72 | 08T08:15 09T08:00 10T07:15
          every: '1d', start: '2025-03-01 02:15', zone: 'America/Chicago' | 2025-03-08T00:00:00Z | 72 | 08T08:15 09T08:00 10T07:15
          at: '2025-03-09 02:15', zone: 'America/Chicago'                 | 2025-03-08T00:00:00Z | 72 | 09T08:00
          cron: '30 * * * *', zone: 'America/Chicago'                     | 2025-03-09T07:00:00Z | 3  | 09T07:30 09T08:30 09T09:30
          cron: '30 2 * * *', zone: 'Europe/Berlin'                       | 2025-10-25T12:00:00Z | 48 | 26T00:30 27T01:30
          every: '1d', start: '2025-10-01 02:30', zone: 'Europe/Berlin'   | 2025-10-25T12:00:00Z | 48 | 26T00:30 27T01:30
          cron: '0 0 9 ? * MON-FRI', zone: 'UTC', runs: 2                 | 2025-10-24T00:00:00Z | 120 | 24T09:00 27T09:00
          cron: '0 0 15 * SUN', zone: 'UTC'                               | 2025-10-11T00:00:00Z | 120 | 12T00:00 15T00:00
          cron: '0 2 */2 * 1', zone: 'UTC'                                | 2025-10-01T00:00:00Z | 720 | 13T02:00 27T02:00
          cron: '0 2 1-7 * */3', zone: 'UTC'                              | 2025-10-01T00:00:00Z | 240 | 01T02:00 04T02:00 05T02:00
          every: '999999999w'                                             | 2025-10-24T00:00:00Z | 1  | ""
          every: '90m'                                                    | 2025-10-24T00:00:00Z | 4  | 24T01:30 24T03:00
          at: '2025-01-01T00:00Z'                                         | 2025-10-24T00:00:00Z | 1  | ""
          """)
  void firesAtTheTimesThatItForetells(String timing, Instant from, int hours, String times) {
    open(from);
    define(timing);
    Agenda.Entry entry = Agenda.of(registry, registry.definitions()).get(0);
    List<Instant> foretold = entry.timetable().next(entry.state(), from, 10);

    pass(server(), Duration.ofHours(hours), Duration.ofMinutes(5));

    assertThat(foretold).allMatch(time -> time.isBefore(Instant.parse("2100-01-01T00:00:00Z")));
    assertThat(String.join(" ", fired)).isEqualTo(times);
    assertThat(
            foretold.stream()
                .filter(time -> !time.isAfter(clock.instant()))
                .map(SchedulerTest::brief))
        .isEqualTo(fired);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {"every: '10m'", "cron: '*/10 * * * *'", "cron: '0 0/10 * * * ?'"})
  void frequentScheduleGoesOnThroughTheRepeatedHour(String timing) {
    open(Instant.parse("2025-10-25T23:00:00Z"));
    define(
        timing + ", zone: 'Europe/Berlin', start: '2025-10-26T00:00Z', end: '2025-10-26T02:00Z'");

    pass(server(), Duration.ofHours(4), Duration.ofMinutes(1));

    assertThat(fired)
        .hasSize(12)
        .doesNotHaveDuplicates()
        .startsWith("26T00:00")
        .endsWith("26T01:50");
  }

  @Test
  void firingsDuringARunCollapseIntoOneEvenWithTwoServers() {
    open(Instant.parse("2025-01-01T00:00:00Z"));
    define("every: '2s'");
    try (Registry other = Registry.open(home)) {
      List<Scheduler> servers =
          List.of(
              server(),
              new Scheduler(other, home.locks(), clock, unfinished::add, (_, _) -> recordFiring()));
      for (int second = 0; second < 9; second++) {
        clock.advance(Duration.ofSeconds(1));
        servers.forEach(Scheduler::tick);
      }
      assertThat(unfinished).hasSize(1);
      for (int round = 0; round < 3; round++) {
        finishRuns();
        servers.get(1).tick();
        finishRuns();
        servers.get(0).tick();
      }
    }
    assertThat(fired).hasSize(2);
  }

  @Test
  void noScheduleStarvesWhenMoreAreDueThanCanRun() {
    open(Instant.parse("2025-01-01T00:00:00Z"));
    int count = Scheduler.MAX_CONCURRENT_FIRINGS + 20;
    registry.define(
        Definitions.NONE.withSchedules(
            IntStream.range(0, count).mapToObj(i -> schedule("s" + i, "every: '1s'")).toList()));
    Set<String> served = new HashSet<>();
    Scheduler server =
        new Scheduler(
            registry,
            home.locks(),
            clock,
            unfinished::add,
            (it, _) -> {
              served.add(it.id());
              return true;
            });

    pass(server, Duration.ofSeconds(1), Duration.ofSeconds(1));
    assertThat(served).hasSize(Scheduler.MAX_CONCURRENT_FIRINGS);
    pass(server, Duration.ofSeconds(1), Duration.ofSeconds(1));
    assertThat(served).hasSize(count);
  }

  @Test
  void firingsMissedWhileDownCollapseAndTheCountSurvivesRestarts() {
    open(Instant.parse("2025-01-01T00:00:00Z"));
    define("every: '1h', runs: 3");
    pass(server(), Duration.ofHours(1), Duration.ofMinutes(10));
    registry.close();
    clock.advance(Duration.ofHours(10));
    registry = Registry.open(home, clock);
    define("every: '1h', runs: 3, method: 'full'");

    pass(server(), Duration.ofHours(5), Duration.ofMinutes(10));

    assertThat(fired).containsExactly("01T01:00", "01T11:10", "01T12:00");
  }

  @Test
  void runningServerFollowsPausesChangesAndRemovals() {
    open(Instant.parse("2025-01-01T00:00:00Z"));
    define("every: '1h'");
    Scheduler server = server();
    Consumer<Integer> minutes =
        count -> pass(server, Duration.ofMinutes(count), Duration.ofMinutes(10));
    List<Scheduled> all = Scheduled.in(registry.definitions());
    minutes.accept(60);
    registry.schedules().setPaused(all, true, clock.instant());
    minutes.accept(150);
    registry.schedules().setPaused(all, false, clock.instant());
    minutes.accept(40);
    define("every: '20m'");
    minutes.accept(30);
    registry.define(Definitions.NONE);
    minutes.accept(60);

    assertThat(fired).containsExactly("01T01:00", "01T04:00", "01T04:30");
  }

  @Test
  void firingThatWasNotCarriedOutStaysOwed() {
    open(Instant.parse("2025-01-01T00:00:00Z"));
    define("at: '2025-01-01T00:10Z'");
    pass(
        new Scheduler(registry, home.locks(), clock, unfinished::add, (_, _) -> false),
        Duration.ofHours(1),
        Duration.ofMinutes(10));
    pass(server(), Duration.ofHours(1), Duration.ofMinutes(10));

    assertThat(fired).containsExactly("01T01:10");
  }

  @Test
  void firingMissedBeforeTheEndIsDroppedOnceTheEndHasPassed() {
    open(Instant.parse("2025-01-01T00:00:00Z"));
    define("every: '1h', end: '2025-01-01T05:00Z'");
    clock.advance(Duration.ofHours(4));
    pass(server(), Duration.ofHours(3), Duration.ofHours(1));
    assertThat(fired).isEmpty();
    assertThat(Agenda.of(registry, registry.definitions()).getFirst().next(clock.instant()))
        .isEmpty();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void scheduleFiresAgainAfterAClockThatRanAheadIsCorrected(boolean restartsServer) {
    open(Instant.parse("2026-01-01T00:00:00Z"));
    define("every: '1h'");
    Scheduler scheduler = server();
    pass(scheduler, Duration.ofHours(1), Duration.ofMinutes(10));

    clock.advance(Duration.ofDays(-364));
    pass(restartsServer ? server() : scheduler, Duration.ofMinutes(130), Duration.ofMinutes(10));
    assertThat(fired).containsExactly("01T01:00", "02T02:10", "02T03:10");
  }

  @Test
  void smallClockCorrectionRepeatsNoFiring() {
    open(Instant.parse("2025-01-01T00:00:00Z"));
    define("cron: '0 * * * *'");
    Scheduler scheduler = server();
    pass(scheduler, Duration.ofHours(1), Duration.ofMinutes(30));
    clock.advance(Duration.ofSeconds(-20));
    pass(scheduler, Duration.ofMinutes(1), Duration.ofSeconds(5));
    assertThat(fired).hasSize(1);
  }

  @Test
  void firingsOnOneConnectionLeaveCapacityForOthers() {
    open(Instant.parse("2025-01-01T00:00:00Z"));
    String dataset =
        "\"%s\": {\"connection\": \"%s\", \"table\": \"t\", \"schedules\": [{\"name\": \"s\","
            + " \"every\": \"%s\"}]}";
    String datasets =
        Stream.concat(
                IntStream.range(0, Scheduler.MAX_CONCURRENT_FIRINGS)
                    .mapToObj(index -> dataset.formatted("a.t" + index, "stalled", "1s")),
                Stream.of(dataset.formatted("b.t", "healthy", "2s")))
            .collect(Collectors.joining(", "));
    registry.define(Json.read("{\"datasets\": {" + datasets + "}}", Definitions.class));
    clock.advance(Duration.ofSeconds(2));
    server().tick();
    assertThat(unfinished).hasSize(Scheduler.MAX_FIRINGS_PER_CONNECTION + 1);
  }

  private void open(Instant now) {
    clock = new TestClock(now);
    home = Home.open(directory.resolve("home"));
    registry = Registry.open(home, clock);
  }

  private void define(String timing) {
    registry.define(Definitions.NONE.withSchedules(List.of(schedule("s", timing))));
  }

  private static Schedule schedule(String name, String timing) {
    String json =
        ("{name: '" + name + "', " + timing + "}")
            .replaceAll("(\\w+): ", "'$1': ")
            .replace('\'', '"');
    return Json.read(json, Schedule.class);
  }

  private Scheduler server() {
    return new Scheduler(registry, home.locks(), clock, unfinished::add, (_, _) -> recordFiring());
  }

  private boolean recordFiring() {
    return fired.add(brief(clock.instant()));
  }

  /** The day of the month and the time, in UTC. */
  private static String brief(Instant time) {
    return time.toString().substring(8, 16);
  }

  private void pass(Scheduler server, Duration time, Duration step) {
    for (long i = 0; i < time.dividedBy(step); i++) {
      clock.advance(step);
      server.tick();
      finishRuns();
    }
  }

  private void finishRuns() {
    while (!unfinished.isEmpty()) {
      unfinished.pop().run();
    }
  }
}
