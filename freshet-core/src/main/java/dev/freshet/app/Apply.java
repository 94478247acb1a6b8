package dev.freshet.app;

import dev.freshet.access.Locations;
import dev.freshet.definition.DefinitionFile;
import dev.freshet.definition.Definitions;
import dev.freshet.definition.FolderDefinition;
import dev.freshet.definition.InvalidDefinitions;
import dev.freshet.registry.Right;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** Creates or changes what a file names, without contacting any source. */
public final class Apply {
  private final Freshet freshet;

  public Apply(Freshet freshet) {
    this.freshet = freshet;
  }

  /** With {@code prune}, also removes all that the file does not name. */
  public Redefinition.Outcome run(
      DefinitionFile file, boolean prune, Redefinition.Mode mode, Runnable onWait) {
    Guard guard = freshet.guard();
    guard.requireRole(Right.MANAGE);
    if (prune
        || !file.definitions().connections().isEmpty()
        || file.has("schedules")
        || file.has("notify")) {
      guard.requireAdmin("prune, or define connections, the global update or notifications");
    }
    file.definitions().folders().keySet().forEach(guard::requireFill);
    file.definitions().datasets().keySet().forEach(name -> guard.requireFill(name.folder()));
    try {
      Definitions named = new Locations(file.directory()).anchor(file.definitions());
      UnaryOperator<Definitions> edit =
          now ->
              retainExclusions(
                  file,
                  now,
                  (prune ? only(named, now) : now)
                      .withSchedules(prune || file.has("schedules") ? List.of() : now.schedules())
                      .withNotifications(
                          prune || file.has("notify") ? List.of() : now.notifications())
                      .with(named));
      return new Redefinition(freshet, edit).run(mode, onWait);
    } catch (InvalidDefinitions e) {
      throw file.locate(e);
    }
  }

  /** A folder that still exists keeps each of its exclusion lists that {@code file} omits. */
  private static Definitions retainExclusions(
      DefinitionFile file, Definitions before, Definitions after) {
    Map<String, FolderDefinition> folders = new HashMap<>();
    for (String name : after.folderNames()) {
      FolderDefinition folder =
          after
              .folder(name)
              .inheritExclusions(before.folder(name), key -> file.hasFolderKey(name, key));
      if (!folder.equals(after.folder(name))) {
        folders.put(name, folder);
      }
    }
    return after.with(new Definitions(Map.of(), folders, Map.of()));
  }

  private static Definitions only(Definitions named, Definitions all) {
    return all.without(
        connection -> !named.connections().containsKey(connection),
        folder -> !named.folders().containsKey(folder),
        dataset -> !named.datasets().containsKey(dataset));
  }
}
