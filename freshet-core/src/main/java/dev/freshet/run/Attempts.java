package dev.freshet.run;

import dev.freshet.Cancellation;
import dev.freshet.FreshetException;
import dev.freshet.definition.Dataset;
import dev.freshet.definition.DatasetDefinition;
import dev.freshet.definition.DatasetName;
import dev.freshet.definition.Period;
import dev.freshet.project.SourceReader;
import dev.freshet.source.PassingFault;
import dev.freshet.source.Snapshot;
import dev.freshet.source.WaitPolicy;
import dev.freshet.store.Draft;
import dev.freshet.strategy.Outcome;
import dev.freshet.strategy.SourceDataset;
import dev.freshet.strategy.UpdateOptions;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** Tries a run's updates: each in its turn, within its timeout, and again after a passing fault. */
final class Attempts {
  private static final long LONGEST_PAUSE_SECONDS = 60;

  private final Runner.Parts parts;
  private final Ticket ticket;
  private final Ledger ledger;
  private final UpdateOptions options;
  private final boolean isLoad;
  private final CorruptionRecovery recovery;
  private final Map<DatasetName, Integer> retries = new ConcurrentHashMap<>();
  private final Set<DatasetName> givenRoom = ConcurrentHashMap.newKeySet();
  private final Set<DatasetName> postponed = ConcurrentHashMap.newKeySet();

  /** The retry limit of each dataset that has succeeded, but is repeated with its group. */
  private final Map<DatasetName, Integer> repeated = new ConcurrentHashMap<>();

  Attempts(Runner.Parts parts, Ticket ticket, Ledger ledger, Request request) {
    this.options = request.options();
    this.isLoad = request.arrival() != null;
    this.recovery = new CorruptionRecovery(parts, request);
    this.parts = parts;
    this.ticket = ticket;
    this.ledger = ledger;
  }

  /** Gives all the datasets to {@code round}, and then after a pause those to be tried again. */
  void inRounds(List<Dataset> datasets, Consumer<List<Dataset>> round) {
    List<Dataset> due = datasets;
    for (long pause = 1; !due.isEmpty(); pause = Math.min(2 * pause, LONGEST_PAUSE_SECONDS)) {
      round.accept(due);
      due = due.stream().filter(dataset -> postponed.contains(dataset.name())).toList();
      due.forEach(dataset -> postponed.remove(dataset.name()));
      if (!due.isEmpty()) {
        try (var _ = ticket.beginWait(due.stream().map(Dataset::name).toList(), "a retry")) {
          ticket.cancellation().sleep(Duration.ofSeconds(pause));
        }
      }
    }
  }

  /**
   * If a dataset of {@code group} is to be retried, adds those that have succeeded to the next
   * round, so that all end with the rows of one snapshot. Returns whether there is such a round.
   */
  boolean retryTogether(List<DatasetName> group) {
    if (group.stream().noneMatch(postponed::contains)) {
      return false;
    }
    int retryLimit = group.stream().mapToInt(this::getRetryLimit).max().orElseThrow();
    for (DatasetName name : group) {
      if (ledger.hasSucceeded(name) && postponed.add(name)) {
        repeated.put(name, retryLimit);
        ledger.postponeWithReason(
            name, "Will be read again, in the snapshot of its folder's retry");
      }
    }
    return true;
  }

  private int getRetryLimit(DatasetName name) {
    return repeated.getOrDefault(name, parts.definitions().dataset(name).definition().retryLimit());
  }

  /** Updates a dataset that needs no snapshot from the run. {@code use} has its draft. */
  void alone(Dataset dataset, Consumer<Draft> use) {
    DatasetName name = dataset.name();
    inRounds(
        List.of(dataset),
        same -> {
          try (Draft draft = draft(name)) {
            use.accept(draft);
          } catch (RuntimeException e) {
            failed(name, e, 0);
          }
        });
  }

