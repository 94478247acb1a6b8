package dev.freshet.run;

import dev.freshet.Cancellation;
import dev.freshet.Daemons;
import dev.freshet.FreshetException;
import dev.freshet.definition.DatasetName;
import dev.freshet.registry.RunLog;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The runs of one process. A few work at once, and the others wait in order of arrival. It also
 * shares out the engine, and hears of cancellations from other processes.
 */
public final class RunQueue {
  public static final int RUNS_AT_ONCE = 4;

  /** The most runs that may be unfinished, be they working or waiting. */
  public static final int LONGEST = 500;

  /** Small tables spend their time waiting, so even a small machine takes several at once. */
  static final int READS_AT_ONCE = Math.max(4, Runtime.getRuntime().availableProcessors());

  private static final Duration POLL = Duration.ofMillis(200);
  private static final String STOPPING = "the server is stopping";

  private final RunLog log;
  private final int longest;
  private final SharedPermits permits = new SharedPermits();
  private final Map<Long, Ticket> tickets = new ConcurrentHashMap<>();
  private volatile @Nullable String stopReason;
  private boolean listening;

  public RunQueue(RunLog log, int longest) {
    this.log = log;
    this.longest = longest;
  }

  /** Gives a request its id. The caller must {@link #leave}. */
  synchronized Ticket join(Request request) {
    if (stopReason != null) {
      throw new RunRefused(stopReason);
    } else if (tickets.size() >= longest) {
      throw new RunRefused("the queue is full, with " + longest + " runs");
    }
    Set<DatasetName> asked = request.asked();
    long run = log.begin(request.text(), request.origin(), asked, request.recipe());
    Ticket ticket = new Ticket(run, permits);
    asked.forEach(ticket::showWaiting);
    tickets.put(run, ticket);
    if (!listening) {
      listening = true;
      Daemons.POOL.execute(this::listen);
    }
    return ticket;
  }

  void leave(Ticket ticket) {
    ticket.giveUpPlace();
    tickets.remove(ticket.run());
  }

  /** Empty unless the run is this process's, and unfinished. */
  public Optional<List<LiveProgress>> progress(long run) {
    return Optional.ofNullable(tickets.get(run)).map(Ticket::progress);
  }

  public boolean isStopping() {
    return stopReason != null;
  }

  /**
   * Takes no more runs and cancels the queued ones. Those that have started get {@code grace} to
   * finish, and are then cancelled. Returns when all have ended.
   */
  public void stop(Duration grace) {
    stop(grace, STOPPING);
  }

  /** Like {@link #stop(Duration)}, with the {@code reason} that the run log shows. */
  public void stop(Duration grace, String reason) {
    Consumer<Ticket> cancelTicket = ticket -> cancel(ticket, "as " + reason);
    synchronized (this) {
      stopReason = reason;
    }
    tickets.values().stream().filter(ticket -> !ticket.hasStarted()).forEach(cancelTicket);
    long start = System.nanoTime();
    while (!tickets.isEmpty()) {
      if (Duration.ofNanos(System.nanoTime() - start).compareTo(grace) >= 0) {
        tickets.values().forEach(cancelTicket);
      }
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(Cancellation.POLL_MILLIS));
    }
  }

  private synchronized void cancel(Ticket ticket, String why) {
    if (!ticket.cancellation().isStopped()) {
      log.lines().add(ticket.run(), null, "Cancelling, " + why);
      ticket.cancellation().stop("the run was cancelled, " + why);
    }
  }

  private void listen() {
    do {
      LockSupport.parkNanos(POLL.toNanos());
      try {
        for (Map.Entry<Long, String> wish : log.getSignals().toCancel()) {
          Optional.ofNullable(tickets.get(wish.getKey()))
              .ifPresent(ticket -> cancel(ticket, "as " + wish.getValue() + " asked"));
        }
        log.lines().flush();
        tickets.values().forEach(ticket -> ticket.getWaits().saveIfChanged(log, ticket.run()));
      } catch (FreshetException e) {
        // The registry is closed, or the runs are about to meet the same failure and report it.
      }
    } while (keepsListening());
  }

  private synchronized boolean keepsListening() {
    listening = !tickets.isEmpty();
    return listening;
  }
}
