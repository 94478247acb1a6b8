package dev.freshet.app;

import dev.freshet.definition.Dataset;
import dev.freshet.definition.DatasetDefinition;
import dev.freshet.definition.DatasetName;
import dev.freshet.definition.Definitions;
import dev.freshet.definition.Glob;
import dev.freshet.definition.Json;
import dev.freshet.definition.Names;
import dev.freshet.definition.Step;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The settings that keep source columns out of one dataset: {@code columns}, {@code exclude}, its
 * folders' {@code exclude_columns}, and steps that drop or overwrite a column.
 */
record ColumnFilter(Dataset dataset, List<String> folderPatterns) {
  static ColumnFilter of(Dataset dataset, Definitions definitions) {
    return new ColumnFilter(
        dataset,
        dataset.definition().table() == null
            ? List.of()
            : definitions.excludedColumns(dataset.name().folder()));
  }

  boolean isEmpty() {
    DatasetDefinition definition = dataset.definition();
    return folderPatterns.isEmpty()
        && definition.columns().isEmpty()
        && definition.exclude().isEmpty()
        && definition.steps().isEmpty();
  }

  /** Whether an update would read this column from the source. */
  boolean storesColumn(String column) {
    DatasetDefinition definition = dataset.definition();
    if (!definition.columns().isEmpty()) {
      return Names.containsName(definition.columns(), column);
    }
    return definition.exclude().stream().noneMatch(pattern -> Glob.matches(pattern, column))
        && folderPatterns.stream()
            .noneMatch(pattern -> Glob.matchesColumn(pattern, dataset.name().name(), column));
  }

  /** Whether the column's values also pass every step, and so reach the dataset's readers. */
  boolean exposesColumn(String column) {
    Optional<String> name = Optional.of(column).filter(this::storesColumn);
    for (Step step : dataset.definition().steps()) {
      name = name.flatMap(current -> traceColumn(current, step));
    }
    return name.isPresent();
  }

  /** The column's name after {@code step}; empty if the step drops or overwrites it. */
  private static Optional<String> traceColumn(String column, Step step) {
    if (step instanceof Step.Rename rename) {
      return Optional.of(rename.getNewName(column));
    }
    boolean passes =
        switch (step) {
          case Step.Select select -> Names.containsName(select.columns(), column);
          case Step.Drop drop -> !Names.containsName(drop.columns(), column);
          case Step.Add add -> !Names.containsName(add.expressions().keySet(), column);
          case Step.ReplaceText replace ->
              replace.pattern() == null || !Names.same(replace.column(), column);
          case Step.Group group -> Names.containsName(group.by(), column);
          case Step.Pivot pivot -> pivot.by().isEmpty() || Names.containsName(pivot.by(), column);
          default -> true;
        };
    return passes ? Optional.of(column) : Optional.empty();
  }

  /** Column names and patterns in the settings. {@code users.email} is listed as {@code email}. */
  List<String> listSourcePatterns(Collection<DatasetName> allDatasets) {
    List<String> patterns = new ArrayList<>(dataset.definition().exclude());
    patterns.addAll(dataset.definition().columns());
    for (String pattern : folderPatterns) {
      List<String> qualified = stripQualifier(pattern, dataset.name());
      patterns.addAll(qualified);
      // A pattern that qualifies no dataset may name a column that contains a dot.
      if (allDatasets.stream().allMatch(name -> stripQualifier(pattern, name).isEmpty())) {
        patterns.add(pattern);
      }
    }
    return patterns;
  }

  private static List<String> stripQualifier(String pattern, DatasetName name) {
    return IntStream.range(0, pattern.length())
        .filter(index -> pattern.charAt(index) == '.')
        .filter(index -> Glob.matches(pattern.substring(0, index), name.name()))
        .mapToObj(index -> pattern.substring(index + 1))
        .toList();
  }

  /** The columns that steps drop or overwrite by name, for a dataset whose input is not loaded. */
  List<String> listStepColumns() {
    return dataset.definition().steps().stream()
        .flatMap(
            step ->
                switch (step) {
                  case Step.Drop drop -> drop.columns().stream();
                  case Step.Select select -> select.columns().stream();
                  case Step.ReplaceText replace -> Stream.of(replace.column());
                  case Step.Add add ->
                      add.expressions().entrySet().stream()
                          .filter(
                              entry ->
                                  Names.key(entry.getValue()).contains(Names.key(entry.getKey())))
                          .map(Map.Entry::getKey);
                  default -> Stream.<String>empty();
                })
        .toList();
  }

  /** The settings in YAML's flow style, like {@code exclude_columns: [ssn]}. */
  String formatSettings(boolean includesSteps) {
    DatasetDefinition definition = dataset.definition();
    List<String> settings = new ArrayList<>();
    if (!folderPatterns.isEmpty()) {
      settings.add("exclude_columns: " + folderPatterns);
    }
    if (!definition.exclude().isEmpty()) {
      settings.add("exclude: " + definition.exclude());
    }
    if (!definition.columns().isEmpty()) {
      settings.add("columns: " + definition.columns());
    }
    if (includesSteps && !definition.steps().isEmpty()) {
      settings.add("steps: " + Json.MAPPER.valueToTree(definition).get("steps"));
    }
    return settings.isEmpty() ? "no exclusion" : String.join(", ", settings);
  }
}
