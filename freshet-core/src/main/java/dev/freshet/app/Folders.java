package dev.freshet.app;

import dev.freshet.definition.FolderDefinition;
import dev.freshet.registry.Right;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The folders and projects that the caller may read. */
public final class Folders {
  /**
   * One folder or project.
   *
   * @param parent null at the top, and where the caller may not read it
   * @param right the most that the caller may do there
   */
  public record Info(
      String name,
      boolean project,
      @Nullable String parent,
      boolean inGlobalUpdate,
      FolderDefinition definition,
      Right right) {}

  private final Freshet freshet;

  public Folders(Freshet freshet) {
    this.freshet = freshet;
  }

  public List<Info> list() {
    Guard guard = freshet.guard();
    return guard.visible().folderNames().stream().map(name -> info(guard, name)).toList();
  }

  public Info show(String name) {
    Guard guard = freshet.guard();
    return info(guard, guard.folder(name, Right.READ));
  }

  private Info info(Guard guard, String name) {
    FolderDefinition definition = guard.visible().folder(name);
    return new Info(
        name,
        guard.visible().isProject(name),
        definition.parent(),
        freshet.definitions().inGlobalUpdate(name),
        definition,
        Stream.of(Right.MANAGE, Right.UPDATE)
            .filter(right -> guard.clearance().may(right, name))
            .findFirst()
            .orElse(Right.READ));
  }
}
