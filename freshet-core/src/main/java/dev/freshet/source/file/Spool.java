package dev.freshet.source.file;

import dev.freshet.Cancellation;
import dev.freshet.engine.Sql;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rows of text that were read in Java, in a scratch file that the engine can scan many times. */
final class Spool implements AutoCloseable {
  private static final int BUFFER = 1 << 16;
  private static final int LEAST_LINE_BYTES = 2 << 20;

  private final Path file;
  private final OutputStream out;
  private final StringBuilder line = new StringBuilder();
  private final Cancellation cancellation = Cancellation.current();
  private int width;
  private boolean grew;
  private long longest;

  /** Rows are padded to {@code width}, which grows with the widest. */
  Spool(Path directory, int width) throws IOException {
    this.file = Files.createTempFile(directory, "cells", ".csv");
    this.out = new BufferedOutputStream(Files.newOutputStream(file), BUFFER);
    this.width = width;
  }

  void add(List<@Nullable String> cells) {
    cancellation.check();
    Limits.requireColumns(cells.size());
    grew |= longest > 0 && cells.size() > width;
    width = Math.max(width, cells.size());
    // A first field of its own keeps a row of NULLs from being an empty line.
    line.setLength(0);
    line.append('.');
    for (int i = 0; i < width; i++) {
      String cell = i < cells.size() ? cells.get(i) : null;
      line.append(',');
      if (cell != null) {
        line.append('"').append(cell.replace("\"", "\"\"")).append('"');
      }
    }
    byte[] bytes = line.append('\n').toString().getBytes(StandardCharsets.UTF_8);
    longest = Math.max(longest, bytes.length);
    try {
      out.write(bytes);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  int width() {
    return width;
  }

  /** The rows, under generated names. */
  String relation() {
    long lineBytes = Math.max(LEAST_LINE_BYTES, longest + BUFFER);
    // DuckDB pads short rows only on one thread, if any has a line break in quotes.
    return readCsv(
        file,
        "first: 'varchar', ",
        width,
        "header = false, delim = ',', new_line = '\\n', compression = 'none',"
            + " max_line_size = %d, buffer_size = %d, null_padding = %s, parallel = %s"
                .formatted(lineBytes, 4 * lineBytes, grew, !grew));
  }

  /** DuckDB's reader with no guessing: all is text, and only an unquoted empty field is NULL. */
  static String readCsv(Path file, String leading, int width, String settings) {
    return ("read_csv(%s, columns = {%s%s}, auto_detect = false, hive_partitioning = false,"
            + " quote = '\"', escape = '\"', allow_quoted_nulls = false, strict_mode = true, %s)")
        .formatted(
            Sql.path(file), leading, Sql.list(width, i -> Sql.column(i) + ": 'varchar'"), settings);
  }

  @Override
  public void close() throws IOException {
    out.close();
  }
}
