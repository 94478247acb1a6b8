package dev.freshet.run;

import dev.freshet.Cancellation;
import dev.freshet.FreshetException;
import dev.freshet.definition.DatasetName;
import dev.freshet.lock.Locks;
import dev.freshet.source.WaitPolicy;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One run's standing in the queue. The run gives up its place while all that it does is wait, and
 * gets one back ahead of younger runs.
 *
 * <p>Work acquires resources in this order, so that runs cannot deadlock: dataset locks in order of
 * name, the engine permit or a connection permit, a run slot, read permits, a source snapshot.
 */
final class Ticket {
  private final long run;
  private final SharedPermits permits;
  private final DatasetWaits waits = new DatasetWaits();
  private final Object slotRequest = new Object();
  private final Cancellation cancellation = new Cancellation();
  private final Map<DatasetName, LiveProgress> live = new ConcurrentSkipListMap<>();
  private volatile boolean started;
  private Locks.@Nullable Lock place;
  private int working;
  private int waiting;

  Ticket(long run, SharedPermits permits) {
    this.run = run;
    this.permits = permits;
  }

  SharedPermits getPermits() {
    return permits;
  }

  DatasetWaits getWaits() {
    return waits;
  }

  long run() {
    return run;
  }

  Cancellation cancellation() {
    return cancellation;
  }

  boolean hasStarted() {
    return started;
  }

  /** Waits for the run's first turn. False if it was cancelled instead. */
  boolean start() {
    try {
      work().close();
      started = true;
    } catch (FreshetException e) {
      cancellation.stop(FreshetException.describe(e));
    }
    return started;
  }

  /** Keeps a place for the run until closed, after waiting for one if it gave its own up. */
  Locks.Lock work() {
    cancellation.check();
    // The ticket's own monitor stays free during the wait, because resumeWork() must not block.
    synchronized (slotRequest) {
      if (!tryUseHeldSlot()) {
        useSlot(await(onWait -> permits.getRunSlots().enter(run, onWait)));
      }
    }
    return () -> count(-1, 0);
  }

  /** Like {@link #work}, but exceeds the number of run slots instead of waiting for one. */
  Locks.Lock resumeWork() {
    useSlot(permits.getRunSlots().forceEnter());
    return () -> count(-1, 0);
  }

  private synchronized boolean tryUseHeldSlot() {
    if (place != null) {
      working++;
    }
    return place != null;
  }

  private synchronized void useSlot(Locks.Lock slot) {
    giveUpPlace();
    place = slot;
    working++;
  }

  /** Takes something, and from the moment that this calls its argument, counts as waiting. */
  <T> T await(Function<Runnable, T> take) {
    return await(cancellation, List.of(), "", take);
  }

  /**
   * Calls {@code acquire} under {@code scope}. From the moment that it calls its argument until it
   * returns, {@code datasets} are waiting for {@code description}.
   */
  <T> T await(
      Cancellation scope,
      List<DatasetName> datasets,
      String description,
      Function<Runnable, T> acquire) {
    scope.check();
    List<WaitPolicy.Wait> begun = new ArrayList<>();
    try {
      return scope.call(() -> acquire.apply(() -> begun.add(beginWait(datasets, description))));
    } finally {
      begun.forEach(WaitPolicy.Wait::close);
    }
  }

  /** Shows {@code datasets} as waiting, and frees the run slot while none of the run is working. */
  WaitPolicy.Wait beginWait(List<DatasetName> datasets, String description) {
    WaitPolicy.Wait shown = waits.add(datasets, description);
    count(0, 1);
    return () -> {
      count(0, -1);
      shown.close();
    };
  }

  /** Whether one of {@code datasets} is waiting, and none of them is being updated. */
  boolean isBlocked(Set<DatasetName> datasets) {
    Set<DatasetName> blocked = waits.getDescriptions().keySet();
    return blocked.stream().anyMatch(datasets::contains)
        && live.values().stream()
            .filter(progress -> progress.state() == LiveProgress.State.RUNNING)
            .map(LiveProgress::name)
            .filter(datasets::contains)
            .allMatch(blocked::contains);
  }

  /** For one read of a source. Those of all runs have one memory budget between them. */
  Locks.Lock shareOfEngine() {
    return cancellation.call(() -> permits.getReadPermits().enter(() -> {}));
  }

  private synchronized void count(int moreWorking, int moreWaiting) {
    working += moreWorking;
    waiting += moreWaiting;
    if (working == 0 && waiting > 0) {
      giveUpPlace();
    }
  }

  synchronized void giveUpPlace() {
    if (place != null) {
      place.close();
      place = null;
    }
  }

  void showWaiting(DatasetName name) {
    live.put(name, new LiveProgress(name, LiveProgress.State.WAITING, 0, 0));
  }

  void showRunning(DatasetName name, long expected) {
    live.put(name, new LiveProgress(name, LiveProgress.State.RUNNING, 0, expected));
  }

  void showRead(DatasetName name, long rows) {
    live.computeIfPresent(
        name,
        (same, old) ->
            new LiveProgress(name, old.state(), old.rowsRead() + rows, old.rowsExpected()));
  }

  void showFinished(DatasetName name) {
    live.remove(name);
  }

  /** In order of name. */
  List<LiveProgress> progress() {
    return List.copyOf(live.values());
  }
}
