package dev.freshet.strategy;

import dev.freshet.definition.Column;
import dev.freshet.definition.ColumnType;
import dev.freshet.engine.Engine;
import dev.freshet.engine.Sql;
import dev.freshet.engine.StoredTypes;
import dev.freshet.source.Field;
import dev.freshet.source.Misfit;
import dev.freshet.source.file.Scan;
import dev.freshet.store.Checksums;
import dev.freshet.store.Rows;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Rewrites stored rows in the columns and types of an update, without reading the source. */
record RowConverter(Engine engine, Work work, StoredColumns stored) {
  /**
   * Converts {@code relation}, which has the stored columns. A new column is NULL.
   *
   * @param orNull picks the fields in which a value that does not fit becomes NULL
   * @param deletedAt an expression for {@code _deleted_at} where that is not set
   * @throws Misfit if a value does not fit any other field
   */
  Rows convert(String relation, Predicate<Field> orNull, String deletedAt) {
    Checksums.verifyAll(stored.getVersion());
    Selection selection = work.selection();
    List<Field> fields =
        selection.read().fields().stream()
            .map(
                field -> new Field(field.column(), field.type(), orNull.test(field), field.scale()))
            .toList();
    try (Scan scan = new Scan(engine)) {
      List<String> values = new ArrayList<>();
      for (int i : selection.positions()) {
        ColumnType from = stored.findStoredColumn(i).map(Column::type).orElse(fields.get(i).type());
        values.add(scan.convert(getStoredValue(i), from, fields.get(i)));
      }
      if (work.dataset().definition().keepsDeleted()) {
        values.add("coalesce(%s, %s)".formatted(getStoredValue(selection.width()), deletedAt));
      }
      Rows rows = work.write("select " + String.join(", ", values) + " from " + relation + " o");
      Optional<Misfit> misfit = scan.misfit(fields);
      if (misfit.isPresent()) {
        throw misfit.get();
      }
      return rows;
    }
  }

  private String getStoredValue(int position) {
    return stored
        .findStoredPosition(position)
        .map(from -> "o." + Sql.column(from))
        .orElse("null::" + StoredTypes.stored(work.selection().columns().get(position).type()));
  }
}
