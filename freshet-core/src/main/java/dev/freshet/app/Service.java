package dev.freshet.app;

import dev.freshet.Cancellation;
import dev.freshet.Daemons;
import dev.freshet.FreshetException;
import dev.freshet.definition.DatasetDefinition;
import dev.freshet.definition.DatasetName;
import dev.freshet.definition.Definitions;
import dev.freshet.definition.Method;
import dev.freshet.definition.Scheduled;
import dev.freshet.lock.Locks;
import dev.freshet.registry.RunReport;
import dev.freshet.registry.RunState;
import dev.freshet.run.Progress;
import dev.freshet.run.RunRefused;
import dev.freshet.schedule.Scheduler;
import dev.freshet.strategy.UpdateOptions;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a server does unasked: it fires schedules, watches for staleness and sends notifications.
 */
public final class Service implements AutoCloseable {
  private static final Duration TICK = Duration.ofMillis(250);
  private static final Duration SHORTEST_WATCH = Duration.ofSeconds(1);
  private static final Duration MAX_WATCH_INTERVAL = Duration.ofMinutes(1);

  private final Freshet freshet;
  private final Clock clock;
  private final Consumer<String> problems;
  private final Scheduler scheduler;
  private final Alerts alerts;
  private final Cancellation closing = new Cancellation();
  private final CountDownLatch closed = new CountDownLatch(1);
  private final List<CompletableFuture<Void>> chores = new ArrayList<>();
  private @Nullable Definitions watched;
  private List<DatasetName> watchedFailures = List.of();
  private Instant lastWatch = Instant.MIN;
  private Duration watchInterval = Duration.ZERO;

  private Service(Freshet freshet, Clock clock, Consumer<String> problems) {
    this.freshet = freshet;
    this.clock = clock;
    this.problems = problems;
    this.scheduler =
        new Scheduler(
            freshet.registry(), freshet.home().locks(), clock, Daemons.POOL, new UpdateJob());
    this.alerts = new Alerts(freshet, clock);
  }

  /** Writes its own failures to standard error. */
  public static Service start(Freshet freshet, Clock clock) {
    return start(freshet, clock, System.err::println);
  }

  /** Tells {@code problems} of failures that no run records, from any thread. */
  public static Service start(Freshet freshet, Clock clock, Consumer<String> problems) {
    Service service = new Service(freshet, clock, problems);
    service.every(TICK, "fire schedules", service::tick);
    service.every(SHORTEST_WATCH, "check for stale datasets", service::watch);
    service.every(
        SHORTEST_WATCH, "send notifications", () -> service.alerts.courier().deliver(problems));
    service.every(
        MAX_WATCH_INTERVAL, "maintain the home", () -> new Maintain(freshet).whenDue(problems));
    return service;
  }

  /**
   * Repeats a chore on a thread of its own, with a pause before each time. A failure is told once
   * while it lasts. Closing the service stops the chore's {@link Cancellation}.
   */
  private void every(Duration pause, String action, Runnable chore) {
    chores.add(
        CompletableFuture.runAsync(
            () -> {
              Optional<String> last = Optional.empty();
              while (staysOpenFor(pause)) {
                Optional<String> failure = closing.call(() -> attempt(action, chore));
                if (!failure.equals(last) && !closing.isStopped()) {
                  failure.ifPresent(problems);
                }
                last = failure;
              }
            },
            Daemons.POOL));
  }

  private boolean staysOpenFor(Duration time) {
    try {
      return !closed.await(time.toMillis(), TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  private static Optional<String> attempt(String action, Runnable work) {
    try {
      work.run();
      return Optional.empty();
    } catch (RuntimeException | OutOfMemoryError | StackOverflowError | LinkageError e) {
      return Optional.of("Cannot " + action + ": " + FreshetException.describe(e));
    }
  }

  private void tick() {
    if (!freshet.queue().isStopping()) {
      scheduler.tick();
    }
  }

  private final class UpdateJob implements Scheduler.Job {
    @Override
    public boolean run(Scheduled scheduled, Locks.Lock scheduleLock) {
      return fire(scheduled, scheduleLock);
    }

    @Override
    public boolean shouldDefer(Scheduled scheduled) {
      return new ScheduleClaims(freshet, scheduled, () -> {}).excludesAllTargets();
    }
  }

  /** A firing stays owed if the queue refuses its run, or the server's stop cuts that short. */
  private boolean fire(Scheduled scheduled, Locks.Lock scheduleLock) {
    String owner = scheduled.owner();
    Progress progress =
        new Progress() {
          @Override
          public void warn(String problem) {
            problems.accept(problem);
          }
        };
    try (ScheduleClaims claims = new ScheduleClaims(freshet, scheduled, scheduleLock)) {
      RunReport report =
          new Updates(freshet, "schedule " + scheduled.schedule().name(), progress, claims)
              .update(
                  owner == null ? List.of() : List.of(owner),
                  owner == null,
                  createOptions(scheduled.schedule().method()));
      return !freshet.queue().isStopping()
          || report.datasets().stream().noneMatch(it -> it.state() == RunState.CANCELLED);
    } catch (RunRefused e) {
      return false;
    } catch (RuntimeException e) {
      problems.accept(
          "Cannot fire schedule " + scheduled.id() + ": " + FreshetException.describe(e));
      return true;
    }
  }

  private static UpdateOptions createOptions(@Nullable Method method) {
    UpdateOptions options = new UpdateOptions(method, null, null, false, false);
    return method == Method.FULL ? options.withScheduledFull() : options;
  }

  /** Checks at intervals, and when the definitions or the set of failed datasets change. */
  @SuppressWarnings("ReferenceEquality")
  private void watch() {
    Definitions definitions = freshet.definitions();
    List<DatasetName> failures = freshet.registry().runs().listFailedDatasets();
    Instant now = clock.instant();
    if (definitions == watched
        && failures.equals(watchedFailures)
        && Duration.between(lastWatch, now).abs().compareTo(watchInterval) < 0) {
      return;
    }
    alerts.examineAging(definitions);
    watched = definitions;
    watchedFailures = failures;
    lastWatch = now;
    watchInterval = computeWatchInterval(definitions);
  }

  /** A tenth of the shortest {@code stale_after} or {@code every}, and at most a minute. */
  private static Duration computeWatchInterval(Definitions definitions) {
    return Stream.concat(
            definitions.datasets().values().stream().map(DatasetDefinition::stalePeriod),
            Scheduled.in(definitions).stream().map(scheduled -> scheduled.schedule().every()))
        .flatMap(Stream::ofNullable)
        .map(period -> period.duration().dividedBy(10))
        .reduce(MAX_WATCH_INTERVAL, BinaryOperator.minBy(Comparator.naturalOrder()));
  }

  /**
   * Returns when all its work has ended. It cancels the runs that are left, so to give them time
   * call {@link Freshet#stopRuns} first.
   */
  @Override
  public void close() {
    closing.stop("the server is stopping");
    closed.countDown();
    freshet.stopRuns(Duration.ZERO);
    chores.forEach(CompletableFuture::join);
    scheduler.awaitIdle();
  }
}
