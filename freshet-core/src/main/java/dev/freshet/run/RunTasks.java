package dev.freshet.run;

import dev.freshet.Cancellation;
import dev.freshet.Daemons;
import dev.freshet.definition.DatasetName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Executes the tasks of one run. A queued task starts when all earlier ones have finished, so that
 * it has the engine's memory to itself. It starts sooner if those that remain are all blocked, such
 * as on a source, and it reads none of their datasets.
 */
final class RunTasks implements AutoCloseable {
  private record QueuedTask(DatasetName dataset, List<DatasetName> inputs, Runnable action) {}

  private record StartedTask(
      Set<DatasetName> datasets,
      @Nullable String backlogDescription,
      CompletableFuture<Void> completion) {}

  private final Ticket ticket;
  private final RunOverlap overlap;
  private final List<QueuedTask> queued = new ArrayList<>();
  private final List<StartedTask> started = new ArrayList<>();
  private final Set<DatasetName> unfinished = ConcurrentHashMap.newKeySet();
  private final Thread coordinator = Thread.currentThread();

  RunTasks(Ticket ticket, RunOverlap overlap) {
    this.overlap = overlap;
    this.ticket = ticket;
  }

  /**
   * Starts {@code action} now. It may call {@link #markFinished} for some {@code datasets} before
   * it ends.
   *
   * @param backlogDescription what the other {@code datasets} wait for while the task is blocked
   */
  void startTask(Set<DatasetName> datasets, @Nullable String backlogDescription, Runnable action) {
    unfinished.addAll(datasets);
    CompletableFuture<Void> completion = CompletableFuture.runAsync(action, Daemons.POOL);
    var _ = completion.whenComplete((_, _) -> LockSupport.unpark(coordinator));
    started.add(new StartedTask(datasets, backlogDescription, completion));
  }

  /** Queues the update of {@code dataset}. The tasks of its {@code inputs} must be added first. */
  void queueTask(DatasetName dataset, List<DatasetName> inputs, Runnable action) {
    unfinished.add(dataset);
    queued.add(new QueuedTask(dataset, inputs, action));
  }

  /** Declares that the run will not change {@code dataset} again. Callable from any thread. */
  void markFinished(DatasetName dataset) {
    unfinished.remove(dataset);
  }

  /** Runs all tasks. If one throws, this starts no more and throws the same exception. */
  void runAll() {
    while (!queued.isEmpty() || !started.isEmpty()) {
      if (!removeCompletedTasks() && !tryStartNextTask()) {
        ticket.getWaits().setIndirectWaits(findIndirectWaits());
        overlap.reportProgress(unfinished, areAllStartedTasksBlocked() && findNextTask().isEmpty());
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(Cancellation.POLL_MILLIS));
      }
    }
    ticket.getWaits().setIndirectWaits(Map.of());
    overlap.reportProgress(unfinished, false);
  }

  /** Describes the wait of each dataset that is queued behind a blocked read or a waiting input. */
  private Map<DatasetName, String> findIndirectWaits() {
    Set<DatasetName> waiting = new HashSet<>(ticket.getWaits().getDescriptions().keySet());
    if (waiting.isEmpty()) {
      return Map.of();
    }
    Map<DatasetName, String> descriptions = new HashMap<>();
    for (StartedTask task : started) {
      String description = task.backlogDescription();
      if (description != null && ticket.isBlocked(task.datasets())) {
        for (DatasetName name : task.datasets()) {
          if (unfinished.contains(name) && waiting.add(name)) {
            descriptions.put(name, description);
          }
        }
      }
    }
    for (QueuedTask task : queued) {
      task.inputs().stream()
          .filter(waiting::contains)
          .findFirst()
          .ifPresent(
              input -> {
                waiting.add(task.dataset());
                descriptions.put(task.dataset(), "its input " + input);
              });
    }
    return descriptions;
  }

  private boolean removeCompletedTasks() {
    List<StartedTask> completed =
        started.stream().filter(task -> task.completion().isDone()).toList();
    for (StartedTask task : completed) {
      Daemons.await(task.completion());
      task.datasets().forEach(this::markFinished);
    }
    return started.removeAll(completed);
  }

  private boolean areAllStartedTasksBlocked() {
    return started.stream().allMatch(task -> ticket.isBlocked(task.datasets()));
  }

  private Optional<QueuedTask> findNextTask() {
    return queued.stream()
        .filter(task -> started.isEmpty() || task.inputs().stream().noneMatch(unfinished::contains))
        .findFirst();
  }

  private boolean tryStartNextTask() {
    Optional<QueuedTask> next = areAllStartedTasksBlocked() ? findNextTask() : Optional.empty();
    next.ifPresent(
        task -> {
          queued.remove(task);
          startTask(Set.of(task.dataset()), null, task.action());
        });
    return next.isPresent();
  }

  /** Waits for the tasks that are still running after a failure. */
  @Override
  public void close() {
    started.forEach(task -> task.completion().exceptionally(_ -> null).join());
  }
}
