package dev.freshet.source.jdbc.mysql;

import dev.freshet.definition.ColumnType;
import dev.freshet.definition.ColumnType.Kind;
import dev.freshet.source.Condition;
import dev.freshet.source.SourceColumn;
import dev.freshet.source.Value;
import dev.freshet.source.batch.TextForms;
import dev.freshet.source.jdbc.Conditions;
import dev.freshet.source.jdbc.JavaValues;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Compares columns with saved values where a server's own comparison would let rows escape. */
final class MySqlComparisons {
  private static final ColumnType SECONDS = ColumnType.decimal(18, 6);

  private MySqlComparisons() {}

  static Optional<String> sql(Condition condition, Conditions terms) {
    return switch (condition) {
      case Condition.AtLeast least -> range(least.column(), ">=", least.bound(), terms);
      case Condition.AtMost most -> range(most.column(), "<=", most.bound(), terms);
      case Condition.IsNull isNull when isDate(isNull.column()) ->
          // In a NOT NULL column, IS NULL finds the zero dates.
          Optional.of(terms.column(isNull.column()) + " <=> null");
      case Condition.KeyIn in
          when in.columns().stream().anyMatch(it -> it.type().kind() == Kind.TIMESTAMPTZ) ->
          Optional.of(
              Conditions.anyOf(
                  in.keys().stream().map(key -> key(in.columns(), key, terms)).toList()));
      default -> Optional.empty();
    };
  }

  private static Optional<String> range(
      SourceColumn column, String operator, Value value, Conditions terms) {
    // Labels sort by their position but compare as text, and no server knows a year before 1.
    if (column.sourceType().matches("(?s)(enum|set)\\b.*")
        || (value.type().isPointInTime() && value.text().contains("(BC)"))) {
      return Optional.of(terms.column(column) + " is not null");
    }
    return instant(column, operator, value, terms);
  }

  private static String key(List<SourceColumn> columns, List<Value> key, Conditions terms) {
    List<String> parts = new ArrayList<>();
    for (SourceColumn column : columns) {
      Value value = key.get(parts.size());
      parts.add(
          instant(column, "=", value, terms)
              .orElseGet(() -> terms.column(column) + " = " + terms.value(column, value)));
    }
    return "(" + String.join(" and ", parts) + ")";
  }

  /**
   * A TIMESTAMP is compared in local time, which repeats itself. So seconds since 1970 decide, and
   * local times that are a day out, and thus safe in any zone, let an index narrow the search.
   */
  private static Optional<String> instant(
      SourceColumn column, String operator, Value value, Conditions terms) {
    if (column.type().kind() != Kind.TIMESTAMPTZ
        || !(JavaValues.of(value) instanceof OffsetDateTime instant)) {
      return Optional.empty();
    }
    String name = terms.column(column);
    LocalDateTime utc = LocalDateTime.ofInstant(instant.toInstant(), ZoneOffset.UTC);
    Value seconds = new Value(SECONDS, seconds(instant).toPlainString(), "");
    String sql =
        MySqlTypes.SECONDS.formatted(name) + " " + operator + " " + terms.value(column, seconds);
    if (!operator.equals("<=") && utc.getYear() > 1970) {
      sql += " and " + name + " >= " + terms.value(column, local(utc.minusDays(1)));
    }
    if (!operator.equals(">=") && utc.getYear() < 2038) {
      sql += " and " + name + " <= " + terms.value(column, local(utc.plusDays(1)));
    }
    return Optional.of("(" + sql + ")");
  }

  private static Value local(LocalDateTime time) {
    return new Value(
        ColumnType.TIMESTAMP,
        TextForms.timestamp(time.toEpochSecond(ZoneOffset.UTC) * 1_000_000),
        "");
  }

  private static boolean isDate(SourceColumn column) {
    return column.type().kind() == Kind.DATE || column.type().kind() == Kind.TIMESTAMP;
  }

  /** In users' SQL, an instant is the session's local time, as NOW() is. */
  static String placeholder(Value value) {
    return JavaValues.of(value) instanceof OffsetDateTime
        ? "from_unixtime(cast(? as " + SECONDS + "))"
        : "?";
  }

  static Object bound(Value value) {
    Object object = JavaValues.of(value);
    if (object instanceof OffsetDateTime instant) {
      return seconds(instant);
    }
    // A FLOAT column is compared as a double, and so must be its bound.
    return object instanceof Float single ? (Object) single.doubleValue() : object;
  }

  private static BigDecimal seconds(OffsetDateTime instant) {
    return BigDecimal.valueOf(instant.toEpochSecond())
        .add(BigDecimal.valueOf(instant.getNano() / 1000, SECONDS.scale()));
  }
}
