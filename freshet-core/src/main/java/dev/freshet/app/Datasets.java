package dev.freshet.app;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.freshet.definition.Column;
import dev.freshet.definition.Dataset;
import dev.freshet.definition.DatasetDefinition;
import dev.freshet.definition.DatasetName;
import dev.freshet.definition.Method;
import dev.freshet.definition.Names;
import dev.freshet.engine.Sql;
import dev.freshet.registry.Right;
import dev.freshet.registry.RunLog;
import dev.freshet.registry.RunState;
import dev.freshet.store.ColumnProfile;
import dev.freshet.store.Profile;
import dev.freshet.store.Version;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What there is and how fresh it is, told without contacting a source. */
public final class Datasets {
  public enum Kind {
    TABLE,
    QUERY,
    FILE,
    VIEW,
    /** A project's own version of a dataset of the catalog. */
    COPY
  }

  /** The last update that succeeded. */
  public record LastUpdate(
      long run,
      Instant time,
      double seconds,
      @Nullable Method method,
      @Nullable String strategy,
      long netAdded) {}

  /** An update that did not succeed, with none after it that did. */
  public record LastFailure(long run, Instant time, @Nullable String message) {}

  /**
   * One dataset. {@code rows}, {@code version} and {@code location} are null until it is loaded.
   *
   * @param definition empty if the caller may not read all that it is computed from
   * @param stale whether it holds old rows, for the reason {@code staleBecause}
   * @param origin for a project's copy, the catalog's dataset
   * @param updateWaiting whether that has been reloaded since the copy last took it
   * @param nextUpdate when a schedule next reaches it
   */
  public record Info(
      DatasetName name,
      Kind kind,
      DatasetDefinition definition,
      List<Column> columns,
      List<String> key,
      @Nullable Long rows,
      boolean sample,
      @Nullable Long version,
      @Nullable String location,
      @Nullable LastUpdate lastUpdate,
      @Nullable LastFailure lastFailure,
      boolean stale,
      @Nullable String staleBecause,
      @Nullable DatasetName origin,
      boolean updateWaiting,
      @Nullable Instant nextUpdate) {
    String sqlName() {
      return Sql.identifier(name.folder()) + "." + Sql.identifier(name.name());
    }

    /** A query for its columns, for a user to start from. */
    public String startQuery() {
      return "select "
          + (columns.isEmpty() ? "*" : Sql.list(columns, column -> Sql.identifier(column.name())))
          + "\nfrom "
          + sqlName();
    }

    /** The first that applies. */
    public Condition condition() {
      if (lastFailure != null) {
        return Condition.FAILED;
      }
      if (rows == null) {
        return Condition.NOT_LOADED;
      }
      if (updateWaiting) {
        return Condition.UPDATE_WAITING;
      }
      return stale ? Condition.STALE : Condition.OK;
    }
  }

  public enum Condition {
    FAILED,
    NOT_LOADED,
    UPDATE_WAITING,
    STALE,
    OK;

    @Override
    public String toString() {
      return Names.key(name()).replace('_', ' ');
    }
  }

  /** A dataset, and what its columns hold. */
  public record Profiled(@JsonUnwrapped Info info, List<ColumnProfile> profile) {}

  private final Freshet freshet;

  public Datasets(Freshet freshet) {
    this.freshet = freshet;
  }

  /** The datasets of a folder and its subfolders, or for null all. */
  public List<Info> list(@Nullable String folder) {
    return describe(names(folder));
  }

  /** Only their names, which is quick for any number. */
  public List<DatasetName> names(@Nullable String folder) {
    Guard guard = freshet.guard();
    return List.copyOf(
        folder == null
            ? guard.visible().datasets().keySet()
            : guard.targets(List.of(guard.folder(folder, Right.READ)), Right.READ).each());
  }

  /** Those that keep a search index. */
  public List<DatasetName> searchable() {
    return freshet.guard().visible().allDatasets().stream()
        .filter(dataset -> dataset.definition().keepsSearchIndex())
        .map(Dataset::name)
        .toList();
  }

