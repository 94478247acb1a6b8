package dev.freshet.app;

import dev.freshet.DeniedException;
import dev.freshet.FreshetException;
import dev.freshet.NotFoundException;
import dev.freshet.UsageException;
import dev.freshet.access.Clearance;
import dev.freshet.definition.Dataset;
import dev.freshet.definition.DatasetDefinition;
import dev.freshet.definition.DatasetName;
import dev.freshet.definition.Definitions;
import dev.freshet.definition.FolderDefinition;
import dev.freshet.definition.Names;
import dev.freshet.registry.DatasetReport;
import dev.freshet.registry.Right;
import dev.freshet.registry.Role;
import dev.freshet.registry.RunLog;
import dev.freshet.registry.RunReport;
import dev.freshet.registry.RunState;
import dev.freshet.registry.User;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * What the caller may see and do at this moment. Every use case finds its datasets here. What the
 * caller may not read does not exist for them: it is not found, suggested or mentioned.
 */
final class Guard {
  static final String HIDDEN_CAUSE = "the cause involves a dataset that you may not read";

  private final Definitions all;
  private final Clearance clearance;
  private final Freshet freshet;
  private final Map<DatasetName, Boolean> transparent = new HashMap<>();
  private @Nullable Definitions visible;

  Guard(Freshet freshet, User user, Definitions all) {
    this.all = all;
    this.clearance =
        new Clearance(
            user, user.isAdmin() ? List.of() : freshet.registry().accounts().grantsOf(user), all);
    this.freshet = freshet;
  }

  Clearance clearance() {
    return clearance;
  }

  boolean isAdmin() {
    return clearance.user().isAdmin();
  }

  /** The folders and datasets that they may read. Only an admin's have anything else. */
  Definitions visible() {
    if (visible == null) {
      visible = isAdmin() ? all : readable();
    }
    return visible;
  }

  private Definitions readable() {
    Map<String, FolderDefinition> folders = new HashMap<>();
    for (String name : all.folderNames()) {
      FolderDefinition folder = all.folder(name);
      boolean top = folder.parent() == null || !clearance.may(Right.READ, folder.parent());
      if (clearance.may(Right.READ, name) && all.folders().containsKey(name)) {
        folders.put(name, top ? folder.withoutParent() : folder);
      }
    }
    return new Definitions(Map.of(), folders, all.datasets())
        .without(connection -> true, folder -> false, dataset -> !clearance.mayRead(dataset));
  }

  /** The definitions that it judges by, whoever may see them. */
  Definitions all() {
    return all;
  }

  /** What a dataset reads directly, and what it is a copy of. */
  Stream<DatasetName> upstream(DatasetName name) {
    return Stream.concat(freshet.lineage(all).inputs(name).stream(), all.origin(name).stream());
  }

  Dataset dataset(String name, Right right) {
    Dataset dataset =
        all.findDataset(name)
            .filter(found -> clearance.mayRead(found.name()))
            .orElseGet(() -> found(() -> visible().dataset(name)));
    require(right, dataset.name().folder());
    return dataset;
  }

  /** For work that reads a dataset's source or inputs, and may show what they hold. */
  Dataset inspectable(String name) {
    Dataset dataset = dataset(name, Right.READ);
    require(
        dataset.definition().derivesFromDatasets() ? Right.READ : Right.UPDATE,
        dataset.name().folder());
    if (!seesThrough(dataset.name())) {
      throw new DeniedException(
          dataset.name() + " is computed from a dataset that you may not read. Ask for a grant");
    }
    return dataset;
  }

  /** Datasets and folders by name, or for none all that they may inspect. */
  Targets inspectable(List<String> names) {
    if (names.isEmpty()) {
      Targets granted = narrowed(Targets.all(visible()), Right.UPDATE);
      return new Targets(
          Set.of(),
          granted.grouped().stream().filter(this::seesThrough).collect(Collectors.toSet()));
    }
    Targets targets = targets(names, Right.READ);
    targets.each().forEach(name -> inspectable(name.toString()));
    return targets;
  }

  /** The rows beneath a dataset's steps may hold what the steps are there to keep from readers. */
  void requireBeneathSteps(DatasetName name) {
    DatasetName owner = all.origin(name).orElse(name);
    DatasetDefinition read = all.readBy(name);
    if (!read.derivesFromDatasets() && !read.steps().isEmpty()) {
      require(Right.MANAGE, owner.folder());
    }
  }

  /** A folder's name as it was defined. */
  String folder(String name, Right right) {
    found(() -> visible().datasetsIn(name));
    require(right, name);
    return Objects.requireNonNull(all.folderNames().ceiling(name));
  }

  /** Datasets and folders by name, each of which needs the right. */
  Targets targets(List<String> names, Right right) {
    Targets targets = found(() -> Targets.of(visible(), names));
    targets.each().forEach(name -> require(right, name.folder()));
    return targets;
  }

