package dev.freshet.store;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.freshet.FreshetException;
import dev.freshet.definition.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotParser;
import org.apache.iceberg.TableMetadata;

/**
 * A file of older versions. Every reader parses all of a table's metadata, and every commit writes
 * it, so the metadata lists only the newest versions and names the shelves that hold the others.
 *
 * @param versions Iceberg's JSON for each snapshot, newest first
 * @param files all that they need, so that a sweep opens none of their manifests
 */
record Shelf(List<String> versions, Set<String> files) {
  static final String PROPERTY = "freshet.shelves";

  /** Newest first. */
  static List<String> namesIn(TableMetadata metadata) {
    return List.of(StringUtils.split(metadata.property(PROPERTY, ""), ','));
  }

  /** Returns the new file's name. */
  static String write(Table table, List<Snapshot> snapshots) {
    Shelf shelf =
        new Shelf(
            snapshots.stream().map(snapshot -> SnapshotParser.toJson(snapshot, false)).toList(),
            table.filesOf(snapshots));
    String name = "shelf-" + Warehouse.randomName() + ".json";
    SyncedFileIO.write(table.metadataFile(name), Json.write(shelf));
    return name;
  }

  /** One that is lost or damaged costs its own versions, and no others. */
  static Shelf read(Table table, String name) {
    try {
      return Json.MAPPER.readValue(Files.readAllBytes(table.metadataFile(name)), Shelf.class);
    } catch (NoSuchFileException | JsonProcessingException lost) {
      return new Shelf(List.of(), Set.of());
    } catch (IOException e) {
      throw new FreshetException(FreshetException.describe(e), e);
    }
  }

  /**
   * Returns the table's metadata with the archived snapshots that other engines can read. It ends
   * at the first gap in the history, where time travel would find a version that was not current
   * then, and at the last move of the table, before which snapshots hold other paths.
   */
  static TableMetadata includeArchived(Table table) {
    TableMetadata metadata = table.metadata();
    if (namesIn(metadata).isEmpty()) {
      return metadata;
    }
    List<Snapshot> reachable = new ArrayList<>();
    for (Snapshot snapshot : table.versions().map(Version::snapshot).toList()) {
      if (!reachable.isEmpty()
          && !Objects.equals(reachable.getLast().parentId(), snapshot.snapshotId())) {
        break;
      }
      reachable.add(snapshot);
    }
    return MetadataJson.edit(
        metadata,
        json -> {
          ArrayNode log = json.putArray("snapshot-log");
          for (Snapshot snapshot : reachable.reversed()) {
            log.addObject()
                .put("timestamp-ms", snapshot.timestampMillis())
                .put("snapshot-id", snapshot.snapshotId());
            if (metadata.snapshot(snapshot.snapshotId()) == null) {
              JsonNode archived = Json.read(SnapshotParser.toJson(snapshot, false), JsonNode.class);
              archived.withObjectProperty("summary").remove(Summary.PROPERTY);
              json.withArrayProperty("snapshots").add(archived);
            }
          }
        });
  }

  Stream<Snapshot> snapshots() {
    return versions.stream().map(SnapshotParser::fromJson);
  }
}
