package dev.freshet.http.api;

import com.fasterxml.classmate.ResolvedType;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.github.victools.jsonschema.generator.Option;
import com.github.victools.jsonschema.generator.SchemaBuilder;
import com.github.victools.jsonschema.generator.SchemaGenerator;
import com.github.victools.jsonschema.generator.SchemaGeneratorConfigBuilder;
import com.github.victools.jsonschema.generator.SchemaVersion;
import dev.freshet.definition.Json;
import dev.freshet.definition.RecordSchemas;
import dev.freshet.definition.Records;
import dev.freshet.definition.Step;
import dev.freshet.engine.Page;
import java.lang.reflect.Type;
import org.jspecify.annotations.Nullable;

/** JSON schemas of records, as {@link Json} writes them. */
final class Schemas {
  private final SchemaBuilder builder;

  Schemas() {
    SchemaGeneratorConfigBuilder config =
        RecordSchemas.config(
                SchemaVersion.DRAFT_2020_12, Records::isRequired, (type, context) -> form(type))
            .with(Option.MAP_VALUES_AS_ADDITIONAL_PROPERTIES, Option.EXTRA_OPEN_API_FORMAT_VALUES)
            .without(Option.SCHEMA_VERSION_INDICATOR);
    config
        .forTypesInGeneral()
        .withDefinitionNamingStrategy(
            (key, context) ->
                key.getType().getErasedType().getName().replaceAll(".*\\.|Routes|\\$", ""));
    builder = new SchemaGenerator(config.build()).buildMultipleSchemaDefinitions();
  }

  /** It is filled in by {@link #collect}. */
  ObjectNode of(Type type) {
    return builder.createSchemaReference(type);
  }

  ObjectNode collect() {
    return builder.collectDefinitions("components/schemas");
  }

  private static @Nullable ObjectNode form(ResolvedType resolved) {
    Class<?> type = resolved.getErasedType();
    ObjectNode schema = Json.MAPPER.createObjectNode();
    if (type.isEnum()) {
      schema.put("type", "string").set("enum", Json.MAPPER.valueToTree(type.getEnumConstants()));
    } else if (type == Page.class) {
      schema.put("type", "array").putObject("items").put("type", "object");
    } else if (type == Step.class || type == JsonNode.class) {
      schema.putArray("type").add("object").add("string");
    } else if (Records.isText(type)) {
      schema.put("type", "string");
    } else {
      return null;
    }
    return schema;
  }
}
