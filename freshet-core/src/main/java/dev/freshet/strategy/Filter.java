package dev.freshet.strategy;

import dev.freshet.FreshetException;
import dev.freshet.definition.Step;
import dev.freshet.source.Condition;
import dev.freshet.source.Read;
import dev.freshet.store.Rows;
import dev.freshet.strategy.Explanation.Statement;
import java.util.List;
import java.util.Optional;

/** Upserts the rows that a request picks, with {@code --where} or from another table. */
record Filter(UpdateOptions options, List<Integer> cursors) implements Strategy {
  @Override
  public String name() {
    return "filter";
  }

  @Override
  public Optional<String> obstacle(State saved) {
    return Optional.empty();
  }

  /** The saved state stays true: rows newer than it claims are only read again. */
  @Override
  public Step changes(Work work, Rows stored, State saved, State now) {
    Rows rows = unique(work, work.fetch(read(work)));
    boolean voids = options.table() != null;
    return new Step(
        new Merge(work, stored).upsert(rows),
        voids ? saved.at(null) : saved,
        voids && saved.position() != null);
  }

  @Override
  public Explanation.Steps explain(Work work, Rows stored, State saved) {
    return new Explanation.Steps(
        null, List.of(new Statement("Upsert the rows that match", work.source().sql(read(work)))));
  }

  private Read read(Work work) {
    if (work.key().isEmpty()) {
      throw new FreshetException(
          options.where() == null
              ? "--table upserts by key, and it has none. Set \"key\", or add --full to replace all"
                  + " rows"
              : "--where upserts by key, and it has none. Set \"key\" in its definition");
    }
    return options.where() == null
        ? work.read()
        : work.read().and(new Condition.Sql(options.where()));
  }
}
