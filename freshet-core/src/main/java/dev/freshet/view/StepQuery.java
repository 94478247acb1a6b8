package dev.freshet.view;

import dev.freshet.FreshetException;
import dev.freshet.UsageException;
import dev.freshet.definition.Dataset;
import dev.freshet.definition.DatasetName;
import dev.freshet.definition.InvalidDefinitions;
import dev.freshet.definition.Json;
import dev.freshet.definition.Problem;
import dev.freshet.definition.Step;
import dev.freshet.engine.Engine;
import dev.freshet.engine.Sandbox;
import dev.freshet.engine.Session;
import dev.freshet.store.Version;
import dev.freshet.view.steps.Fragments;
import dev.freshet.view.steps.StepCompiler;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;

/**
 * A view's steps, checked. They become a query only once their inputs have columns. Without {@code
 * from}, the dataset's own name stands for the rows of its source.
 */
final class StepQuery implements Derivation {
  private final Engine engine;
  private final DatasetName from;
  private final List<Step> steps;
  private final List<DatasetQuery> fragments = new ArrayList<>();

  /** Throws a {@link UsageException}, which is an {@link InvalidDefinitions} for a step's fault. */
  StepQuery(Engine engine, Dataset view, Collection<DatasetName> known) {
    this.engine = engine;
    this.from = Objects.requireNonNullElse(view.definition().from(), view.name());
    this.steps = view.definition().steps();
    fragments.add(DatasetQuery.ofView(engine, Fragments.query(from), known));
    for (int i = 0; i < steps.size(); i++) {
      try (Session session = engine.session()) {
        for (String sql : Fragments.queries(session, steps.get(i))) {
          fragments.add(DatasetQuery.ofView(engine, sql, known));
        }
      } catch (UsageException e) {
        throw new InvalidDefinitions(Problem.ofStep(view, i, FreshetException.describe(e)));
      }
    }
  }

  @Override
  public List<DatasetName> inputs() {
    return fragments.stream().flatMap(part -> part.inputs().stream()).distinct().sorted().toList();
  }

  @Override
  public String text() {
    return Json.write(List.of(from.key(), steps.stream().map(Step::verb).toList(), steps));
  }

  @Override
  public boolean varies() {
    return fragments.stream().anyMatch(DatasetQuery::varies);
  }

  @Override
  public DatasetQuery over(Map<DatasetName, Version> versions) {
    try (Sandbox sandbox = Sandbox.forReading(engine, DatasetQuery.files(versions.values()))) {
      fragments.forEach(fragment -> fragment.expose(sandbox, versions));
      return compileSteps(sandbox);
    }
  }

  /** Like {@link #over}, with a relation in place of each input's version. */
  DatasetQuery compileOver(Sandbox sandbox, Function<DatasetName, String> relations) {
    fragments.forEach(fragment -> fragment.exposeRelations(sandbox, relations));
    return compileSteps(sandbox);
  }

  private DatasetQuery compileSteps(Sandbox sandbox) {
    return DatasetQuery.ofView(engine, StepCompiler.compile(sandbox, from, steps), inputs());
  }
}
