package dev.freshet.store;

import dev.freshet.definition.Column;
import dev.freshet.engine.Session;
import dev.freshet.engine.Sql;
import dev.freshet.engine.StoredTypes;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * How stored rows differ from the expected ones, for people.
 *
 * @param compared how many rows were expected
 * @param missing rows that are expected and not stored
 * @param extra rows that are stored and not expected
 * @param different rows whose key is on both sides, with other values
 * @param examples the first few of each kind
 * @param columnProblem why the rows could not be compared at all, in lower case
 */
public record Mismatch(
    long compared,
    long missing,
    long extra,
    long different,
    List<Example> examples,
    @Nullable String columnProblem) {
  private static final int EXAMPLES = 10;
  private static final int LONGEST_VALUE = 200;

  public enum Kind {
    MISSING,
    EXTRA,
    DIFFERENT
  }

  /** One row, by its key, or by all of its values where there is no key. */
  public record Example(Kind kind, Map<String, @Nullable String> key, List<Cell> columns) {}

  public record Cell(String name, @Nullable String stored, @Nullable String source) {}

  public static Mismatch none(long compared) {
    return new Mismatch(compared, 0, 0, 0, List.of(), null);
  }

  public static Mismatch inColumns(String problem) {
    return new Mismatch(0, 0, 0, 0, List.of(), problem);
  }

  /** Both relations have the columns in stored form, under generated names, and {@code _row}. */
  public static Mismatch between(
      Session session, List<Column> columns, List<Integer> key, String stored, String expected) {
    long compared = session.count(expected);
    Difference difference = Difference.between(session, columns, stored, expected);
    if (difference.isEmpty()) {
      return none(compared);
    }
    Sides sides = new Sides(session, columns, key);
    String extra =
        "(select * from %s where _row in (from %s))".formatted(stored, difference.removed());
    String missing =
        "(select * from %s where _row in (from %s))".formatted(expected, difference.added());
    long different = session.count(sides.ids(missing, "semi", extra));
    List<Example> examples = new ArrayList<>(sides.different(extra, missing));
    examples.addAll(sides.only(Kind.MISSING, missing, extra));
    examples.addAll(sides.only(Kind.EXTRA, extra, missing));
    return new Mismatch(
        compared,
        difference.addedCount() - different,
        difference.removedCount() - different,
        different,
        examples,
        null);
  }

  public boolean isEmpty() {
    return missing + extra + different == 0 && columnProblem == null;
  }

  private record Sides(Session session, List<Column> columns, List<Integer> key) {
    String ids(String rows, String join, String others) {
      return "(select a._row from %s a %s join %s b on %s)"
          .formatted(rows, join, others, sameKey());
    }

    List<Example> only(Kind kind, String rows, String others) {
      String first = first(rows, "anti", others);
      return session.list(
          "select %s from %s a order by %s".formatted(texts("a"), first, order()),
          row -> new Example(kind, identity(row), List.of()));
    }

    List<Example> different(String stored, String expected) {
      String query =
          "select %s, %s from %s a join %s b on %s order by %s"
              .formatted(
                  texts("a"),
                  texts("b"),
                  first(stored, "semi", expected),
                  expected,
                  sameKey(),
                  order());
      return session.list(
          query,
          row -> {
            List<Cell> cells = new ArrayList<>();
            for (int i = 0; i < columns.size(); i++) {
              String old = row.getString(i + 1);
              String now = row.getString(columns.size() + i + 1);
              if (!Objects.equals(old, now)) {
                cells.add(new Cell(columns.get(i).name(), cut(old), cut(now)));
              }
            }
            return new Example(Kind.DIFFERENT, identity(row), cells);
          });
    }

    private String first(String rows, String join, String others) {
      return session.materialize(
          "select a.* from %s a %s join %s b on %s order by %s limit %d"
              .formatted(rows, join, others, sameKey(), order(), EXAMPLES));
    }

    private String sameKey() {
      return key.isEmpty() ? "false" : Difference.agree(key, "a", "b");
    }

    private String order() {
      return Sql.list(identifying(), i -> "a." + Sql.column(i));
    }

    private String texts(String side) {
      return Sql.list(
          columns.size(),
          i -> StoredTypes.toText(side + "." + Sql.column(i), columns.get(i).type()));
    }

    private List<Integer> identifying() {
      return key.isEmpty() ? IntStream.range(0, columns.size()).boxed().toList() : key;
    }

    private Map<String, @Nullable String> identity(ResultSet row) throws SQLException {
      Map<String, @Nullable String> values = new LinkedHashMap<>();
      for (int i : identifying()) {
        values.put(columns.get(i).name(), cut(row.getString(i + 1)));
      }
      return values;
    }

    private static @Nullable String cut(@Nullable String value) {
      return value == null || value.codePointCount(0, value.length()) <= LONGEST_VALUE
          ? value
          : value.substring(0, value.offsetByCodePoints(0, LONGEST_VALUE)) + "…";
    }
  }
}
