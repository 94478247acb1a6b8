package dev.freshet.store;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;

/**
 * Keeps a table's timestamps monotonic when the system clock moves back. Iceberg reads that clock
 * itself, and rejects metadata whose timestamps decrease.
 */
final class CommitClock {
  /** The snapshot summary's property for the system clock's time, if the timestamp is later. */
  private static final String SYSTEM_TIME = "freshet.system-time-ms";

  private CommitClock() {}

  /** Applies {@code change} to {@code base} as if the clock were past all of its timestamps. */
  static TableMetadata applyMonotonically(TableMetadata base, UnaryOperator<TableMetadata> change) {
    long now = System.currentTimeMillis();
    Snapshot current = base.currentSnapshot();
    long latest =
        Math.max(base.lastUpdatedMillis(), current == null ? 0 : current.timestampMillis());
    if (latest <= now) {
      return change.apply(base);
    }
    long offset = latest - now + 1;
    return MetadataJson.edit(
        change.apply(MetadataJson.edit(base, json -> shiftTimestamps(json, -offset))),
        json -> {
          shiftTimestamps(json, offset);
          for (JsonNode snapshot : json.path("snapshots")) {
            if (snapshot.get("sequence-number").asLong() > base.lastSequenceNumber()) {
              snapshot.withObjectProperty("summary").put(SYSTEM_TIME, Long.toString(now));
            }
          }
        });
  }

  /**
   * Returns the time from which to measure the age of {@code snapshot}: its timestamp, or what the
   * system clock showed at its commit if the timestamp is still in the future.
   */
  static Instant getCommitTime(Snapshot snapshot) {
    long timestamp = snapshot.timestampMillis();
    String systemTime = snapshot.summary().get(SYSTEM_TIME);
    return Instant.ofEpochMilli(
        systemTime != null && timestamp > System.currentTimeMillis()
            ? Long.parseLong(systemTime)
            : timestamp);
  }

  private static void shiftTimestamps(ObjectNode json, long offset) {
    json.put("last-updated-ms", json.get("last-updated-ms").asLong() + offset);
    for (String list : List.of("snapshots", "snapshot-log", "metadata-log")) {
      for (JsonNode entry : json.path(list)) {
        ((ObjectNode) entry).put("timestamp-ms", entry.get("timestamp-ms").asLong() + offset);
      }
    }
  }
}
