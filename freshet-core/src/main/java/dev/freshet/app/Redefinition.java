package dev.freshet.app;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.ConfirmationException;
import dev.freshet.FreshetException;
import dev.freshet.access.Secrets;
import dev.freshet.definition.Checks;
import dev.freshet.definition.Dataset;
import dev.freshet.definition.DatasetDefinition;
import dev.freshet.definition.DatasetName;
import dev.freshet.definition.Definitions;
import dev.freshet.definition.InvalidDefinitions;
import dev.freshet.definition.Json;
import dev.freshet.definition.Names;
import dev.freshet.definition.Notification;
import dev.freshet.definition.Problem;
import dev.freshet.definition.ProjectChecks;
import dev.freshet.definition.Schedule;
import dev.freshet.lock.Locks;
import dev.freshet.strategy.RetainedRows;
import dev.freshet.view.Lineage;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * The one way in which definitions change. An edit is applied to the definitions as they are at
 * that moment, and the whole result is checked and then stored in one transaction.
 */
public final class Redefinition {
  public enum Mode {
    DRY_RUN,
    /** Refuses an edit that would delete stored data, or that needs a missing confirmation. */
    KEEP_DATA,
    DELETE_DATA;

    public static Mode of(boolean dryRun, boolean confirmed) {
      if (dryRun) {
        return DRY_RUN;
      }
      return confirmed ? DELETE_DATA : KEEP_DATA;
    }
  }

  public enum Action {
    ADDED,
    CHANGED,
    REMOVED
  }

  /**
   * What happens to one connection, folder, dataset, global schedule or notification.
   *
   * @param settings the keys that differ, for one that is changed
   */
  public record Change(Action action, String kind, String name, List<String> settings) {}

  /**
   * What an edit did, or in a dry run would do.
   *
   * @param deletedData the removed datasets that had stored data
   * @param removedExclusions the excluded columns that later updates store
   */
  public record Outcome(
      boolean dryRun,
      List<Change> changes,
      List<DatasetName> deletedData,
      @JsonInclude(JsonInclude.Include.NON_EMPTY) List<RemovedExclusion> removedExclusions) {}

  private record Plan(
      Secrets.Sealed next,
      List<Change> changes,
      List<DatasetName> removed,
      List<RemovedExclusion> removedExclusions,
      List<DatasetName> replacedByViews,
      Authority authority) {}

  private static final int MOST_NAMED = 10;

  private final Freshet freshet;
  private final UnaryOperator<Definitions> edit;

  /** The edit may be called more than once, and may return literal passwords. */
  Redefinition(Freshet freshet, UnaryOperator<Definitions> edit) {
    this.freshet = freshet;
    this.edit = edit;
  }

  /** Every rule about a home's whole set of definitions. */
  private List<Problem> problems(Definitions before, Definitions after) {
    List<Problem> problems = Checks.all(after);
    problems.addAll(ProjectChecks.problems(before, after));
    return problems.isEmpty() ? Lineage.problems(freshet.engine(), before, after) : problems;
  }

  Outcome keepingData() {
    return run(Mode.KEEP_DATA, () -> {});
  }

  /** Calls {@code onWait} if a dataset that is to go is being updated. */
  Outcome run(Mode mode, Runnable onWait) {
    Plan expected = plan();
    if (mode == Mode.DRY_RUN || expected.changes().isEmpty()) {
      return new Outcome(
          mode == Mode.DRY_RUN, expected.changes(), stored(expected), expected.removedExclusions());
    }
    List<Locks.Lock> locks = new ArrayList<>();
    try {
      expected.removed().forEach(name -> locks.add(freshet.store().lock(name, onWait)));
      Outcome outcome = freshet.registry().transaction(() -> commit(expected.removed(), mode));
      expected.removed().forEach(name -> UploadedFiles.drop(freshet.home(), name));
      freshet.searchIndexes().prune(freshet::definitions);
      freshet.evictSources(
          outcome.changes().stream()
              .filter(
                  change -> change.kind().equals("connection") && change.action() != Action.ADDED)
              .map(Change::name)
              .toList());
      return outcome;
    } finally {
      locks.forEach(Locks.Lock::close);
    }
  }

  private Outcome commit(List<DatasetName> locked, Mode mode) {
    Plan plan = plan();
    if (!locked.containsAll(plan.removed())) {
      throw new FreshetException("Nothing was changed: another command added datasets. Try again");
    }
    List<DatasetName> stored = stored(plan);
    if (mode == Mode.KEEP_DATA) {
      requireNoConsequences(plan, stored);
    }
    plan.next().save();
    freshet.registry().define(plan.next().definitions());
    plan.authority().record();
    // Before the commit, so that a crash cannot leave data that has no definition.
    plan.removed().forEach(name -> freshet.store().drop(name));
    return new Outcome(false, plan.changes(), stored, plan.removedExclusions());
  }

