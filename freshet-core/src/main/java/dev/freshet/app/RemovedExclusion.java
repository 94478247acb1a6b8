package dev.freshet.app;

import dev.freshet.definition.DatasetName;
import java.util.List;

/**
 * Columns that are excluded now, and that some datasets would store after a change of definitions.
 *
 * @param columns names or patterns; {@code *} stands for every column that was not selected
 * @param before the settings that exclude the columns now, like {@code exclude_columns: [ssn]}
 * @param after the settings that replace them
 */
public record RemovedExclusion(
    List<DatasetName> datasets, List<String> columns, String before, String after) {
  /** A sentence that continues after a subject such as "this". */
  public String formatEffect() {
    List<String> names =
        columns.stream().map(column -> column.equals("*") ? "all other columns" : column).toList();
    return "stops excluding %s from %s (old: %s; new: %s)."
        .formatted(Redefinition.few(names), Redefinition.few(datasets), before, after);
  }
}
