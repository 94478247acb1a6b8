package dev.freshet.app;

import dev.freshet.UsageException;
import dev.freshet.definition.DatasetName;
import dev.freshet.project.Purpose;
import dev.freshet.registry.Right;
import dev.freshet.registry.RunLog;
import dev.freshet.registry.RunReport;
import dev.freshet.registry.RunState;
import dev.freshet.run.Request;
import dev.freshet.strategy.UpdateOptions;
import java.util.Optional;
import java.util.Set;

/** Repeats one dataset's part of a failed run with force, and leaves the run's other datasets. */
public final class ForcedRetry {
  private final Freshet freshet;
  private final Updates updates;

  public ForcedRetry(Freshet freshet, Updates updates) {
    this.freshet = freshet;
    this.updates = updates;
  }

  public RunReport retryDataset(long runId, String dataset) {
    Guard guard = freshet.guard();
    DatasetName name = guard.dataset(dataset, Right.UPDATE).name();
    RunLog.Run run = new Runs(freshet).get(runId);
    // After a later update, the row count that the user confirmed no longer holds.
    boolean isLatestFailure =
        freshet
            .registry()
            .runs()
            .last(name)
            .filter(result -> result.run() == runId && result.report().state() == RunState.FAILED)
            .isPresent();
    Optional<String> recipe = freshet.registry().runs().recipe(runId);
    if (!isLatestFailure || recipe.isEmpty()) {
      throw new UsageException(
          "Cannot repeat run %d for %s: %s. Start the action again"
              .formatted(
                  runId,
                  name,
                  isLatestFailure
                      ? "only its own command can repeat it"
                      : "it is not the dataset's latest failure"));
    }
    Request request = Request.retrying(run, recipe.get(), guard.all(), freshet.caller().name());
    String text = "retry %d for %s --force".formatted(runId, name);
    if (!run.asked().contains(name) || request.purpose() != Purpose.UPDATE) {
      return updates.run(
          text, name, run.asked().contains(name) ? request.purpose() : Purpose.APPLY_STEPS, true);
    }
    UpdateOptions options = request.options();
    if (options.where() != null || options.table() != null) {
      guard.requireSourceOf(name);
    }
    return updates.run(
        guard.all(),
        text,
        new Targets(Set.of(name), Set.of()),
        Set.of(),
        new UpdateOptions(
            options.method(), options.where(), options.table(), true, options.repair()));
  }
}
