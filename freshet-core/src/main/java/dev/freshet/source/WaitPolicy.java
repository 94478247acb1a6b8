package dev.freshet.source;

import dev.freshet.definition.DatasetDefinition;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;

/**
 * Limits the waits of one snapshot on its source. Exceeding either limit is a {@link PassingFault}.
 *
 * @param lockTimeout the maximum wait for a lock at the source
 * @param stallTimeout the maximum time without a byte from the source
 * @param listener notified of each wait that lasts longer than about a second
 */
public record WaitPolicy(Duration lockTimeout, Duration stallTimeout, Listener listener) {
  public static final WaitPolicy DEFAULT =
      new WaitPolicy(
          DatasetDefinition.DEFAULT_LOCK_TIMEOUT,
          DatasetDefinition.DEFAULT_STALL_TIMEOUT,
          Listener.NONE);

  private static final ScopedValue<Listener> CURRENT_LISTENER = ScopedValue.newInstance();

  /** Runs {@code work} with {@code listener} as its thread's {@link #getCurrentListener}. */
  public static <T> T callWithListener(Listener listener, Supplier<T> work) {
    return ScopedValue.where(CURRENT_LISTENER, listener).call(work::get);
  }

  /** The listener for waits outside a run, such as those of catalog queries. */
  public static Listener getCurrentListener() {
    return CURRENT_LISTENER.orElse(Listener.NONE);
  }

  /** The default timeouts, with the {@link #getCurrentListener current listener}. */
  public static WaitPolicy createDefault() {
    return new WaitPolicy(DEFAULT.lockTimeout(), DEFAULT.stallTimeout(), getCurrentListener());
  }

  /** Observes waits on a source. Calls come from any thread, and waits may overlap. */
  @FunctionalInterface
  public interface Listener {
    Listener NONE = _ -> () -> {};

    /**
     * Reports the start of a wait, which lasts until the returned handle is closed.
     *
     * @param description a noun phrase, such as {@code a lock on table orders of shop}
     */
    Wait beginWait(String description);
  }

  /** A wait in progress. */
  @FunctionalInterface
  public interface Wait extends AutoCloseable {
    @Override
    void close();
  }

  /** The policy for {@code datasets} that share a snapshot: the shortest of each timeout. */
  public static WaitPolicy of(List<DatasetDefinition> datasets, Listener listener) {
    return new WaitPolicy(
        Collections.min(datasets.stream().map(DatasetDefinition::lockTimeoutOrDefault).toList()),
        Collections.min(datasets.stream().map(DatasetDefinition::stallTimeoutOrDefault).toList()),
        listener);
  }
}
