package dev.freshet.search;

import java.util.List;
import java.util.Map;

/**
 * What to look for.
 *
 * @param text words, "phrases", prefix* and column:value, all of which must match
 * @param facets the columns whose values are counted over all matches
 * @param limit the most rows to return
 * @param picks for some columns, the exact value that a match has, as a facet gives it
 */
public record SearchRequest(
    String text, List<String> facets, int limit, Map<String, String> picks) {
  public static final int DEFAULT_LIMIT = 20;

  public SearchRequest(String text, List<String> facets, int limit) {
    this(text, facets, limit, Map.of());
  }
}
