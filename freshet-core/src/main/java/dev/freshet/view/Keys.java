package dev.freshet.view;

import dev.freshet.engine.Session;
import dev.freshet.engine.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/**
 * One column of a table of keys, and what is known of its values.
 *
 * @param ranges the SQL after BETWEEN for each of the ranges that hold them; none if not known
 * @param dense whether they are many whole numbers that fill a good part of their range
 */
record Keys(
    String table,
    String column,
    String type,
    long distinct,
    boolean hasNull,
    List<String> ranges,
    boolean dense) {
  private static final int MOST_RANGES = 16;
  private static final int FEWEST_DENSE = 64;
  private static final int MEASURES = 5;

  static String column(int position) {
    return "k" + position;
  }

  /** Looks at each column of a table. */
  static List<Keys> in(Session session, String table, int columns) {

    return session
        .list(
            "select "
                + Sql.list(
                    columns,
                    i ->
                        ("count(distinct %1$s), count(*) > count(%1$s), typeof(min(%1$s)),"
                                + " min(%1$s)::varchar, max(%1$s)::varchar")
                            .formatted(column(i)))
                + " from "
                + table,
            row -> {
              List<Keys> keys = new ArrayList<>();
              for (int i = 0; i < columns; i++) {
                keys.add(read(table, i, row));
              }
              return keys;
            })
        .get(0);
  }

  /** Floating-point numbers get no range, since Parquet's bounds leave out NaN. */
  private static Keys read(String table, int position, ResultSet row) throws SQLException {
    int at = MEASURES * position;
    long distinct = row.getLong(at + 1);
    String type = row.getString(at + 3);
    boolean bounded =
        distinct > 0
            && (Types.isExactNumber(type) || Types.isPointInTime(type) || type.equals("VARCHAR"));
    List<String> ranges =
        bounded ? List.of(range(type, row.getString(at + 4), row.getString(at + 5))) : List.of();
    boolean dense =
        distinct >= FEWEST_DENSE
            && (type.equals("INTEGER") || type.equals("BIGINT"))
            && Double.parseDouble(row.getString(at + 5)) - Double.parseDouble(row.getString(at + 4))
                < (double) MOST_RANGES * distinct;
    return new Keys(table, column(position), type, distinct, row.getBoolean(at + 2), ranges, dense);
  }

  /** Cuts the range at its wide gaps, so that one old row among new ones does not spoil it. */
  Keys clustered(Session session) {
    if (distinct < 2 || !(Types.isExactNumber(type) || Types.isPointInTime(type))) {
      return this;
    }
    String clusters =
        """
        with places as (select distinct %s as k, %s as place from %s where k is not null),
        gaps as (
          select k, (place - lag(place) over (order by k))
            / (max(place) over () - min(place) over ()) as gap from places),
        numbered as (select k, count(*) filter (gap > 1 / %d) over (order by k) as n from gaps)
        select min(k)::varchar, max(k)::varchar from numbered group by n
        """
            .formatted(
                column,
                Types.isExactNumber(type) ? column + "::double" : "epoch(" + column + ")",
                table,
                MOST_RANGES);
    List<String> narrow =
        session.list(clusters, row -> range(type, row.getString(1), row.getString(2)));
    return new Keys(table, column, type, distinct, hasNull, narrow, false);
  }

  /** The condition on which a value joins these keys. */
  String equalTo(String value) {
    return value + (hasNull ? " is not distinct from " : " = ") + table + "." + column;
  }

  /** A test by constants that every key passes, which lets a scan skip row groups. */
  String bounds(String value) {
    if (distinct > 0 && ranges.isEmpty()) {
      return "true";
    }
    List<String> cases = new ArrayList<>();
    ranges.forEach(range -> cases.add(value + " between " + range));
    if (hasNull) {
      cases.add(value + " is null");
    }
    return cases.isEmpty() ? "false" : "(" + String.join(" or ", cases) + ")";
  }

  private static String range(String type, String least, String greatest) {
    return "%2$s::%1$s and %3$s::%1$s".formatted(type, Sql.literal(least), Sql.literal(greatest));
  }
}