  /** Leaves out those that have gone. */
  public List<Info> describe(List<DatasetName> names) {
    Guard guard = freshet.guard();
    return describe(guard, names.stream().filter(guard.visible().datasets()::containsKey).toList());
  }

  List<Info> describe(Guard guard, Collection<DatasetName> names) {
    if (guard.all().datasets().values().stream().anyMatch(DatasetDefinition::computesRows)) {
      freshet.engine().startAhead();
    }
    Staleness staleness = new Staleness(freshet, guard.all());
    NextUpdates next = new NextUpdates(freshet, guard.all());
    return names.stream()
        .map(
            name ->
                info(
                    guard,
                    guard.all().dataset(name),
                    freshet.store().currentIfReadable(name),
                    staleness,
                    next))
        .toList();
  }

  public Info show(String name) {
    Guard guard = freshet.guard();
    return describe(guard, List.of(guard.dataset(name, Right.READ).name())).get(0);
  }

  /**
   * Reads all rows the first time that it meets them. The profile is empty until they are loaded.
   */
  public Profiled profile(String name) {
    Guard guard = freshet.guard();
    Dataset dataset = guard.dataset(name, Right.READ);
    Optional<Version> version = freshet.store().current(dataset.name());
    return new Profiled(
        info(
            guard,
            dataset,
            version,
            new Staleness(freshet, guard.all()),
            new NextUpdates(freshet, guard.all())),
        Inspector.doing(
            "profile",
            dataset.name(),
            () ->
                version
                    .map(
                        rows ->
                            freshet.read(
                                List.of(dataset.name()),
                                () ->
                                    freshet
                                        .engine()
                                        .withRoom(() -> Profile.of(freshet.engine(), rows))
                                        .columns()))
                    .orElse(List.of())));
  }

  private Info info(
      Guard guard,
      Dataset dataset,
      Optional<Version> version,
      Staleness staleness,
      NextUpdates next) {
    Optional<String> stale = staleness.reason(dataset.name());
    Optional<DatasetName> origin = guard.all().origin(dataset.name());
    RunLog runs = freshet.registry().runs();
    return new Info(
        dataset.name(),
        origin.isPresent() ? Kind.COPY : kind(dataset.definition()),
        guard.seesThrough(dataset.name()) ? dataset.definition() : DatasetDefinition.none(),
        version.map(Version::columns).orElse(List.of()),
        version.map(current -> current.note().key()).orElse(dataset.definition().key()),
        version.map(Version::rowCount).orElse(null),
        version.filter(current -> current.note().sample()).isPresent(),
        version.map(Version::number).orElse(null),
        version.map(Version::location).orElse(null),
        runs.lastSuccess(dataset.name()).map(Datasets::lastUpdate).orElse(null),
        runs.last(dataset.name())
            .filter(last -> last.report().state() != RunState.SUCCEEDED)
            .map(
                last ->
                    new LastFailure(
                        last.run(), last.finished(), guard.shown(last.report()).message()))
            .orElse(null),
        stale.isPresent(),
        guard.shown(dataset.name(), stale.orElse(null)),
        origin.filter(guard.clearance()::mayRead).orElse(null),
        version.filter(current -> staleness.awaitsUpdate(dataset.name(), current)).isPresent(),
        next.of(dataset.name()).orElse(null));
  }

  /** What to say beside any result that comes from this version's rows. */
  static Optional<String> sampleNotice(DatasetName name, Version version) {
    return version.note().sample()
        ? Optional.of(name + " is a sample or built on one, so results do not cover all rows.")
        : Optional.empty();
  }

  private static Kind kind(DatasetDefinition definition) {
    if (definition.derivesFromDatasets()) {
      return Kind.VIEW;
    }
    if (definition.file() != null) {
      return Kind.FILE;
    }
    return definition.table() == null ? Kind.QUERY : Kind.TABLE;
  }

  private static LastUpdate lastUpdate(RunLog.Result result) {
    return new LastUpdate(
        result.run(),
        result.finished(),
        result.report().seconds(),
        result.report().method(),
        result.report().strategy(),
        result.report().netAdded());
  }
}
