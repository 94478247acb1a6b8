package dev.freshet.http;

import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.UsageException;
import dev.freshet.definition.Binding;
import dev.freshet.definition.Records;
import java.lang.reflect.RecordComponent;

/** Turns what a request brings into a record. */
public final class Inputs {
  private Inputs() {}

  public static <T extends Record> T bind(JsonNode fields, Class<T> type) {
    if (!fields.isObject()) {
      throw new UsageException("Cannot read the request: it must be a JSON object");
    }
    try {
      fields.properties().forEach(field -> requireNoNullWithin(field.getKey(), field.getValue()));
      T bound = Binding.bind(fields, type);
      for (RecordComponent component : type.getRecordComponents()) {
        if (Records.isRequired(component) && !fields.hasNonNull(Records.key(component))) {
          throw new UsageException(Records.key(component) + " is missing");
        }
      }
      return bound;
    } catch (UsageException e) {
      throw e.whileTrying("read the request");
    }
  }

  private static void requireNoNullWithin(String key, JsonNode value) {
    if (value.isArray() && value.valueStream().anyMatch(JsonNode::isNull)) {
      throw new UsageException(key + " holds a null");
    }
  }
}
