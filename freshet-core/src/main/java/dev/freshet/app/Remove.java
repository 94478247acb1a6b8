package dev.freshet.app;

import dev.freshet.NotFoundException;
import dev.freshet.UsageException;
import dev.freshet.definition.Dataset;
import dev.freshet.definition.DatasetName;
import dev.freshet.definition.Definitions;
import dev.freshet.definition.InvalidDefinitions;
import dev.freshet.definition.Names;
import dev.freshet.registry.Right;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Removes a dataset, a folder with all that is in it, or a connection that nothing uses. */
public final class Remove {
  private final Freshet freshet;
  private final Redefinition.Mode mode;
  private final Runnable onWait;

  public Remove(Freshet freshet, Redefinition.Mode mode, Runnable onWait) {
    this.freshet = freshet;
    this.mode = mode;
    this.onWait = onWait;
  }

  /** A name that both a folder and a connection have means the folder. */
  public Redefinition.Outcome named(String name) {
    Guard guard = freshet.guard();
    guard.requireRole(Right.MANAGE);
    Definitions defined = guard.visible();
    if (defined.findDataset(name).isPresent()) {
      return dataset(name);
    }
    if (defined.folderNames().contains(name)) {
      return folder(name);
    }
    if (defined.connections().containsKey(name)) {
      return connection(name);
    }
    List<String> names =
        Stream.of(
                defined.datasets().keySet(), defined.folderNames(), defined.connections().keySet())
            .flatMap(some -> some.stream().map(Object::toString))
            .toList();
    throw new NotFoundException(
        "There is no dataset, folder or connection \"%s\". %s"
            .formatted(name, Names.suggest(name, names, "See what there is: freshet export")));
  }

  public Redefinition.Outcome dataset(String name) {
    DatasetName dataset = freshet.guard().dataset(name, Right.MANAGE).name();
    return run(name, now -> now.without(c -> false, f -> false, dataset::equals));
  }

  public Redefinition.Outcome folder(String name) {
    freshet.guard().folder(name, Right.MANAGE);
    return run(
        name,
        now ->
            now.without(
                c -> false, f -> now.isWithin(f, name), d -> now.isWithin(d.folder(), name)));
  }

  public Redefinition.Outcome connection(String name) {
    freshet.guard().requireAdmin("remove connections");
    freshet.guard().connection(name);
    return run(
        name,
        now -> {
          List<DatasetName> users =
              now.datasetsOn(now.connectionName(name)).stream().map(Dataset::name).toList();
          if (!users.isEmpty()) {
            throw new UsageException(
                "Cannot remove connection %s: it is used by %s. Remove those first"
                    .formatted(name, Redefinition.few(users)));
          }
          return now.without(c -> Names.same(c, name), f -> false, d -> false);
        });
  }

  private Redefinition.Outcome run(String name, UnaryOperator<Definitions> edit) {
    try {
      return new Redefinition(freshet, edit).run(mode, onWait);
    } catch (InvalidDefinitions e) {
      throw new UsageException(
          "Cannot remove " + name + ", as that would break " + e.getMessage(), e);
    }
  }
}
