package dev.freshet.engine;

import dev.freshet.definition.Column;
import java.io.PrintWriter;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.ObjLongConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Rows to show. */
public interface Tabular {
  List<Column> columns();

  /**
   * Hands each row to {@code reader} until it returns false. Values are text that loses nothing:
   * binary in hexadecimal, nested values as JSON, and NaN, Infinity and -Infinity so spelt.
   */
  void read(Predicate<List<@Nullable String>> reader);

  /**
   * Hands over each row and its index, and returns how many there were. Stops early when nobody
   * reads the output any more.
   */
  default long print(PrintWriter out, ObjLongConsumer<List<@Nullable String>> action) {
    int rowsPerFlush = 4_096;
    AtomicLong rows = new AtomicLong();
    read(
        row -> {
          action.accept(row, rows.get());
          return rows.incrementAndGet() % rowsPerFlush != 0 || !out.checkError();
        });
    return rows.get();
  }
}
