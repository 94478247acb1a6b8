package dev.freshet.app;

import dev.freshet.ConfirmationException;
import dev.freshet.FreshetException;
import dev.freshet.UsageException;
import dev.freshet.definition.Column;
import dev.freshet.definition.Dataset;
import dev.freshet.definition.DatasetDefinition;
import dev.freshet.definition.DatasetName;
import dev.freshet.definition.Definitions;
import dev.freshet.definition.FolderDefinition;
import dev.freshet.definition.Names;
import dev.freshet.engine.Result;
import dev.freshet.engine.Session;
import dev.freshet.project.Layers;
import dev.freshet.project.Purpose;
import dev.freshet.registry.Right;
import dev.freshet.registry.RunReport;
import dev.freshet.registry.RunState;
import dev.freshet.store.Version;
import dev.freshet.view.DeclaredKey;
import dev.freshet.view.Derivation;
import dev.freshet.view.SchemaImpact;
import dev.freshet.view.View;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Private workspaces. A command that fails leaves the definitions as they were. */
public final class Projects {
  private final Freshet freshet;
  private final Updates updates;

  public Projects(Freshet freshet, Updates updates) {
    this.freshet = freshet;
    this.updates = updates;
  }

  public Redefinition.Outcome create(String name) {
    freshet.guard().requireRole(Right.MANAGE);
    return redefine(
        freshet,
        "create the project " + name,
        now -> {
          if (now.folderNames().contains(name)) {
            throw new UsageException(
                "a %s has that name. Choose another"
                    .formatted(now.isProject(name) ? "project" : "folder"));
          }
          return now.with(
              new Definitions(Map.of(), Map.of(name, FolderDefinition.PROJECT), Map.of()));
        });
  }

  /** Gives a project its own version of a dataset, under {@code as} or else the same name. */
  public RunReport add(String project, String dataset, @Nullable String as) {
    Guard guard = freshet.guard();
    Definitions defined = guard.visible();
    DatasetName origin = guard.dataset(dataset, Right.READ).name();
    guard.requireFill(project);
    if (!guard.seesThrough(origin)) {
      guard.inspectable(dataset);
    }
    String own =
        as == null ? origin.name() : as.replaceFirst("(?i)^" + Pattern.quote(project + "."), "");
    DatasetName name =
        new DatasetName(
            defined.folderNames().stream()
                .filter(f -> Names.same(f, project))
                .findFirst()
                .orElse(project),
            own);
    String action = "add %s to %s".formatted(origin, project);
    if (!defined.isProject(project)) {
      List<String> projects = defined.folderNames().stream().filter(defined::isProject).toList();
      String advice = Names.suggest(project, projects, "Create one with: freshet project create");
      throw refusal(action, "there is no such project. " + advice);
    } else if (defined.isProject(origin.folder())) {
      throw refusal(action, "it is not in the catalog. Publish it first");
    } else if (defined.datasets().containsKey(name)) {
      throw refusal(action, "there is a " + name + " already. Give another name with --as");
    } else if (freshet.store().current(origin).isEmpty()) {
      throw Derivation.notLoaded(origin).whileTrying(action);
    }
    return change(
        action,
        "project add " + project + " " + origin,
        name,
        DatasetDefinition.startingFrom(origin));
  }

  /** Sets the key, if it is unique. Every later update checks it again. */
  public RunReport configure(String dataset, List<String> key) {
    Dataset target = freshet.guard().dataset(dataset, Right.MANAGE);
    DatasetName name = target.name();
    String action = "set the key of " + name;
    if (!freshet.definitions().isProject(name.folder())) {
      throw refusal(action, "it is not in a project. Set \"key\" in its definition");
    }
    // Where the rows are at hand, a wrong key need not be recorded as a failed update.
    Optional<Version> current = freshet.store().current(name);
    if (current.isPresent()
        && new Staleness(freshet, freshet.definitions())
            .lag(freshet.definitions().dataset(dataset).name())
            .isEmpty()) {
      try (Session session = freshet.engine().session()) {
        DeclaredKey.of(current.get().columns(), key)
            .requireUnique(session, current.get().rows().sql());
      } catch (FreshetException e) {
        throw e.whileTrying(action);
      }
    }
    String text = "project configure %s --key %s".formatted(name, String.join(",", key));
    return change(action, text, name, target.definition().withKey(key));
  }

