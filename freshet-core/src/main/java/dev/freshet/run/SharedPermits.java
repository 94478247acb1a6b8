package dev.freshet.run;

import dev.freshet.definition.Names;
import dev.freshet.lock.Line;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The permits that all runs of one process share. */
final class SharedPermits {
  private record ConnectionKey(String name, int maxConnections) {}

  private final Line runSlots = new Line(RunQueue.RUNS_AT_ONCE);
  private final Line reads = new Line(RunQueue.READS_AT_ONCE);
  private final Line engine = new Line(1);
  private final Map<ConnectionKey, Line> connections = new ConcurrentHashMap<>();

  /** One for each run that is working. */
  Line getRunSlots() {
    return runSlots;
  }

  /** One for each dataset that is read from a database or indexed. They share a memory budget. */
  Line getReadPermits() {
    return reads;
  }

  /** The single permit for a view or a file, which uses every core and a whole memory budget. */
  Line getEnginePermit() {
    return engine;
  }

  /** One for each snapshot, so that the backlog of a stalled source holds no other permit. */
  Line getConnectionPermits(String connection, int maxConnections) {
    return connections.computeIfAbsent(
        new ConnectionKey(Names.key(connection), maxConnections), _ -> new Line(maxConnections));
  }
}
