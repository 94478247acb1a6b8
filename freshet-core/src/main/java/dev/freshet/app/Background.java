package dev.freshet.app;

import dev.freshet.Daemons;
import dev.freshet.registry.RunReport;
import dev.freshet.run.Progress;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** Starts work that has a run, and lets the caller go on once that has its id. */
public final class Background {
  /** A run that was queued, and the end of the work that it is part of. */
  public record Started(long run, CompletableFuture<RunReport> report) {}

  private Background() {}

  /** Throws what the work throws before its run is queued. */
  public static Started start(Freshet freshet, Function<Updates, RunReport> work) {
    CompletableFuture<Long> queued = new CompletableFuture<>();
    Updates updates =
        new Updates(
            freshet,
            freshet.caller().name(),
            new Progress() {
              @Override
              public void queued(long run) {
                queued.complete(run);
              }
            });
    CompletableFuture<RunReport> report =
        CompletableFuture.supplyAsync(() -> work.apply(updates), Daemons.POOL);
    Daemons.await(CompletableFuture.anyOf(queued, report));
    return new Started(queued.isDone() ? queued.join() : report.join().run(), report);
  }
}
