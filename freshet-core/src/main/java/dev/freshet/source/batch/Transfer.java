package dev.freshet.source.batch;

import dev.freshet.Cancellation;
import dev.freshet.FreshetException;
import dev.freshet.engine.Session;
import dev.freshet.source.Field;
import dev.freshet.source.Misfit;
import dev.freshet.source.Misfit.Finding;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * One read on its way into the engine. Each part has a thread that decodes and one that consumes,
 * and the first failure of any of them stops all and is the one reported.
 *
 * <p>Misfits in the very first batch stop the read at once, as repeating it costs nothing yet.
 * Later ones stop only the consumers, and the source is read to its end to find the rest.
 */
public final class Transfer<T> {
  /** Some of a read's rows. */
  public interface Part {
    /** Puts every row in the batch, in order. */
    void produce(Batch batch);

    /** Makes a {@link #produce} that is waiting on another thread fail soon. */
    void cancel();
  }

  private final List<Field> fields;
  private final Session session;
  private final LongConsumer progress;
  private final BiFunction<Session, String, T> consumer;
  private final List<BatchQueue> queues = new CopyOnWriteArrayList<>();
  private final SortedMap<Integer, Finding> findings = new TreeMap<>();
  private boolean pastFirstBatch;
  private volatile @Nullable Throwable failure;

  public Transfer(
      List<Field> fields,
      Session session,
      LongConsumer progress,
      BiFunction<Session, String, T> consumer) {
    this.fields = fields;
    this.session = session;
    this.progress = progress;
    this.consumer = consumer;
  }

  /** Returns what the consumer made of each part. No thread is still at work when it ends. */
  public List<T> run(List<? extends Part> parts, int atOnce) {
    Map<Integer, T> results = Collections.synchronizedSortedMap(new TreeMap<>());
    AtomicInteger next = new AtomicInteger();
    List<Task<Boolean>> workers = new ArrayList<>();
    while (workers.size() < Math.min(atOnce, parts.size())) {
      workers.add(
          start(
              () -> {
                for (int i; failure == null && (i = next.getAndIncrement()) < parts.size(); ) {
                  move(parts.get(i), i, results);
                }
              }));
    }
    for (Task<Boolean> worker : workers) {
      worker.await(
          () -> failure != null,
          () -> {
            fail(new FreshetException("the read was interrupted"));
            parts.forEach(Part::cancel);
          });
    }
    if (failure instanceof Error error) {
      throw error;
    }
    if (failure instanceof RuntimeException exception) {
      throw exception;
    }
    if (hasMisfits()) {
      throw misfit();
    }
    return new ArrayList<>(results.values());
  }

  private void move(Part part, int index, Map<Integer, T> results) {
    BatchQueue queue = new BatchQueue();
    queues.add(queue);
    if (failure != null || hasMisfits()) {
      queue.abort();
    }
    Task<Boolean> producer =
        start(
            () -> {
              Batch batch = new Batch(fields, full -> deliver(full, queue));
              part.produce(batch);
              batch.flush();
              queue.finish();
            });
    try {
      // DuckDB's threads serve every query, and must not wait for a statement to start.
      if (queue.awaitNext()) {
        results.put(index, ArrowFeed.consume(fields, queue, session, consumer));
      }
    } catch (RuntimeException | Error e) {
      if (!hasMisfits()) {
        fail(e);
      }
    } finally {
      queue.abort();
      producer.await(() -> {});
    }
  }

  private void deliver(Batch batch, BatchQueue queue) {
    Cancellation.current().check();
    if (failure != null) {
      throw new CancellationException();
    }
    if (fits(batch)) {
      progress.accept(batch.rows());
      queue.put(batch.toArrow(ArrowFeed.MEMORY));
    } else {
      queues.forEach(BatchQueue::abort);
    }
  }

  private synchronized boolean fits(Batch batch) {
    for (int i = 0; i < batch.width(); i++) {
      Finding found = batch.column(i).finding().orElse(null);
      if (found != null) {
        findings.merge(i, found, Finding::merge);
      }
    }
    if (hasMisfits() && !pastFirstBatch) {
      throw misfit();
    }
    pastFirstBatch = true;
    return !hasMisfits();
  }

  private synchronized boolean hasMisfits() {
    return !findings.isEmpty();
  }

  private synchronized Misfit misfit() {
    return new Misfit(List.copyOf(findings.values()));
  }

  private Task<Boolean> start(Runnable work) {
    return new Task<>(
        () -> {
          try {
            work.run();
          } catch (RuntimeException | Error e) {
            fail(e);
          }
          return true;
        });
  }

  private synchronized void fail(Throwable cause) {
    if (failure == null) {
      failure = cause;
    }
    queues.forEach(BatchQueue::abort);
  }
}
