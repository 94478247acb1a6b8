package dev.freshet.definition;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.deser.DeserializationProblemHandler;
import com.fasterxml.jackson.databind.exc.InvalidNullException;
import com.fasterxml.jackson.databind.exc.MismatchedInputException;
import com.fasterxml.jackson.databind.exc.UnrecognizedPropertyException;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.UsageException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.commons.lang3.BooleanUtils;
import org.apache.commons.lang3.ClassUtils;

/** Turns a tree that a user wrote into records, and Jackson's complaints into problems. */
public final class Binding {
  private static final ObjectMapper MAPPER = Json.MAPPER.copy().addHandler(new YesAndNo());

  static {
    MAPPER
        .configOverride(Map.class)
        .setSetterInfo(JsonSetter.Value.construct(Nulls.AS_EMPTY, Nulls.FAIL));
  }

  private Binding() {}

  static Definitions bind(JsonNode root) {
    if (!root.isObject()) {
      throw new InvalidDefinitions(
          new Problem(
              List.of(), "expected the keys connections, folders, datasets, schedules or notify"));
    }
    for (Map.Entry<String, JsonNode> dataset : root.path("datasets").properties()) {
      try {
        DatasetName.parse(dataset.getKey());
      } catch (UsageException e) {
        throw new InvalidDefinitions(Problem.at("datasets", dataset.getKey(), reason(e)));
      }
    }
    for (Map.Entry<String, JsonNode> folder : root.path("folders").properties()) {
      if (folder.getValue().isNull()) {
        folder.setValue(((ObjectNode) root).objectNode());
      }
    }
    return bind(
        root, Definitions.class, path -> path.size() == 2 ? "its definition" : lastKey(path));
  }

  /** For a request's fields. A {@link UsageException} names the one at fault. */
  public static <T> T bind(JsonNode root, Class<T> type) {
    try {
      return bind(root, type, Binding::lastKey);
    } catch (InvalidDefinitions e) {
      throw new UsageException(e.problems().get(0).message(), e);
    }
  }

  private static String lastKey(List<String> path) {
    return path.stream()
        .filter(part -> !part.matches("\\d+"))
        .reduce("this", (outer, inner) -> inner);
  }

  private static <T> T bind(JsonNode root, Class<T> type, Function<List<String>, String> key) {
    try {
      return MAPPER.treeToValue(root, type);
    } catch (JsonMappingException e) {
      // Not kept as the cause: its message quotes the value.
      List<String> path =
          e.getPath().stream()
              .map(at -> Objects.requireNonNullElse(at.getFieldName(), "" + at.getIndex()))
              .toList();
      throw new InvalidDefinitions(new Problem(path, explain(e, path, key.apply(path))));
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String explain(JsonMappingException failure, List<String> path, String key) {
    if (failure instanceof UnrecognizedPropertyException unknown) {
      return unknownKey(unknown, path);
    }
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof UsageException usage) {
        return reason(usage);
      }
    }

    if (failure instanceof InvalidNullException) {
      return key + " is empty";
    }
    Class<?> type =
        failure instanceof MismatchedInputException wrong ? wrong.getTargetType() : null;
    return key
        + (type == null
            ? " has the wrong form"
            : " must be " + expectation(ClassUtils.primitiveToWrapper(type)));
  }

  private static String unknownKey(UnrecognizedPropertyException failure, List<String> path) {
    String key = failure.getPropertyName();
    List<String> known =
        failure.getKnownPropertyIds().stream().map(String::valueOf).sorted().toList();
    // In a connection or a notification, a stray key may be a password or the rest of one.
    boolean hidden =
        (path.get(0).equals("connections") || path.get(0).equals("notify"))
            && !(key.matches("[\\w-]+") && Names.nearest(key, known).isPresent());
    String all = "The keys here are " + String.join(", ", known);
    return hidden
        ? "unknown key. " + all
        : "unknown key \"" + key + "\". " + Names.suggest(key, known, all);
  }

  private static String expectation(Class<?> type) {
    if (type == Boolean.class) {
      return "true or false";
    }
    if (type == Integer.class || type == Long.class) {
      return "a whole number";
    }
    if (type.isEnum()) {
      return Arrays.stream(type.getEnumConstants())
          .map(constant -> Names.key(constant.toString()))
          .collect(Collectors.joining(", ", "one of ", ""));
    }
    if (Collection.class.isAssignableFrom(type)) {
      return "a list";
    }
    return Records.isText(type)
        ? "one value, in quotes if it starts with [ or {"
        : "a mapping of keys to values";
  }

  private static String reason(UsageException failure) {
    return Objects.requireNonNull(failure.getMessage());
  }

  /** YAML's other words for true and false, where a setting is one or the other. */
  private static final class YesAndNo extends DeserializationProblemHandler {
    @Override
    public Object handleWeirdStringValue(
        DeserializationContext context, Class<?> type, String text, String failure) {
      Boolean value = type == Boolean.class ? BooleanUtils.toBooleanObject(text) : null;
      return value == null ? NOT_HANDLED : value;
    }
  }
}
