package dev.freshet.source.batch;

import dev.freshet.definition.ColumnType;
import dev.freshet.source.Field;
import dev.freshet.source.SourceColumn;
import java.util.List;

/** Batches for the tests of decoders. */
public final class Batches {
  private Batches() {}

  /** One of a single column, whose rows go nowhere. */
  public static Batch of(ColumnType type) {
    return new Batch(
        List.of(
            new Field(
                new SourceColumn(0, "v", "any", type, SourceColumn.Matching.EXACT), type, false)),
        full -> {});
  }
}