  public RunReport loadFull(String dataset, boolean force) {
    DatasetName name = copy("load", dataset, Right.UPDATE).name();
    return updates.run("project load-full " + name, name, Purpose.LOAD_FULL, force);
  }

  public RunReport accept(String dataset, boolean force) {
    DatasetName name = copy("accept an update of", dataset, Right.UPDATE).name();
    return updates.run("project accept " + name, name, Purpose.ACCEPT, force);
  }

  /** Applies a copy's steps to its origin, or makes them a view of it named {@code as}. */
  public RunReport publish(String dataset, @Nullable String as) {
    Dataset copy = copy("publish", dataset, Right.MANAGE);
    freshet.guard().inspectable(dataset);
    Definitions defined = freshet.definitions();
    Dataset origin = defined.dataset(defined.origin(copy.name()).orElseThrow());
    DatasetName name = as == null ? origin.name() : DatasetName.parse(as);
    freshet.guard().requireFill(name.folder());
    if (name.equals(origin.name())) {
      return publishInPlace(copy, origin);
    }
    String action = "publish %s as %s".formatted(copy.name(), name);
    DatasetDefinition existing = defined.datasets().get(name);
    if (defined.isProject(name.folder())) {
      throw refusal(action, name.folder() + " is a project. Name a folder of the catalog");
    } else if (existing != null && !origin.name().equals(existing.from())) {
      throw refusal(action, "that is another dataset's name. Choose a new one");
    }
    DatasetDefinition view =
        (existing == null ? DatasetDefinition.startingFrom(origin.name()) : existing.withoutSteps())
            .withStepsOf(copy.definition())
            .withKey(copy.definition().key());
    Publications publications = new Publications(freshet);
    boolean isOwnView = existing == null || publications.isPublishedFrom(name, copy.name());
    if (!isOwnView && !view.equals(existing)) {
      throw refusal(
          action,
          "that view was not published from this copy, or was edited since. Choose another name, or"
              + " first run: freshet remove "
              + name);
    }
    if (existing != null && freshet.store().current(name).isPresent()) {
      requireNoBrokenDependents(copy, name);
    }
    try {
      return change(
          freshet,
          action,
          "project publish " + copy.name() + " --as " + name,
          name,
          Map.of(name, view),
          true);
    } finally {
      // Also after a failure, which restores the steps of the previous publication.
      if (isOwnView && freshet.definitions().datasets().containsKey(name)) {
        publications.recordPublication(copy.name(), name);
      }
    }
  }

  /** The steps move: left in the copy, they would be applied twice. */
  private RunReport publishInPlace(Dataset copy, Dataset origin) {
    String action = "publish " + copy.name();
    DatasetDefinition theirs = origin.definition();
    if (copy.definition().steps().isEmpty()) {
      throw refusal(action, "it has no steps that " + origin.name() + " lacks. Give it some first");
    } else if (theirs.view() != null) {
      throw refusal(action, origin.name() + " is a view in SQL. Name a new dataset with --as");
    }
    requireNotPublishedAs(action, copy, origin);
    requireNoBrokenDependents(copy, origin.name());
    DatasetDefinition stepped = theirs.withStepsOf(copy.definition());
    if (theirs.derivesFromDatasets()) {
      // A view's key names its columns after the steps.
      stepped = stepped.withKey(new Datasets(freshet).show(copy.name().toString()).key());
    }
    String text = "project " + action;
    Map<DatasetName, DatasetDefinition> changes =
        Map.of(origin.name(), stepped, copy.name(), copy.definition().withoutSteps());
    // The copy loses its steps only because its origin gains them, so no exclusion is removed.
    RunReport published =
        change(freshet.withConfirmation(true), action, text, origin.name(), changes, true);
    if (!published.succeededFor(origin.name())) {
      return published;
    }
    RunReport followed = updates.run(text, copy.name(), Purpose.FOLLOW_PUBLISH, false);
    return new RunReport(
        published.run(),
        published.state() == RunState.SUCCEEDED ? followed.state() : published.state(),
        Stream.concat(published.datasets().stream(), followed.datasets().stream()).toList());
  }