  /** Those of a group on which they have the right. */
  Targets narrowed(Targets group, Right right) {
    requireRole(right);
    Set<DatasetName> granted = new TreeSet<>(group.grouped());
    granted.removeIf(name -> !clearance.may(right, name.folder()));
    return new Targets(Set.of(), granted);
  }

  /** The name, as it was defined, of a connection that they may use. */
  String connection(String name) {
    require(Right.USE, name);
    return found(() -> all.connectionName(name));
  }

  /** Users' own SQL for a dataset's source can read whatever its connection can. */
  void requireSourceOf(DatasetName dataset) {
    String connection = all.readBy(dataset).connection();
    if (connection != null && !clearance.may(Right.USE, connection)) {
      throw new DeniedException(
          "To write SQL for the source of %s, you need a grant on its connection. Ask an admin"
              .formatted(dataset));
    }
  }

  void require(Right right, String name) {
    if (!clearance.may(right, name)) {
      requireRole(right);
      throw new DeniedException(
          "You may not %s %s \"%s\". Ask an admin for a grant"
              .formatted(right, right == Right.USE ? "the connection" : "the folder", name));
    }
  }

  void requireRole(Right right) {
    Role role = clearance.user().role();
    if (!role.allows(right)) {
      throw new DeniedException(
          "Your role, %s, may %s. Ask an admin for another"
              .formatted(role, role == Role.VIEWER ? "only read" : "only read and update"));
    }
  }

  void requireFill(String folder) {
    if (!clearance.mayFill(folder)) {
      require(Right.MANAGE, folder);
    }
  }

  void requireAdmin(String action) {
    if (!isAdmin()) {
      throw new DeniedException("Only an admin may " + action);
    }
  }

  /**
   * Whether they may read a dataset and all that it is computed from. If not, its SQL and its
   * messages are not for them, since those name its inputs and may quote their values.
   */
  boolean seesThrough(DatasetName name) {
    if (isAdmin()) {
      return true;
    }
    Boolean known = transparent.get(name);
    if (known == null) {
      known =
          clearance.mayRead(name)
              && (!all.datasets().containsKey(name) || upstream(name).allMatch(this::seesThrough));
      transparent.put(name, known);
    }
    return known;
  }

  /** A message about a dataset, or what stands in for it. */
  @Nullable String shown(DatasetName about, @Nullable String message) {
    return message == null || seesThrough(about) ? message : HIDDEN_CAUSE;
  }

  DatasetReport shown(DatasetReport report) {
    return report.saying(shown(report.name(), report.message()));
  }

  List<DatasetReport> shown(List<DatasetReport> reports) {
    return reports.stream()
        .filter(report -> clearance.mayRead(report.name()))
        .map(this::shown)
        .toList();
  }

  /** A run as if it had only their datasets, unless another has held one of those back. */
  RunReport shown(RunReport report) {
    List<DatasetReport> datasets = shown(report.datasets());
    boolean heldBack =
        datasets.stream()
            .anyMatch(it -> it.state() == RunState.SKIPPED && HIDDEN_CAUSE.equals(it.message()));
    return new RunReport(
        report.run(),
        datasets.size() == report.datasets().size() || heldBack
            ? report.state()
            : RunState.of(datasets),
        datasets);
  }

  /** The same for a run of the log. Empty if it has none of their datasets, and is not theirs. */
  Optional<RunLog.Run> shown(RunLog.Run run) {
    if (isAdmin()) {
      return Optional.of(run);
    }
    List<DatasetName> asked = run.asked().stream().filter(clearance::mayRead).toList();
    RunReport report = shown(new RunReport(run.run(), run.state(), run.datasets()));
    boolean theirs = started(run);
    if (!theirs && asked.isEmpty() && report.datasets().isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        new RunLog.Run(
            run.run(),
            run.finished() == null ? run.state() : report.state(),
            theirs
                ? run.request()
                : (firstWord(run.request()) + " " + Redefinition.few(asked)).strip(),
            firstWord(run.origin()),
            asked,
            run.started(),
            run.finished(),
            report.datasets()));
  }

  /** To cancel or retry a run, they must be able to start it. */
  void requireControl(RunLog.Run run) {
    requireRole(Right.UPDATE);
    if (!isAdmin()
        && (run.asked().isEmpty()
            ? !started(run)
            : !run.asked().stream().allMatch(name -> clearance.may(Right.UPDATE, name.folder())))) {
      throw new DeniedException(
          "Run " + run.run() + " has datasets that you may not update. Ask an admin");
    }
  }

  private boolean started(RunLog.Run run) {
    return Names.same(run.origin(), clearance.user().name());
  }

  private static String firstWord(String text) {
    return StringUtils.substringBefore(text, ' ');
  }

  private static <T> T found(Supplier<T> lookup) {
    try {
      return lookup.get();
    } catch (UsageException e) {
      throw new NotFoundException(FreshetException.describe(e));
    }
  }
}
