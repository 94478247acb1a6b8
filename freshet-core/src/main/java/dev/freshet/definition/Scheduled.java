package dev.freshet.definition;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A schedule, and what it updates.
 *
 * @param owner a dataset's or a folder's name, or null for the global update
 */
public record Scheduled(@Nullable String owner, Schedule schedule) {
  /** The global update's first, then the folders', then the datasets'. */
  public static List<Scheduled> in(Definitions definitions) {
    List<Scheduled> all = new ArrayList<>();
    definitions.schedules().forEach(it -> all.add(new Scheduled(null, it)));
    definitions
        .folders()
        .forEach(
            (name, folder) -> folder.schedules().forEach(it -> all.add(new Scheduled(name, it))));
    definitions
        .datasets()
        .forEach(
            (name, dataset) ->
                dataset.schedules().forEach(it -> all.add(new Scheduled(name.toString(), it))));
    return all;
  }

  /** Like {@code sales/hourly}, or for the global update {@code /nightly}. */
  public String id() {
    return Objects.requireNonNullElse(owner, "") + "/" + schedule.name();
  }

  /** Tells it from all others, even where names hold slashes. */
  public String key() {
    return Names.key(Objects.requireNonNullElse(owner, "") + "\n" + schedule.name());
  }

  public boolean hasSameOwner(Scheduled other) {
    return Names.same(
        Objects.requireNonNullElse(owner, ""), Objects.requireNonNullElse(other.owner, ""));
  }
}
