package dev.freshet.definition;

import java.util.List;
import java.util.stream.Stream;

/**
 * Something wrong with a definition.
 *
 * @param path the keys that lead to it in YAML, like {@code [datasets, sales.orders, key]}
 * @param message the cause and the way out, in lower case
 */
public record Problem(List<String> path, String message) {
  /** A problem with a dataset, or with the setting that {@code keys} lead to. */
  public static Problem of(DatasetName dataset, String message, String... keys) {
    return at("datasets", dataset.toString(), message, keys);
  }

  /** A problem with the step at this index, counted from 0. */
  public static Problem ofStep(Dataset dataset, int index, String message) {
    String label = dataset.definition().steps().get(index).label(index);
    return of(dataset.name(), label + ": " + message, "steps", Integer.toString(index));
  }

  public static Problem ofConnection(String connection, String message, String... keys) {
    return at("connections", connection, message, keys);
  }

  static Problem at(String section, String name, String message, String... keys) {
    return new Problem(Stream.concat(Stream.of(section, name), Stream.of(keys)).toList(), message);
  }

  /** The message, after the name of what it is about. */
  @Override
  public String toString() {
    if (path.size() < 2) {
      return message;
    }
    boolean listed = path.get(0).equals("schedules") || path.get(0).equals("notify");
    return path.get(listed ? 0 : 1) + ": " + message;
  }
}
