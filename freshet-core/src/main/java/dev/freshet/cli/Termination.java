package dev.freshet.cli;

import dev.freshet.Cancellation;
import dev.freshet.Daemons;
import dev.freshet.app.Freshet;
import dev.freshet.app.RunShutdown;
import dev.freshet.store.Store;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Lets a command outlive SIGTERM or Ctrl-C for long enough to finish, and to set the exit code. */
final class Termination {
  private static final CompletableFuture<Integer> EXIT_CODE = new CompletableFuture<>();

  private static final String SIGNAL_REASON = "the process received a termination signal";

  /** Longer than the time after which a connection that ignores a cancellation is aborted. */
  private static final Duration RUN_CANCEL_TIMEOUT = Duration.ofSeconds(5);

  /**
   * Delays the exit of a command that cannot be cancelled, such as one that reads standard input.
   */
  private static final Duration COMMAND_CANCEL_TIMEOUT = Duration.ofSeconds(2);

  private static final ScopedValue<AtomicReference<Freshet>> OPEN_HOME = ScopedValue.newInstance();
  private static volatile boolean isWatched;

  private final CompletableFuture<Boolean> signal = new CompletableFuture<>();

  private Termination() {}

  /**
   * Runs {@code command}, which a signal cancels together with its runs and source queries, unless
   * it has called {@link #watch}. The exit code is then the signal's.
   */
  static int runCancellable(Supplier<Integer> command) {
    Cancellation cancellation = new Cancellation();
    AtomicReference<Freshet> home = new AtomicReference<>();
    Runtime.getRuntime().addShutdownHook(new Thread(() -> cancelCommand(cancellation, home.get())));
    return ScopedValue.where(OPEN_HOME, home).call(() -> cancellation.call(command));
  }

  /** Makes a signal cancel the runs of {@code freshet}, inside {@link #runCancellable}. */
  static void registerHome(Freshet freshet) {
    if (OPEN_HOME.isBound()) {
      OPEN_HOME.get().set(freshet);
    }
  }

  private static void cancelCommand(Cancellation cancellation, @Nullable Freshet freshet) {
    if (EXIT_CODE.isDone() || isWatched || freshet == null) {
      return;
    }
    waitForCompletion(
        CompletableFuture.runAsync(
            () -> RunShutdown.cancelRuns(freshet, SIGNAL_REASON), Daemons.POOL),
        RUN_CANCEL_TIMEOUT);
    cancellation.stop("the command was cancelled, as " + SIGNAL_REASON);
    waitForCompletion(EXIT_CODE, COMMAND_CANCEL_TIMEOUT);
  }

  private static void waitForCompletion(CompletableFuture<?> future, Duration timeout) {
    future
        .handle((_, _) -> true)
        .completeOnTimeout(false, timeout.toMillis(), TimeUnit.MILLISECONDS)
        .join();
  }

  static Termination watch() {
    Store.prepareForShutdown();
    Termination termination = new Termination();
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(
                () -> {
                  termination.signal.complete(true);
                  Runtime.getRuntime().halt(EXIT_CODE.join());
                }));
    isWatched = true;
    return termination;
  }

  void await() {
    signal.join();
  }

  static void exit(int code) {
    EXIT_CODE.complete(code);
    System.exit(code);
  }
}