  /** Waits for the dataset's lock. */
  Draft draft(DatasetName name) {
    BiFunction<DatasetName, Runnable, Draft> start =
        recovery.canDiscardUnreadable(name) ? parts.store()::draftToMend : parts.store()::draft;
    Draft draft =
        ticket.await(
            ticket.cancellation(),
            List.of(name),
            "another update of " + name,
            onWait ->
                start.apply(
                    name,
                    () -> {
                      onWait.run();
                      ledger.waiting(name);
                    }));
    try {
      // A load runs with a definition that is not saved yet.
      if (!isLoad) {
        DefinitionChanges.requireUnchanged(
            parts.definitions(), parts.savedDefinitions().get(), name);
      }
      return draft;
    } catch (RuntimeException e) {
      draft.close();
      throw e;
    }
  }

  /** A snapshot that is open, with the permits to read it. */
  record OpenSnapshot(
      Snapshot snapshot, int parallelism, Cancellation scope, Duration connectTime) {}

  /**
   * Opens one snapshot of {@code sources}, which share a connection, within the shortest of their
   * timeouts, and passes it to {@code action}.
   */
  void readSnapshot(
      List<SourceDataset> sources, int maxParallelism, Consumer<OpenSnapshot> action) {
    List<DatasetName> names = sources.stream().map(source -> source.dataset().name()).toList();

    Optional<Period> shortest =
        names.stream()
            .flatMap(name -> timeout(name).stream())
            .min(Comparator.comparing(Period::duration));
    Cancellation scope = ticket.cancellation().part();
    AttemptTimer timer = new AttemptTimer(Duration.ZERO);
    try (ReadLease lease = createLease(names, scope);
        Snapshot snapshot =
            within(
                createLimit(scope, shortest, timer),
                () -> openSnapshot(names, sources, lease, maxParallelism, timer))) {
      action.accept(new OpenSnapshot(snapshot, lease.getParallelism(), scope, timer.getElapsed()));
    }
  }

  private ReadLease createLease(List<DatasetName> names, Cancellation scope) {
    return new ReadLease(ticket, names, scope, description -> ledger.logWait(names, description));
  }

  private Snapshot openSnapshot(
      List<DatasetName> names,
      List<SourceDataset> sources,
      ReadLease lease,
      int maxParallelism,
      AttemptTimer timer) {
    List<DatasetDefinition> definitions =
        sources.stream().map(source -> source.dataset().definition()).toList();
    String connection = Objects.requireNonNull(definitions.getFirst().connection());
    lease.acquireConnectionPermit(connection, sources.getFirst().connection().connectionLimit());
    timer.runPaused(() -> lease.acquireReadPermits(maxParallelism));
    names.forEach(ledger::connecting);
    return parts
        .sources()
        .apply(connection)
        .snapshot(
            sources.stream().map(source -> source.relation(options.table())).toList(),
            WaitPolicy.of(definitions, lease));
  }

  /** Runs an update that reads {@code open}. */
  void read(DatasetName name, Draft draft, OpenSnapshot open, Supplier<Outcome> update) {
    attempt(
        name,
        draft,
        open.scope(),
        new AttemptTimer(open.connectTime()),
        () -> {
          ledger.recordReplicaLag(name, open.snapshot().getReplicaLag());
          return update.get();
        });
  }

  /** Runs an update that takes the whole engine. */
  void compute(DatasetName name, Draft draft, Supplier<Outcome> update) {
    computeWithSources(name, draft, _ -> update.get());
  }

  /** Runs an update that holds the engine permit, except while its {@link SourceReader} reads. */
  void computeWithSources(DatasetName name, Draft draft, Function<SourceReader, Outcome> update) {
    try (EngineLease engine = new EngineLease(ticket)) {
      engine.acquire();
      List<DatasetName> names = List.of(name);
      Cancellation scope = ticket.cancellation().part();
      AttemptTimer timer = new AttemptTimer(Duration.ZERO);
      SourceReader reader =
          (source, layerUpdate) -> {
            engine.release();
            Outcome outcome;
            try (ReadLease lease = createLease(names, scope);
                Snapshot snapshot = openSnapshot(names, List.of(source), lease, 1, timer)) {

              ledger.recordReplicaLag(name, snapshot.getReplicaLag());
              outcome = layerUpdate.apply(snapshot);
            }
            timer.runPaused(engine::acquire);
            return outcome;
          };
      attempt(name, draft, scope, timer, () -> update.apply(reader));
    }
  }

