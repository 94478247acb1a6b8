package dev.freshet.app;

import dev.freshet.definition.DatasetName;
import dev.freshet.definition.Names;
import dev.freshet.registry.Journal;
import java.util.Collections;
import java.util.List;
import java.util.Set;

/** Records in the audit log which project copy a catalog view was published from. */
record Publications(Freshet freshet) {
  private static final String PUBLISHED = "published";
  private static final Set<String> PUBLISHED_KEYS = Set.of("from", "steps", "key");

  void recordPublication(DatasetName copy, DatasetName view) {
    freshet
        .registry()
        .journal()
        .record(freshet.caller(), PUBLISHED, "dataset", view.toString(), copy.toString());
  }

  /** Whether {@code copy} was the last to set the view's steps and key, and still is that copy. */
  boolean isPublishedFrom(DatasetName view, DatasetName copy) {
    Journal journal = freshet.registry().journal();
    return journal.listDatasetEntries(view).stream()
        .filter(
            entry ->
                !entry.action().equals("changed")
                    || !Collections.disjoint(PUBLISHED_KEYS, List.of(entry.detail().split(", "))))
        .findFirst()
        .filter(
            entry ->
                entry.action().equals(PUBLISHED) && Names.same(entry.detail(), copy.toString()))
        .filter(
            publication ->
                journal.listDatasetEntries(copy).stream()
                    .noneMatch(
                        entry -> entry.id() > publication.id() && entry.action().equals("removed")))
        .isPresent();
  }
}
