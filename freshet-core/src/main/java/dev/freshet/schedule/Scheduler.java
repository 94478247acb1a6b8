package dev.freshet.schedule;

import dev.freshet.definition.Definitions;
import dev.freshet.definition.Names;
import dev.freshet.definition.Scheduled;
import dev.freshet.lock.Locks;
import dev.freshet.registry.Registry;
import dev.freshet.registry.ScheduleStates.State;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/**
 * Fires what is due, each time that it is asked to {@link #tick}. A firing holds its schedule's
 * lock until its {@link Job} releases it or returns. Until then, no process fires that schedule
 * again.
 */
public final class Scheduler {
  /** Carries out a firing. */
  @FunctionalInterface
  public interface Job {
    /**
     * Returns when its run has ended: false if the firing is still owed. Closing {@code
     * scheduleLock} before that allows the next firing.
     */
    boolean run(Scheduled scheduled, Locks.Lock scheduleLock);

    /** Returns whether a due firing must be deferred. The caller holds the schedule's lock. */
    default boolean shouldDefer(Scheduled scheduled) {
      return false;
    }
  }

  /** Leaves most of the run queue to people. The firings beyond it stay due. */
  public static final int MAX_CONCURRENT_FIRINGS = 100;

  /** Keeps the firings that queue for one stalled source from delaying those of other sources. */
  static final int MAX_FIRINGS_PER_CONNECTION = 20;

  private record Due(Instant time, Agenda.Entry entry) {}

  /** The locks of one firing. {@code scheduleLock} may be closed early, and more than once. */
  private record FiringLocks(Locks.Lock scheduleLock, Optional<Semaphore> connectionPermits)
      implements Locks.Lock {
    @Override
    public void close() {
      connectionPermits.ifPresent(Semaphore::release);
      scheduleLock.close();
    }
  }

  private final Registry registry;
  private final Locks locks;
  private final Clock clock;
  private final Executor threads;
  private final Job job;
  private final Semaphore room = new Semaphore(MAX_CONCURRENT_FIRINGS);
  private final Queue<Due> coming = new PriorityQueue<>(Comparator.comparing(Due::time));
  private final Map<String, Semaphore> connectionPermits = new HashMap<>();
  private @Nullable Definitions known;
  private Instant lastTick = Instant.MIN;

  public Scheduler(Registry registry, Locks locks, Clock clock, Executor threads, Job job) {
    this.registry = registry;
    this.locks = locks;
    this.clock = clock;
    this.threads = threads;
    this.job = job;
  }

  /** Starts what is due, the longest overdue first. With nothing due it costs one small query. */
  @SuppressWarnings("ReferenceEquality")
  public synchronized void tick() {
    Instant now = clock.instant();
    if (now.isBefore(lastTick)) {
      known = null;
    }
    lastTick = now;
    Definitions definitions = registry.definitions();
    if (definitions != known) {
      registry.clampFutureTimes(now);
      coming.clear();
      Agenda.of(registry, definitions).forEach(entry -> expect(entry, now));
    }
    // After a failure half-way, the next tick reads all again.
    known = null;
    List<Due> busy = new ArrayList<>();
    while (room.availablePermits() > 0
        && !coming.isEmpty()
        && !coming.element().time().isAfter(now)) {
      Due due = coming.remove();
      tryAcquireFiring(due.entry().scheduled(), definitions)
          .ifPresentOrElse(lock -> fire(due.entry(), lock, now), () -> busy.add(due));
    }
    coming.addAll(busy);
    known = definitions;
  }

  /** Waits for the runs of all firings to end. */
  public synchronized void awaitIdle() {
    room.acquireUninterruptibly(MAX_CONCURRENT_FIRINGS);
    room.release(MAX_CONCURRENT_FIRINGS);
  }

  /** Takes the schedule's lock and, if it is a source dataset's, a permit of that connection. */
  private Optional<FiringLocks> tryAcquireFiring(Scheduled scheduled, Definitions definitions) {
    Optional<Semaphore> permits =
        Optional.ofNullable(scheduled.owner())
            .flatMap(definitions::findDataset)
            .map(dataset -> definitions.readBy(dataset.name()).connection())
            .map(
                connection ->
                    connectionPermits.computeIfAbsent(
                        Names.key(connection), _ -> new Semaphore(MAX_FIRINGS_PER_CONNECTION)));
    if (permits.filter(semaphore -> semaphore.availablePermits() == 0).isPresent()) {
      return Optional.empty();
    }
    Optional<Locks.Lock> scheduleLock = locks.tryAcquire("schedule " + scheduled.key());
    if (scheduleLock.isEmpty()) {
      return Optional.empty();
    }
    boolean deferred = true;
    try {
      deferred = job.shouldDefer(scheduled);
    } finally {
      if (deferred) {
        scheduleLock.get().close();
      }
    }
    if (deferred) {
      return Optional.empty();
    }
    permits.ifPresent(Semaphore::acquireUninterruptibly);
    return Optional.of(new FiringLocks(scheduleLock.get(), permits));
  }

  private void expect(Agenda.Entry entry, Instant now) {
    entry.next(now).ifPresent(time -> coming.add(new Due(time, entry)));
  }

  /** Another server may have fired it since its state was read. */
  private void fire(Agenda.Entry entry, FiringLocks lock, Instant now) {
    Scheduled scheduled = entry.scheduled();
    boolean handedOver = false;
    try {
      Optional<State> found = registry.schedules().of(scheduled);
      if (found.isEmpty()) {
        return;
      }
      State before = found.get();
      State after = before.afterFiring(now);
      boolean fires =
          entry.timetable().next(before, now).filter(time -> !time.isAfter(now)).isPresent()
              && registry.schedules().replace(scheduled, before, after);
      expect(new Agenda.Entry(scheduled, entry.timetable(), fires ? after : before), now);
      if (fires) {
        room.acquireUninterruptibly();
        handedOver = true;
        threads.execute(() -> run(scheduled, before, lock));
      }
    } finally {
      if (!handedOver) {
        lock.close();
      }
    }
  }

  private void run(Scheduled scheduled, State before, FiringLocks lock) {
    try (lock) {
      if (!job.run(scheduled, lock.scheduleLock())) {
        registry.schedules().revertFiring(scheduled, before);
      }
    } finally {
      room.release();
    }
  }
}
