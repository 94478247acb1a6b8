package dev.freshet.store;

import dev.freshet.FreshetException;
import dev.freshet.definition.Column;
import dev.freshet.definition.ColumnType;
import dev.freshet.definition.Json;
import dev.freshet.engine.Engine;
import dev.freshet.engine.Session;
import dev.freshet.engine.Sql;
import dev.freshet.engine.StoredTypes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The profile of each column of a version. It is made when first asked for, and kept in the table's
 * directory until the rows change.
 */
public record Profile(String dataId, List<ColumnProfile> columns) {
  static final String FILE = "profile.json";
  private static final int MOST_VALUES = 10;
  private static final int LONGEST_VALUE = 100;
  private static final int WIDE = 100;

  public static Profile of(Engine engine, Version version) {
    Path file = Path.of(version.location(), FILE);
    try {
      if (Files.exists(file)) {
        Profile kept = Json.read(Files.readString(file), Profile.class);
        if (kept.dataId().equals(version.dataId())) {
          return kept;
        }
      }
      Profile profile = measure(engine, version);
      Path draft =
          Files.writeString(file.resolveSibling(Warehouse.randomName()), Json.write(profile));
      SyncedFileIO.move(draft, file);
      return profile;
    } catch (IOException e) {
      throw new FreshetException("cannot keep its profile in " + file + ": " + e, e);
    }
  }

  /**
   * A column at a time, so that memory does not grow with their number. To open a file costs time
   * for each of its columns, so those of a very wide one are copied out several at once.
   */
  private static Profile measure(Engine engine, Version version) {
    Rows rows = version.rows();
    int width = rows.columns().size();
    List<ColumnProfile> columns = new ArrayList<>();
    int atOnce = 1 + width / WIDE;
    for (int from = 0; from < width; from += atOnce) {
      List<Integer> positions =
          IntStream.range(from, Math.min(width, from + atOnce)).boxed().toList();
      try (Session session = engine.session()) {
        String relation =
            positions.size() == 1
                ? rows.sql()
                : session.materialize(
                    "select " + Sql.list(positions, Sql::column) + " from " + rows.sql());
        positions.forEach(i -> columns.add(measure(session, rows, relation, i)));
      }
    }
    return new Profile(version.dataId(), columns);
  }

  private static ColumnProfile measure(Session session, Rows rows, String relation, int position) {
    Column column = rows.columns().get(position);
    ColumnType type = column.type();
    String counts =
        session.materialize(
            "select %1$s as c0, count(*) as n from %2$s where %1$s is not null group by 1"
                .formatted(Sql.column(position), relation));
    String order =
        type.equals(ColumnType.NUMERIC)
            ? "try_cast(c0 as double)"
            : StoredTypes.toQuery("c0", type);
    List<ColumnProfile.Frequency> top =
        session.list(
            "select %s, n from (from %s order by n desc, %s limit %d) order by n desc, %3$s"
                .formatted(text("c0", type), counts, order, MOST_VALUES),
            row -> new ColumnProfile.Frequency(row.getString(1), row.getLong(2)));
    List<ColumnProfile.Bin> bins = Histogram.of(session, counts, type);
    return session
        .list(
            "select sum(n)::bigint, count(*), %s, %s from %s"
                .formatted(
                    text("arg_min(c0, " + order + ")", type),
                    text("arg_max(c0, " + order + ")", type),
                    counts),
            row ->
                new ColumnProfile(
                    column.name(),
                    type,
                    rows.count() - row.getLong(1),
                    row.getLong(2),
                    row.getString(3),
                    row.getString(4),
                    top,
                    bins))
        .get(0);
  }

  private static String text(String value, ColumnType type) {
    return "left(" + StoredTypes.toText(value, type) + ", " + LONGEST_VALUE + ")";
  }
}
