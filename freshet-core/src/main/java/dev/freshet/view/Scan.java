package dev.freshet.view;

import dev.freshet.definition.DatasetName;
import dev.freshet.store.Version;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The rows of an input.
 *
 * @param names one for each of the version's columns
 * @param columns the names that are read
 */
record Scan(DatasetName dataset, Version version, List<String> names, List<String> columns)
    implements Operator {
  @Override
  public List<Operator> inputs() {
    return List.of();
  }

  @Override
  public String over(List<String> relations) {
    return typed(version.rows().none().sql());
  }

  @Override
  public String fetch(Evaluation evaluation, Restriction restriction) {
    if (restriction.isEmpty()) {
      evaluation.afford(version.rowCount());
    }
    return evaluation.read(
        restriction.search(evaluation, typed(version.rows().sql()), version.rowCount()));
  }

  @Override
  public List<String> changes(Evaluation evaluation) {
    Set<Integer> positions = columns.stream().map(names::indexOf).collect(Collectors.toSet());
    return evaluation.changesOf(dataset, positions).map(net -> "from " + typed(net, SIGN)).stream()
        .toList();
  }

  @Override
  public Operator keeping(Set<String> needed) {
    List<String> kept = columns.stream().filter(needed::contains).toList();
    return new Scan(dataset, version, names, kept.isEmpty() ? columns.subList(0, 1) : kept);
  }

  @Override
  public String describe() {
    return "read " + dataset;
  }

  private String typed(String stored, String... extra) {
    List<String> selected = new ArrayList<>(columns);
    selected.addAll(List.of(extra));
    // The extra columns are renamed too, since a dataset may have a column of the same name.
    List<String> aliases = new ArrayList<>(names);
    aliases.addAll(List.of(extra));
    return "(select %s from (%s) as t(%s))"
        .formatted(
            String.join(", ", selected), version.typed(stored, extra), String.join(", ", aliases));
  }
}
