package dev.freshet.definition;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.UsageException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.composer.Composer;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.events.Event;
import org.yaml.snakeyaml.events.NodeEvent;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.StreamReader;
import org.yaml.snakeyaml.resolver.Resolver;

/**
 * A YAML document as a JSON tree that knows its lines. Every scalar stays the text that was
 * written, so {@code 0123} and {@code no} survive; only a key's null value is null.
 */
final class YamlTree {
  static final int MOST_CHARACTERS = 8 << 20;
  private static final int LONGEST_LINE = 1_000_000;
  private static final int MOST_LEVELS = 30;
  private static final int MOST_VALUES = 500_000;
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;
  private static final Pattern MAY_HOLD_SECRET = Pattern.compile("(?i)pass|pwd|url|webhook|://");
  private static final Pattern NO_BREAK_SPACE = Pattern.compile("(^ *|:)\\xA0");
  private static final String QUOTE =
      "Put a value in single quotes if it holds any of : # { } [ ] , or starts with a symbol";

  private final String file;
  private final Map<List<String>, Integer> lines = new HashMap<>();
  private final JsonNode root;
  private int values;

  YamlTree(String file, String text) {
    this.file = file;
    this.root = convert(compose(text), List.of());
  }

  JsonNode root() {
    return root;
  }

  /** {@code FILE:LINE} of a key, or else of the nearest key that encloses it. */
  String position(List<String> path) {
    for (int length = path.size(); length > 0; length--) {
      Integer line = lines.get(folded(path.subList(0, length)));
      if (line != null) {
        return file + ":" + line;
      }
    }
    return file + ":1";
  }

  boolean has(List<String> path) {
    return lines.containsKey(folded(path));
  }

  private Node compose(String text) {
    // The parser's time grows with the square of a line's length.
    if (text.lines().anyMatch(line -> line.length() > LONGEST_LINE)) {
      throw new UsageException(file + ": a line has more than a million characters. Break it up");
    }
    LoaderOptions options = new LoaderOptions();
    options.setCodePointLimit(MOST_CHARACTERS);
    options.setNestingDepthLimit(MOST_LEVELS);
    options.setMaxAliasesForCollections(MOST_VALUES);
    try {
      Node document =
          new Composer(new CountingParser(text, options), new Resolver(), options).getSingleNode();
      if (document == null) {
        throw new UsageException(file + ": the file defines nothing");
      }
      return document;
    } catch (MarkedYAMLException e) {
      // Not kept as the cause: its message quotes the file.
      throw syntaxError(e, text);
    } catch (YAMLException e) {
      throw new UsageException(file + ": this is not valid YAML: " + e.getMessage());
    }
  }

  /** Stops at the limit, since the nodes of a whole file may not fit in memory. */
  private final class CountingParser extends ParserImpl {
    private int nodes;

    CountingParser(String text, LoaderOptions options) {
      super(new StreamReader(text), options);
    }

    @Override
    public Event getEvent() {
      Event event = super.getEvent();
      if (event instanceof NodeEvent && ++nodes > MOST_VALUES) {
        throw error(event.getStartMark(), "the file has over 500,000 values. Split it");
      }
      return event;
    }
  }

  private UsageException syntaxError(MarkedYAMLException failure, String text) {
    Mark found = failure.getProblemMark();
    Mark begun = failure.getContextMark() == null ? found : failure.getContextMark();
    if (failure.getProblem().contains("another document")) {
      return error(found, "a second document starts here. Remove the ---, or apply two files");
    }
    if (text.lines().limit(found.getLine() + 1L).anyMatch(NO_BREAK_SPACE.asPredicate())) {
      return error(found, "a no-break space here or above stands where YAML needs a plain space");
    }
    if (failure.getProblem().contains("(TAB)")) {
      return error(found, "YAML is indented with spaces, and this line has a tab");
    }
    // A scalar's fault lies where it began; a collection's where the parser stopped.
    Mark mark = String.valueOf(failure.getContext()).contains("block") ? found : begun;
    boolean secret =
        text.lines()
            .skip(mark.getLine())
            .limit(found.getLine() - mark.getLine() + 1L)
            .anyMatch(line -> MAY_HOLD_SECRET.matcher(line).find());
    String detail = secret ? "" : " (" + failure.getProblem() + ")";
    return error(mark, "this is not valid YAML" + detail + ". Check the indentation. " + QUOTE);
  }

