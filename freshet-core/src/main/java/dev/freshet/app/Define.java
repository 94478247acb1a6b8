package dev.freshet.app;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.UsageException;
import dev.freshet.access.Locations;
import dev.freshet.definition.Dataset;
import dev.freshet.definition.DatasetDefinition;
import dev.freshet.definition.DatasetName;
import dev.freshet.definition.DefinitionFile;
import dev.freshet.definition.Definitions;
import dev.freshet.definition.FolderDefinition;
import dev.freshet.definition.Json;
import dev.freshet.definition.Schedule;
import dev.freshet.registry.Right;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Changes one definition at a time, by the keys that a YAML file would give it. Nothing here
 * contacts a source or deletes data.
 */
public final class Define {
  /** What becomes of a definition that has the name already. */
  public enum Existing {
    REFUSE,
    REPLACE,
    /** It keeps the keys that are not given. A key that is given as null goes. */
    AMEND
  }

  private final Freshet freshet;

  public Define(Freshet freshet) {
    this.freshet = freshet;
  }

  public Redefinition.Outcome dataset(String name, JsonNode keys, Existing existing) {
    return save(datasetEdit(name, keys, existing));
  }

  public Redefinition.Outcome folder(String name, JsonNode keys, Existing existing) {
    if (existing == Existing.AMEND) {
      freshet.guard().folder(name, Right.MANAGE);
    }
    freshet.guard().requireFill(name);
    return save(
        now -> {
          FolderDefinition stored = now.folder(name);
          FolderDefinition given =
              parse(
                      "folder",
                      name,
                      now.folderNames().contains(name) ? stored : null,
                      keys,
                      existing)
                  .folder(name);
          return now.with(
              new Definitions(
                  Map.of(), Map.of(name, given.inheritExclusions(stored, keys::has)), Map.of()));
        });
  }

  public Redefinition.Outcome connection(String name, JsonNode keys, Existing existing) {
    return save(connectionEdit(name, keys, existing));
  }

  /** Changes the schedules of a dataset, of a folder, or for null of the global update. */
  public Redefinition.Outcome schedules(
      @Nullable String owner, UnaryOperator<List<Schedule>> change) {
    if (owner == null) {
      freshet.guard().requireAdmin("change the global update");
      return save(now -> now.withSchedules(change.apply(now.schedules())));
    }
    ObjectNode keys = Json.MAPPER.createObjectNode();
    if (owner.contains(".")) {
      Dataset dataset = freshet.guard().dataset(owner, Right.MANAGE);
      return save(
          now -> {
            DatasetDefinition stored = now.dataset(dataset.name()).definition();
            keys.putPOJO("schedules", change.apply(stored.schedules()));
            return now.with(parse("dataset", owner, stored, keys, Existing.AMEND));
          });
    }
    String folder = freshet.guard().folder(owner, Right.MANAGE);
    return save(
        now ->
            now.with(
                parse(
                    "folder",
                    folder,
                    now.folder(folder),
                    keys.putPOJO("schedules", change.apply(now.folder(folder).schedules())),
                    Existing.AMEND)));
  }

  UnaryOperator<Definitions> datasetEdit(String name, JsonNode keys, Existing existing) {
    if (existing == Existing.AMEND) {
      freshet.guard().dataset(name, Right.MANAGE);
    }
    DatasetName parsed = DatasetName.parse(name);
    freshet.guard().requireFill(parsed.folder());
    return now -> now.with(parse("dataset", name, now.datasets().get(parsed), keys, existing));
  }

  UnaryOperator<Definitions> connectionEdit(String name, JsonNode keys, Existing existing) {
    freshet.guard().requireAdmin("define connections");
    if (existing == Existing.AMEND) {
      freshet.guard().connection(name);
    }
    return now -> now.with(parse("connection", name, now.connections().get(name), keys, existing));
  }

  private Redefinition.Outcome save(UnaryOperator<Definitions> edit) {
    return new Redefinition(freshet, edit).keepingData();
  }

  private static Definitions parse(
      String kind, String name, @Nullable Object old, JsonNode keys, Existing existing) {
    if (!(Json.MAPPER.valueToTree(keys) instanceof ObjectNode given)) {
      throw new UsageException("A " + kind + "'s definition is a mapping of keys to values");
    }
    if (old != null && existing == Existing.REFUSE) {
      throw new UsageException(
          "There is a %s \"%s\" already. Choose another name".formatted(kind, name));
    }
    ObjectNode all =
        old != null && existing == Existing.AMEND
            ? Json.MAPPER.valueToTree(old)
            : Json.MAPPER.createObjectNode();
    all.setAll(given);
    all.removeNulls();
    ObjectNode root = Json.MAPPER.createObjectNode();
    root.putObject(kind + "s").set(name, all);
    DefinitionFile file = DefinitionFile.of(root);
    return new Locations(file.directory()).anchor(file.definitions());
  }
}
