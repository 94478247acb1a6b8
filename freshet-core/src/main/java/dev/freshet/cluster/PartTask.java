package dev.freshet.cluster;

import dev.freshet.Cancellation;
import dev.freshet.Daemons;
import dev.freshet.FreshetException;
import dev.freshet.definition.Json;
import dev.freshet.engine.Engine;
import dev.freshet.engine.Session;
import dev.freshet.lock.Locks;
import dev.freshet.source.Misfit;
import dev.freshet.source.PassingFault;
import dev.freshet.source.Sources;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import java.util.function.LongConsumer;

/**
 * Carries out an order within a Spark task. The freshet-spark jar finds this class by its name, and
 * knows it only by the interface: from an order, and whether the task was killed, to a reply.
 *
 * <p>It throws only where another try may succeed, and then nothing that Spark should not log.
 */
public final class PartTask implements BiFunction<String, BooleanSupplier, String> {
  private static final long POLL_MILLIS = 200;

  private final Path scratch;

  /** Takes a directory of the node's own. */
  public PartTask(Path scratch) {
    this.scratch = scratch;
  }

  @Override
  public String apply(String text, BooleanSupplier killed) {
    Order order = Json.read(text, Order.class);
    return Json.write(reply(order, killed));
  }

  private Reply reply(Order order, BooleanSupplier killed) {
    try {
      return new Reply(order.part(), supervise(order, killed), List.of(), null);
    } catch (Misfit misfit) {
      return new Reply(order.part(), List.of(), misfit.findings(), null);
    } catch (PassingFault fault) {
      // Without its cause: Spark's driver has none of Freshet's classes.
      throw new IllegalStateException(fault.getMessage());
    } catch (RuntimeException e) {
      return new Reply(order.part(), List.of(), List.of(), FreshetException.describe(e));
    }
  }

  private List<String> supervise(Order order, BooleanSupplier killed) {
    LongAdder rows = new LongAdder();
    tell(order, 0);
    Cancellation cancellation = new Cancellation();
    ScheduledExecutorService timer =
        Executors.newSingleThreadScheduledExecutor(Daemons.named("freshet-tally"));
    Future<?> watching =
        timer.scheduleWithFixedDelay(
            () -> {
              if (killed.getAsBoolean()) {
                cancellation.stop("Spark stopped the task");
              }
              try {
                tell(order, rows.sum());
              } catch (FreshetException e) {
                cancellation.stop(FreshetException.describe(e));
              }
            },
            POLL_MILLIS,
            POLL_MILLIS,
            TimeUnit.MILLISECONDS);
    try {
      return cancellation.call(() -> load(order, rows::add));
    } catch (RuntimeException e) {
      cancellation.check();
      throw e;
    } finally {
      watching.cancel(false);
      timer.shutdown();
    }
  }

  private List<String> load(Order order, LongConsumer progress) {
    try (Engine engine = new Engine(scratch, new Locks(scratch.resolve("freshet.locks")));
        Session session = engine.session()) {
      return Sources.read(
              order.share(),
              scratch,
              session,
              progress,
              (part, relation) -> order.annex().write(part, order.query() + relation))
          .stream()
          .flatMap(List::stream)
          .toList();
    }
  }

  private static void tell(Order order, long rows) {
    try {
      Files.writeString(order.tally(), Long.toString(rows));
    } catch (IOException e) {
      throw new FreshetException(
          "a Spark worker cannot write to the warehouse: %s. Mount it at the same path on every node, and run Spark as Freshet's user"
              .formatted(FreshetException.describe(e)),
          e);
    }
  }
}
