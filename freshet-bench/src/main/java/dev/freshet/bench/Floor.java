package dev.freshet.bench;

import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * What no loader can beat: PostgreSQL sends a table in two binary streams, and nobody reads them.
 */
final class Floor {
  private static final String TWO_STREAMS =
      """
      "$1" -X -d "$2" -c "$3" >/dev/null & first=$!
      "$1" -X -d "$2" -c "$4" >/dev/null; second=$?
      wait $first && exit $second
      """;

  private Floor() {}

  static Measurement read(Database database, String table) throws IOException, SQLException {
    List<String> command =
        new ArrayList<>(
            List.of(
                "sh",
                "-c",
                TWO_STREAMS,
                "floor",
                database.psql().toString(),
                database.url().toString()));
    command.addAll(halves(database, table, "binary"));
    return TimedProcess.run("psql", command).measurement();
  }

  /** Two statements, each of which sends half of the table's pages. */
  static List<String> halves(Database database, String table, String format) throws SQLException {
    long middlePage =
        database.number(
            "select pg_relation_size('%s') / current_setting('block_size')::int / 2"
                .formatted(table));
    return Stream.of("<", ">=")
        .map(
            side ->
                "copy (select * from %s where ctid %s '(%d,0)') to stdout (format %s)"
                    .formatted(table, side, middlePage, format))
        .toList();
  }
}
