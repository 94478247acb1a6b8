package dev.freshet.strategy;

import dev.freshet.FreshetException;
import dev.freshet.definition.ColumnType;
import dev.freshet.definition.ConnectionDefinition;
import dev.freshet.definition.DatasetDefinition;
import dev.freshet.definition.Glob;
import dev.freshet.definition.Incremental;
import dev.freshet.definition.Rule;
import java.util.List;

/** A strategy that a definition chooses, and so one that keeps a position between updates. */
sealed interface OwnStrategy extends Strategy permits ChangedFiles, Detect, Cursor, Script, Redraw {
  /** The position after every row has been read in this snapshot. */
  State.Position start(Work work);

  /** Whether a row that the source deletes stays in the copy, because keys are never compared. */
  default boolean ignoresDeletes() {
    return false;
  }

  /** By the dataset's own setting, else by the first rule that gives it a cursor, else detect. */
  static OwnStrategy of(
      ConnectionDefinition connection, DatasetDefinition dataset, Selection selection) {
    Incremental own = dataset.incremental();
    if (own != null && own.isScript()) {
      return new Script(own, new RowSecurity(connection, dataset));
    }
    if (own != null && !own.cursor().isEmpty()) {
      List<Integer> positions =
          own.cursor().stream().map(name -> selection.position(name, "cursor")).distinct().toList();
      return new Cursor(selection, positions, own.lookback(), own.reconcile()).requiringLookback();
    }
    String table = dataset.table();
    for (Rule rule : connection.rules()) {
      List<Integer> positions =
          table != null && rule.appliesTo(table) ? candidates(rule, selection) : List.of();
      if (positions.size() > 1) {
        throw new FreshetException(
            "the rule for tables \"%s\" matches two cursors, \"%s\" and \"%s\". Narrow the rule, or set the dataset's own incremental: {cursor: ...}"
                .formatted(
                    rule.tables(),
                    selection.name(positions.get(0)),
                    selection.name(positions.get(1))));
      }
      if (!positions.isEmpty()) {
        return new Cursor(selection, positions, rule.lookback(), rule.reconcile());
      }
    }
    return new Detect();
  }

  private static List<Integer> candidates(Rule rule, Selection selection) {
    return selection.positions().stream()
        .filter(
            i -> {
              ColumnType type = selection.field(i).column().type();
              return (type.isPointInTime() || type.isNumber())
                  && Glob.matches(rule.cursor(), selection.name(i));
            })
        .toList();
  }
}
