package dev.freshet.store;

import dev.freshet.FreshetException;
import dev.freshet.UsageException;
import dev.freshet.definition.Column;
import dev.freshet.definition.ColumnType;
import dev.freshet.engine.Engine;
import dev.freshet.engine.Sandbox;
import dev.freshet.engine.UserQuery;
import java.util.List;

/** Applies a user's condition to rows, in the sandbox. */
public final class RowFilter {
  private static final UserQuery.Table STORED = new UserQuery.Table("", "stored");

  private RowFilter() {}

  /** Like {@link #matching}, for the condition of {@code --where}, which the source reads too. */
  public static String matchWhereOption(Engine engine, Staging staging, Rows rows, String where) {
    try {
      return matching(engine, staging, rows, where);
    } catch (FreshetException e) {
      throw new UsageException(
          "--where must also be valid in DuckDB's SQL, to pick the stored rows: " + e.getMessage(),
          e);
    }
  }

  /** A query for the {@code _row} of the rows that match. */
  public static String matching(Engine engine, Staging staging, Rows rows, String where) {
    try (Sandbox sandbox = Sandbox.forWriting(engine, rows.files(), staging.directory())) {
      UserQuery query =
          new UserQuery(sandbox.session(), "select \"row id\" from stored where (" + where + "\n)");
      String typed =
          Version.typed(
              rows.columns(),
              Digits.of(rows, sandbox.session()),
              rows.sql(),
              "s._row as \"row id\"");
      sandbox.expose(STORED, "(" + typed + ")");
      Rows ids =
          staging.write(
              sandbox.session(),
              List.of(new Column("id", ColumnType.LONG)),
              "from " + query.relation());
      return "select c0 as _row from " + ids.sql();
    }
  }
}
