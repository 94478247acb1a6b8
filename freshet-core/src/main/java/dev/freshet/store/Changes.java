package dev.freshet.store;

import dev.freshet.definition.Names;
import dev.freshet.engine.Session;
import dev.freshet.engine.Sql;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntPredicate;

/**
 * The difference between two versions' files. A row that was rewritten unchanged is on both sides
 * until {@link #net} cancels it, so the counts are a measure of work.
 */
public record Changes(Rows removed, Rows added) {
  private static final long FEW_ROWS = 200_000;

  /** Empty if the versions have different columns. Opens no data file. */
  public static Optional<Changes> between(Version from, Version to) {
    Rows before = from.rows();
    Rows after = to.rows();
    return before.columns().equals(after.columns())
        ? Optional.of(new Changes(minus(before, after), minus(after, before)))
        : Optional.empty();
  }

  private static Rows minus(Rows rows, Rows others) {
    Map<String, Slice> byFile = new HashMap<>();
    others.slices().forEach(slice -> byFile.put(slice.data().location(), slice));
    List<Slice> only = new ArrayList<>();
    for (Slice slice : rows.slices()) {
      Slice other = byFile.get(slice.data().location());
      if (other == null) {
        only.add(slice);
      } else if (other.except() != null && !other.sameDeletes(slice)) {
        only.add(new Slice(slice.data(), slice.except(), other.except()));
      }
    }
    return new Rows(rows.schema(), only);
  }

  /**
   * Makes a temporary table of the rows that really changed: their columns in stored form, under
   * generated names, and {@code _sign}, which is -1 for a removed row and 1 for an added one.
   */
  public String net(Session session) {
    return net(session, position -> true);
  }

  /** The same as far as some columns show it. The others are not read, and are NULL. */
  public String net(Session session, IntPredicate needed) {
    String before = readOnce(session, removed, needed);
    String after = readOnce(session, added, needed);
    Difference difference = Difference.between(session, added.columns(), before, after);
    String changed =
        "select "
            + Sql.columns(added.columns().size())
            + ", %d as _sign from %s where _row in (from %s)";
    return session.materialize(
        changed.formatted(-1, before, difference.removed())
            + " union all "
            + changed.formatted(1, after, difference.added()));
  }

  /** A few rows may lie all over their files, and are better copied than searched for twice. */
  private static String readOnce(Session session, Rows rows, IntPredicate needed) {
    String relation = rows.sparse(session, needed);
    return rows.count() <= FEW_ROWS ? session.materialize("from " + relation) : relation;
  }

  /**
   * The changes that led to a version, as a relation for users, in order of key. Its first column
   * says what happened to each row: insert, delete, or for an edit update_before and update_after.
   */
  public String labelled(Session session, Version version) {
    List<Integer> key = version.keyPositions();
    String keys = Sql.list(key, Sql::column);
    String edited = key.isEmpty() ? "false" : "count(*) over (partition by " + keys + ") > 1";
    String rows =
        """
        (select *, case when %s then if(_sign < 0, 'update_before', 'update_after')
          else if(_sign < 0, 'delete', 'insert') end as _label from %s)
        """
            .formatted(edited, net(session));
    String label = "_change";
    while (version.columns().stream().map(c -> Names.key(c.name())).toList().contains(label)) {
      label = "_" + label;
    }
    return "(select %1$s, * exclude (%1$s) from (%2$s order by %3$s))"
        .formatted(
            label,
            version.typed(rows, "s._label as " + label),
            Sql.list(key, i -> "s." + Sql.column(i)) + (key.isEmpty() ? "" : ", ") + "s._sign");
  }
}
