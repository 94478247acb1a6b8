package dev.freshet.run;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.FreshetException;
import dev.freshet.definition.DatasetDefinition;
import dev.freshet.definition.DatasetName;
import dev.freshet.definition.Definitions;
import dev.freshet.definition.Json;
import java.util.List;

/**
 * Detects that a source dataset was redefined while its update was waiting. Such an update could
 * store a column that is now excluded, or return to a file that a load has replaced.
 */
final class DefinitionChanges {
  /** The cause of an update that does not start because its definition has changed. */
  static final class Redefined extends FreshetException {
    private static final long serialVersionUID = 1;

    Redefined() {
      super("its definition changed while the update was waiting. Run the update again");
    }
  }

  private DefinitionChanges() {}

  /**
   * Views are exempt, since an outdated one is detected as stale. So are removed datasets.
   *
   * @throws Redefined if {@code current} reads the dataset differently from {@code initial}
   */
  static void requireUnchanged(Definitions initial, Definitions current, DatasetName name) {
    if (!initial.readBy(name).derivesFromDatasets()
        && current.datasets().containsKey(name)
        && !describeSource(initial, name).equals(describeSource(current, name))) {
      throw new Redefined();
    }
  }

  private static List<Object> describeSource(Definitions definitions, DatasetName name) {
    DatasetName source = definitions.origin(name).orElse(name);
    ObjectNode keys = Json.MAPPER.valueToTree(definitions.readBy(name));
    keys.remove(DatasetDefinition.OPERATIONAL_KEYS);
    return List.of(keys, definitions.excludedColumns(source.folder()));
  }
}
