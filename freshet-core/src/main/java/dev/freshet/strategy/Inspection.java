package dev.freshet.strategy;

import dev.freshet.FreshetException;
import dev.freshet.UsageException;
import dev.freshet.definition.Column;
import dev.freshet.definition.Dataset;
import dev.freshet.definition.Method;
import dev.freshet.engine.Engine;
import dev.freshet.engine.Session;
import dev.freshet.source.Misfit;
import dev.freshet.source.Read;
import dev.freshet.source.RowSource;
import dev.freshet.source.Snapshot;
import dev.freshet.store.Counts;
import dev.freshet.store.Mismatch;
import dev.freshet.store.Rows;
import dev.freshet.store.Staging;
import dev.freshet.store.Version;
import dev.freshet.strategy.Explanation.Statement;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The questions that can be asked of a source dataset without changing anything. */
public final class Inspection {
  /** Some first rows: a relation in stored form, and its columns. */
  public record Sample(List<Column> columns, String relation) {}

  private final Engine engine;
  private final Dataset dataset;
  private final Optional<Version> current;
  private final Work work;
  private final OwnStrategy strategy;
  private final State now;

  /** Fails, with the cause in lower case, if the definition does not fit the source. */
  public Inspection(
      Engine engine,
      SourceDataset source,
      Optional<Version> current,
      Snapshot snapshot,
      Session session,
      Staging scratch) {
    this(engine, source.dataset(), source.in(snapshot, null), current, session, scratch);
  }

  Inspection(
      Engine engine,
      Dataset dataset,
      Feed source,
      Optional<Version> current,
      Session session,
      Staging scratch) {
    this.engine = engine;
    this.dataset = dataset;
    this.current = current;
    this.work = source.open(session, scratch, Meter.NONE, current);
    this.strategy = source.strategy(work);
    this.now = source.state(work, strategy);
  }

  /** Has the source check each statement, and returns the columns. */
  public List<Column> validate() {
    RowSource snapshot = work.source();
    snapshot.check(work.read());
    if (strategy instanceof Cursor cursor) {
      snapshot.check(cursor.anyWindow(work));
    }
    if (strategy instanceof Script script) {
      State state = now.at(script.start(work));
      // A checkpoint that is NULL has no type to bind.
      if (script.obstacle(state).isEmpty()) {
        script.delete(work, state).ifPresent(snapshot::check);
        script.insert(work, state).ifPresent(snapshot::check);
      }
    }
    return work.selection().columns();
  }

  public Explanation explain() {
    Plan plan = plan();
    Explanation.Steps steps;
    if (plan instanceof Plan.Incremental from) {
      steps =
          strategy.stamp(work, now).filter(from.version()::hasStamp).isPresent()
              ? new Explanation.Steps(
                  "it reads no row because the source has not been written since the last update",
                  List.of())
              : strategy.explain(
                  work.storedIn(from.version()), from.version().rows(), from.saved());
    } else {
      String reason = ((Plan.Full) plan).reason();
      if (reason == null) {
        reason = current.flatMap(State::of).isEmpty() ? "it is not loaded" : "its policy is full";
      }
      steps =
          new Explanation.Steps(
              "it takes a full update because " + reason, List.of(Statement.readingAll(work)));
    }
    return new Explanation(
        dataset.name(),
        plan instanceof Plan.Full ? Method.FULL : Method.INCREMENTAL,
        strategy.name(),
        work.selection().keyNames(),
        steps.reason(),
        steps.statements(),
        List.of(),
        strategy.cursors().stream()
            .flatMap(
                i -> work.read().from().missingIndex(work.selection().field(i).column()).stream())
            .toList());
  }

  public Sample firstRows(int limit) {
    Rows rows = Widening.of(work, each -> each.fetch(each.read().first(limit))).rows();
    return new Sample(rows.columns().subList(0, work.selection().width()), rows.sql());
  }

  public Sample firstInserts(int limit) {
    Plan.Incremental from = scriptPlan();
    Rows rows =
        Widening.of(
                work.storedIn(from.version()),
                each ->
                    each.fetch(
                        script()
                            .insert(each, from.saved())
                            .orElseThrow(() -> noPart("insert"))
                            .first(limit)))
            .rows();
    return new Sample(rows.columns().subList(0, work.selection().width()), rows.sql());
  }

  public Sample firstDeletes(int limit) {
    Plan.Incremental from = scriptPlan();
    Work stored = work.storedIn(from.version());
    Read read = script().delete(stored, from.saved()).orElseThrow(() -> noPart("delete"));
    List<Integer> positions = Script.deletePositions(stored, read.from());
    return new Sample(
        positions.stream().map(stored.selection()::column).toList(),
        stored.fetchAs(read.first(limit), positions));
  }

  /** What the script would do to the stored rows now. */
  public Counts scriptEffect() {
    Plan.Incremental from = scriptPlan();
    return script()
        .change(work.storedIn(from.version()), from.version().rows(), from.saved())
        .counts()
        .orElseThrow();
  }

  /** Compares every value of the live stored rows, or of those that match, with the source's. */
  public Mismatch verify(Version version, @Nullable String where) {
    List<String> stored = version.columns().stream().map(Column::name).toList();
    Optional<String> change =
        State.of(version)
            .flatMap(saved -> now.basis().columnChangeSince(saved.basis()))
            .or(
                () ->
                    stored.equals(work.selection().columns().stream().map(Column::name).toList())
                        ? Optional.empty()
                        : Optional.of("the stored columns are not the ones that it should have"));
    if (change.isPresent()) {
      return Mismatch.inColumns(change.get());
    }
    try {
      Work typed = work.storedIn(version);
      if (!typed.selection().columns().equals(version.columns())) {
        return Mismatch.inColumns("\"types\" changed");
      }
      String live = typed.live(version.rows());
      // Only where they differ is the source read again, to say how.
      if (where == null && dataset.definition().sample() == null && typed.sourceEquals(live)) {
        return Mismatch.none(work.session().count(live));
      }
      Scope scope = Scope.of(engine, typed, strategy, version.rows(), where);
      return Mismatch.between(
          work.session(),
          version.columns(),
          work.key().positions(),
          scope.stored(),
          scope.source().sql());
    } catch (Misfit misfit) {
      return Mismatch.inColumns(FreshetException.describe(misfit));
    }
  }

  private Plan plan() {
    return Plan.choose(dataset, now.basis(), strategy, current, UpdateOptions.BY_POLICY);
  }

  private Script script() {
    if (strategy instanceof Script script) {
      return script;
    }
    throw noPart("delete or insert");
  }

  private Plan.Incremental scriptPlan() {
    UpdateOptions incrementally = new UpdateOptions(Method.INCREMENTAL, null, null, false, false);
    if (Plan.choose(dataset, now.basis(), script(), current, incrementally)
        instanceof Plan.Incremental from) {
      return from;
    }
    throw new FreshetException(
        "its next update is a full one, which does not run the script. First run: freshet update "
            + dataset.name());
  }

  private static FreshetException noPart(String part) {
    return new UsageException("it has no " + part + " query. Leave out --part");
  }
}
