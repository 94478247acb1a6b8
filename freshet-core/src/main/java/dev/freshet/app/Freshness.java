package dev.freshet.app;

import dev.freshet.definition.DatasetDefinition;
import dev.freshet.definition.DatasetName;
import dev.freshet.definition.Definitions;
import dev.freshet.definition.StaleAfter;
import dev.freshet.registry.DataAge;
import dev.freshet.registry.RunLog;
import dev.freshet.schedule.Agenda;
import dev.freshet.view.Lineage;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Tells how long ago datasets were last known to be up to date. It contacts no source. */
final class Freshness {
  private final RunLog runs;
  private final Definitions definitions;
  private final Lineage lineage;
  private final DatasetSchedules schedules;
  private final Instant now;
  private final Map<DatasetName, Optional<DataAge>> ages = new HashMap<>();
  private final Map<DatasetName, Optional<String>> reasons = new HashMap<>();

  Freshness(Freshet freshet, Definitions definitions, Instant now) {
    this.runs = freshet.registry().runs();
    runs.failOrphans();
    freshet.registry().clampFutureTimes(now);
    this.definitions = definitions;
    this.lineage = freshet.lineage(definitions);
    this.schedules = new DatasetSchedules(freshet, definitions);
    this.now = now;
  }

  /**
   * The end of its last successful update, if it had one, less the replica lag of its sources. An
   * update of a view's input counts for the view too, since one that changes nothing starts no work
   * downstream.
   */
  Optional<Instant> asOf(DatasetName name) {
    return findAge(name).map(DataAge::getFreshAsOf);
  }

  /**
   * Why it is past its {@code stale_after} or the default for scheduled datasets, or follows an
   * input that is so with a replica lag. In lower case.
   */
  Optional<String> overdue(DatasetName name) {
    Optional<String> reason = reasons.get(name);
    if (reason == null) {
      reason = findExceededLimit(name).or(() -> findLaggingInput(name));
      reasons.put(name, reason);
    }
    return reason;
  }

  private Optional<String> findExceededLimit(DatasetName name) {
    StaleAfter staleAfter = definitions.dataset(name).definition().staleAfter();
    Optional<DataAge> age = findAge(name);
    Optional<String> limit;
    if (staleAfter == null) {
      limit =
          schedules.listEntries(name).stream()
              .filter(entry -> hasMissedTwoFirings(entry, age))
              .findFirst()
              .map(entry -> "two consecutive firings of its schedule");
    } else {
      limit =
          Optional.ofNullable(staleAfter.period())
              .filter(
                  period ->
                      asOf(name)
                          .filter(time -> time.plus(period.duration()).isBefore(now))
                          .isPresent())
              .map(period -> "its stale_after of " + period);
    }
    return limit.map(
        text ->
            age.filter(DataAge::isLagging)
                .map(
                    lagging ->
                        "%s is not fresh within %s: its rows are from a replica with a lag of %s"
                            .formatted(name, text, lagging.formatLag()))
                .orElse("%s was not updated within %s".formatted(name, text)));
  }

  /** A dataset that was never loaded may be newer than the schedule, so its last firing counts. */
  private boolean hasMissedTwoFirings(Agenda.Entry entry, Optional<DataAge> age) {
    Instant from = age.map(DataAge::updatedAt).orElse(entry.state().settled());
    Duration lag = age.map(DataAge::replicaLag).orElse(Duration.ZERO);
    return entry
        .timetable()
        .findSecondFiring(entry.state(), from)
        .filter(firing -> firing.minus(lag).isBefore(now))
        .isPresent();
  }

  private Optional<String> findLaggingInput(DatasetName name) {
    DatasetDefinition definition = definitions.dataset(name).definition();
    if (definition.staleAfter() != null || !definition.followsInputs() || findAge(name).isEmpty()) {
      return Optional.empty();
    }
    return lineage.inputs(name).stream()
        .filter(input -> findAge(input).filter(DataAge::isLagging).isPresent())
        .flatMap(input -> overdue(input).stream())
        .findFirst();
  }

  private Optional<DataAge> findAge(DatasetName name) {
    Optional<DataAge> age = ages.get(name);
    if (age == null) {
      age = runs.findDataAge(name).map(own -> combineWithInputs(name, own));
      ages.put(name, age);
    }
    return age;
  }

  private DataAge combineWithInputs(DatasetName name, DataAge own) {
    DatasetDefinition definition = definitions.dataset(name).definition();
    List<DataAge> all =
        Stream.concat(
                Stream.of(own),
                lineage.inputs(name).stream().flatMap(input -> findAge(input).stream()))
            .toList();
    boolean inheritsUpdates =
        definition.derivesFromDatasets()
            && definition.followsInputs()
            && definitions.origin(name).isEmpty()
            && !isBlocked(name, new HashSet<>());
    return new DataAge(
        inheritsUpdates
            ? Collections.max(all.stream().map(DataAge::updatedAt).toList())
            : own.updatedAt(),
        Collections.max(all.stream().map(DataAge::replicaLag).toList()));
  }

  private boolean isBlocked(DatasetName name, Set<DatasetName> seen) {
    return seen.add(name)
        && (runs.hasFailed(name)
            || lineage.inputs(name).stream().anyMatch(input -> isBlocked(input, seen)));
  }
}
