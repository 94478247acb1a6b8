package dev.freshet.view;

import dev.freshet.UsageException;
import dev.freshet.definition.DatasetDefinition;
import dev.freshet.definition.DatasetName;
import dev.freshet.definition.Method;
import dev.freshet.definition.Names;
import dev.freshet.definition.Policy;
import dev.freshet.engine.Engine;
import dev.freshet.engine.EngineException;
import dev.freshet.engine.Result;
import dev.freshet.engine.Sandbox;
import dev.freshet.engine.Session;
import dev.freshet.store.Checksums;
import dev.freshet.store.Counts;
import dev.freshet.store.Draft;
import dev.freshet.store.Rows;
import dev.freshet.store.Staging;
import dev.freshet.store.Version;
import dev.freshet.strategy.UpdateOptions;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A view's query over one version of each input. */
public final class View {
  /** The least that an update must do. */
  public enum Effort {
    /** Whatever plan is cheapest. */
    INCREMENTAL,
    /** Trusts no stored row, and commits only those that differ. */
    RECOMPUTE,
    FULL;

    public static Effort of(DatasetDefinition definition, UpdateOptions options) {
      if (options.repair()) {
        return RECOMPUTE;
      }
      boolean full =
          options.method() == null
              ? definition.policyOrDefault() == Policy.FULL
              : options.method() == Method.FULL;
      return full ? FULL : INCREMENTAL;
    }
  }

  /**
   * What an update did.
   *
   * @param version the current one, which is new unless the plan is {@link Plan#NONE}
   * @param counts null after a full update
   * @param rowsRead the input rows that it processed
   * @param reason why it did more than it was asked to, in lower case
   */
  public record Outcome(
      Version version, Plan plan, @Nullable Counts counts, long rowsRead, @Nullable String reason) {
    /** As any dataset's update is reported. */
    public dev.freshet.strategy.Outcome reported() {
      boolean full = counts == null;
      String did = full ? "Took a full update because " : "Recomputed because ";
      return new dev.freshet.strategy.Outcome(
          full ? Method.FULL : Method.INCREMENTAL,
          full ? null : plan.toString(),
          rowsRead,
          counts,
          version,
          reason == null ? List.of() : List.of(did + reason));
    }
  }

  /**
   * How small changes of the inputs are followed.
   *
   * @param reason the construct that forces a recompute, in lower case
   * @param steps the operators, one on a line, each indented under the one that it feeds
   */
  public record Explanation(Plan plan, @Nullable String reason, List<String> steps) {}

  private final Engine engine;
  private final Derivation derivation;
  private final Map<DatasetName, Version> inputs;
  private @Nullable DatasetQuery compiled;
  private boolean guardsTypes;

  /** Takes the versions that {@link Derivation#pin} gave. */
  public View(Engine engine, Derivation derivation, Map<DatasetName, Version> inputs) {
    this.engine = engine;
    this.derivation = derivation;
    this.inputs = inputs;
  }

  /** With {@code enabled}, {@link #update} applies {@link ColumnTypeGuard}. Returns this view. */
  public View guardColumnTypes(boolean enabled) {
    guardsTypes = enabled;
    return this;
  }

  /** The data ids of the inputs that a version was computed from; none if it is no view's. */
  public static Collection<String> consumedBy(Version version) {
    return ViewState.savedIn(version).map(state -> state.inputs().values()).orElse(List.of());
  }

  /** Whether a version of the view came from other SQL, or from other rows, than these. */
  public boolean isBehind(Version version) {
    return ViewState.savedIn(version).filter(saved -> saved.isOf(derivation, inputs)).isEmpty();
  }

  /** Whether a version of the view came from this definition. */
  public boolean made(Version version) {
    return ViewState.savedIn(version).filter(saved -> saved.isOf(derivation)).isPresent();
  }

  /** Whether its rows can change, as with the time, while no input does. */
  public boolean varies() {
    return derivation.varies();
  }

  /** The SQL that gives its rows. */
  public String sql() {
    return query().text();
  }

  /** Runs its query in a sandbox that lasts as long as {@code reader}. */
  public <T> T read(Function<Result, T> reader) {
    return query().read(engine, inputs, (session, rows) -> reader.apply(rows));
  }

  /** Changes nothing, and reads no rows. */
  public Explanation explain() {
    DatasetQuery query = query();
    try (Sandbox sandbox = Sandbox.forReading(engine, DatasetQuery.files(inputs.values()))) {
      Result result = query.bind(sandbox, inputs);
      IncrementalPlan plan =
          new IncrementalPlan(sandbox.session(), query, inputs, result.columns());
      return new Explanation(plan.kind(), null, plan.steps());
    } catch (NeedsRecompute e) {
      return new Explanation(Plan.RECOMPUTE, e.getMessage(), List.of());
    }
  }

  /** The rows that the view should hold. */
  public Rows expected(Staging staging) {
    DatasetQuery query = query();
    try (Sandbox sandbox =
        Sandbox.forWriting(engine, DatasetQuery.files(inputs.values()), staging.directory())) {
      Result result = query.bind(sandbox, inputs);
      return staging.write(sandbox.session(), result.columns(), result.stored());
    }
  }

  /**
   * The {@link #expected} rows as a relation to compare with a version's. Unless that version is
   * behind, they take its values where only the noise of floating-point aggregates differs.
   */
  public String withoutNoise(Session session, Version version, Rows expected) {
    return isBehind(version)
        ? expected.sql()
        : new FloatNoise(session, query().parsed().tree(), inputs.values())
            .remove(version.columns(), version.rows().sql(), expected.sql());
  }

  /**
   * Brings the view up to its inputs, and commits.
   *
   * @param key the columns that the view's definition declares as its key, if any
   */
  public Outcome update(Draft draft, List<String> key, Effort effort) {
    Version base = draft.base().orElse(null);
    if (base != null
        && effort == Effort.INCREMENTAL
        && !isBehind(base)
        && !varies()
        && base.note().key().stream()
            .map(Names::key)
            .toList()
            .equals(key.stream().map(Names::key).toList())) {
      return new Outcome(base, Plan.NONE, Counts.NONE, 0, null);
    }
    inputs.values().forEach(Checksums::verifyBounded);
    DatasetQuery query = query();
    try (Sandbox sandbox =
        Sandbox.forWriting(engine, files(draft.base()), draft.staging().directory())) {
      ViewState state = ViewState.of(derivation, query, inputs);
      ViewUpdate update = new ViewUpdate(sandbox, query, inputs, state, draft, key);
      if (guardsTypes && base != null) {
        ColumnTypeGuard.requireCompatibleTypes(base, update.getColumns());
      }
      return update.run(effort);
    } catch (UsageException e) {
      if (base != null
          && made(base)
          && e.getCause() instanceof EngineException cause
          && cause.isMisfit()) {
        throw new UsageException(
            "the columns of an input have changed, so edit its definition and apply that. "
                + e.getMessage(),
            e);
      }
      throw e;
    }
  }

  /** Compiled once, since steps open a sandbox for that, and a pivot may read every row. */
  private DatasetQuery query() {
    if (compiled == null) {
      compiled = derivation.over(inputs);
    }
    return compiled;
  }

  /** Those of the inputs, of the view itself, and of the versions that it last consumed. */
  private List<Path> files(Optional<Version> base) {
    List<Version> versions = new ArrayList<>(inputs.values());
    base.ifPresent(versions::add);
    base.flatMap(ViewState::savedIn)
        .ifPresent(
            saved ->
                inputs.forEach(
                    (name, current) -> saved.consumed(name, current).ifPresent(versions::add)));
    return DatasetQuery.files(versions);
  }
}
