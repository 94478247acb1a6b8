package dev.freshet.definition;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.freshet.UsageException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * All that is defined in a home, or in one file. The maps are immutable and in order of name, and
 * names match whatever their letter case.
 *
 * @param schedules those of the global update
 */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record Definitions(
    Map<String, ConnectionDefinition> connections,
    Map<String, FolderDefinition> folders,
    Map<DatasetName, DatasetDefinition> datasets,
    List<Schedule> schedules,
    @JsonProperty("notify") List<Notification> notifications) {

  public static final Definitions NONE = new Definitions(Map.of(), Map.of(), Map.of());

  public Definitions {
    connections = sorted(connections, Names.ORDER);
    folders = sorted(folders, Names.ORDER);
    datasets = sorted(datasets, Comparator.<DatasetName>naturalOrder());
    schedules = List.copyOf(schedules);
    notifications = List.copyOf(notifications);
  }

  /** With no global schedules and no notifications. */
  public Definitions(
      Map<String, ConnectionDefinition> connections,
      Map<String, FolderDefinition> folders,
      Map<DatasetName, DatasetDefinition> datasets) {
    this(connections, folders, datasets, List.of(), List.of());
  }

  private static <K, V> Map<K, V> sorted(Map<K, V> entries, Comparator<K> order) {
    TreeMap<K, V> sorted = new TreeMap<>(order);
    sorted.putAll(entries);
    return Collections.unmodifiableNavigableMap(sorted);
  }

  /** Every dataset, in order of name. */
  public List<Dataset> allDatasets() {
    return datasets.entrySet().stream().map(e -> new Dataset(e.getKey(), e.getValue())).toList();
  }

  /** Throws a {@link UsageException} that names the nearest if there is none. */
  public Dataset dataset(DatasetName name) {
    return dataset(name.toString());
  }

  /** Throws a {@link UsageException} that names the nearest if there is none. */
  public Dataset dataset(String name) {
    return findDataset(name).orElseThrow(() -> unknown("dataset", name, datasetNames()));
  }

  public Optional<Dataset> findDataset(String name) {
    int dot = name.indexOf('.');
    if (dot < 0) {
      return Optional.empty();
    }
    DatasetName wanted = new DatasetName(name.substring(0, dot), name.substring(dot + 1));
    return Optional.ofNullable(
            ((NavigableMap<DatasetName, DatasetDefinition>) datasets).ceilingEntry(wanted))
        .filter(entry -> entry.getKey().equals(wanted))
        .map(entry -> new Dataset(entry.getKey(), entry.getValue()));
  }

  /** Throws a {@link UsageException} that names the nearest if there is none. */
  public ConnectionDefinition connection(String name) {
    return Objects.requireNonNull(connections.get(connectionName(name)));
  }

  /**
   * A connection's name as it was defined.
   *
   * <p>Throws a {@link UsageException} that names the nearest if there is none.
   */
  public String connectionName(String name) {
    return connections.keySet().stream()
        .filter(defined -> Names.same(defined, name))
        .findFirst()
        .orElseThrow(() -> unknown("connection", name, List.copyOf(connections.keySet())));
  }

  /** The datasets that read a connection. */
  public List<Dataset> datasetsOn(String connection) {
    return allDatasets().stream()
        .filter(
            dataset -> {
              String own = dataset.definition().connection();
              return own != null && Names.same(own, connection);
            })
        .toList();
  }

  /** Every folder that has settings or datasets, or is another's parent. */
  public NavigableSet<String> folderNames() {
    NavigableSet<String> names = new TreeSet<>(Names.ORDER);
    names.addAll(folders.keySet());
    datasets.keySet().forEach(dataset -> names.add(dataset.folder()));
    folders.values().stream()
        .map(FolderDefinition::parent)
        .filter(Objects::nonNull)
        .forEach(names::add);
    return Collections.unmodifiableNavigableSet(names);
  }

  /**
   * The datasets of a folder and of its subfolders.
   *
   * @throws UsageException if there is no such folder, naming the nearest folder or dataset
   */
  public List<Dataset> datasetsIn(String folder) {
    if (!folderNames().contains(folder)) {
      List<String> names = new ArrayList<>(folderNames());
      names.addAll(datasetNames());
      throw unknown("folder", folder, names);
    }
    return allDatasets().stream().filter(d -> isWithin(d.name().folder(), folder)).toList();
  }

  /** Whether a folder is the other one, or one of its subfolders. */
  public boolean isWithin(String folder, String other) {
    return Names.containsName(ancestry(folder), other);
  }

  /** A folder's own settings, which are the defaults if it has none. */
  public FolderDefinition folder(String name) {
    return folders.getOrDefault(name, FolderDefinition.DEFAULTS);
  }

  public boolean isProject(String folder) {
    return Objects.equals(folder(folder).project(), true);
  }

  /** The catalog's dataset of which this is a project's copy, if it is one. */
  public Optional<DatasetName> origin(DatasetName name) {
    return Optional.ofNullable(datasets.get(name))
        .map(DatasetDefinition::from)
        .filter(from -> isProject(name.folder()) && !isProject(from.folder()));
  }

  /** The definition that a dataset's rows are read by: a copy's origin's, or else its own. */
  public DatasetDefinition readBy(DatasetName name) {
    return dataset(origin(name).orElse(name)).definition();
  }

  /**
   * True, but for a project, unless the folder, or else its nearest ancestor with that setting,
   * says otherwise.
   */
  public boolean inGlobalUpdate(String folder) {
    return inherited(folder, FolderDefinition::inGlobalUpdate).orElse(!isProject(folder));
  }

  /** False unless the folder, or else its nearest ancestor with that setting, says otherwise. */
  public boolean consistent(String folder) {
    return inherited(folder, FolderDefinition::consistent).orElse(false);
  }

  /** Local unless the dataset, or else its nearest folder with that setting, says otherwise. */
  public Executor executor(Dataset dataset) {
    return Optional.ofNullable(dataset.definition().executor())
        .or(() -> folderExecutor(dataset.name().folder()))
        .orElse(Executor.LOCAL);
  }

  /** The folder's own, or else that of its nearest ancestor that has one. */
  public Optional<Executor> folderExecutor(String folder) {
    return inherited(folder, FolderDefinition::executor);
  }

  /** The {@code exclude_columns} of a folder and of its ancestors. */
  public List<String> excludedColumns(String folder) {
    return ancestry(folder).stream()
        .flatMap(name -> folder(name).excludeColumns().stream())
        .toList();
  }

  /**
   * These definitions with others added. A name that is in use, a folder's too, keeps its spelling.
   * The global schedules and the notifications are each replaced as a whole, if the others have
   * any.
   */
  public Definitions with(Definitions others) {
    Map<String, String> spelling = new TreeMap<>(Names.ORDER);
    datasets.keySet().forEach(name -> spelling.put(name.folder(), name.folder()));
    Map<DatasetName, DatasetDefinition> added = new TreeMap<>();
    others.datasets.forEach(
        (name, dataset) -> {
          String folder = spelling.computeIfAbsent(name.folder(), first -> first);
          added.put(new DatasetName(folder, name.name()), dataset);
        });
    return new Definitions(
        union(connections, others.connections, Names.ORDER),
        union(folders, others.folders, Names.ORDER),
        union(datasets, added, Comparator.<DatasetName>naturalOrder()),
        others.schedules.isEmpty() ? schedules : others.schedules,
        others.notifications.isEmpty() ? notifications : others.notifications);
  }

  public Definitions withSchedules(List<Schedule> global) {
    return new Definitions(connections, folders, datasets, global, notifications);
  }

  public Definitions withNotifications(List<Notification> others) {
    return new Definitions(connections, folders, datasets, schedules, others);
  }

  /** These definitions with one dataset added or replaced. */
  public Definitions with(DatasetName name, DatasetDefinition dataset) {
    return with(new Definitions(Map.of(), Map.of(), Map.of(name, dataset)));
  }

  /** These definitions, less those whose names pass the tests. */
  public Definitions without(
      Predicate<String> connection, Predicate<String> folder, Predicate<DatasetName> dataset) {
    return new Definitions(
        without(connections, connection),
        without(folders, folder),
        without(datasets, dataset),
        schedules,
        notifications);
  }

  private static <K, V> Map<K, V> without(Map<K, V> entries, Predicate<K> gone) {
    Map<K, V> rest = new HashMap<>(entries);
    rest.keySet().removeIf(gone);
    return rest;
  }

  private static <K, V> Map<K, V> union(Map<K, V> first, Map<K, V> second, Comparator<K> order) {
    TreeMap<K, V> union = new TreeMap<>(order);
    union.putAll(first);
    union.putAll(second);
    return union;
  }

  /** A folder, its parent and so on, as far as the root or the end of a cycle. */
  public List<String> ancestry(String folder) {
    List<String> line = new ArrayList<>();
    NavigableSet<String> seen = new TreeSet<>(Names.ORDER);
    String next = folder;
    while (next != null && seen.add(next)) {
      line.add(next);
      FolderDefinition settings = folders.get(next);
      next = settings == null ? null : settings.parent();
    }
    return line;
  }

  private <T> Optional<T> inherited(
      String folder, Function<FolderDefinition, @Nullable T> setting) {
    return ancestry(folder).stream()
        .flatMap(name -> Optional.ofNullable(folders.get(name)).map(setting).stream())
        .findFirst();
  }

  private List<String> datasetNames() {
    return datasets.keySet().stream().map(DatasetName::toString).toList();
  }

  private static UsageException unknown(String kind, String name, List<String> known) {
    return new UsageException(
        "There is no %s \"%s\". %s"
            .formatted(kind, name, Names.suggest(name, known, "See what there is: freshet list")));
  }
}