  private void requireNoConsequences(Plan plan, List<DatasetName> deletedData) {
    List<String> consequences = new ArrayList<>();
    if (!deletedData.isEmpty()) {
      consequences.add("this deletes the stored data of " + few(deletedData) + ".");
    }
    if (!freshet.isConfirmed()) {
      if (!plan.replacedByViews().isEmpty()) {
        consequences.add(
            "this replaces the rows of %s with a view's, and their source may no longer have them."
                .formatted(few(plan.replacedByViews())));
      }
      plan.removedExclusions()
          .forEach(exclusion -> consequences.add("this " + exclusion.formatEffect()));
    }
    if (!consequences.isEmpty()) {
      throw new ConfirmationException(String.join("\n", consequences));
    }
  }

  private Plan plan() {
    Definitions before = freshet.definitions();
    Secrets.Sealed sealed = freshet.secrets().seal(edit.apply(before));
    Definitions after = sealed.definitions();

    List<Change> changes = new ArrayList<>();
    compare("connection", before.connections(), after.connections(), sealed::changes, changes);
    compare("folder", before.folders(), after.folders(), name -> false, changes);
    compare("dataset", before.datasets(), after.datasets(), name -> false, changes);
    compare("schedule", schedules(before), schedules(after), name -> false, changes);
    compare("notification", notifications(before), notifications(after), n -> false, changes);
    Authority authority = new Authority(freshet, before, after, changes);
    authority.require();
    InvalidDefinitions.throwIfAny(authority.shown(problems(before, after)));
    List<DatasetName> removed =
        before.datasets().keySet().stream().filter(n -> !after.datasets().containsKey(n)).toList();
    return new Plan(
        sealed,
        changes,
        removed,
        new ExclusionCheck(freshet, before, after).findRemovedExclusions(),
        findReplacedByViews(before, after),
        authority);
  }

  /** The source datasets that may hold rows of their own, and that a view would overwrite. */
  private List<DatasetName> findReplacedByViews(Definitions before, Definitions after) {
    return before.allDatasets().stream()
        .filter(old -> !old.definition().derivesFromDatasets())
        .filter(
            old ->
                Optional.ofNullable(after.datasets().get(old.name()))
                    .filter(DatasetDefinition::derivesFromDatasets)
                    .isPresent())
        .filter(
            old ->
                RetainedRows.canRetainRows(old.definition(), false)
                    && freshet.store().holds(old.name()))
        .map(Dataset::name)
        .toList();
  }

  private static Map<String, Schedule> schedules(Definitions definitions) {
    Map<String, Schedule> byName = new TreeMap<>(Names.ORDER);
    definitions.schedules().forEach(schedule -> byName.put(schedule.name(), schedule));
    return byName;
  }

  private static Map<Integer, Notification> notifications(Definitions definitions) {
    Map<Integer, Notification> byNumber = new TreeMap<>();
    definitions.notifications().forEach(next -> byNumber.put(byNumber.size() + 1, next));
    return byNumber;
  }

  private List<DatasetName> stored(Plan plan) {
    return plan.removed().stream().filter(n -> freshet.store().holds(n)).toList();
  }

  private static <K> void compare(
      String kind,
      Map<K, ?> before,
      Map<K, ?> after,
      Predicate<K> newSecret,
      List<Change> changes) {
    after.forEach(
        (name, definition) -> {
          Object old = before.get(name);
          if (old == null) {
            changes.add(new Change(Action.ADDED, kind, name.toString(), List.of()));
            return;
          }
          List<String> settings = differences(old, definition, newSecret.test(name));
          if (!settings.isEmpty()) {
            changes.add(new Change(Action.CHANGED, kind, name.toString(), settings));
          }
        });
    before.keySet().stream()
        .filter(name -> !after.containsKey(name))
        .forEach(name -> changes.add(new Change(Action.REMOVED, kind, name.toString(), List.of())));
  }

  private static List<String> differences(Object before, Object after, boolean newSecret) {
    JsonNode one = Json.MAPPER.valueToTree(before);
    JsonNode other = Json.MAPPER.valueToTree(after);
    Stream<String> differing =
        Stream.concat(one.propertyStream(), other.propertyStream())
            .map(Map.Entry::getKey)
            .filter(key -> !one.path(key).toString().equals(other.path(key).toString()));
    return Stream.concat(differing, newSecret ? Stream.of("password") : Stream.empty())
        .distinct()
        .toList();
  }

  /** Names for a message. */
  static String few(List<?> names) {
    List<String> shown = names.stream().limit(MOST_NAMED).map(Object::toString).toList();
    int more = names.size() - shown.size();
    return String.join(", ", shown) + (more > 0 ? " and " + more + " more" : "");
  }
}