  /** Also binds the steps, whose failure must not leave {@code target} marked as failed. */
  private void requireNoBrokenDependents(Dataset source, DatasetName target) {
    DatasetName copy = source.name();
    Derivation steps = new Inspector(freshet).query(source);
    List<Column> columns =
        Inspector.doing(
            "publish",
            copy,
            () ->
                new View(freshet.engine(), steps, steps.pin(freshet.store()))
                    .read(Result::columns));
    if (freshet.isConfirmed()) {
      return;
    }
    Guard guard = freshet.guard();
    Map<DatasetName, String> causes =
        new SchemaImpact(
                freshet.engine(),
                guard.all(),
                freshet.lineage(guard.all()),
                (reader, input) ->
                    input.equals(reader.name())
                        ? Layers.findSourceVersion(freshet.store(), reader)
                        : freshet.store().current(input))
            .findBrokenDependents(target, columns);
    causes.remove(copy);
    if (!causes.isEmpty()) {
      throw new ConfirmationException(
          causes.entrySet().stream()
              .map(
                  broken ->
                      guard.clearance().mayRead(broken.getKey())
                          ? "publishing %s breaks %s: %s"
                              .formatted(
                                  copy,
                                  broken.getKey(),
                                  guard.shown(broken.getKey(), broken.getValue()))
                          : "publishing %s breaks a dataset that you may not read".formatted(copy))
              .map(line -> line.lines().findFirst().orElseThrow().replaceFirst("(?<![.?])$", "."))
              .distinct()
              .collect(Collectors.joining("\n")));
    }
  }

  private void requireNotPublishedAs(String action, Dataset copy, Dataset origin) {
    Definitions defined = freshet.definitions();
    for (Dataset view : defined.allDatasets()) {
      if (origin.name().equals(view.definition().from())
          && !defined.isProject(view.name().folder())
          && !Collections.disjoint(view.definition().steps(), copy.definition().steps())) {
        throw refusal(
            action,
            "%s applies some of the same steps to %s, and would apply them twice. Remove it, or those steps from it"
                .formatted(
                    freshet.guard().clearance().mayRead(view.name()) ? view.name() : "a view",
                    origin.name()));
      }
    }
  }

  private Dataset copy(String verb, String dataset, Right right) {
    Definitions defined = freshet.definitions();
    Dataset copy = freshet.guard().dataset(dataset, right);
    if (defined.origin(copy.name()).isEmpty()) {
      throw refusal(
          verb + " " + copy.name(),
          "it is not a project's copy of a catalog dataset. Make one with: freshet project add");
    }
    return copy;
  }

  private RunReport change(
      String action, String text, DatasetName name, DatasetDefinition definition) {
    return change(freshet, action, text, name, Map.of(name, definition), false);
  }

  /**
   * Defines datasets and applies the steps of one, and takes it all back if that fails.
   *
   * @param force whether column types may change, since the dependents were checked
   */
  private RunReport change(
      Freshet editor,
      String action,
      String text,
      DatasetName name,
      Map<DatasetName, DatasetDefinition> changes,
      boolean force) {
    Definitions before =
        freshet.definitions().without(c -> true, f -> true, d -> !changes.containsKey(d));
    redefine(editor, action, now -> now.with(new Definitions(Map.of(), Map.of(), changes)));
    boolean succeeded = false;
    try {

      RunReport report = updates.run(text, name, Purpose.APPLY_STEPS, force);
      succeeded = report.succeededFor(name);
      return report;
    } finally {
      if (!succeeded) {
        redefine(
            freshet.withConfirmation(true),
            action,
            now -> now.without(c -> false, f -> false, changes::containsKey).with(before));
      }
    }
  }

  private static Redefinition.Outcome redefine(
      Freshet editor, String action, UnaryOperator<Definitions> edit) {
    try {
      return new Redefinition(editor, edit).keepingData();
    } catch (UsageException e) {
      throw new UsageException("Cannot " + action + ": " + e.getMessage(), e);
    }
  }

  private static UsageException refusal(String action, String causeAndWayOut) {
    return new UsageException("Cannot " + action + ": " + causeAndWayOut);
  }
}
