package dev.freshet.bench;

import dev.freshet.testbed.LineitemRows;
import io.trino.tpch.Customer;
import io.trino.tpch.CustomerGenerator;
import io.trino.tpch.Order;
import io.trino.tpch.OrderGenerator;
import java.io.IOException;
import java.sql.SQLException;
import java.util.stream.StreamSupport;

/** TPC-H's {@code orders} and {@code customer}, each with an added key and its main columns. */
final class Orders {
  private Orders() {}

  static void create(Database database, String table, double scale)
      throws IOException, SQLException {
    database.create(
        table,
        """
        o_orderkey bigint not null, o_custkey bigint not null, o_totalprice numeric(15,2) not null,
        o_orderdate date not null, o_orderpriority text not null
        """,
        StreamSupport.stream(new OrderGenerator(scale, 1, 1).spliterator(), false)
            .map(Orders::row));
  }

  static void createCustomers(Database database, String table, double scale)
      throws IOException, SQLException {
    database.create(
        table,
        "c_custkey bigint not null, c_name text not null, c_mktsegment text not null",
        StreamSupport.stream(new CustomerGenerator(scale, 1, 1).spliterator(), false)
            .map(Orders::row));
  }

  private static String row(Order order) {
    return String.join(
        "\t",
        Long.toString(order.orderKey()),
        Long.toString(order.customerKey()),
        LineitemRows.hundredths(order.totalPriceInCents()),
        LineitemRows.date(order.orderDate()),
        order.orderPriority());
  }

  private static String row(Customer customer) {
    return String.join(
        "\t", Long.toString(customer.customerKey()), customer.name(), customer.marketSegment());
  }
}
