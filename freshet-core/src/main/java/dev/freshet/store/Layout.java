package dev.freshet.store;

import dev.freshet.definition.DatasetName;
import dev.freshet.engine.Session;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Decides which files hold a dataset's rows after an edit, and writes those that are new. */
final class Layout {
  /** Past this share of deleted rows, every reader pays more than one rewrite costs. */
  private static final double MAX_DELETED_FRACTION = 0.25;

  private Layout() {}

  static Rows after(Session session, Staging staging, Version base, ChangeSet.Edit edit) {
    Rows stored = base.rows();
    DatasetName table = base.table().name();
    Map<Integer, Long> removedByFile = new HashMap<>();
    session
        .list(
            "select _row >> %d, count(*) from %s group by 1"
                .formatted(Rows.POSITION_BITS, edit.removed()),
            row -> Map.entry(row.getInt(1), row.getLong(2)))
        .forEach(entry -> removedByFile.put(entry.getKey(), entry.getValue()));
    List<Slice> kept = new ArrayList<>();
    List<Slice> thinned = new ArrayList<>();
    for (int index = 0; index < stored.slices().size(); index++) {
      Slice slice = stored.slices().get(index);
      long removed = removedByFile.getOrDefault(index, 0L);
      if (removed == 0) {
        kept.add(slice);
      } else if (removed < slice.count()) {
        if (slice.except() != null) {
          Checksums.verify(table, slice.except());
        }
        Slice rest = without(session, staging, slice, Rows.positionsIn(edit.removed(), index));
        if (rest.deleted() > MAX_DELETED_FRACTION * rest.data().recordCount()) {
          Checksums.verify(table, rest.data());
          thinned.add(rest);
        } else {
          kept.add(rest);
        }
      }
    }
    Rows rows = new Rows(stored.schema(), kept);
    if (!thinned.isEmpty()) {
      String survivors = new Rows(stored.schema(), thinned).sql();
      rows = rows.plus(staging.write(session, stored.columns(), survivors));
    }
    return rows.plus(edit.added());
  }

  private static Slice without(Session session, Staging staging, Slice slice, String positions) {
    String all =
        slice.except() == null
            ? positions
            : positions + " union all " + Slice.positions(slice.except());
    return new Slice(slice.data(), staging.writeDeletes(session, slice.data(), all), null);
  }
}
