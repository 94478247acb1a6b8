package dev.freshet.strategy;

import dev.freshet.FreshetException;
import dev.freshet.definition.ColumnType;
import dev.freshet.engine.Engine;
import dev.freshet.engine.Sql;
import dev.freshet.engine.StoredTypes;
import dev.freshet.source.Misfit;
import dev.freshet.store.Rows;
import dev.freshet.store.Version;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** The rows that {@code keep_deleted} holds on to after they have left the source. */
final class KeptRows {
  private final Work work;
  private final String now;

  KeptRows(Work work) {
    this.work = work;
    this.now =
        StoredTypes.literal(work.source().time().toInstant().toString(), ColumnType.TIMESTAMPTZ);
  }

  /** The stored rows that a table lists, marked as deleted now. */
  Rows mark(Rows stored, String ids) {
    long count = work.session().count(ids);
    if (count == 0) {
      return work.staging().empty(stored.columns());
    }
    work.remark("%,d row(s) left the source and are kept, with _deleted_at set".formatted(count));
    return work.write(
        "select %s, %s from %s"
            .formatted(
                Sql.columns(work.selection().width()), now, stored.pick(work.session(), ids)));
  }

  /**
   * The stored rows that a full update did not bring back, in the new columns.
   *
   * @param force whether to discard values that the new columns cannot hold
   * @throws Misfit if a column of inferred scale needs a larger one for these rows
   */
  Rows carryOver(Engine engine, StoredColumns stored, Rows loaded, boolean force) {
    Rows rows = stored.getVersion().rows();
    List<Integer> key = work.key().positions();
    for (int position : key) {
      if (stored.findStoredPosition(position).isEmpty()) {
        throw new FreshetException(
            "it must keep the rows that left the source, but they lack the key column \"%s\". Use the old key, or give them up with: freshet clear %s --yes"
                .formatted(work.selection().name(position), work.dataset().name()));
      }
    }
    String ids =
        work.session().materialize(stored.selectUnmatchedIds(work, rows.sql(), loaded.sql()));
    if (!force) {
      requireNoneReplacedByNewKey(stored, ids);
    }
    if (work.session().count(ids) == 0) {
      return loaded.none();
    }
    String kept = rows.pick(work.session(), ids);
    if (!force) {
      DiscardGuard.requireNoValues(work, stored, kept, stored.getRemovedPositions());
    }
    try {
      return new RowConverter(engine, work, stored).convert(kept, _ -> force, now);
    } catch (Misfit misfit) {
      Misfit.Finding finding = misfit.findings().getFirst();
      if (force || misfit.findings().stream().allMatch(Widening::needsLargerDecimal)) {
        throw misfit;
      }
      throw new ForceRequired(
          "it must keep the rows that left the source, but in those %s. Set types: {%s: text}, or run it again with --force to store NULL"
              .formatted(
                  finding, work.selection().name(work.selection().findPosition(finding.field()))));
    }
  }

  /** Under another key, a soft-deleted row may match a live row that is not the same one. */
  private void requireNoneReplacedByNewKey(StoredColumns stored, String keptIds) {
    Version version = stored.getVersion();
    Set<Integer> newKey =
        work.key().positions().stream()
            .flatMap(i -> stored.findStoredPosition(i).stream())
            .collect(Collectors.toSet());
    Optional<Integer> deletedAt = stored.findStoredPosition(work.selection().width());
    if (deletedAt.isEmpty() || newKey.equals(Set.copyOf(version.keyPositions()))) {
      return;
    }
    long rowCount =
        work.session()
            .count(
                "(select 1 from %s anti join %s using (_row) where %s is not null)"
                    .formatted(version.rows().sql(), keptIds, Sql.column(deletedAt.get())));
    if (rowCount > 0) {
      throw new ForceRequired(
          "under its new key, live rows would replace %,d soft-deleted row(s). Use the old key, or run it again with --force to discard them"
              .formatted(rowCount));
    }
  }
}
