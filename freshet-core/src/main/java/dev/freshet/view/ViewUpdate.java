package dev.freshet.view;

import dev.freshet.definition.Column;
import dev.freshet.definition.DatasetName;
import dev.freshet.engine.EngineException;
import dev.freshet.engine.Result;
import dev.freshet.engine.Sandbox;
import dev.freshet.engine.Session;
import dev.freshet.engine.Sql;
import dev.freshet.store.ChangeSet;
import dev.freshet.store.Changes;
import dev.freshet.store.Damage;
import dev.freshet.store.Draft;
import dev.freshet.store.Note;
import dev.freshet.store.Rows;
import dev.freshet.store.Version;
import dev.freshet.view.View.Effort;
import dev.freshet.view.View.Outcome;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One update of a view: it takes the cheapest plan that is sure to be right, and commits. */
final class ViewUpdate {
  /** Up to this many rows, any plan is quick. */
  private static final long LEAST_BUDGET = 20_000;

  /** A row costs an incremental plan about this many times what it costs a recompute to read. */
  private static final int READS_PER_ROW = 16;

  /** The same, against what it costs a recompute to write and compare a row. */
  private static final int WRITES_PER_ROW = 4;

  private final Sandbox sandbox;
  private final Session session;
  private final DatasetQuery query;
  private final Map<DatasetName, Version> inputs;
  private final ViewState state;
  private final Draft draft;
  private final Result result;
  private final DeclaredKey key;
  private final long inputRows;

  ViewUpdate(
      Sandbox sandbox,
      DatasetQuery query,
      Map<DatasetName, Version> inputs,
      ViewState state,
      Draft draft,
      List<String> key) {
    this.sandbox = sandbox;
    this.session = sandbox.session();
    this.query = query;
    this.inputs = inputs;
    this.state = state;
    this.draft = draft;
    this.result = query.bind(sandbox, inputs);
    this.key = DeclaredKey.of(result.columns(), key);
    this.inputRows = inputs.values().stream().mapToLong(Version::rowCount).sum();
  }

  List<Column> getColumns() {
    return result.columns();
  }

  Outcome run(Effort effort) {
    Version base = draft.base().orElse(null);
    ViewState saved = base == null ? null : ViewState.savedIn(base).orElse(null);
    if (base == null || saved == null || effort == Effort.FULL) {
      return replace(null);
    }
    if (!saved.definition().equals(state.definition())) {
      return replace("its definition changed");
    }
    if (!base.columns().equals(result.columns())) {
      return replace("its columns changed with those of an input");
    }
    if (effort == Effort.RECOMPUTE) {
      return recompute(base, null);
    }
    if (!saved.query().equals(state.query())) {
      return recompute(base, "its steps now work on other columns or pivot values");
    }
    if (!base.note().key().equals(key.names())) {
      return recompute(base, "its key changed");
    }
    Incremental incremental;
    try {
      incremental = incremental(base, saved);
    } catch (NeedsRecompute e) {
      return recompute(base, e.getMessage());
    } catch (EngineException | Damage e) {
      // An expression may fail on a row that the query itself would have dropped before it.
      return recompute(base, "the incremental plan failed: " + e.getMessage());
    }
    return commit(incremental.change, incremental.plan, incremental.rowsRead, null);
  }

  private record Incremental(ChangeSet change, Plan plan, long rowsRead) {}

  private Incremental incremental(Version base, ViewState saved) {
    long budget =
        Math.max(LEAST_BUDGET, inputRows / READS_PER_ROW + base.rowCount() / WRITES_PER_ROW);
    // Planning would add a good part to the time of a recompute that any one group forces.
    if (Select.showsEveryGroup(query.parsed().tree())
        && inputRows / (base.rowCount() + 1) > budget) {
      throw NeedsRecompute.tooCostly();
    }
    IncrementalPlan plan = new IncrementalPlan(session, query, inputs, result.columns());
    sandbox.useStatistics(false);
    Evaluation evaluation = new Evaluation(session, changesSince(saved), budget);
    ChangeSet change =
        plan.patch(evaluation, base.rows(), inputRows)
            .map(patch -> apply(patch, base.rows(), evaluation))
            .orElseGet(ChangeSet.Keep::new);
    return new Incremental(change, plan.kind(), evaluation.rowsRead());
  }

  private ChangeSet apply(IncrementalPlan.Patch patch, Rows stored, Evaluation evaluation) {
    Rows incoming = draft.staging().write(session, result.columns(), patch.incoming());
    if (!key.positions().isEmpty()) {
      List<String> columns = key.positions().stream().map(Sql::column).toList();
      String namesakes =
          Restriction.toValuesIn(evaluation, incoming.sql(), columns)
              .search(evaluation, stored.sql(), stored.count());
      key.requireUnique(
          session,
          "(from %s where _row not in (from %s) union all from %s)"
              .formatted(namesakes, patch.superseded(), incoming.sql()));
    }
    return ChangeSet.diff(
        session, draft.staging(), stored, patch.superseded(), incoming, key.positions());
  }

  private Map<DatasetName, Changes> changesSince(ViewState saved) {
    Map<DatasetName, Changes> changes = new HashMap<>();
    inputs.forEach(
        (name, current) -> {
          Version consumed =
              saved
                  .consumed(name, current)
                  .orElseThrow(
                      () ->
                          new NeedsRecompute(
                              "the version of " + name + " that it last read is gone"));
          if (!consumed.dataId().equals(current.dataId())) {
            // A numeric column's type in queries widens with its digits.
            changes.put(
                name,
                Changes.between(consumed, current)
                    .filter(any -> consumed.typed("t").equals(current.typed("t")))
                    .orElseThrow(() -> new NeedsRecompute("the columns of " + name + " changed")));
          }
        });
    return changes;
  }

  private Outcome recompute(Version base, @Nullable String reason) {
    ChangeSet change =
        ChangeSet.diff(session, draft.staging(), base.rows(), computeAll(), key.positions());
    return commit(change, Plan.RECOMPUTE, inputRows, reason);
  }

  private Outcome replace(@Nullable String reason) {
    return commit(ChangeSet.replace(computeAll()), Plan.FULL, inputRows, reason);
  }

  private Rows computeAll() {
    sandbox.useStatistics(query.parsed().joinsOnlyInner());
    Rows rows = draft.staging().write(session, result.columns(), result.stored());
    key.requireUnique(session, rows.sql());
    return rows;
  }

  private Outcome commit(ChangeSet change, Plan plan, long rowsRead, @Nullable String reason) {
    // The store needs them to write the columns of delete files as REQUIRED.
    sandbox.useStatistics(true);
    boolean sample = inputs.values().stream().anyMatch(input -> input.note().sample());
    Version version =
        draft.commit(
            session, change, new Note(plan.toString(), key.names(), state.saved(), sample));
    return new Outcome(version, plan, change.counts().orElse(null), rowsRead, reason);
  }
}
