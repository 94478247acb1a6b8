package dev.freshet.bench;

import java.sql.SQLException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Tables that are unlike {@code lineitem}. Each is a query over {@code id}, which counts from 1.
 */
enum Shape {
  NARROW(
      "narrow",
      6_000_000,
      "id",
      "hashint8(id) % 1000 as n, timestamp '2020-01-01' + id * interval '7 s' as at"),
  MANY_COLUMNS(
      "300 columns",
      300_000,
      "id",
      IntStream.range(1, 300).mapToObj(Shape::mixed).collect(Collectors.joining(", "))),
  DOCUMENTS(
      "jsonb and uuid",
      6_000_000,
      "id",
      "md5(id::text)::uuid as device, jsonb_build_object('kind', 'k' || id % 40, 'value',"
          + " hashint8(id), 'tags', array[id % 7, id % 11]) as body"),
  /** Subqueries, since CASE would lose a decimal's precision. */
  SPARSE(
      "mostly NULL",
      6_000_000,
      "id",
      IntStream.range(1, 21)
          .mapToObj(i -> "(select %s where id %% 20 = %d) as c%d".formatted(value(i), i - 1, i))
          .collect(Collectors.joining(", "))),
  TEXT_KEY(
      "text and composite key",
      6_000_000,
      "account, line",
      "'AC-' || lpad((id / 4)::text, 12, '0') as account, (id % 4)::int as line, " + fiveColumns()),
  NO_KEY("no key", 6_000_000, "", fiveColumns());

  private final String label;
  private final long rows;
  private final String key;
  private final String columns;

  Shape(String label, long rows, String key, String columns) {
    this.label = label;
    this.rows = rows;
    this.key = key;
    this.columns = columns;
  }

  String label() {
    return label;
  }

  void create(Database database, String table, double scale) throws SQLException {
    System.err.println("Generating " + label);
    database.execute(
        "create table %s as select id, %s from generate_series(1, %d::bigint) id"
            .formatted(table, columns, (long) Math.ceil(rows * scale)));
    if (!key.equals("id")) {
      // Spark divides its read by this column.
      database.execute("create index on %s (id)".formatted(table));
    }
    database.finish(table, key);
  }

  static String fiveColumns() {
    return IntStream.range(0, 5).mapToObj(Shape::mixed).collect(Collectors.joining(", "));
  }

  private static String mixed(int column) {
    return value(column) + " as c" + column;
  }

  private static String value(int column) {
    String random = "abs(hashint8extended(id, %d) %% 100000)::int".formatted(column);
    return switch (column % 5) {
      case 0 -> random;
      case 1 -> "(%s * 0.01)::numeric(12, 2)".formatted(random);
      case 2 -> "'item ' || %s %% 2000".formatted(random);
      case 3 -> "date '2015-01-01' + %s %% 4000".formatted(random);
      default -> random + " / 7::float8";
    };
  }
}
