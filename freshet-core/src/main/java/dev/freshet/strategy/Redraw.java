package dev.freshet.strategy;

import dev.freshet.definition.Step;
import dev.freshet.store.Rows;
import java.util.List;
import java.util.Optional;

/**
 * Updates a sample of a database by drawing it again and comparing. A strategy that moves changes
 * would not know which row takes the place of one that has gone.
 */
record Redraw(List<Integer> cursors) implements OwnStrategy {
  @Override
  public String name() {
    return "sample";
  }

  @Override
  public State.Position start(Work work) {
    return State.Position.atMark(Optional.empty());
  }

  @Override
  public Optional<String> obstacle(State saved) {
    return Optional.empty();
  }

  @Override
  public Step changes(Work work, Rows stored, State saved, State now) {
    return new Step(compareAll(work, stored), now.at(start(work)), false);
  }

  @Override
  public Explanation.Steps explain(Work work, Rows stored, State saved) {
    return new Explanation.Steps(null, List.of(Explanation.Statement.readingAll(work)));
  }
}
