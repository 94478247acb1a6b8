package dev.freshet.http.web;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.definition.Json;
import dev.freshet.definition.Step;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** The form for one kind of step: its fields, and how they become the step's settings and back. */
public enum StepForm {
  FILTER("Filter rows", Step.Filter.class, Field.whole(Input.SQL, "Keep the rows where")),
  ADD(
      "Add or compute columns",
      Step.Add.class,
      Field.whole(Input.ROWS, "New columns", "Name", "SQL expression")),
  SELECT("Keep columns", Step.Select.class, Field.whole(Input.COLUMNS, "Columns to keep")),
  DROP("Drop columns", Step.Drop.class, Field.whole(Input.COLUMNS, "Columns to drop")),
  RENAME(
      "Rename columns",
      Step.Rename.class,
      Field.whole(Input.ROWS, "Columns", "Column", "New name")),
  CAST("Change types", Step.Cast.class, Field.whole(Input.ROWS, "Columns", "Column", "Type")),
  REPLACE_VALUES(
      "Replace values",
      Step.ReplaceValues.class,
      Field.whole(
          Input.ROWS, "Whole values. Write NULL for no value", "Column", "Value", "Becomes")),
  REPLACE_TEXT(
      "Replace text",
      Step.ReplaceText.class,
      Field.of("column", Input.COLUMN, "Column"),
      Field.of("find", Input.TEXT, "Find this text"),
      Field.of("pattern", Input.TEXT, "Or this regular expression"),
      Field.of("with", Input.TEXT, "Replace with")),
  FILL_VALUES(
      "Fill empty values",
      Step.FillValues.class,
      Field.whole(Input.ROWS, "Columns", "Column", "Value")),
  FILL_GAPS(
      "Fill gaps from other rows",
      Step.FillGaps.class,
      Field.of("down", Input.COLUMNS, "Fill down"),
      Field.of("up", Input.COLUMNS, "Fill up"),
      Field.of("order_by", Input.LIST, "In order of"),
      Field.of("by", Input.COLUMNS, "Within groups of")),
  SPLIT(
      "Split a column",
      Step.Split.class,
      Field.of("column", Input.COLUMN, "Column"),
      Field.of("on", Input.TEXT, "At this text"),
      Field.of("into", Input.LIST, "Into the columns")),
  DEDUPE(
      "Remove duplicates",
      Step.Dedupe.class,
      Field.of("by", Input.COLUMNS, "Rows that agree in (none: every column)"),
      Field.of("order_by", Input.LIST, "Keep the first in order of")),
  JOIN(
      "Join a dataset",
      Step.Join.class,
      Field.of("dataset", Input.DATASET, "Dataset"),
      Field.of("on", Input.ROWS, "Where these are equal", "Column", "Its column"),
      Field.of("type", Input.CHOICE, "Type", "inner", "left", "right", "full", "semi", "anti"),
      Field.of("columns", Input.LIST, "Columns to bring (none: all)"),
      Field.of("prefix", Input.TEXT, "Prefix for their names")),
  UNION("Append datasets", Step.Union.class, Field.whole(Input.LIST, "Datasets")),
  GROUP(
      "Group and aggregate",
      Step.Group.class,
      Field.of("by", Input.COLUMNS, "Group by"),
      Field.of("aggregates", Input.ROWS, "Aggregates", "Name", "SQL expression")),
  PIVOT(
      "Pivot",
      Step.Pivot.class,
      Field.of("on", Input.COLUMN, "A column for each value of"),
      Field.of("using", Input.TEXT, "Holding this aggregate"),
      Field.of("by", Input.COLUMNS, "A row for each (none: all other columns)"),
      Field.of("values", Input.LIST, "Only these values")),
  UNPIVOT(
      "Unpivot",
      Step.Unpivot.class,
      Field.of("columns", Input.COLUMNS, "Columns that become rows"),
      Field.of("keep", Input.COLUMNS, "Or: all but these"),
      Field.of("name", Input.TEXT, "Column for their names"),
      Field.of("value", Input.TEXT, "Column for their values"));

