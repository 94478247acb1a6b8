package dev.freshet.engine;

import dev.freshet.Daemons;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Sandboxes that have just answered a quick query, kept for the next of the same tables and files:
 * to start one takes longer than most queries do. Each still serves one query at a time.
 */
final class WarmSandboxes implements AutoCloseable {
  private static final int MOST = 8;
  private static final long KEEP_SECONDS = 5;

  // After a longer query, starting anew costs next to nothing, and gives all its memory back.
  private static final Duration QUICK = Duration.ofSeconds(1);

  /** All that a sandbox can reach. */
  record Reach(Set<Path> files, Set<UserQuery.Table> tables) {}

  private record Idle(Reach reach, Sandbox sandbox, long since) {}

  private final Deque<Idle> idle = new ArrayDeque<>();
  private boolean closed;

  /** The work has a session of its own, so nothing that it sets there outlasts it. */
  <T> T use(Reach reach, Supplier<Sandbox> start, Function<Sandbox, T> work) {
    Sandbox sandbox = take(entry -> entry.reach().equals(reach)).orElseGet(start);
    long began = System.nanoTime();
    boolean keep = false;
    try (Sandbox own = sandbox.sibling()) {
      T result = work.apply(own);
      keep = System.nanoTime() - began < QUICK.toNanos();
      return result;
    } finally {
      (keep ? offer(new Idle(reach, sandbox, System.nanoTime())) : Optional.of(sandbox))
          .ifPresent(Sandbox::close);
    }
  }

  private synchronized Optional<Sandbox> take(Predicate<Idle> wanted) {
    Optional<Idle> found = idle.stream().filter(wanted).findFirst();
    found.ifPresent(idle::remove);
    return found.map(Idle::sandbox);
  }

  /** Returns the one that there is no room for. */
  private synchronized Optional<Sandbox> offer(Idle entry) {
    idle.push(entry);
    CompletableFuture.delayedExecutor(KEEP_SECONDS, TimeUnit.SECONDS, Daemons.POOL)
        .execute(() -> take(entry::equals).ifPresent(Sandbox::close));
    return closed || idle.size() > MOST
        ? Optional.of(idle.removeLast().sandbox())
        : Optional.empty();
  }

  @Override
  public synchronized void close() {
    closed = true;
    idle.forEach(entry -> entry.sandbox().close());
    idle.clear();
  }
}
