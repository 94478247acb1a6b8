package dev.freshet.app;

import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.definition.Definitions;
import dev.freshet.strategy.Explanation;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A dataset's definition, tried before it is saved. Whoever may save it may try it. */
public final class Trial {
  private final Freshet imagined;
  private final String name;

  /** Takes what {@link Define#dataset} does, and refuses what that would. */
  public Trial(Freshet freshet, String name, JsonNode keys, Define.Existing existing) {
    UnaryOperator<Definitions> edit = new Define(freshet).datasetEdit(name, keys, existing);
    new Redefinition(freshet, edit).run(Redefinition.Mode.DRY_RUN, () -> {});
    if (freshet.definitions().findDataset(name).isPresent()) {
      freshet.guard().inspectable(name);
    }
    this.imagined = freshet.supposing(edit.apply(freshet.definitions()));
    this.name = name;
  }

  public Validate.Finding validate() {
    return new Validate(imagined).run(List.of(name)).datasets().get(0);
  }

  public Preview.Shown preview(Preview.@Nullable Part part, int limit) {
    return new Preview(imagined).run(name, part, limit);
  }

  public Explanation explain() {
    return new Explain(imagined).run(name);
  }
}
