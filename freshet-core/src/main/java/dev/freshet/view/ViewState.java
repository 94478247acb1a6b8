package dev.freshet.view;

import dev.freshet.definition.DatasetName;
import dev.freshet.definition.Json;
import dev.freshet.store.Version;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;

/**
 * What a version of a view was computed from.
 *
 * @param definition a fingerprint of what the user wrote
 * @param query a fingerprint of the SQL that ran. That of steps also depends on their inputs.
 * @param inputs the data id of each input, by the key of its name
 */
record ViewState(String definition, String query, Map<String, String> inputs) {
  private static final String PREFIX = "view ";

  static ViewState of(Derivation derivation, DatasetQuery query, Map<DatasetName, Version> inputs) {
    return new ViewState(fingerprint(derivation.text()), fingerprint(query.text()), ids(inputs));
  }

  /** Whether it is the state of this definition over these versions. */
  boolean isOf(Derivation derivation, Map<DatasetName, Version> versions) {
    return isOf(derivation) && inputs.equals(ids(versions));
  }

  boolean isOf(Derivation derivation) {
    return definition.equals(fingerprint(derivation.text()));
  }

  private static String fingerprint(String text) {
    return UUID.nameUUIDFromBytes(text.strip().getBytes(StandardCharsets.UTF_8)).toString();
  }

  private static Map<String, String> ids(Map<DatasetName, Version> inputs) {
    Map<String, String> ids = new TreeMap<>();
    inputs.forEach((name, version) -> ids.put(name.key(), version.dataId()));
    return ids;
  }

  /** Empty if the dataset was cleared, or was not a view then. */
  static Optional<ViewState> savedIn(Version version) {
    String state = version.note().state();
    return state.startsWith(PREFIX)
        ? Optional.of(Json.read(state.substring(PREFIX.length()), ViewState.class))
        : Optional.empty();
  }

  String saved() {
    return PREFIX + Json.write(this);
  }

  /** The version of an input that was consumed, if it is still kept. */
  Optional<Version> consumed(DatasetName input, Version current) {
    String id = inputs.get(input.key());
    return current.dataId().equals(id)
        ? Optional.of(current)
        : current.goingBack().filter(version -> version.dataId().equals(id)).findFirst();
  }
}
