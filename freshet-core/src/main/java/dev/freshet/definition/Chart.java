package dev.freshet.definition;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A picture of a dataset's current rows.
 *
 * @param y not for a histogram, nor for a count
 * @param picks for some columns, the one value that the rows must have
 */
public record Chart(
    DatasetName dataset,
    Kind kind,
    String x,
    @Nullable String y,
    Aggregate aggregate,
    Map<String, String> picks) {
  public enum Kind {
    BAR,
    LINE,
    PIE,
    SCATTER,
    HISTOGRAM
  }

  /** How the rows with one x become one value. Scatter charts and histograms have none. */
  public enum Aggregate {
    COUNT,
    SUM,
    AVG,
    MIN,
    MAX,
    MEDIAN
  }
}
