package dev.freshet.bench;

import static dev.freshet.bench.BenchmarkFailure.requireEqual;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.concat;
import static org.apache.spark.sql.functions.hex;
import static org.apache.spark.sql.functions.lit;

import dev.freshet.testbed.TypeSample;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;

/** Compares the {@link TypeSample} columns of a stored table with the source, value by value. */
record ValueCheck(Database database, String table, Dataset<Row> stored) {
  private record Cell(long id, Object value, String text) {}

  /** Returns the number of filters that it tried. */
  int run() throws SQLException {
    System.err.println("Comparing every value with the source");
    long rows = database.rows(table);
    requireEqual("the row count", rows, stored.count());
    int filters = 0;
    for (TypeSample sample : TypeSample.ALL) {
      String name = sample.column();
      String type = stored.schema().apply(name).dataType().simpleString();
      requireEqual("the type of " + name, sample.sparkType(), type);

      List<Row> all = stored.select(col("id"), col(name), text(sample)).collectAsList();
      requireSourceValues(sample, all);

      List<Cell> cells =
          all.stream()
              .filter(row -> !row.isNullAt(1))
              .map(row -> new Cell(row.getLong(0), row.get(1), row.getString(2)))
              .toList();
      cells.forEach(cell -> requireFound(sample, cell));
      long nulls = stored.where(col(name).isNull()).count();
      requireEqual("the count where " + name + " is null", rows - cells.size(), nulls);
      filters += cells.size() + 1;
    }
    return filters;
  }

  private static Column text(TypeSample sample) {
    Column column = col(sample.column());
    return sample.sparkType().equals("binary")
        ? concat(lit("\\x"), hex(column))
        : column.cast("string");
  }

  private void requireSourceValues(TypeSample sample, List<Row> rows) throws SQLException {
    Map<Long, @Nullable String> texts = new HashMap<>();
    rows.forEach(row -> texts.put(row.getLong(0), row.getString(2)));
    try (Connection connection = database.connect()) {
      sample
          .difference(connection, table, texts)
          .ifPresent(
              difference -> {
                throw new BenchmarkFailure("Wrong result: " + difference);
              });
    }
  }

  /** Spark skips files by their bounds, so a wrong bound hides the row. */
  private void requireFound(TypeSample sample, Cell cell) {
    Column filter = col(sample.column()).equalTo(lit(cell.value()).cast(sample.sparkType()));
    List<Long> found = stored.where(filter).select("id").as(Encoders.LONG()).collectAsList();
    if (!found.contains(cell.id())) {
      throw new BenchmarkFailure(
          "Wrong result: the filter %s = %.80s does not find row %d"
              .formatted(sample.column(), cell.text(), cell.id()));
    }
  }
}