  private void attempt(
      DatasetName name,
      Draft draft,
      Cancellation scope,
      AttemptTimer timer,
      Supplier<Outcome> update) {
    Cancellation limit = createLimit(scope, timeout(name), timer);
    draft.beforeCommit(limit::seal);
    ledger.started(name);
    long start = System.nanoTime();
    Outcome outcome;
    try {
      outcome = within(limit, update);
    } catch (RuntimeException | OutOfMemoryError | StackOverflowError | LinkageError e) {
      failed(name, e, secondsSince(start));
      return;
    }
    repeated.remove(name);
    ledger.succeed(name, draft.base(), outcome, secondsSince(start));
  }

  /** Records a failure, unless the run was cancelled or the dataset is to be tried again. */
  void failed(DatasetName name, Throwable cause, double seconds) {
    if ((ledger.hasResult(name) && !repeated.containsKey(name)) || postponed.contains(name)) {
      // Tidying up has failed, which does not change what became of the dataset.
      ledger.progress().failed(name, cause);
      return;
    }
    int limit = getRetryLimit(name);
    PassingFault fault = ExceptionUtils.throwableOfType(cause, PassingFault.class);
    if (ticket.cancellation().isStopped()) {
      ledger.cancel(name, seconds);
    } else if (cause instanceof DefinitionChanges.Redefined) {
      repeated.remove(name);
      ledger.cancel(name, seconds, FreshetException.describe(cause));
    } else if (cause instanceof Stopped && ReadLease.PREEMPTED.equals(cause.getMessage())) {
      postponed.add(name);
      ledger.postponeWithReason(name, "Will start again, because " + ReadLease.PREEMPTED);
    } else if (parts.engine().makesRoomAfter(cause) && givenRoom.add(name)) {
      postponed.add(name);
      ledger.postponeWithReason(name, "Ran out of memory, and will be tried again with more");
    } else if (fault != null && retries.getOrDefault(name, 0) < limit) {
      postponed.add(name);
      ledger.postpone(name, fault, retries.merge(name, 1, Integer::sum), limit);
    } else {
      repeated.remove(name);
      // Other causes may quote rows.
      ledger.fail(
          name,
          recovery.explainFailure(name, cause),
          seconds,
          cause instanceof Stopped || cause instanceof PassingFault);
    }
  }

  private Optional<Period> timeout(DatasetName name) {
    return Optional.ofNullable(parts.definitions().dataset(name).definition().timeout());
  }

  private static Cancellation createLimit(
      Cancellation scope, Optional<Period> timeout, AttemptTimer timer) {
    return timeout
        .map(
            period ->
                scope.part(
                    () -> timer.getElapsed().compareTo(period.duration()) >= 0,
                    "it took longer than its timeout of %s. Raise \"timeout\" in its definition"
                        .formatted(period)))
        .orElseGet(scope::part);
  }

  /** Work that is stopped fails in many ways, none of which is the cause. */
  private static <T> T within(Cancellation limit, Supplier<T> work) {
    try {
      return limit.call(work);
    } catch (RuntimeException e) {
      throw limit.reason().<RuntimeException>map(Stopped::new).orElse(e);
    }
  }

  private static double secondsSince(long start) {
    return Math.round((System.nanoTime() - start) / 1e6) / 1e3;
  }

  private static final class Stopped extends FreshetException {
    private static final long serialVersionUID = 1;

    Stopped(String reason) {
      super(reason);
    }
  }
}
