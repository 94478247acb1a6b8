package dev.freshet;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The right to stop some work, by request or at a deadline. The work finds it on its thread, and
 * stops itself at safe points. No thread is interrupted, since that closes files in mid-write.
 */
public final class Cancellation {
  /** Ends an {@link #onStop}. */
  public interface Watch extends AutoCloseable {
    @Override
    void close();
  }

  /** How often a wait should {@link #check}. */
  public static final long POLL_MILLIS = 50;

  private static final Cancellation NEVER = new Cancellation();
  private static final ThreadLocal<Cancellation> CURRENT = ThreadLocal.withInitial(() -> NEVER);
  private static final ScheduledThreadPoolExecutor TIMER =
      new ScheduledThreadPoolExecutor(1, Daemons.named("freshet-cancel"));

  static {
    TIMER.setRemoveOnCancelPolicy(true);
  }

  private final Supplier<Optional<String>> otherReason;
  private @Nullable String reason;
  private boolean sealed;

  public Cancellation() {
    this(Optional::empty);
  }

  private Cancellation(Supplier<Optional<String>> otherReason) {
    this.otherReason = otherReason;
  }

  /** That of the work on this thread. Outside any {@link #call}, it is one that never stops. */
  public static Cancellation current() {
    return CURRENT.get();
  }

  /** For a part of the work, which stops with the whole but can be sealed alone. */
  public Cancellation part() {
    return new Cancellation(this::reason);
  }

  /** For a part of the work that also stops once the time is up, for the given reason. */
  public Cancellation part(Duration limit, String why) {
    long start = System.nanoTime();
    return part(() -> Duration.ofNanos(System.nanoTime() - start).compareTo(limit) >= 0, why);
  }

  /**
   * For a part of the work that also stops, with {@code why} as its reason, once it has expired.
   */
  public Cancellation part(BooleanSupplier isExpired, String why) {
    return new Cancellation(
        () -> reason().or(() -> Optional.of(why).filter(_ -> isExpired.getAsBoolean())));
  }

  /** Does work with this as its thread's {@link #current}. */
  public <T> T call(Supplier<T> work) {
    Cancellation outer = CURRENT.get();
    CURRENT.set(this);
    try {
      return work.get();
    } finally {
      CURRENT.set(outer);
    }
  }

  /** The first reason counts. It is the message of the failure, in lower case. */
  public synchronized void stop(String why) {
    if (reason == null && !sealed && !equals(NEVER)) {
      reason = why;
    }
  }

  /** Empty while the work may go on. */
  public synchronized Optional<String> reason() {
    if (reason == null && !sealed) {
      reason = otherReason.get().orElse(null);
    }
    return Optional.ofNullable(reason);
  }

  public boolean isStopped() {
    return reason().isPresent();
  }

  /** Fails if the work is to stop. */
  public void check() {
    Optional<String> why = reason();
    if (why.isPresent()) {
      throw new FreshetException(why.get());
    }
  }

  /** The last {@link #check}: after it, nothing stops the work. */
  public synchronized void seal() {
    check();
    sealed = true;
  }

  /** Returns after that time, or as soon as the work is to stop. */
  public void sleep(Duration time) {
    Cancellation nap = part(time, "it is over");
    while (!nap.isStopped()) {
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(POLL_MILLIS));
    }
  }

  /**
   * Reaches work that cannot check. The action runs on another thread once the work has been
   * stopped for {@code patience}, and again and again until the watch is closed.
   */
  public Watch onStop(Duration patience, Runnable action) {
    if (equals(NEVER)) {
      return () -> {};
    }
    AtomicLong waited = new AtomicLong();
    AtomicBoolean acting = new AtomicBoolean();
    Runnable poll =
        () -> {
          if (isStopped()
              && waited.getAndAdd(POLL_MILLIS) >= patience.toMillis()
              && acting.compareAndSet(false, true)) {
            Daemons.POOL.execute(
                () -> {
                  action.run();
                  acting.set(false);
                });
          }
        };
    Future<?> polling =
        TIMER.scheduleWithFixedDelay(poll, POLL_MILLIS, POLL_MILLIS, TimeUnit.MILLISECONDS);
    return () -> polling.cancel(false);
  }
}