  public enum Input {
    TEXT,
    SQL,
    COLUMN,
    DATASET,
    /** One of its parts. */
    CHOICE,
    COLUMNS,
    /** Any number of texts, in order. */
    LIST,
    /** Any number of rows with a cell for each of its parts: keys, and last a value. */
    ROWS
  }

  /** Its key is that of a setting, or {@link #WHOLE}. */
  public record Field(String key, Input input, String label, List<String> parts) {
    private static final String WHOLE = "settings";

    static Field of(String key, Input input, String label, String... parts) {
      return new Field(key, input, label, List.of(parts));
    }

    static Field whole(Input input, String label, String... parts) {
      return of(WHOLE, input, label, parts);
    }

    /** What a step has in this field: a row for each value, and none for no step. */
    public List<List<String>> values(@Nullable Step step) {
      JsonNode settings = Json.MAPPER.valueToTree(step == null ? Map.of() : step);
      return flatten(key.equals(WHOLE) ? settings : settings.path(key), List.of());
    }

    /** The first value, or else empty. */
    public String value(@Nullable Step step) {
      return values(step).stream().map(row -> row.get(0)).findFirst().orElse("");
    }

    private static List<List<String>> flatten(JsonNode value, List<String> keys) {
      if (value.isContainerNode()) {
        return value.isArray()
            ? value.valueStream().flatMap(item -> flatten(item, keys).stream()).toList()
            : value
                .propertyStream()
                .flatMap(entry -> flatten(entry.getValue(), longer(keys, entry.getKey())).stream())
                .toList();
      }
      return value.isMissingNode() ? List.of() : List.of(longer(keys, value.asText(NULL)));
    }

    private static List<String> longer(List<String> cells, String cell) {
      return Stream.concat(cells.stream(), Stream.of(cell)).toList();
    }

    private @Nullable JsonNode read(Visit visit) {
      if (input == Input.COLUMNS || input == Input.LIST) {
        return visit.chosen(key).isEmpty() && !key.equals(WHOLE)
            ? null
            : Json.MAPPER.valueToTree(visit.chosen(key));
      } else if (input != Input.ROWS) {
        return visit.text(key).isEmpty() && !key.equals("with")
            ? null
            : Json.MAPPER.valueToTree(visit.text(key));
      }
      ObjectNode all = visit.keys();
      for (List<String> row :
          visit.rows(
              IntStream.range(0, parts.size()).mapToObj(i -> key + i).toArray(String[]::new))) {
        String last = row.get(row.size() - 1);
        if (row.size() == 2 && !row.get(0).isEmpty()) {
          all.put(row.get(0), last);
        } else if (!row.get(0).isEmpty()) {
          all.withObjectProperty(row.get(0)).put(row.get(1), last.equals(NULL) ? null : last);
        }
      }
      return all;
    }
  }

  private static final String NULL = "NULL";

  private final String label;
  private final Class<? extends Step> type;

  @SuppressWarnings("ImmutableEnumChecker")
  private final List<Field> fields;

  StepForm(String label, Class<? extends Step> type, Field... fields) {
    this.label = label;
    this.type = type;
    this.fields = List.of(fields);
  }

  public static StepForm of(Step step) {
    return Stream.of(values()).filter(form -> form.type.isInstance(step)).findFirst().orElseThrow();
  }

  public String label() {
    return label;
  }

  public List<Field> fields() {
    return fields;
  }

  /** A step's settings on one line. */
  public static String summary(Step step) {
    return of(step).fields.stream()
        .filter(field -> !field.values(step).isEmpty())
        .map(
            field ->
                (field.key().equals(Field.WHOLE) ? "" : field.key().replace('_', ' ') + " ")
                    + field.values(step).stream()
                        .map(row -> String.join(": ", row))
                        .collect(Collectors.joining(", ")))
        .collect(Collectors.joining("; "));
  }

  /** The step as a definition writes it. */
  JsonNode read(Visit visit) {
    ObjectNode settings = visit.keys();
    fields.forEach(field -> settings.set(field.key(), field.read(visit)));
    return visit
        .keys()
        .set(
            StringUtils.substringBefore(Show.word(this), ' '),
            settings.has(Field.WHOLE) ? settings.get(Field.WHOLE) : settings.removeNulls());
  }
}
