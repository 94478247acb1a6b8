package dev.freshet.definition;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.UsageException;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A step as users write it: one verb, over its settings or a short form of them. */
final class StepFormat {
  static final Map<Class<? extends Step>, String> VERBS = new LinkedHashMap<>();

  static {
    VERBS.put(Step.Select.class, "select");
    VERBS.put(Step.Drop.class, "drop");
    VERBS.put(Step.Rename.class, "rename");
    VERBS.put(Step.Cast.class, "cast");
    VERBS.put(Step.Filter.class, "filter");
    VERBS.put(Step.Add.class, "add");
    VERBS.put(Step.ReplaceText.class, "replace");
    VERBS.put(Step.ReplaceValues.class, "replace");
    VERBS.put(Step.FillValues.class, "fill");
    VERBS.put(Step.FillGaps.class, "fill");
    VERBS.put(Step.Split.class, "split");
    VERBS.put(Step.Dedupe.class, "dedupe");
    VERBS.put(Step.Join.class, "join");
    VERBS.put(Step.Union.class, "union");
    VERBS.put(Step.Group.class, "group");
    VERBS.put(Step.Pivot.class, "pivot");
    VERBS.put(Step.Unpivot.class, "unpivot");
  }

  /** The setting that a name or a list alone stands for. */
  static final Map<String, String> MAIN_SETTING =
      Map.of("dedupe", "by", "group", "by", "unpivot", "columns");

  private static final String ONE_VERB =
      "write each step as one verb with its settings, after a dash of its own: - drop: [tax]";

  private StepFormat() {}

  static String verb(Step step) {
    return Objects.requireNonNull(VERBS.get(step.getClass()));
  }

  /** Whether the keys at this path of a file are values to replace, whose letter case matters. */
  static boolean keysAreValues(List<String> path) {
    return path.size() > 4
        && path.get(2).equals("steps")
        && path.get(path.size() - 2).equals("replace");
  }

  private static ObjectNode object() {
    return Json.MAPPER.createObjectNode();
  }

  static final class Reader extends JsonDeserializer<Step> {
    @Override
    public Step deserialize(JsonParser parser, DeserializationContext context) throws IOException {
      JsonNode written = context.readTree(parser);
      if (written.asText().equals("dedupe")) {
        return new Step.Dedupe(List.of(), List.of());
      }
      if (!written.isObject() || written.size() != 1) {
        throw new UsageException(ONE_VERB);
      }
      String verb = written.fieldNames().next();
      try {
        return read(verb, longForm(verb, written.path(verb)), context);
      } catch (JsonMappingException | UsageException e) {
        throw JsonMappingException.wrapWithPath(e, written, verb);
      }
    }

    @Override
    public Step getNullValue(DeserializationContext context) {
      throw new UsageException(ONE_VERB);
    }

    private static Step read(String verb, JsonNode settings, DeserializationContext context)
        throws IOException {
      Class<? extends Step> type = type(verb);
      if (settings.isNull()) {
        throw new UsageException(verb + " is empty");
      }
      if (verb.equals("filter") && settings.isContainerNode()) {
        throw new UsageException("filter must be one value, a condition like: total > 100");
      }
      if (verb.equals("replace") && settings.valueStream().anyMatch(JsonNode::isObject)) {
        return replaceValues(settings);
      }
      if (verb.equals("fill") && (settings.has("down") || settings.has("up"))) {
        return context.readTreeAsValue(settings, Step.FillGaps.class);
      }
      return context.readTreeAsValue(settings, type);
    }

    private static Class<? extends Step> type(String verb) {
      for (Map.Entry<Class<? extends Step>, String> known : VERBS.entrySet()) {
        if (known.getValue().equals(verb)) {
          return known.getKey();
        }
      }
      List<String> verbs = VERBS.values().stream().distinct().toList();
      String all = "The steps are " + String.join(", ", verbs);
      throw new UsageException("unknown step \"" + verb + "\". " + Names.suggest(verb, verbs, all));
    }

    private static JsonNode longForm(String verb, JsonNode written) {
      if (verb.equals("dedupe") && Set.of("all", "true").contains(written.asText())) {
        return object();
      }
      String main = MAIN_SETTING.get(verb);
      if (main != null && !written.isObject()) {
        return object().set(main, written);
      }
      if (verb.equals("group") && written instanceof ObjectNode flat) {
        ObjectNode settings = object().set("by", flat.remove("by"));
        JsonNode nested = flat.path(flat.has("aggregate") ? "aggregate" : "aggregates");
        return settings.set("aggregates", flat.size() == 1 && nested.isObject() ? nested : flat);
      }
      JsonNode on = written.path("on");
      if (verb.equals("join") && (on.isTextual() || on.isArray())) {
        ObjectNode pairs = ((ObjectNode) written).putObject("on");
        (on.isArray() ? on : List.of(on)).forEach(column -> pairs.set(column.asText(), column));
      }
      return written;
    }

    /** Read by hand, as this is the one place where null is a value. */
    private static Step replaceValues(JsonNode settings) {
      Map<String, Map<String, @Nullable String>> columns = new LinkedHashMap<>();
      for (Map.Entry<String, JsonNode> column : settings.properties()) {
        JsonNode pairs = column.getValue();
        Map<String, @Nullable String> values = new LinkedHashMap<>();
        pairs.properties().forEach(pair -> values.put(pair.getKey(), pair.getValue().asText(null)));
        if (!values.isEmpty() && pairs.valueStream().allMatch(JsonNode::isValueNode)) {
          columns.put(column.getKey(), values);
        }
      }
      if (columns.size() < settings.size()) {
        throw new UsageException("write replace like {country: {UK: United Kingdom, n/a: null}}");
      }
      return new Step.ReplaceValues(columns);
    }
  }

  /** Writes the shortest form. */
  static final class Writer extends JsonSerializer<Step> {
    @Override
    public void serialize(Step step, JsonGenerator out, SerializerProvider provider)
        throws IOException {
      if (step instanceof Step.Dedupe dedupe && dedupe.by().isEmpty()) {
        out.writeString(step.verb());
      } else {
        provider.defaultSerializeValue(object().set(step.verb(), shortForm(step)), out);
      }
    }

    private static JsonNode shortForm(Step step) {
      JsonNode settings = Json.MAPPER.valueToTree(step);
      if (step instanceof Step.Group group && settings instanceof ObjectNode flat) {
        if (!group.aggregates().containsKey("by")) {
          flat.remove("aggregates");
          group.aggregates().forEach(flat::put);
        }
      } else if (step instanceof Step.Join join
          && join.on().entrySet().stream().allMatch(on -> on.getKey().equals(on.getValue()))) {
        ArrayNode on = ((ObjectNode) settings).putArray("on");
        join.on().keySet().forEach(on::add);
      }
      String main = MAIN_SETTING.get(step.verb());
      return main != null && settings.size() == 1 && settings.has(main)
          ? settings.path(main)
          : settings;
    }
  }
}
