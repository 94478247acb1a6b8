package dev.freshet.view.steps;

import dev.freshet.UsageException;
import dev.freshet.definition.DatasetName;
import dev.freshet.definition.Step;
import dev.freshet.engine.Sandbox;
import dev.freshet.engine.Session;
import java.util.List;

/** Turns steps whose {@link Fragments} were checked into one query. */
public final class StepCompiler {
  private final Session session;
  private final Chain chain;

  private StepCompiler(Session session, DatasetName from) {
    this.session = session;
    this.chain = new Chain(session, from);
  }

  /**
   * Takes a sandbox that exposes every input. Only a pivot without values reads rows.
   *
   * @throws UsageException that names the step at fault
   */
  public static String compile(Sandbox sandbox, DatasetName from, List<Step> steps) {
    StepCompiler compiler = new StepCompiler(sandbox.session(), from);
    for (int i = 0; i < steps.size(); i++) {
      String label = steps.get(i).label(i);
      try {
        compiler.add(steps.get(i), label);
      } catch (UsageException e) {
        throw new UsageException(label + ": " + e.getMessage(), e);
      }
    }
    return compiler.chain.sql();
  }

  private void add(Step step, String label) {
    ColumnSteps columns = new ColumnSteps(chain);
    switch (step) {
      case Step.Select select -> columns.select(select);
      case Step.Drop drop -> columns.drop(drop);
      case Step.Rename rename -> columns.rename(rename);
      case Step.Cast cast -> columns.cast(cast, label);
      case Step.Filter filter -> columns.filter(filter);
      case Step.Add add -> columns.add(add);
      case Step.ReplaceValues replace -> columns.replace(replace);
      case Step.ReplaceText replace -> columns.replace(replace);
      case Step.FillValues fill -> columns.fill(fill);
      case Step.Split split -> columns.split(split);
      case Step.FillGaps fill -> new OrderedSteps(chain).fill(fill);
      case Step.Dedupe dedupe -> new OrderedSteps(chain).dedupe(dedupe);
      case Step.Join join -> new CombiningSteps(chain).join(join);
      case Step.Union union -> new CombiningSteps(chain).union(union);
      case Step.Group group -> new ReshapingSteps(chain).group(group);
      case Step.Pivot pivot ->
          new ReshapingSteps(chain).pivot(pivot, Fragments.names(session, pivot.using()));
      case Step.Unpivot unpivot -> new ReshapingSteps(chain).unpivot(unpivot);
    }
  }
}
