package dev.freshet.source.file;

import dev.freshet.definition.ColumnType;
import dev.freshet.definition.ColumnType.Kind;
import dev.freshet.engine.Callback;
import dev.freshet.engine.Engine;
import dev.freshet.engine.StoredTypes;
import dev.freshet.source.Field;
import dev.freshet.source.Misfit;
import dev.freshet.source.batch.ColumnBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One pass of the engine over a table, and the Java code that it calls on the way. */
public final class Scan implements AutoCloseable {
  private final Engine engine;
  private final List<Callback> callbacks = new ArrayList<>();
  private final Map<Field, Misfit.Finding> findings = new ConcurrentHashMap<>();

  public Scan(Engine engine) {
    this.engine = engine;
  }

  String call(Function<String, @Nullable String> function, String text) {
    Callback callback = engine.callback(function);
    callbacks.add(callback);
    return callback.of(text);
  }

  /** A value in stored form as a field's type, exactly. */
  public String convert(String value, ColumnType from, Field field) {
    ColumnType to = field.type();
    if (from.equals(to)) {
      return value;
    }
    if (to.equals(ColumnType.TEXT)) {
      return StoredTypes.toText(value, from);
    }
    if (!to.isStoredAsText() && FileColumn.holding(from, to).equals(to)) {
      return "cast(%s as %s)".formatted(value, StoredTypes.stored(to));
    }
    String parsed = parse(StoredTypes.toText(value, from), field);
    // DuckDB's cast to a decimal is exact if it drops no digit, and far faster than a callback.
    return to.kind() == Kind.DECIMAL && from.isNumber() && !from.isFloatingPoint()
        ? "coalesce(case when %s <= %d then try_cast(%s as %s) end, %s)"
            .formatted(
                StoredTypes.countFractionDigits(value),
                to.scale(),
                value,
                StoredTypes.stored(to),
                parsed)
        : parsed;
  }

  /** Text as a field's type, by the rules that hold for any source. */
  String parse(String text, Field field) {
    String parsed = call(value -> parseValue(value, field), text);
    return field.type().kind() == Kind.BINARY
        ? "unhex(" + parsed + ")"
        : "cast(%s as %s)".formatted(parsed, StoredTypes.stored(field.type()));
  }

  private @Nullable String parseValue(String value, Field field) {
    ColumnBuffer buffer = new ColumnBuffer(field);
    buffer.appendParsed(value);
    buffer.finding().ifPresent(found -> findings.merge(field, found, Misfit.Finding::merge));
    return buffer.text(0).orElse(null);
  }

  /** The values that did not fit, once the pass is over. */
  public Optional<Misfit> misfit(List<Field> fields) {
    List<Misfit.Finding> found =
        fields.stream().filter(findings::containsKey).map(findings::get).toList();
    return found.isEmpty() ? Optional.empty() : Optional.of(new Misfit(found));
  }

  @Override
  public void close() {
    callbacks.forEach(Callback::close);
  }
}
