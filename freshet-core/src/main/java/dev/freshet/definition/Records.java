package dev.freshet.definition;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.lang.reflect.RecordComponent;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How a record's components appear in JSON and YAML. */
public final class Records {
  private Records() {}

  /** A component is required unless it may be null or empty. */
  public static boolean isRequired(RecordComponent component) {
    Class<?> type = component.getType();
    return !isNullable(component)
        && type != boolean.class
        && type != List.class
        && type != Map.class;
  }

  public static String key(RecordComponent component) {
    JsonProperty named = component.getAccessor().getAnnotation(JsonProperty.class);
    return named != null
        ? named.value()
        : component.getName().replaceAll("[A-Z]", "_$0").toLowerCase(Locale.ROOT);
  }

  static boolean isNullable(RecordComponent component) {
    return component.getAnnotatedType().isAnnotationPresent(Nullable.class);
  }

  /** Whether users write it as one piece of text, as they do a period or a dataset's name. */
  public static boolean isText(Class<?> type) {
    return type == String.class
        || (type.getPackage() == Records.class.getPackage()
            && Stream.of(type.getMethods()).anyMatch(method -> method.getName().equals("parse")));
  }
}
