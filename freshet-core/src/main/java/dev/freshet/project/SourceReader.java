package dev.freshet.project;

import dev.freshet.source.Snapshot;
import dev.freshet.strategy.Outcome;
import dev.freshet.strategy.SourceDataset;
import java.util.function.Function;

/** Reads a layer's database source, within the permits and timeouts of the run. */
@FunctionalInterface
public interface SourceReader {
  /** Applies {@code update} to a new snapshot of {@code source}, which is closed on return. */
  Outcome readSnapshot(SourceDataset source, Function<Snapshot, Outcome> update);
}
