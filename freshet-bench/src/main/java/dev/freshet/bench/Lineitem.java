package dev.freshet.bench;

import dev.freshet.testbed.LineitemRows;
import java.io.IOException;
import java.sql.SQLException;

/** TPC-H's {@code lineitem}, with an added key. */
final class Lineitem {
  static final String TABLE = "lineitem";

  private Lineitem() {}

  static void createIfMissing(Database database, double scale) throws IOException, SQLException {
    if (database.number("select count(to_regclass('" + TABLE + "'))") == 0) {
      create(database, TABLE, scale);
    }
  }

  static void create(Database database, String table, double scale)
      throws IOException, SQLException {
    database.create(table, LineitemRows.COLUMNS, LineitemRows.rows(scale));
  }
}
