package dev.freshet.strategy;

import dev.freshet.FreshetException;
import dev.freshet.definition.ColumnType;
import dev.freshet.definition.Incremental;
import dev.freshet.definition.Step;
import dev.freshet.source.Description;
import dev.freshet.source.Field;
import dev.freshet.source.Misfit;
import dev.freshet.source.Read;
import dev.freshet.source.Relation;
import dev.freshet.source.SourceColumn;
import dev.freshet.source.Value;
import dev.freshet.store.ChangeSet;
import dev.freshet.store.Difference;
import dev.freshet.store.Rows;
import dev.freshet.strategy.Explanation.Statement;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Supplier;

/** Runs the user's own queries: the rows that {@code delete} names go, those of insert come. */
final class Script implements OwnStrategy {
  private static final String LAST_TIME = "last_update_time";
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSSxxx", Locale.ROOT);

  private final Incremental script;

  private final ScriptOverlap overlap;
  private final RowSecurity rowSecurity;

  Script(Incremental script, RowSecurity rowSecurity) {
    this.script = script;
    this.overlap = new ScriptOverlap(script);
    this.rowSecurity = rowSecurity;
  }

  @Override
  public String name() {
    return "script";
  }

  @Override
  public State.Position start(Work work) {
    return advance(work, List.of());
  }

  private State.Position advance(Work work, List<State.CheckpointSet> history) {
    List<State.Checkpoint> checkpoints = new ArrayList<>();
    script
        .checkpoint()
        .forEach(
            (name, sql) -> {
              Relation.Query query = new Relation.Query(sql, currentTime(work), true);
              Optional<Value> value =
                  inPart("checkpoint " + name, () -> work.snapshot().scalar(query));
              checkpoints.add(new State.Checkpoint(name, value.orElse(null)));
            });
    return new State.Position(
        null,
        List.of(),
        uses(LAST_TIME) ? overlap.getMarginSeconds(work.snapshot()) : 0,
        null,
        checkpoints,
        overlap.advanceHistory(work, history, checkpoints));
  }

  @Override
  public Optional<String> obstacle(State saved) {
    if (saved.position() == null && uses(LAST_TIME)) {
      return Optional.of("no time of a last update is saved");
    }
    return script.checkpoint().keySet().stream()
        .filter(name -> checkpoint(saved, name).map(State.Checkpoint::value).isEmpty())
        .findFirst()
        .map(name -> "no value is saved for the checkpoint " + name);
  }

  /** A checkpoint that the definition gained since a script last ran. */
  Optional<String> newCheckpoint(State saved) {
    return script.checkpoint().keySet().stream()
        .filter(name -> saved.position() != null && checkpoint(saved, name).isEmpty())
        .findFirst()
        .map(name -> "the checkpoint " + name + " is new");
  }

  @Override
  public Step changes(Work work, Rows stored, State saved, State now) {
    State.Position next = advance(work, getCheckpointHistory(saved));
    return new Step(
        change(work, stored, saved),
        now.at(next),
        uses(LAST_TIME) || !next.equals(saved.position()));
  }

  @Override
  public long countReconciledDeletes(Work work, Rows stored, State saved, long deleted) {
    return 0;
  }

  ChangeSet change(Work work, Rows stored, State saved) {
    // The right side of a join of rows s with those of the delete query.
    Optional<String> deleteJoin =
        delete(work, saved)
            .map(
                read -> {
                  List<Integer> positions = deletePositions(work, read.from());
                  String named = inPart("delete", () -> work.fetchAs(read, positions));
                  return " join %s d on %s".formatted(named, Difference.agree(positions, "s", "d"));
                });
    Rows incoming =
        insert(work, saved)
            .map(read -> inPart("insert", () -> work.fetch(read)))
            .map(
                rows ->
                    overlap.addMissedRows(
                        work,
                        stored,
                        getCheckpointHistory(saved),
                        deleteJoin.map(" anti"::concat).orElse(""),
                        rows))
            .map(new Duplicates(work, List.of())::settle)
            .orElseGet(() -> work.staging().empty(stored.columns()));
    String deleted =
        "select _row from "
            + deleteJoin
                .map(join -> work.live(stored) + " s semi" + join)
                .orElse(stored.none().sql());
    boolean mayRepeatRows =
        work.key().isEmpty()
            && (String.valueOf(script.insert()).contains("$(" + LAST_TIME + ")")
                || getCheckpointHistory(saved).size() > 1);
    return new Merge(work, stored)
        .replace(
            deleted,
            mayRepeatRows ? overlap.removeStoredRows(work, stored, deleted, incoming) : incoming);
  }

