package dev.freshet.source.jdbc;

import dev.freshet.FreshetException;
import dev.freshet.definition.ColumnType;
import dev.freshet.source.Condition;
import dev.freshet.source.Field;
import dev.freshet.source.Misfit;
import dev.freshet.source.Read;
import dev.freshet.source.SourceColumn;
import dev.freshet.source.Value;
import dev.freshet.source.batch.ColumnBuffer;
import java.sql.ResultSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.UnaryOperator;

/** Reads one value, such as a cursor's or a checkpoint's, in a type that holds it. */
record SingleValues(Dialect dialect, Questions questions) {
  Optional<Value> greatest(Read read, SourceColumn column) {
    Read present = read.and(new Condition.NotNull(column));
    String order = " order by " + Described.of(read).qualifiedName(column) + " desc";
    return single(present.first(1), column, order, wider -> ColumnType.TEXT);
  }

  Optional<Value> scalar(Described from) {
    if (from.columns().size() != 1) {
      throw new FreshetException(
          "the query returns " + from.columns().size() + " columns. Make it return one");
    }
    Read read = new Read(from, List.of(), List.of(), OptionalInt.of(2));
    return single(read, from.columns().get(0), "", UnaryOperator.identity());
  }

  /**
   * The only value of a column, in its own type if it fits.
   *
   * @param fallback the type to try next, given the one that a misfit suggests
   */
  private Optional<Value> single(
      Read read, SourceColumn column, String order, UnaryOperator<ColumnType> fallback) {
    ColumnBuffer value = single(read, new Field(column, column.type(), false), order);
    while (value.finding().isPresent()) {
      Misfit.Finding finding = value.finding().get();
      ColumnType next = fallback.apply(finding.wider());
      next = next.equals(value.type()) ? finding.wider() : next;
      if (next.equals(value.type())) {
        throw new Misfit(List.of(finding));
      }
      value = single(read, new Field(column, next, false), order);
    }
    ColumnType type = value.type();
    return value.text(0).map(text -> new Value(type, text, column.sourceType()));
  }

  private ColumnBuffer single(Read read, Field field, String order) {
    Described from = Described.of(read);
    BoundSql sql = from.select(from.selectList(List.of(field)), read.where(), order, read.limit());
    return questions.ask(
        read,
        sql,
        link -> {
          ColumnBuffer value = new ColumnBuffer(field);
          ResultSet result = dialect.query(link, sql);
          if (!result.next()) {
            value.appendNull();
            return value;
          }
          from.access(field).reader().read(result, 1, value);
          if (result.next()) {
            throw new FreshetException("the query returns several rows. Make it return one");
          }
          return value;
        });
  }
}
