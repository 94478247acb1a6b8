package dev.freshet.engine;

import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.databind.util.RawValue;
import dev.freshet.definition.Column;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A few rows, in memory. */
public record Page(List<Column> columns, List<List<@Nullable String>> rows) implements Tabular {
  public static Page of(Tabular source) {
    List<List<@Nullable String>> rows = new ArrayList<>();
    source.read(rows::add);
    return new Page(source.columns(), rows);
  }

  @Override
  public void read(Predicate<List<@Nullable String>> reader) {
    for (List<@Nullable String> row : rows) {
      if (!reader.test(row)) {
        return;
      }
    }
  }

  public Page first(int most) {
    return new Page(columns, rows.subList(0, Math.min(most, rows.size())));
  }

  /** In a JSON document it is an array of objects. */
  @JsonValue
  RawValue json() {
    StringWriter text = new StringWriter();
    JsonRows.write(this, new PrintWriter(text));
    return new RawValue(text.toString().strip());
  }
}
