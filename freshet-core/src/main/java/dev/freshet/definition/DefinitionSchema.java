package dev.freshet.definition;

import com.fasterxml.classmate.ResolvedType;
import com.fasterxml.jackson.annotation.JsonAlias;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.github.victools.jsonschema.generator.Option;
import com.github.victools.jsonschema.generator.SchemaGenerationContext;
import com.github.victools.jsonschema.generator.SchemaGenerator;
import com.github.victools.jsonschema.generator.SchemaGeneratorConfigBuilder;
import com.github.victools.jsonschema.generator.SchemaVersion;
import com.github.victools.jsonschema.generator.TypeScope;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The JSON Schema of a file of definitions, for editors. It takes every form that the reader does,
 * and checks keys and the kinds of values; whether they fit together is left to the reader.
 */
public final class DefinitionSchema {
  private static final List<String> FLAGS =
      List.of("true", "false", "yes", "no", "on", "off", "y", "n", "t", "f", "1", "0");

  private DefinitionSchema() {}

  public static ObjectNode generate() {
    SchemaGeneratorConfigBuilder config =
        RecordSchemas.config(
                SchemaVersion.DRAFT_7,
                component -> Records.isRequired(component) && aliases(component).isEmpty(),
                DefinitionSchema::form)
            .with(Option.FORBIDDEN_ADDITIONAL_PROPERTIES_BY_DEFAULT);
    config.forTypesInGeneral().withTypeAttributeOverride(DefinitionSchema::addOtherSpellings);
    return new SchemaGenerator(config.build())
        .generateSchema(Definitions.class)
        .put("title", "Freshet definitions");
  }

  private static @Nullable ObjectNode form(ResolvedType resolved, SchemaGenerationContext context) {
    Class<?> type = resolved.getErasedType();
    if (Records.isText(type)) {
      return typed("string", "number", "boolean");
    } else if (type == Integer.class) {
      return typed("integer", "string").put("pattern", "^[0-9]+$");
    } else if (type == Boolean.class) {
      return anyOf(typed("boolean", "integer"), inAnyCase(FLAGS));
    } else if (type.isEnum()) {
      return anyOf(
          Json.MAPPER
              .createObjectNode()
              .set("enum", Json.MAPPER.valueToTree(type.getEnumConstants())),
          inAnyCase(Stream.of(type.getEnumConstants()).map(Object::toString).toList()));
    } else if (type == List.class) {
      ResolvedType item = resolved.getTypeParameters().get(0);
      return anyOf(
          typed("array", "null").set("items", orNullIfText(item, context)),
          context.createDefinitionReference(item));
    } else if (type == Map.class) {
      return typed("object", "null")
          .set("additionalProperties", orNullIfText(resolved.getTypeParameters().get(1), context));
    }
    return type == Step.class ? step(context) : null;
  }

  /** To the reader, null among values is a value; and a folder needs no settings. */
  private static ObjectNode orNullIfText(ResolvedType type, SchemaGenerationContext context) {
    if (type.getErasedType() == String.class) {
      return typed("string", "number", "boolean", "null");
    }
    ObjectNode schema = context.createDefinitionReference(type);
    return type.getErasedType() == FolderDefinition.class ? anyOf(schema, typed("null")) : schema;
  }

  private static ObjectNode step(SchemaGenerationContext context) {
    ObjectNode step =
        typed("object")
            .put("minProperties", 1)
            .put("maxProperties", 1)
            .put("additionalProperties", false);
    StepFormat.VERBS.forEach(
        (type, verb) -> {
          ArrayNode forms =
              step.withObjectProperty("properties")
                  .withObjectProperty(verb)
                  .withArrayProperty("anyOf");
          // A group's aggregates stand beside "by", under names of the user's own.
          forms.add(type == Step.Group.class ? typed("object") : of(settings(type), context));
          if (StepFormat.MAIN_SETTING.containsKey(verb)) {
            forms.add(names(context));
          }
        });
    return anyOf(step, typed("string").put("const", "dedupe"));
  }

  private static Type settings(Class<? extends Step> step) {
    RecordComponent first = step.getRecordComponents()[0];
    return first.getAccessor().isAnnotationPresent(JsonValue.class) ? first.getGenericType() : step;
  }

  private static void addOtherSpellings(
      ObjectNode schema, TypeScope scope, SchemaGenerationContext context) {
    Class<?> type = scope.getType().getErasedType();
    if (type.isRecord() && schema.get("properties") instanceof ObjectNode keys) {
      for (RecordComponent component : type.getRecordComponents()) {
        aliases(component)
            .forEach(alias -> keys.set(alias, of(component.getGenericType(), context)));
      }
      if (type == Step.Join.class) {
        keys.set("on", anyOf(keys.path("on"), names(context)));
      }
    }
  }

  private static List<String> aliases(RecordComponent component) {
    JsonAlias alias = component.getAccessor().getAnnotation(JsonAlias.class);
    return alias == null ? List.of() : List.of(alias.value());
  }

  private static ObjectNode of(Type type, SchemaGenerationContext context) {
    return context.createDefinitionReference(context.getTypeContext().resolve(type));
  }

  private static ObjectNode names(SchemaGenerationContext context) {
    return context.createDefinitionReference(
        context.getTypeContext().resolve(List.class, String.class));
  }

  /** A schema's patterns take no flags. */
  private static ObjectNode inAnyCase(List<String> words) {
    String pattern =
        Pattern.compile("[a-z]")
            .matcher(Names.key(String.join("|", words)))
            .replaceAll(
                letter -> "[" + letter.group() + letter.group().toUpperCase(Locale.ROOT) + "]");
    return typed("string").put("pattern", "^(" + pattern + ")$");
  }

  private static ObjectNode typed(String... types) {
    return Json.MAPPER
        .createObjectNode()
        .set("type", Json.MAPPER.valueToTree(types.length == 1 ? types[0] : types));
  }

  private static ObjectNode anyOf(JsonNode one, JsonNode other) {
    ObjectNode schema = Json.MAPPER.createObjectNode();
    schema.putArray("anyOf").add(one).add(other);
    return schema;
  }
}