  @Override
  public Explanation.Steps explain(Work work, Rows stored, State saved) {
    List<Statement> statements = new ArrayList<>();
    delete(work, saved)
        .map(work.snapshot()::sql)
        .ifPresent(sql -> statements.add(new Statement("Delete the stored rows that match", sql)));
    insert(work, saved)
        .map(work.snapshot()::sql)
        .ifPresent(
            sql -> statements.add(new Statement(work.key().isEmpty() ? "Add" : "Upsert", sql)));
    script
        .checkpoint()
        .forEach((name, sql) -> statements.add(new Statement("Save the checkpoint " + name, sql)));
    return new Explanation.Steps(null, statements);
  }

  /** The rows of {@code insert}, as the dataset's columns and under its selection rule. */
  Optional<Read> insert(Work work, State saved) {
    return Optional.ofNullable(script.insert())
        .map(sql -> inPart("insert", () -> describe(work, saved, sql)))
        .map(
            query -> {
              Selection selection = work.selection();
              SourceNames names = new SourceNames(query);
              List<Field> fields = new ArrayList<>();
              for (int i : selection.positions()) {
                SourceColumn column =
                    names
                        .find(selection.name(i))
                        .orElseThrow(
                            () ->
                                new FreshetException(
                                    "\"insert\" does not select the column \"%s\". It must name every column of the dataset"
                                        .formatted(selection.name(i))));
                fields.add(storedLike(selection.field(i), column));
              }
              List<SourceColumn> used = fields.stream().map(Field::column).toList();
              for (SourceColumn column : query.columns()) {
                if (!used.contains(column) && !selection.omits(names.of(column))) {
                  throw new FreshetException(
                      "\"insert\" selects the column \"%s\", which the dataset does not have"
                          .formatted(names.of(column)));
                }
              }
              return new Read(query, fields, work.read().where(), OptionalInt.empty());
            });
  }

  /** The rows of {@code delete}, in the types of the stored columns that they are matched with. */
  Optional<Read> delete(Work work, State saved) {
    return Optional.ofNullable(script.delete())
        .map(sql -> inPart("delete", () -> describe(work, saved, sql)))
        .map(
            query -> {
              List<Integer> positions = deletePositions(work, query);
              List<Field> fields =
                  query.columns().stream()
                      .map(c -> storedLike(work.selection().field(positions.get(c.position())), c))
                      .toList();
              return new Read(query, fields, List.of(), OptionalInt.empty());
            });
  }

  static List<Integer> deletePositions(Work work, Description query) {
    SourceNames names = new SourceNames(query);
    return query.columns().stream()
        .map(column -> work.selection().position(names.of(column), "delete"))
        .toList();
  }

  private static Field storedLike(Field stored, SourceColumn column) {
    return stored.withColumn(column);
  }

  private Description describe(Work work, State saved, String sql) {
    Map<String, Value> parameters = new HashMap<>(currentTime(work));
    long margin = saved.position() == null ? 0 : saved.position().openSeconds();
    parameters.put(LAST_TIME, time(saved.started().minusSeconds(margin)));
    for (String name : script.checkpoint().keySet()) {
      parameters.put(
          name,
          checkpoint(saved, name)
              .map(State.Checkpoint::value)
              .orElseThrow(
                  () ->
                      new FreshetException(
                          "the checkpoint "
                              + name
                              + " is NULL, so the next update is a full one")));
    }
    Description query = work.snapshot().describe(new Relation.Query(sql, parameters, true));
    rowSecurity.requireAllRowsVisible(work.snapshot(), query);
    return query;
  }

  private static Map<String, Value> currentTime(Work work) {
    return Map.of("current_update_time", time(work.snapshot().time()));
  }

  private static Value time(OffsetDateTime time) {
    return new Value(ColumnType.TIMESTAMPTZ, TIME.format(time), "");
  }

  /** Oldest first. A position without a history has the checkpoints of the last update alone. */
  private static List<State.CheckpointSet> getCheckpointHistory(State saved) {
    State.Position position = saved.position();
    if (position == null || position.checkpoints().isEmpty()) {
      return List.of();
    }
    return position.checkpointHistory().isEmpty()
        ? List.of(new State.CheckpointSet(saved.time(), position.checkpoints(), false))
        : position.checkpointHistory();
  }

  private static Optional<State.Checkpoint> checkpoint(State saved, String name) {
    return getCheckpointHistory(saved).stream()
        .limit(1)
        .flatMap(set -> set.values().stream())
        .filter(checkpoint -> checkpoint.name().equals(name))
        .findFirst();
  }

  private boolean uses(String variable) {
    return (script.delete() + " " + script.insert()).contains("$(" + variable + ")");
  }

  /** Says which of the script's queries a failure is in. */
  static <T> T inPart(String part, Supplier<T> step) {
    try {
      return step.get();
    } catch (Misfit e) {
      throw e;
    } catch (FreshetException e) {
      throw new FreshetException("in its " + part + " query, " + e.getMessage(), e);
    }
  }
}
