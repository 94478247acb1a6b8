package dev.freshet.strategy;

import dev.freshet.FreshetException;
import dev.freshet.definition.Dataset;
import dev.freshet.definition.Method;
import dev.freshet.definition.Policy;
import dev.freshet.store.Version;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Whether an update can go on from the stored rows, or must start over. */
sealed interface Plan {
  /** The reason, fit to follow "because", is null where a full update is what the user expects. */
  record Full(@Nullable String reason) implements Plan {}

  record Incremental(Version version, State saved) implements Plan {}

  /** Fails where starting over would do harm that the user did not ask for. */
  static Plan choose(
      Dataset dataset,
      Basis basis,
      Strategy strategy,
      Optional<Version> base,
      UpdateOptions asked) {
    Optional<State> state = base.flatMap(State::of);
    if (strategy instanceof Filter && state.isEmpty() && asked.where() != null) {
      throw new FreshetException(
          "--where needs a dataset that is fully loaded. First run: freshet update "
              + dataset.name());
    }
    if (strategy instanceof Filter
        && dataset.definition().sample() != null
        && asked.method() != Method.FULL) {
      throw new FreshetException(
          "it is a sample, and only a dataset that is fully loaded takes single rows. Remove"
              + " \"sample\" first");
    }
    boolean byPolicy = asked.method() == null && strategy instanceof OwnStrategy;
    if (state.isEmpty()
        || asked.method() == Method.FULL
        || (byPolicy && dataset.definition().policyOrDefault() == Policy.FULL)) {
      return new Full(null);
    }
    State saved = state.get();
    Optional<String> change =
        asked.table() == null
            ? basis.changeSince(saved.basis())
            : basis.columnChangeSince(saved.basis()).map(c -> "in " + asked.table() + ", " + c);
    if (strategy instanceof Script script && saved.basis().script()) {
      change = change.or(() -> script.newCheckpoint(saved));
    }
    if (losesScript(strategy, basis, saved)) {
      throw mayDropHistory(dataset, change.orElse("it no longer has a script"));
    }
    if (change.isPresent()) {
      return startOver(dataset, strategy, saved, change.get());
    }
    return strategy
        .obstacle(saved)
        .<Plan>map(Full::new)
        .orElse(new Incremental(base.orElseThrow(), saved));
  }

  static Full startOver(Dataset dataset, Strategy strategy, State saved, String reason) {
    String command = "freshet update " + dataset.name();
    if (strategy instanceof Script && saved.basis().script()) {
      throw mayDropHistory(dataset, reason + ", which a script cannot follow");
    }
    if (strategy instanceof Filter || (strategy instanceof Repair r && r.where() != null)) {
      throw new FreshetException(
          "%s, so the rows would not fit the stored ones. To replace all rows, run: %s --full"
              .formatted(reason, command));
    }
    return new Full(reason);
  }

  private static boolean losesScript(Strategy strategy, Basis basis, State saved) {
    return strategy instanceof OwnStrategy && saved.basis().script() && !basis.script();
  }

  private static FreshetException mayDropHistory(Dataset dataset, String reason) {
    String loss =
        dataset.definition().keepsDeleted()
            ? "mark those that the source no longer has as deleted"
            : "drop those that the source no longer has";
    return new FreshetException(
        "%s. A full update would read all rows again and %s: freshet update %s --full"
            .formatted(reason, loss, dataset.name()));
  }
}
