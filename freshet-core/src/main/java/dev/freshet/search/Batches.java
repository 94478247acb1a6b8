package dev.freshet.search;

import dev.freshet.Cancellation;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/** Spreads rows over the cores in batches, with few of them in memory at a time. */
final class Batches implements AutoCloseable {
  private static final int THREADS = Math.min(8, Runtime.getRuntime().availableProcessors());
  private static final int IN_FLIGHT = 2 * THREADS;
  private static final int BATCH_BYTES = 1 << 19;
  private static final int BYTES_PER_VALUE = 48;

  private final Consumer<List<List<@Nullable String>>> work;
  private final ExecutorService threads = Executors.newFixedThreadPool(THREADS);
  private final Semaphore room = new Semaphore(IN_FLIGHT);
  private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
  private List<List<@Nullable String>> batch = new ArrayList<>();
  private long bytes;

  Batches(Consumer<List<List<@Nullable String>>> work) {
    this.work = work;
  }

  /** Returns false once a batch has failed. */
  boolean add(List<@Nullable String> row) {
    batch.add(row);
    for (String value : row) {
      bytes += BYTES_PER_VALUE + (value == null ? 0 : value.length());
    }
    if (bytes >= BATCH_BYTES) {
      submit();
    }
    return failure.get() == null;
  }

  /** Waits for all rows, and throws what the first batch to fail threw. */
  void finish() {
    submit();
    awaitIdle();
    Throwable first = failure.get();
    if (first != null) {
      throw ExceptionUtils.<RuntimeException>asRuntimeException(first);
    }
  }

  private void submit() {
    Cancellation.current().check();
    List<List<@Nullable String>> full = batch;
    batch = new ArrayList<>();
    bytes = 0;
    room.acquireUninterruptibly();
    threads.execute(
        () -> {
          try {
            work.accept(full);
          } catch (RuntimeException | Error e) {
            failure.compareAndSet(null, e);
          } finally {
            room.release();
          }
        });
  }

  private void awaitIdle() {
    room.acquireUninterruptibly(IN_FLIGHT);
    room.release(IN_FLIGHT);
  }

  @Override
  public void close() {
    awaitIdle();
    threads.shutdown();
  }
}
