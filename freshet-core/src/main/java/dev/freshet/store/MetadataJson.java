package dev.freshet.store;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.definition.Json;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;

/** Edits table metadata in ways that Iceberg's builder does not offer. */
final class MetadataJson {
  private MetadataJson() {}

  /** Returns a copy of {@code metadata}, with the same file location, after {@code editor} ran. */
  static TableMetadata edit(TableMetadata metadata, Consumer<ObjectNode> editor) {
    ObjectNode json = Json.read(TableMetadataParser.toJson(metadata), ObjectNode.class);
    editor.accept(json);
    return TableMetadataParser.fromJson(metadata.metadataFileLocation(), json);
  }

  /** Removes every schema whose id is not in {@code schemaIds}. */
  static void retainSchemas(ObjectNode json, Set<Integer> schemaIds) {
    json.withArrayProperty("schemas")
        .removeIf(schema -> !schemaIds.contains(schema.get("schema-id").asInt()));
  }
}
