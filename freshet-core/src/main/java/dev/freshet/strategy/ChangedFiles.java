package dev.freshet.strategy;

import dev.freshet.definition.Step;
import dev.freshet.engine.Sql;
import dev.freshet.source.Read;
import dev.freshet.source.file.FileSnapshot;
import dev.freshet.store.ChangeSet;
import dev.freshet.store.Rows;
import dev.freshet.strategy.Explanation.Statement;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;

/** Detects changes in files: reads those that changed, and compares them with their stored rows. */
record ChangedFiles(FileSnapshot files) implements OwnStrategy {
  @Override
  public String name() {
    return "detect";
  }

  @Override
  public State.Position start(Work work) {
    return State.Position.atMark(Optional.of(files.inventory().saved()));
  }

  @Override
  public Optional<String> obstacle(State saved) {
    return FileDataset.inventory(saved).isPresent()
        ? Optional.empty()
        : Optional.of("it was not read from files before");
  }

  @Override
  public Step changes(Work work, Rows stored, State saved, State now) {
    Set<String> changed = files.changes();
    OptionalInt label = labelPosition(work);
    ChangeSet change;
    if (changed.isEmpty()) {
      change = new ChangeSet.Keep();
    } else if (label.isEmpty()) {
      change = compareAll(work, stored);
    } else {
      change = replace(work, stored, label.getAsInt(), changed);
    }
    State.Position position = start(work);
    return new Step(change, now.at(position), !position.equals(saved.position()));
  }

  private ChangeSet replace(Work work, Rows stored, int label, Set<String> changed) {
    Rows incoming = work.fetch(read(work, changed));
    String inChanged = "%s in (%s)".formatted(Sql.column(label), Sql.list(changed, Sql::literal));
    if (!work.key().isEmpty() && incoming.count() > 0) {
      // As in a full update, a key may not be in two files.
      new Duplicates(work, List.of())
          .requireUnique(
              "(from %s where not %s union all from %s)"
                  .formatted(work.live(stored), inChanged, incoming.sql()));
    }
    return new Merge(work, stored)
        .replace("select _row from " + work.live(stored) + " where " + inChanged, incoming);
  }

  @Override
  public Explanation.Steps explain(Work work, Rows stored, State saved) {
    Set<String> changed = files.changes();
    if (changed.isEmpty()) {
      return new Explanation.Steps("it reads nothing because no file has changed", List.of());
    }
    return labelPosition(work).isEmpty()
        ? Explanation.Steps.comparingAll(work, String.join(", ", changed) + " changed")
        : new Explanation.Steps(
            null,
            List.of(
                new Statement(
                    "Replace the rows of " + String.join(", ", changed),
                    files.sql(read(work, changed)))));
  }

  private static Read read(Work work, Set<String> labels) {
    return work.read().and(new FileSnapshot.From(labels));
  }

  /** Empty where one file's rows cannot be replaced alone, as in a sample of all files. */
  private static OptionalInt labelPosition(Work work) {
    if (work.dataset().definition().sample() != null) {
      return OptionalInt.empty();
    }
    return work.selection().positions().stream()
        .mapToInt(Integer::intValue)
        .filter(i -> work.selection().name(i).equals(FileSnapshot.FILE_COLUMN))
        .findFirst();
  }
}
