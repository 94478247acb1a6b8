package dev.freshet.project;

import dev.freshet.definition.Column;
import dev.freshet.definition.Names;
import dev.freshet.definition.Step;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Follows a key through steps that keep its values, and so keep it unique. */
final class KeyTrace {
  private KeyTrace() {}

  /** What the key's columns are called after the steps; empty if any step may spoil it. */
  static List<String> forward(List<String> key, List<Step> steps) {
    List<String> after = key.stream().flatMap(column -> follow(column, steps).stream()).toList();
    return after.size() == key.size() ? after : List.of();
  }

  /**
   * Which of these columns become the key; empty if they are not the rows' key before the steps.
   */
  static List<String> backward(List<String> key, List<Step> steps, List<Column> columns) {
    List<String> before = new ArrayList<>();
    for (String name : key) {
      columns.stream()
          .map(Column::name)
          .filter(column -> follow(column, steps).filter(n -> Names.same(n, name)).isPresent())
          .forEach(before::add);
    }
    boolean expectsRepeats = steps.stream().anyMatch(Step.Dedupe.class::isInstance);
    return before.size() == key.size() && !expectsRepeats ? before : List.of();
  }

  private static Optional<String> follow(String column, List<Step> steps) {
    Optional<String> name = Optional.of(column);
    for (Step step : steps) {
      name = name.flatMap(now -> follow(now, step));
    }
    return name;
  }

  private static Optional<String> follow(String column, Step step) {
    if (step instanceof Step.Rename rename) {
      return Optional.of(rename.getNewName(column));
    }
    boolean kept =
        step instanceof Step.Select select
            ? Names.containsName(select.columns(), column)
            : touched(step).filter(columns -> !Names.containsName(columns, column)).isPresent();
    return kept ? Optional.of(column) : Optional.empty();
  }

  /** The columns that a step changes or drops; empty if it may repeat rows or make new ones. */
  private static Optional<Collection<String>> touched(Step step) {
    return switch (step) {
      case Step.Drop drop -> Optional.of(drop.columns());
      case Step.Add add -> Optional.of(add.expressions().keySet());
      case Step.Cast cast -> Optional.of(cast.types().keySet());
      case Step.ReplaceValues replace -> Optional.of(replace.columns().keySet());
      case Step.ReplaceText replace -> Optional.of(List.of(replace.column()));
      case Step.FillValues fill -> Optional.of(fill.values().keySet());
      case Step.FillGaps fill ->
          Optional.of(Stream.concat(fill.down().stream(), fill.up().stream()).toList());
      case Step.Split split -> Optional.of(List.of(split.column()));
      default ->
          step instanceof Step.Filter || step instanceof Step.Dedupe
              ? Optional.of(List.of())
              : Optional.empty();
    };
  }
}
