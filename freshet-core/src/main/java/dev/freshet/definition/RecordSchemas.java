package dev.freshet.definition;

import com.fasterxml.classmate.ResolvedType;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.github.victools.jsonschema.generator.CustomDefinition;
import com.github.victools.jsonschema.generator.FieldScope;
import com.github.victools.jsonschema.generator.Option;
import com.github.victools.jsonschema.generator.OptionPreset;
import com.github.victools.jsonschema.generator.SchemaGenerationContext;
import com.github.victools.jsonschema.generator.SchemaGeneratorConfigBuilder;
import com.github.victools.jsonschema.generator.SchemaVersion;
import com.github.victools.jsonschema.module.jackson.JacksonModule;
import java.lang.reflect.RecordComponent;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the API's schemas and the YAML's have in common: a record is an object of its keys. */
public final class RecordSchemas {
  /** The schema of a type that is not written as its components, or else null. */
  public interface Forms {
    @Nullable ObjectNode of(ResolvedType type, SchemaGenerationContext context);
  }

  private RecordSchemas() {}

  public static SchemaGeneratorConfigBuilder config(
      SchemaVersion version, Predicate<RecordComponent> required, Forms forms) {
    SchemaGeneratorConfigBuilder config =
        new SchemaGeneratorConfigBuilder(version, OptionPreset.PLAIN_JSON)
            .with(new JacksonModule())
            .with(Option.DEFINITIONS_FOR_ALL_OBJECTS)
            .without(Option.FLATTENED_ENUMS);
    config
        .forFields()
        .withPropertyNameOverrideResolver(field -> Records.key(component(field)))
        .withNullableCheck(
            field -> !field.isFakeContainerItemScope() && Records.isNullable(component(field)))
        .withRequiredCheck(field -> required.test(component(field)));
    config
        .forTypesInGeneral()
        .withCustomDefinitionProvider((type, context) -> inline(forms.of(type, context)));
    return config;
  }

  private static @Nullable CustomDefinition inline(@Nullable ObjectNode schema) {
    return schema == null
        ? null
        : new CustomDefinition(
            schema, CustomDefinition.DefinitionType.INLINE, CustomDefinition.AttributeInclusion.NO);
  }

  private static RecordComponent component(FieldScope field) {
    return Stream.of(field.getDeclaringType().getErasedType().getRecordComponents())
        .filter(component -> component.getName().equals(field.getDeclaredName()))
        .findFirst()
        .orElseThrow();
  }
}
