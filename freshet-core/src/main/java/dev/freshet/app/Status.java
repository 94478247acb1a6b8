package dev.freshet.app;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.freshet.definition.Dataset;
import dev.freshet.definition.DatasetName;
import dev.freshet.definition.Definitions;
import dev.freshet.definition.StaleAfter;
import dev.freshet.registry.RunLog;
import dev.freshet.registry.RunState;
import dev.freshet.store.Damage;
import dev.freshet.store.RecordedCorruption;
import java.time.Clock;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What is stale, failing, running and next, told without contacting a source. */
public final class Status {
  /** The first that applies. */
  public enum State {
    FAILED,
    STALE,
    NOT_LOADED,
    OK
  }

  /**
   * One dataset.
   *
   * @param stale true also where it has failed as well
   * @param reason why it has failed or is stale
   * @param freshAsOf when it was last known to be up to date
   * @param running whether a run of any process has taken it up
   * @param waitingFor what that run is waiting for, such as a lock at the source
   */
  public record Health(
      DatasetName name,
      State state,
      boolean stale,
      @Nullable String reason,
      @Nullable Instant freshAsOf,
      @Nullable StaleAfter staleAfter,
      boolean running,
      @Nullable String waitingFor,
      @Nullable Instant nextUpdate) {
    public boolean needsAttention() {
      return state == State.FAILED || state == State.STALE;
    }
  }

  /**
   * A home at one moment.
   *
   * @param running the runs that are queued or running, oldest first
   * @param next the schedules that will fire again, the soonest first
   * @param undelivered why notifications are waiting
   */
  public record Report(
      Instant time,
      List<Health> datasets,
      List<RunLog.Run> running,
      List<Schedules.Info> next,
      List<String> undelivered) {
    /** Whether no dataset has failed or is stale. */
    @JsonProperty
    public boolean ok() {
      return datasets.stream().noneMatch(Health::needsAttention);
    }
  }

  private final Freshet freshet;
  private final Clock clock;

  public Status(Freshet freshet) {
    this(freshet, Clock.systemUTC());
  }

  public Status(Freshet freshet, Clock clock) {
    this.freshet = freshet;
    this.clock = clock;
  }

  public Report report() {
    Guard guard = freshet.guard();
    Definitions definitions = guard.all();
    Instant now = clock.instant();
    RunLog runs = freshet.registry().runs();
    List<RunLog.Run> running = runs.unfinished();
    Set<DatasetName> underWay = runs.underWay();
    Set<DatasetName> moving = new HashSet<>(underWay);
    running.forEach(
        run -> {
          moving.addAll(run.asked());
          run.datasets().forEach(report -> moving.add(report.name()));
        });
    // These are behind by design, or only until a run that is under way reaches them.
    Predicate<DatasetName> excused =
        name ->
            !definitions.dataset(name).definition().followsInputs()
                || moving.contains(name)
                || freshet.lineage(definitions).inputs(name).stream().anyMatch(moving::contains);
    Staleness staleness = new Staleness(freshet, definitions, now, excused);
    NextUpdates next = new NextUpdates(freshet, definitions, now);
    Map<DatasetName, String> waits = runs.getSignals().getWaits();
    Map<String, Damage> corruption = RecordedCorruption.findByDataset(freshet.store());
    return new Report(
        now,
        guard.visible().allDatasets().stream()
            .map(
                it ->
                    health(
                        guard,
                        it,
                        staleness,
                        underWay.contains(it.name()),
                        waits.get(it.name()),
                        corruption.get(it.name().key()),
                        next))
            .toList(),
        running.stream().flatMap(run -> guard.shown(run).stream()).toList(),
        new Schedules(freshet, clock).list(1).stream().filter(it -> !it.next().isEmpty()).toList(),
        guard.isAdmin() ? new Alerts(freshet, clock).courier().problems() : List.of());
  }

  private String describeCorruption(Damage damage) {
    return "Verification failed: %s. To verify a restored file, run: freshet maintain"
        .formatted(freshet.addRemediation(damage).getMessage());
  }

  private Health health(
      Guard guard,
      Dataset dataset,
      Staleness staleness,
      boolean running,
      @Nullable String waitingFor,
      @Nullable Damage corruption,
      NextUpdates next) {
    DatasetName name = dataset.name();
    Optional<String> failure =
        freshet
            .registry()
            .runs()
            .last(name)
            .map(RunLog.Result::report)
            .filter(it -> it.state() == RunState.FAILED)
            .map(it -> Objects.requireNonNullElse(it.message(), "Cannot update " + name))
            .or(() -> Optional.ofNullable(corruption).map(this::describeCorruption));
    Optional<String> stale = staleness.reason(name);
    Optional<Instant> asOf = staleness.freshAsOf(name);
    State state =
        failure.isPresent()
            ? State.FAILED
            : stale.isPresent() ? State.STALE : asOf.isEmpty() ? State.NOT_LOADED : State.OK;
    return new Health(
        name,
        state,
        stale.isPresent(),
        guard.shown(name, failure.or(() -> stale).orElse(null)),
        asOf.orElse(null),
        dataset.definition().staleAfter(),
        running || waitingFor != null,
        waitingFor == null || guard.seesThrough(name) ? waitingFor : "its source or another update",
        next.of(name).orElse(null));
  }
}
