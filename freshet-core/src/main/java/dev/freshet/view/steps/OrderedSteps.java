package dev.freshet.view.steps;

import dev.freshet.definition.Step;
import dev.freshet.engine.Sql;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The steps that put the rows of a group in order. All other columns break ties, so that the result
 * never depends on how the rows are stored.
 */
record OrderedSteps(Chain chain) {
  private static final Pattern DIRECTION = Pattern.compile("(?is)(.+?)\\s+(asc|desc)");

  void dedupe(Step.Dedupe step) {
    if (chain.fields().except(chain.fields().get(step.by())).isEmpty() || step.by().isEmpty()) {
      chain.add("distinct *", "");
    } else {
      chain.add("*", "qualify row_number() over (" + window(step.by(), step.orderBy()) + ") = 1");
    }
  }

  void fill(Step.FillGaps step) {
    String window = window(step.by(), step.orderBy());

    Fields fields = chain.fields();
    Map<Field, String> values = new HashMap<>();
    fields
        .get(step.down())
        .forEach(
            field ->
                values.put(
                    field,
                    "last_value(%s ignore nulls) over (%s rows unbounded preceding)"
                        .formatted(field.sql(), window)));
    fields
        .get(step.up())
        .forEach(
            field ->
                values.put(
                    field,
                    "first_value(%s ignore nulls) over (%s rows between current row and unbounded following)"
                        .formatted(field.sql(), window)));
    chain.select(fields.with(values));
  }

  private String window(List<String> by, List<String> orderBy) {
    Fields fields = chain.fields();
    List<Field> partition = fields.get(by);
    List<Field> placed = new ArrayList<>(partition);
    List<String> order = new ArrayList<>();
    for (String written : orderBy) {
      Matcher direction = DIRECTION.matcher(written);
      boolean directed = fields.find(written).isEmpty() && direction.matches();
      Field field = fields.get(directed ? direction.group(1) : written);
      placed.add(field);
      order.add(field.of(Chain.THIS) + (directed ? " " + direction.group(2) : ""));
    }
    fields.except(placed).forEach(field -> order.add(field.of(Chain.THIS)));
    return (by.isEmpty() ? "" : "partition by " + Sql.list(partition, Field::sql) + " ")
        + "order by "
        + String.join(", ", order);
  }
}
