package dev.freshet.strategy;

import dev.freshet.Cancellation;
import dev.freshet.Daemons;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** A question that the source answers while the caller does something else. */
final class Meanwhile<T> implements AutoCloseable {
  private final CompletableFuture<T> answer;

  Meanwhile(Supplier<T> question) {
    Cancellation cancellation = Cancellation.current();
    this.answer = CompletableFuture.supplyAsync(() -> cancellation.call(question), Daemons.POOL);
  }

  T result() {
    return Daemons.await(answer);
  }

  /** Waits for it, so that the snapshot is never closed under it. */
  @Override
  public void close() {
    answer.handle((result, failure) -> true).join();
  }
}
