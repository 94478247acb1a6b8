package dev.freshet.app;

import dev.freshet.definition.Dataset;
import dev.freshet.definition.Method;
import dev.freshet.project.Layers;
import dev.freshet.strategy.Explanation;
import dev.freshet.strategy.UpdateOptions;
import dev.freshet.view.View;
import java.util.List;

/** Says how a dataset's next update would work. */
public final class Explain {
  private final Freshet freshet;
  private final Inspector inspector;

  public Explain(Freshet freshet) {
    this.freshet = freshet;
    this.inspector = new Inspector(freshet);
  }

  public Explanation run(String name) {
    Dataset dataset = freshet.guard().inspectable(name);
    return Inspector.doing(
        "explain",
        dataset.name(),
        () ->
            inspector.hasSource(dataset)
                    && inspector.layers(dataset).map(Layers::followsSource).orElse(true)
                ? inspector
                    .source(dataset, (source, session) -> source.explain())
                    .of(dataset.name())
                : view(dataset));
  }

  private Explanation view(Dataset dataset) {
    View view = inspector.view(dataset);
    View.Explanation plan = view.explain();
    boolean goesOn =
        View.Effort.of(dataset.definition(), UpdateOptions.BY_POLICY) != View.Effort.FULL
            && freshet.store().current(dataset.name()).filter(view::made).isPresent();
    return new Explanation(
        dataset.name(),
        goesOn ? Method.INCREMENTAL : Method.FULL,
        plan.plan().toString(),
        dataset.definition().key(),
        plan.reason() == null ? null : "it is recomputed because " + plan.reason(),
        List.of(new Explanation.Statement("Follow the query", view.sql())),
        plan.steps(),
        List.of());
  }
}
