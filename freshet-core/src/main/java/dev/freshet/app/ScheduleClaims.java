package dev.freshet.app;

import dev.freshet.NotFoundException;
import dev.freshet.definition.DatasetName;
import dev.freshet.definition.Definitions;
import dev.freshet.definition.Names;
import dev.freshet.definition.Scheduled;
import dev.freshet.lock.Locks;
import dev.freshet.run.RunOverlap;
import dev.freshet.view.Lineage;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/**
 * The datasets that one run of a schedule reserves. When the run first blocks, it takes a lock for
 * each unfinished dataset and releases the schedule's lock, so that the next firing, in any
 * process, can update the others. Each dataset's lock is released when the run finishes with it.
 */
final class ScheduleClaims implements RunOverlap, AutoCloseable {
  private final Freshet freshet;
  private final Scheduled scheduled;
  private final Locks.Lock scheduleLock;
  private final Definitions definitions;
  private final Map<DatasetName, Locks.Lock> claims = new ConcurrentHashMap<>();
  private boolean scheduleLockReleased;

  ScheduleClaims(Freshet freshet, Scheduled scheduled, Locks.Lock scheduleLock) {
    this.freshet = freshet;
    this.scheduled = scheduled;
    this.scheduleLock = scheduleLock;
    this.definitions = freshet.definitions();
  }

  /** Returns whether earlier runs leave none of the schedule's datasets to a new one. */
  boolean excludesAllTargets() {
    String owner = scheduled.owner();
    Set<DatasetName> targets;
    try {
      targets =
          (owner == null
                  ? Targets.globalUpdate(definitions)
                  : Targets.of(definitions, List.of(owner)))
              .each();
    } catch (NotFoundException _) {
      // The firing itself reports an owner that no longer exists.
      return false;
    }
    return !targets.isEmpty() && findExcluded(targets).containsAll(targets);
  }

  /**
   * Excludes the datasets that another run has claimed, the other sources in their {@code
   * consistent} folders, and every dataset that reads one of those.
   */
  @Override
  public Set<DatasetName> findExcluded(Set<DatasetName> datasets) {
    Lineage lineage = freshet.lineage(definitions);
    Set<DatasetName> upstream =
        Lineage.reach(
            datasets.stream().filter(definitions.datasets()::containsKey).toList(),
            name -> lineage.inputs(name).stream());
    Set<DatasetName> claimed =
        upstream.stream()
            .filter(this::isClaimedByAnotherRun)
            .collect(Collectors.toCollection(HashSet::new));
    Set<String> consistentFolders =
        claimed.stream()
            .filter(name -> isSource(name) && definitions.consistent(name.folder()))
            .map(name -> Names.key(name.folder()))
            .collect(Collectors.toSet());
    upstream.stream()
        .filter(name -> consistentFolders.contains(Names.key(name.folder())) && isSource(name))
        .forEach(claimed::add);
    return Lineage.reach(claimed, name -> lineage.readers(name).stream()).stream()
        .filter(datasets::contains)
        .collect(Collectors.toSet());
  }

  @Override
  public void reportProgress(Set<DatasetName> unfinished, boolean blocked) {
    if (blocked && !scheduleLockReleased) {
      unfinished.forEach(name -> tryClaim(name).ifPresent(lock -> claims.put(name, lock)));
      scheduleLockReleased = true;
      scheduleLock.close();
    }
    releaseClaimsExcept(unfinished);
  }

  private boolean isSource(DatasetName name) {
    return !definitions.dataset(name).definition().derivesFromDatasets();
  }

  private boolean isClaimedByAnotherRun(DatasetName name) {
    if (claims.containsKey(name)) {
      return false;
    }
    Optional<Locks.Lock> probe = tryClaim(name);
    probe.ifPresent(Locks.Lock::close);
    return probe.isEmpty();
  }

  private Optional<Locks.Lock> tryClaim(DatasetName name) {
    return freshet.home().locks().tryAcquire("claim " + name.key() + " " + scheduled.key());
  }

  private void releaseClaimsExcept(Set<DatasetName> retained) {
    claims.forEach(
        (name, lock) -> {
          if (!retained.contains(name)) {
            lock.close();
            claims.remove(name);
          }
        });
  }

  @Override
  public void close() {
    releaseClaimsExcept(Set.of());
  }
}
