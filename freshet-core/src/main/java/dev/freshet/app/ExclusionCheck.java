package dev.freshet.app;

import dev.freshet.access.Clearance;
import dev.freshet.definition.Column;
import dev.freshet.definition.Dataset;
import dev.freshet.definition.DatasetName;
import dev.freshet.definition.Definitions;
import dev.freshet.definition.Names;
import dev.freshet.project.Layers;
import dev.freshet.store.Damage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Finds the column exclusions that a change of definitions removes. It contacts no source, so it
 * reports a pattern whether or not the table has a matching column at present.
 */
final class ExclusionCheck {
  /** Replaces a wildcard, so that the pattern can be matched as a name that no column has. */
  private static final String PLACEHOLDER = "\0";

  private static final int PLACEHOLDERS_PER_STAR = 256;

  private record Settings(List<String> columns, String before, String after) {}

  private final Freshet freshet;
  private final Definitions before;
  private final Definitions after;

  ExclusionCheck(Freshet freshet, Definitions before, Definitions after) {
    this.freshet = freshet;
    this.before = before;
    this.after = after;
  }

  List<RemovedExclusion> findRemovedExclusions() {
    Clearance clearance = new Guard(freshet, freshet.caller(), before).clearance();
    Map<String, List<ColumnFilter>> byTable = new HashMap<>();
    for (Dataset dataset : before.allDatasets()) {
      if (clearance.mayRead(dataset.name())) {
        identifyTable(dataset, before)
            .ifPresent(
                table ->
                    byTable
                        .computeIfAbsent(table, _ -> new ArrayList<>())
                        .add(ColumnFilter.of(dataset, before)));
      }
    }
    Map<Settings, List<DatasetName>> removed = new LinkedHashMap<>();
    for (Dataset dataset : after.allDatasets()) {
      ColumnFilter next = ColumnFilter.of(dataset, after);
      Optional<Dataset> old = before.findDataset(dataset.name().toString());
      // A view or a copy reads only columns that are stored already.
      old.filter(_ -> !dataset.definition().derivesFromDatasets())
          .flatMap(previous -> compareExclusions(List.of(ColumnFilter.of(previous, before)), next))
          .or(
              () ->
                  identifyTable(dataset, after)
                      .filter(
                          table ->
                              !old.flatMap(it -> identifyTable(it, before))
                                  .equals(Optional.of(table)))
                      .map(byTable::get)
                      .flatMap(others -> compareExclusions(others, next)))
          .ifPresent(
              settings ->
                  removed.computeIfAbsent(settings, _ -> new ArrayList<>()).add(dataset.name()));
    }
    return removed.entrySet().stream()
        .map(
            entry ->
                new RemovedExclusion(
                    entry.getValue(),
                    entry.getKey().columns(),
                    entry.getKey().before(),
                    entry.getKey().after()))
        .toList();
  }

  /** Equal for datasets that copy the same table, also through a renamed connection. */
  private static Optional<String> identifyTable(Dataset dataset, Definitions definitions) {
    String table = dataset.definition().table();
    String connection = dataset.definition().connection();
    if (table == null || connection == null) {
      return Optional.empty();
    }
    return Optional.of(
        Objects.requireNonNull(definitions.connections().get(connection))
                .url()
                .replaceFirst("(?i)^(jdbc:)?(postgres|mysql|mariadb)\\w*://", "")
            + "\n"
            + Names.key(table).replace("\"", "").replaceFirst("^(public|dbo|main)\\.", ""));
  }

  /** Empty unless {@code next} stores or exposes a column that all of {@code previous} exclude. */
  private Optional<Settings> compareExclusions(List<ColumnFilter> previous, ColumnFilter next) {
    if (previous.stream().anyMatch(old -> old.isEmpty() || old.equals(next))) {
      return Optional.empty();
    }
    boolean comparesSteps =
        previous.stream()
            .anyMatch(
                old ->
                    !old.dataset()
                        .definition()
                        .steps()
                        .equals(next.dataset().definition().steps()));
    Set<String> candidates = new TreeSet<>(Names.ORDER);
    candidates.add("*");
    candidates.addAll(next.dataset().definition().columns());
    for (ColumnFilter old : previous) {
      candidates.addAll(old.listSourcePatterns(before.datasets().keySet()));
      if (comparesSteps && !old.dataset().definition().steps().isEmpty()) {
        candidates.addAll(
            findInputColumns(old.dataset())
                .orElseGet(
                    () ->
                        Stream.of(old, next)
                            .flatMap(it -> it.listStepColumns().stream())
                            .toList()));
      }
    }
    List<String> columns =
        candidates.stream()
            .filter(pattern -> isRevealed(instantiatePattern(pattern), previous, next))
            .toList();
    if (columns.isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        new Settings(
            columns.contains("*") ? List.of("*") : columns,
            previous.getFirst().formatSettings(comparesSteps),
            next.formatSettings(comparesSteps)));
  }

  private static boolean isRevealed(String column, List<ColumnFilter> previous, ColumnFilter next) {
    return (next.storesColumn(column)
            && previous.stream().noneMatch(old -> old.storesColumn(column)))
        || (next.exposesColumn(column)
            && previous.stream().noneMatch(old -> old.exposesColumn(column)));
  }

  /** A name that another pattern matches only if it matches all that {@code pattern} does. */
  private static String instantiatePattern(String pattern) {
    return pattern
        .replace("*", PLACEHOLDER.repeat(PLACEHOLDERS_PER_STAR))
        .replace("?", PLACEHOLDER);
  }

  /** The stored columns that the dataset's steps start from. */
  private Optional<List<String>> findInputColumns(Dataset dataset) {
    try {
      return Layers.findSourceVersion(freshet.store(), dataset)
          .map(version -> version.columns().stream().map(Column::name).toList());
    } catch (Damage _) {
      // A corrupt dataset must remain redefinable.
      return Optional.empty();
    }
  }
}
