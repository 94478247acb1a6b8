package dev.freshet.store;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.commons.lang3.ObjectUtils;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;

/** Works out a table's metadata without its expired versions. It deletes no file. */
final class Expiry {
  private static final int MOST_LISTED = 40;
  private static final int STILL_LISTED = 16;
  private static final int WORTH_A_COMMIT = 8;

  private final Table table;
  private final Instant cutoff;

  /** A version expires once it has been replaced for longer than {@code keep}. */
  Expiry(Table table, Duration keep) {
    this.table = table;
    this.cutoff = Instant.now().minus(keep);
  }

  /** Whether the listed versions include many that have expired, or a whole copy of the rows. */
  boolean isDue() {
    List<Snapshot> listed = table.listed();
    List<Version> successors =
        listed.subList(0, listed.size() - 1).stream()
            .filter(snapshot -> !CommitClock.getCommitTime(snapshot).isAfter(cutoff))
            .map(snapshot -> new Version(table, snapshot))
            .toList();
    return successors.size() >= WORTH_A_COMMIT
        || successors.stream().anyMatch(version -> version.counts().isEmpty());
  }

  /** The numbers of the versions that can go. Asks for the needs only if any is old enough. */
  Set<Long> expired(Supplier<Upkeep.Needs> needs) {
    Set<Long> expired = new HashSet<>();
    Set<String> newerData = new HashSet<>();
    Upkeep.Needs needed = null;
    Instant replaced = Instant.MAX;
    for (Version version : table.versions().toList()) {
      boolean newestOfItsData = newerData.add(version.dataId());
      if (!replaced.isAfter(cutoff)) {
        needed = needed == null ? needs.get() : needed;
        if (!needed.numbers().contains(version.number())
            && !(newestOfItsData && needed.dataIds().contains(version.dataId()))) {
          expired.add(version.number());
        }
      }
      replaced = ObjectUtils.min(replaced, CommitClock.getCommitTime(version.snapshot()));
    }
    return expired;
  }

  /** Also shelves all but the newest versions, if many are listed. Empty if nothing changes. */
  Optional<TableMetadata> without(Set<Long> expired) {
    Predicate<Snapshot> stays = snapshot -> !expired.contains(snapshot.sequenceNumber());
    List<Snapshot> kept = table.listed().stream().filter(stays).toList();
    if (expired.isEmpty() && kept.size() <= MOST_LISTED) {
      return Optional.empty();
    }
    List<String> shelves = new ArrayList<>();
    List<Snapshot> unlisted = new ArrayList<>(table.listed());
    if (kept.size() > MOST_LISTED) {
      shelves.add(Shelf.write(table, kept.subList(STILL_LISTED, kept.size())));
      kept = kept.subList(0, STILL_LISTED);
    }
    unlisted.removeAll(kept);
    for (String shelf : Shelf.namesIn(table.metadata())) {
      if (expired.isEmpty()) {
        shelves.add(shelf);
      } else {
        thinned(shelf, stays).ifPresent(shelves::add);
      }
    }
    TableMetadata next =
        CommitClock.applyMonotonically(
            table.metadata(),
            base ->
                TableMetadata.buildFrom(base)
                    .removeSnapshots(unlisted)
                    .setProperties(Map.of(Shelf.PROPERTY, String.join(",", shelves)))
                    .build());
    return Optional.of(
        expired.isEmpty() || next.schemas().size() == 1 ? next : removeUnusedSchemas(next));
  }

  /** Lets {@link Version#findVersionsWithColumn} answer from the schemas alone. */
  private TableMetadata removeUnusedSchemas(TableMetadata next) {
    Set<Integer> usedIds =
        new Table(table.name(), next, table.states())
            .versions()
            .map(version -> version.snapshot().schemaId())
            .collect(Collectors.toSet());
    return MetadataJson.edit(next, json -> MetadataJson.retainSchemas(json, usedIds));
  }

  private Optional<String> thinned(String shelf, Predicate<Snapshot> stays) {
    List<Snapshot> all = Shelf.read(table, shelf).snapshots().toList();
    List<Snapshot> kept = all.stream().filter(stays).toList();
    if (kept.isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(kept.size() == all.size() ? shelf : Shelf.write(table, kept));
  }
}