  private JsonNode convert(Node node, List<String> path) {
    if (++values > MOST_VALUES || path.size() > MOST_LEVELS) {
      throw error(
          node.getStartMark(),
          "the aliases here expand to too much: over 500,000 values, or 30 levels");
    }
    if (node instanceof MappingNode mapping) {
      ObjectNode object = NODES.objectNode();
      addEntries(mapping, object, path, 0);
      return object;
    }
    if (node instanceof SequenceNode sequence) {
      ArrayNode array = NODES.arrayNode();
      for (Node item : sequence.getValue()) {
        List<String> place = enter(path, Integer.toString(array.size()), item);
        array.add(item instanceof ScalarNode s ? NODES.textNode(text(s)) : convert(item, place));
      }
      return array;
    }
    String text = text((ScalarNode) node);
    // Taken as left out, an unfinished "where:" or "exclude:" would copy what it was to keep back.
    if (text.isEmpty() && node.getTag().equals(Tag.NULL) && path.size() > 2) {
      throw error(node.getStartMark(), "a key has no value. Give it one, or remove it. " + QUOTE);
    }
    return node.getTag().equals(Tag.NULL) ? NODES.nullNode() : NODES.textNode(text);
  }

  /** Adds a mapping's own entries and then those that it merges, where the key is still free. */
  private void addEntries(MappingNode mapping, ObjectNode object, List<String> path, int merges) {
    Map<String, Mark> seen = new HashMap<>();
    List<Node> merged = new ArrayList<>();
    for (NodeTuple entry : mapping.getValue()) {
      Node value = entry.getValueNode();
      if (!(entry.getKeyNode() instanceof ScalarNode key)) {
        throw error(entry.getKeyNode().getStartMark(), "a key must be plain text. " + QUOTE);
      }
      if (key.getTag().equals(Tag.MERGE)) {
        merged.addAll(value instanceof SequenceNode list ? list.getValue() : List.of(value));
        continue;
      }
      String identity = StepFormat.keysAreValues(path) ? key.getValue() : Names.key(key.getValue());
      Mark first = seen.put(identity, key.getStartMark());
      if (first != null) {
        throw error(
            key.getStartMark(),
            "\"%s\" is already on line %d, and letter case does not tell keys apart"
                .formatted(key.getValue(), first.getLine() + 1));
      }
      if (!object.has(key.getValue())) {
        object.set(key.getValue(), convert(value, enter(path, key.getValue(), key)));
      }
    }
    for (Node other : merged) {
      if (!(other instanceof MappingNode defaults)
          || merges > MOST_LEVELS
          || ++values > MOST_VALUES) {
        throw error(mapping.getStartMark(), "<< must name another mapping, like <<: *defaults");
      }
      addEntries(defaults, object, path, merges + 1);
    }
  }

  /** YAML takes an unquoted {@code !word} for a tag and {@code &word} for an anchor. */
  private String text(ScalarNode scalar) {
    boolean tagged = !scalar.getTag().startsWith(Tag.PREFIX);
    if (tagged || (scalar.getAnchor() != null && scalar.getValue().isEmpty())) {
      throw error(scalar.getStartMark(), "put a value that starts with ! or & in single quotes");
    }
    return scalar.getValue();
  }

  private List<String> enter(List<String> path, String key, Node node) {
    List<String> longer = Stream.concat(path.stream(), Stream.of(key)).toList();
    lines.put(folded(longer), node.getStartMark().getLine() + 1);
    return longer;
  }

  private static List<String> folded(List<String> path) {
    return path.stream().map(Names::key).toList();
  }

  private UsageException error(Mark mark, String message) {
    return new UsageException(file + ":" + (mark.getLine() + 1) + ": " + message);
  }
}
