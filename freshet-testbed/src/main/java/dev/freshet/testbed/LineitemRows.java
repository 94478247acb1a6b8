package dev.freshet.testbed;

import io.trino.tpch.LineItem;
import io.trino.tpch.LineItemGenerator;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/** TPC-H's {@code lineitem} for PostgreSQL. Its user depends on io.trino.tpch. */
public final class LineitemRows {
  public static final String COLUMNS =
      """
      l_orderkey bigint not null, l_partkey bigint not null, l_suppkey bigint not null,
      l_linenumber integer not null, l_quantity numeric(15,2) not null,
      l_extendedprice numeric(15,2) not null, l_discount numeric(15,2) not null,
      l_tax numeric(15,2) not null, l_returnflag text not null, l_linestatus text not null,
      l_shipdate date not null, l_commitdate date not null, l_receiptdate date not null,
      l_shipinstruct text not null, l_shipmode text not null, l_comment text not null
      """;

  private LineitemRows() {}

  /** The columns' names, without the key. */
  public static List<String> names() {
    return Pattern.compile("l_\\w+").matcher(COLUMNS).results().map(MatchResult::group).toList();
  }

  /** Each with tabs between its values, and without the key. */
  public static Stream<String> rows(double scale) {
    return StreamSupport.stream(new LineItemGenerator(scale, 1, 1).spliterator(), false)
        .map(LineitemRows::row);
  }

  private static String row(LineItem item) {
    return String.join(
        "\t",
        Long.toString(item.orderKey()),
        Long.toString(item.partKey()),
        Long.toString(item.supplierKey()),
        Integer.toString(item.lineNumber()),
        Long.toString(item.quantity()),
        hundredths(item.extendedPriceInCents()),
        hundredths(item.discountPercent()),
        hundredths(item.taxPercent()),
        item.returnFlag(),
        item.status(),
        date(item.shipDate()),
        date(item.commitDate()),
        date(item.receiptDate()),
        item.shipInstructions(),
        item.shipMode(),
        item.comment());
  }

  public static String hundredths(long value) {
    return BigDecimal.valueOf(value, 2).toPlainString();
  }

  public static String date(int epochDay) {
    return LocalDate.ofEpochDay(epochDay).toString();
  }
}
