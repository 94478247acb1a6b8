package dev.freshet.strategy;

import dev.freshet.definition.Step;
import dev.freshet.engine.Engine;
import dev.freshet.store.ChangeSet;
import dev.freshet.store.Rows;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Makes the stored rows equal to the source's by comparing them, whatever the state says. */
record Repair(Engine engine, OwnStrategy own, @Nullable String where) implements Strategy {
  @Override
  public String name() {
    return "repair";
  }

  @Override
  public List<Integer> cursors() {
    return own.cursors();
  }

  @Override
  public Optional<String> obstacle(State saved) {
    return Optional.empty();
  }

  @Override
  public Step changes(Work work, Rows stored, State saved, State now) {
    Scope scope = Scope.of(engine, work, own, stored, where);
    ChangeSet change =
        new Merge(work, stored).replace("select _row from " + scope.stored(), scope.source());
    if (where == null) {
      return new Step(change, now.at(own.start(work)), false);
    }
    // Rows outside the scope may be as wrong, and a mark would keep them from being looked at.
    State.Position unmarked = State.Position.atMark(Optional.empty());
    return new Step(change, own instanceof Detect ? saved.at(unmarked) : saved, false);
  }

  @Override
  public Explanation.Steps explain(Work work, Rows stored, State saved) {
    return Explanation.Steps.comparingAll(work, "it repairs");
  }
}
