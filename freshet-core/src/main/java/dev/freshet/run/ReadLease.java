package dev.freshet.run;

import dev.freshet.Cancellation;
import dev.freshet.definition.DatasetName;
import dev.freshet.lock.Line;
import dev.freshet.lock.Locks;
import dev.freshet.source.WaitPolicy;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The local permits of one source snapshot. They are acquired before the snapshot opens, so that no
 * source holds locks or old row versions for work that is only queued.
 *
 * <p>While the snapshot waits on its source, the run slot and the read permits are released. When
 * the wait ends they are taken back without blocking, beyond their limits if necessary. To bound
 * memory, a read that would exceed {@link #MAX_EXCESS_READS} is preempted instead: it is stopped,
 * and starts again with a new snapshot.
 */
final class ReadLease implements WaitPolicy.Listener, AutoCloseable {
  /** The cancellation reason of a preempted read. */
  static final String PREEMPTED = "too many reads resumed at once";

  static final int MAX_EXCESS_READS = 2 * RunQueue.READS_AT_ONCE;

  private final Ticket ticket;
  private final Line readPermits;
  private final List<DatasetName> datasets;
  private final Cancellation scope;
  private final Consumer<String> onWait;
  private final List<Locks.Lock> releasable = new ArrayList<>();
  private Locks.@Nullable Lock connectionPermit;
  private int parallelism;
  private int waitCount;
  private boolean closed;

  /**
   * Acquires nothing yet.
   *
   * @param scope stopped to preempt the read
   * @param onWait receives the description of each wait on the source
   */
  ReadLease(
      Ticket ticket, List<DatasetName> datasets, Cancellation scope, Consumer<String> onWait) {
    this.ticket = ticket;
    this.readPermits = ticket.getPermits().getReadPermits();
    this.datasets = datasets;
    this.scope = scope;
    this.onWait = onWait;
  }

  /** Waits for one of the connection's permits, until the thread's cancellation stops. */
  void acquireConnectionPermit(String connection, int maxConnections) {
    connectionPermit =
        ticket.await(
            Cancellation.current(),
            datasets,
            "a free connection to " + connection,
            ticket.getPermits().getConnectionPermits(connection, maxConnections)::enter);
  }

  /** Waits for a run slot and one read permit, then adds free ones up to {@code maxParallelism}. */
  void acquireReadPermits(int maxParallelism) {
    releasable.add(ticket.work());
    Optional<Locks.Lock> permit = Optional.of(ticket.shareOfEngine());
    while (permit.isPresent()) {
      releasable.add(permit.get());
      permit = ++parallelism < maxParallelism ? readPermits.tryEnter() : Optional.empty();
    }
  }

  /** How many datasets may read the snapshot at once. */
  int getParallelism() {
    return parallelism;
  }

  @Override
  public synchronized WaitPolicy.Wait beginWait(String description) {
    WaitPolicy.Wait wait = ticket.beginWait(datasets, description);
    onWait.accept(description);
    waitCount++;
    releasePermits();
    return () -> endWait(wait);
  }

  private synchronized void endWait(WaitPolicy.Wait wait) {
    if (--waitCount == 0 && !closed) {
      readPermits
          .tryForceEnter(MAX_EXCESS_READS)
          .ifPresentOrElse(this::resume, () -> scope.stop(PREEMPTED));
    }
    wait.close();
  }

  private void resume(Locks.Lock firstPermit) {
    releasable.add(firstPermit);
    for (int count = 1; count < parallelism; count++) {
      releasable.add(readPermits.forceEnter());
    }
    releasable.add(ticket.resumeWork());
  }

  private void releasePermits() {
    releasable.forEach(Locks.Lock::close);
    releasable.clear();
  }

  @Override
  public synchronized void close() {
    closed = true;
    releasePermits();
    if (connectionPermit != null) {
      connectionPermit.close();
    }
  }
}
