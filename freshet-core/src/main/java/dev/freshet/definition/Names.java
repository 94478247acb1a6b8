package dev.freshet.definition;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import org.apache.commons.text.similarity.DamerauLevenshteinDistance;

/** Names as users type them: in any letter case, and now and then misspelt. */
public final class Names {
  public static final Comparator<String> ORDER = Comparator.comparing(Names::key);

  private Names() {}

  /** The spelling that all equal names share. */
  public static String key(String name) {
    return name.toLowerCase(Locale.ROOT);
  }

  public static boolean same(String one, String other) {
    return key(one).equals(key(other));
  }

  /** Whether {@code names} contains {@code name}, in any letter case. */
  public static boolean containsName(Collection<String> names, String name) {
    return names.stream().anyMatch(other -> same(other, name));
  }

  /** The candidate that was most likely meant, if any is close. */
  public static Optional<String> nearest(String name, Collection<String> candidates) {
    DamerauLevenshteinDistance edits = new DamerauLevenshteinDistance();
    String typed = key(name);
    int limit = Math.max(1, Math.min(3, (typed.length() + 1) / 3));
    return candidates.stream()
        .filter(
            candidate ->
                edits.apply(typed, key(candidate)) <= limit
                    || (typed.length() > 2 && key(candidate).contains(typed)))
        .min(Comparator.comparing(candidate -> edits.apply(typed, key(candidate))));
  }

  /** {@code Did you mean "x"?}, or else the given advice. */
  public static String suggest(String name, Collection<String> candidates, String otherwise) {
    return nearest(name, candidates)
        .map(near -> "Did you mean \"" + near + "\"?")
        .orElse(otherwise);
  }
}
