package dev.freshet.cli;

import dev.freshet.app.Redefinition.Change;
import dev.freshet.app.Redefinition.Mode;
import dev.freshet.app.Redefinition.Outcome;
import java.io.PrintWriter;
import picocli.CommandLine.Option;

/** A command that changes definitions, and prints each change. */
abstract class RedefiningCommand extends ResultCommand<Outcome> {
  @Option(names = "--dry-run", description = "Print what would change, and change nothing.")
  private boolean dryRun;

  @Option(
      names = "--yes",
      description = "Confirm deleting stored data, or storing columns that are excluded now.")
  private boolean yes;

  abstract Outcome run(Invocation invocation, Mode mode, Runnable onWait);

  @Override
  final Outcome run(Invocation invocation) {

    return run(
        invocation, Mode.of(dryRun, yes), () -> invocation.say("Waiting for an update to finish."));
  }

  @Override
  final void print(Outcome outcome, PrintWriter out) {
    for (Change change : outcome.changes()) {
      String verb =
          switch (change.action()) {
            case ADDED -> outcome.dryRun() ? "Would add" : "Added";
            case CHANGED -> outcome.dryRun() ? "Would change" : "Changed";
            case REMOVED -> outcome.dryRun() ? "Would remove" : "Removed";
          };
      String detail =
          change.settings().isEmpty() ? "" : ": " + String.join(", ", change.settings());
      if (change.kind().equals("dataset")
          && outcome.deletedData().stream().anyMatch(n -> n.toString().equals(change.name()))) {
        detail = " and its stored data";
      }
      out.println(verb + " " + change.kind() + " " + Text.line(change.name()) + detail);
    }
    outcome
        .removedExclusions()
        .forEach(exclusion -> out.println("This " + Text.line(exclusion.formatEffect())));
    if (outcome.changes().isEmpty()) {
      out.println("No changes.");
    }
  }
}
