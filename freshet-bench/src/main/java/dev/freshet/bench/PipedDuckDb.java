package dev.freshet.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * What a script would do: two {@code psql} streams of CSV, piped into DuckDB, which writes Parquet.
 */
final class PipedDuckDb {
  private static final String PIPES =
      """
      psql=$1 url=$2 first=$3 second=$4; shift 4
      exec "$@" 3< <("$psql" -X -d "$url" -c "$first") 4< <("$psql" -X -d "$url" -c "$second")
      """;

  private PipedDuckDb() {}

  static Measurement run(Database database, String table, Path directory)
      throws IOException, SQLException {
    List<String> command =
        new ArrayList<>(
            List.of(
                "bash",
                "-c",
                PIPES,
                "piped",
                database.psql().toString(),
                database.url().toString()));
    command.addAll(Floor.halves(database, table, "csv"));
    String columns =
        database.text(
            "select string_agg(format('%%L: %%L', attname, format_type(atttypid, atttypmod)), ', ' order by attnum) from pg_attribute where attrelid = '%s'::regclass and attnum > 0"
                .formatted(table));
    command.addAll(
        BareDuckDb.command(
            Stream.of(3, 4)
                .map(
                    pipe ->
                        "copy (from read_csv('/dev/fd/%d', columns = {%s}, header = false, auto_detect = false)) to '%s' (compression zstd)"
                            .formatted(pipe, columns, directory.resolve(pipe + ".parquet")))
                .toArray(String[]::new)));
    return TimedProcess.run("psql into DuckDB", command).measurement();
  }
}
