package dev.freshet.app;

import dev.freshet.FreshetException;
import dev.freshet.UsageException;
import dev.freshet.app.Redefinition.Action;
import dev.freshet.app.Redefinition.Change;
import dev.freshet.definition.Dataset;
import dev.freshet.definition.DatasetDefinition;
import dev.freshet.definition.DatasetName;
import dev.freshet.definition.Definitions;
import dev.freshet.definition.Executor;
import dev.freshet.definition.InvalidDefinitions;
import dev.freshet.definition.Names;
import dev.freshet.definition.Problem;
import dev.freshet.registry.Accounts;
import dev.freshet.registry.Grant;
import dev.freshet.registry.Registry;
import dev.freshet.registry.Right;
import dev.freshet.registry.User;
import dev.freshet.view.Lineage;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Who may make which change to the definitions, and what such a change does to access. */
final class Authority {
  /** Settings that cannot make a dataset read more of its source. */
  private static final Set<String> UPKEEP =
      Stream.concat(
              DatasetDefinition.OPERATIONAL_KEYS.stream(),
              Stream.of("policy", "max_shrink", "follow", "key", "steps"))
          .collect(Collectors.toUnmodifiableSet());

  private static final Set<String> DERIVATION = Set.of("view", "from", "steps");

  private final Freshet freshet;
  private final Definitions before;
  private final Definitions after;
  private final List<Change> changes;
  private final Guard guard;

  Authority(Freshet freshet, Definitions before, Definitions after, List<Change> changes) {
    this.freshet = freshet;
    this.before = before;
    this.after = after;
    this.changes = changes;
    this.guard = new Guard(freshet, freshet.caller(), before);
  }

  /** Comes before any other check, whose messages could tell of what the caller may not see. */
  void require() {
    if (guard.isAdmin()) {
      return;
    }
    for (Change change : changes) {
      switch (change.kind()) {
        case "dataset" -> dataset(change);
        case "folder" -> folder(change.name());
        case "connection" -> guard.requireAdmin("define connections");
        default -> guard.requireAdmin("change the global update or notifications");
      }
    }
    Definitions readable =
        new Definitions(Map.of(), after.folders(), after.datasets())
            .without(connection -> true, folder -> false, this::isHidden);
    Lineage lineage = new Lineage(freshet.engine(), readable);
    for (DatasetName name : rederived()) {
      try {
        lineage.inputs(name);
      } catch (InvalidDefinitions e) {
        throw e;
      } catch (UsageException e) {
        throw new InvalidDefinitions(Problem.of(name, FreshetException.describe(e), "view"));
      }
    }
  }

  /** The same problems, but none that names a dataset which the caller may not read. */
  List<Problem> shown(List<Problem> problems) {
    if (problems.isEmpty()) {
      return problems;
    }
    List<String> hidden =
        before.datasets().keySet().stream().filter(this::isHidden).map(DatasetName::key).toList();
    return problems.stream()
        .map(
            problem ->
                hidden.stream().anyMatch(Names.key(problem.toString())::contains)
                    ? new Problem(List.of(), "a view that you may not read. Ask an admin")
                    : problem)
        .distinct()
        .toList();
  }

  /** Within the transaction that stores the definitions. */
  void record() {
    Registry registry = freshet.registry();
    Accounts accounts = registry.accounts();
    User caller = freshet.caller();
    for (Change change : changes) {
      registry
          .journal()
          .record(
              caller,
              Names.key(change.action().name()),
              change.kind(),
              change.name(),
              String.join(", ", change.settings()));
      if (change.kind().equals("dataset") && change.action() == Action.REMOVED) {
        accounts.forgetAuthor(DatasetName.parse(change.name()));
      }
    }
    rederived().forEach(name -> accounts.saveAuthor(name, caller));
    // Left in place, a grant would open whatever takes the name next.
    Set<String> folders = after.folderNames();
    for (Grant grant : accounts.grants()) {
      if (!(grant.right() == Right.USE ? after.connections().keySet() : folders)
          .contains(grant.on())) {
        accounts.revoke(grant);
        Sharing.record(freshet, "revoked", grant);
      }
    }
    Set<String> known = before.folderNames();
    for (String folder : folders) {
      if (!caller.isAdmin() && !known.contains(folder)) {
        // What ran in a removed folder of that name was not theirs.
        registry.runs().erase(folder);
        Grant grant = new Grant(caller.name(), Right.MANAGE, folder);
        accounts.grant(grant);
        Sharing.record(freshet, "granted", grant);
      }
    }
  }

  private void dataset(Change change) {
    DatasetName name = DatasetName.parse(change.name());
    guard.requireFill(name.folder());
    DatasetDefinition definition = after.datasets().get(name);
    if (definition != null) {
      requireSameExecutor(
          before.findDataset(change.name()).map(old -> old.definition().executor()),
          Optional.ofNullable(definition.executor()));
    }
    if (definition == null
        || (change.action() == Action.CHANGED && UPKEEP.containsAll(change.settings()))) {
      return;
    }
    requireSource(name, definition);
  }

  private void requireSource(DatasetName name, DatasetDefinition definition) {
    if (definition.connection() != null) {
      guard.require(Right.USE, definition.connection());
    }
    if (definition.file() != null
        && !UploadedFiles.holds(freshet.home(), name, definition.file())) {
      guard.requireAdmin("say how a file on the server is read. Upload the file instead");
    }
  }

  /** Grants and excluded columns come from a folder's ancestors, so a move changes both. */
  private void folder(String name) {
    guard.requireFill(name);
    requireSameExecutor(
        Optional.ofNullable(before.folder(name).executor()),
        Optional.ofNullable(after.folder(name).executor()));
    String from = before.folder(name).parent();
    String to = after.folder(name).parent();
    if (!Objects.equals(from, to)) {
      Stream.concat(Stream.ofNullable(from), Stream.ofNullable(to)).forEach(guard::requireFill);
      requireSameExecutor(before.folderExecutor(name), after.folderExecutor(name));
    }
    for (Dataset dataset : after.allDatasets()) {
      String folder = dataset.name().folder();
      if (!after.excludedColumns(folder).containsAll(before.excludedColumns(folder))) {
        requireSource(dataset.name(), dataset.definition());
      }
    }
  }

  /** Spark gets the connection's password, and is a cluster that others pay for. */
  private void requireSameExecutor(Optional<Executor> was, Optional<Executor> wanted) {
    if (!was.equals(wanted)) {
      guard.requireAdmin("choose the executor");
    }
  }

  /** The datasets whose inputs the caller has chosen. */
  private List<DatasetName> rederived() {
    return changes.stream()
        .filter(change -> change.kind().equals("dataset") && change.action() != Action.REMOVED)
        .filter(
            change ->
                change.action() == Action.ADDED
                    || !Collections.disjoint(DERIVATION, change.settings()))
        .map(change -> DatasetName.parse(change.name()))
        .filter(name -> Objects.requireNonNull(after.datasets().get(name)).computesRows())
        .toList();
  }

  private boolean isHidden(DatasetName name) {
    return !guard.clearance().mayRead(name) && before.datasets().containsKey(name);
  }
}
