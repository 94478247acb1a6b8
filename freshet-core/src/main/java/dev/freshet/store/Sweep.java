package dev.freshet.store;

import dev.freshet.definition.Json;
import dev.freshet.lock.Locks;
import dev.freshet.registry.Home;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.iceberg.TableMetadata;

/**
 * Deletes files that nothing names. A file that a reader may still open is noted instead, and a
 * later sweep deletes it once every reader from before the note has ended.
 */
final class Sweep {
  /** Lies in a table's directory before its first commit, and once it has been dropped. */
  static final String UNLISTED = "unlisted";

  static final String NOTES = "unused";

  /** When each file was first found unused, in milliseconds. */
  private record Notes(Map<String, Long> since) {}

  private final Locks locks;
  private final Map<Long, Boolean> verdicts = new HashMap<>();

  Sweep(Locks locks) {
    this.locks = locks;
  }

  /** The caller holds the table's lock, so no commit is under way. */
  Swept table(Table table) throws IOException {
    Files.deleteIfExists(table.directory().resolve(UNLISTED));
    Set<String> used = table.files();
    Stream.concat(
            Stream.of(table.metadata().metadataFileLocation()),
            table.metadata().previousFiles().stream().map(TableMetadata.MetadataLogEntry::file))
        .forEach(file -> used.add(Table.METADATA + "/" + Table.fileName(file)));
    Path notes = table.directory().resolve(NOTES);
    Map<String, Long> noted = read(notes);
    Map<String, Long> waiting = new TreeMap<>();
    long now = System.currentTimeMillis();
    Swept swept = Swept.NOTHING;
    for (String part : List.of(Table.DATA, Table.METADATA)) {
      for (Path file : list(table.directory().resolve(part))) {
        String name = part + "/" + file.getFileName();
        if (used.contains(name)) {
          continue;
        }
        long since = noted.getOrDefault(name, now);
        if (isOutOfReach(since)) {
          swept = swept.plus(Swept.deleting(file));
        } else {
          waiting.put(name, since);
          swept = swept.plus(new Swept(0, 0, Files.size(file)));
        }
      }
    }
    for (String sidecarDirectory : List.of(Checksums.RECORDED, Checksums.FAILED)) {
      for (Path sidecar : table.listFiles(sidecarDirectory)) {
        if (!used.contains(Table.DATA + "/" + sidecar.getFileName())) {
          Files.deleteIfExists(sidecar);
        }
      }
    }
    if (waiting.isEmpty()) {
      Files.deleteIfExists(notes);
    } else if (!waiting.equals(noted)) {
      Files.writeString(notes, Json.write(new Notes(waiting)));
    }
    return swept;
  }

  /**
   * The directories of first loads and removals that did not finish. Only those that say so go: the
   * loss of the catalog must not cost the warehouse too.
   */
  Swept unlistedTables(Path warehouse, Supplier<Set<Path>> listed) throws IOException {
    List<Path> candidates = new ArrayList<>();
    for (Path folder : list(warehouse)) {
      for (Path directory : list(folder)) {
        long since = directory.resolve(UNLISTED).toFile().lastModified();
        if (since > 0 && isOutOfReach(since)) {
          candidates.add(directory);
        }
      }
    }
    if (!candidates.isEmpty()) {
      candidates.removeAll(listed.get());
    }
    return candidates.stream().map(Sweep::deleteTable).reduce(Swept.NOTHING, Swept::plus);
  }

  /** Says that the catalog may cease to name a table. */
  static void markUnlisted(Path table) throws IOException {
    // A file system's own clock may lag behind the one by which readers join.
    Files.setLastModifiedTime(
        Files.writeString(table.resolve(UNLISTED), ""), FileTime.from(Instant.now()));
  }

  /** The mark goes last, so that a sweep finishes what a crash cuts short. */
  static Swept deleteTable(Path table) {
    return Stream.of(table.resolve(Table.DATA), table.resolve(Table.METADATA), table)
        .map(Swept::deleting)
        .reduce(Swept.NOTHING, Swept::plus);
  }

  /** What killed processes had staged. */
  Swept staging(Path root) throws IOException {
    Swept swept = Swept.NOTHING;
    for (Path directory : list(root)) {
      Optional<Locks.Lock> free = locks.tryAcquire(Staging.lockName(directory));
      if (free.isPresent()) {
        try (Locks.Lock lock = free.get()) {
          swept = swept.plus(Swept.deleting(directory));
        }
      }
    }
    return swept;
  }

  private boolean isOutOfReach(long unusedSince) {
    return verdicts.computeIfAbsent(
        unusedSince, millis -> !locks.hasJoined(Locks.Group.READERS, Instant.ofEpochMilli(millis)));
  }

  /** Notes that are lost only make files wait longer. */
  private static Map<String, Long> read(Path notes) {
    try {
      return Json.MAPPER.readValue(Files.readAllBytes(notes), Notes.class).since();
    } catch (IOException none) {
      return Map.of();
    }
  }

  private static List<Path> list(Path directory) throws IOException {
    return Files.isDirectory(directory) && Files.isReadable(directory)
        ? Home.list(directory)
        : List.of();
  }
}
