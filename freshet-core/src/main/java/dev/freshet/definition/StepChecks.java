package dev.freshet.definition;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rules within one step, whatever columns it will meet. */
final class StepChecks {
  private final List<String> faults = new ArrayList<>();

  private StepChecks() {}

  static List<Problem> problems(Dataset dataset) {
    List<Problem> problems = new ArrayList<>();
    List<Step> steps = dataset.definition().steps();
    for (int i = 0; i < steps.size(); i++) {
      StepChecks checks = new StepChecks();
      checks.check(steps.get(i));
      for (String fault : checks.faults) {
        problems.add(Problem.ofStep(dataset, i, fault));
      }
    }
    return problems;
  }

  private void check(Step step) {
    if (step instanceof Step.Select select) {
      someNames(select.columns(), "a column");
    } else if (step instanceof Step.Drop drop) {
      someNames(drop.columns(), "a column");
    } else if (step instanceof Step.Rename rename) {
      someNames(rename.names().values(), "a column");
    } else if (step instanceof Step.Cast cast) {
      someNames(cast.types().keySet(), "a column");
      require(
          cast.types().values().stream().noneMatch(to -> to.type().equals(ColumnType.NUMERIC)),
          "give the decimal its digits, at most 38, like 'decimal(12,2)'");
      require(
          cast.types().values().stream().noneMatch(TypeOverride::rounds),
          "cast does not round. Use add with round(column, digits) before it");
    } else if (step instanceof Step.Add add) {
      someNames(add.expressions().keySet(), "a column");
    } else if (step instanceof Step.ReplaceText replace) {
      given(replace.column(), "column");
      require(
          isEmpty(replace.find()) != isEmpty(replace.pattern()),
          "it needs either find, for text, or pattern, for a regular expression");
      require(replace.with() != null, "it needs with, which may be ''");
    } else if (step instanceof Step.FillValues fill) {
      someNames(fill.values().keySet(), "a column");
    } else if (step instanceof Step.FillGaps fill) {
      someNames(Stream.concat(fill.down().stream(), fill.up().stream()).toList(), "a column");
      someNames(fill.orderBy(), "order_by, since rows have no order of their own");
    } else if (step instanceof Step.Split split) {
      given(split.column(), "column");
      given(split.on(), "on, the text between the parts");
      someNames(split.into(), "into, the names of the parts");
    } else if (step instanceof Step.Dedupe dedupe) {
      require(
          !dedupe.by().isEmpty() || dedupe.orderBy().isEmpty(),
          "it needs by, the columns in which duplicates agree");
    } else if (step instanceof Step.Join join) {
      require(join.dataset() != null, "it needs dataset");
      someNames(join.on().keySet(), "on, the columns that must be equal");
    } else if (step instanceof Step.Union union) {
      require(!union.datasets().isEmpty(), "it needs a dataset");
    } else if (step instanceof Step.Group group) {
      someNames(
          Stream.concat(group.by().stream(), group.aggregates().keySet().stream()).toList(),
          "by or an aggregate, like {by: day, total: sum(total)}");
    } else if (step instanceof Step.Pivot pivot) {
      given(pivot.on(), "on, the column whose values become columns");
      given(pivot.using(), "using, an aggregate like sum(total)");
    } else if (step instanceof Step.Unpivot unpivot) {
      require(
          unpivot.columns().isEmpty() != unpivot.keep().isEmpty(),
          "it needs either columns, which become rows, or keep, which do not");
      someNames(List.of(unpivot.nameOrDefault(), unpivot.valueOrDefault()), "names");
    }
  }

  private void someNames(Collection<String> names, String what) {
    require(!names.isEmpty(), "it needs " + what);
    Set<String> seen = new HashSet<>();
    for (String name : names) {
      require(!name.isEmpty(), "a column's name is empty");
      require(seen.add(Names.key(name)), "it has \"" + name + "\" twice");
    }
  }

  private void given(@Nullable String text, String what) {
    require(!isEmpty(text), "it needs " + what);
  }

  private static boolean isEmpty(@Nullable String text) {
    return text == null || text.isEmpty();
  }

  private void require(boolean holds, String fault) {
    if (!holds) {
      faults.add(fault);
    }
  }
}
