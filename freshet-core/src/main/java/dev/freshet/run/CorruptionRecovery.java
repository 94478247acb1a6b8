package dev.freshet.run;

import dev.freshet.FreshetException;
import dev.freshet.definition.DatasetName;
import dev.freshet.definition.Method;
import dev.freshet.source.file.Arrival;
import dev.freshet.store.Checksums;
import dev.freshet.store.Damage;
import dev.freshet.strategy.ForceRequired;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Decides when a full update may replace a corrupt table, and explains the failures that corruption
 * causes.
 */
record CorruptionRecovery(Runner.Parts parts, Request request) {
  /** Whether the update may start without stored rows that cannot be read. */
  boolean canDiscardUnreadable(DatasetName name) {
    return isFullUpdate() && !parts.definitions().readBy(name).keepsDeleted() && !needsForce(name);
  }

  /** The corruption behind {@code cause}, with its remediation; or else {@code cause} itself. */
  Throwable explainFailure(DatasetName name, Throwable cause) {
    if (!(cause instanceof FreshetException failure)) {
      return cause;
    }
    List<DatasetName> read =
        Stream.concat(Stream.of(name), parts.lineage().inputs(name).stream()).toList();
    RuntimeException found =
        Damage.behind(failure, parts.engine(), () -> parts.store().currentWithLayers(read));
    if (!(found instanceof Damage)) {
      found = findCorruptionOfLoadedRows(name).orElse(failure);
    }
    if (!(found instanceof Damage damage)) {
      return found;
    }
    CorruptionAdvice advice = createAdvice();
    if (!damage.isTo(name)
        || !isFullUpdate()
        || !needsForce(name)
        || parts.definitions().readBy(name).keepsDeleted()
        || advice.hasMissingSourceFile(parts.definitions().dataset(name))) {
      return advice.addRemediation(damage);
    }
    long rowCount = parts.log().lastSuccess(name).map(result -> result.report().rows()).orElse(0L);
    return new ForceRequired(
        "%s. That needs --force, because any of its %,d row(s) may exist only in the copy. To keep them, restore the file from a backup"
            .formatted(FreshetException.describe(damage), rowCount));
  }

  /**
   * The failure for a missing source file says that the loaded rows stay, so they must be intact.
   */
  private Optional<FreshetException> findCorruptionOfLoadedRows(DatasetName name) {
    try {
      if (request.arrival() == null
          && createAdvice().hasMissingSourceFile(parts.definitions().dataset(name))) {
        parts.store().currentWithLayers(List.of(name)).forEach(Checksums::verifyAll);
      }
      return Optional.empty();
    } catch (FreshetException e) {
      return Optional.of(e);
    }
  }

  private CorruptionAdvice createAdvice() {
    return new CorruptionAdvice(
        parts.engine(), parts.store(), parts.definitions(), parts.lineage());
  }

  private boolean isFullUpdate() {
    return request.options().method() == Method.FULL && request.options().table() == null;
  }

  /** The stored state may be unreadable, so the definitions of the sources decide. */
  private boolean needsForce(DatasetName name) {
    if (request.options().force() || request.arrival() instanceof Arrival.Replacing) {
      return false;
    }
    return createAdvice().canRetainRows(name, request.options().scheduledFull());
  }
}
