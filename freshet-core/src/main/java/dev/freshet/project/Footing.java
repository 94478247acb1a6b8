package dev.freshet.project;

import dev.freshet.definition.DatasetName;
import dev.freshet.definition.Json;
import dev.freshet.store.Store;
import dev.freshet.store.Version;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The layers that a version rests on. It is saved with that version, so the layers count only as
 * far as the dataset's own commit says: a failure or a rollback leaves them all as they were.
 *
 * @param layers the number of each one's version, by its label
 * @param top the label of the one that the steps read
 * @param origin null, like {@code accepted}, unless it is a project's copy
 * @param accepted what the origin was when the copy last took it
 * @param readsSource whether it has since read a source itself, and so may be ahead of the origin
 */
record Footing(
    Map<String, Long> layers,
    String top,
    @Nullable DatasetName origin,
    @Nullable Edition accepted,
    boolean readsSource) {
  static Optional<Footing> of(Version version) {
    return version.footing().map(json -> Json.read(json, Footing.class));
  }

  /** The version of one of the owner's layers, or its current one if that is no longer kept. */
  Optional<Version> find(Store store, DatasetName owner, String label) {
    Long number = layers.get(label);
    return number == null
        ? Optional.empty()
        : store
            .current(Store.layer(owner, label))
            .map(
                current ->
                    current.number() == number
                        ? current
                        : current
                            .goingBack()
                            .filter(version -> version.number() == number)
                            .findFirst()
                            .orElse(current));
  }
}
