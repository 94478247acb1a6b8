package dev.freshet.app.output;

import dev.freshet.FreshetException;
import dev.freshet.UsageException;
import dev.freshet.definition.Column;
import dev.freshet.definition.Names;
import dev.freshet.engine.Result;
import dev.freshet.engine.Session;
import dev.freshet.engine.Sql;
import dev.freshet.registry.Home;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributeView;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.io.function.Uncheck;

/** A file for a result, in the format of its extension. It appears whole or not at all. */
public final class OutputFile implements AutoCloseable {
  private enum Format {
    CSV,
    PARQUET,
    XLSX
  }

  private final Path target;
  private final Format format;
  private final Path partial;

  /** Fails, with the cause in lower case, before any work if the file cannot be written. */
  public OutputFile(Path file) {
    this.target = file.toAbsolutePath();
    this.format =
        switch (Names.key(FilenameUtils.getExtension(file.toString()))) {
          case "csv" -> Format.CSV;
          case "parquet" -> Format.PARQUET;
          case "xlsx" -> Format.XLSX;
          default -> throw new UsageException("its name must end in .csv, .parquet or .xlsx");
        };
    this.partial = target.resolveSibling(".freshet-" + UUID.randomUUID() + ".part");
    if (Files.exists(target) && !Files.isRegularFile(target)) {
      throw new FreshetException("it is not a regular file. Choose another name");
    }
    if (!Files.isWritable(target.resolveSibling("."))) {
      throw new FreshetException("its directory does not exist, or is not writable");
    }
    partial.toFile().deleteOnExit();
  }

  /** What the session that is given to {@link #write} must be allowed to write. */
  public Path partial() {
    return partial;
  }

  /** Returns the number of rows. */
  public long write(Session session, Result result) {
    try {
      create();
      long rows =
          switch (format) {
            case CSV -> csv(result);
            case PARQUET -> parquet(session, result);
            case XLSX -> xlsx(result);
          };
      Home.replace(target, partial);
      return rows;
    } catch (IOException e) {
      throw new FreshetException(FreshetException.describe(e), e);
    } catch (UncheckedIOException e) {
      throw new FreshetException(String.valueOf(e.getMessage()), e);
    }
  }

  /** No more people may read it than could read the file that it replaces. */
  private void create() throws IOException {
    Files.createFile(partial);
    PosixFileAttributeView old = Files.getFileAttributeView(target, PosixFileAttributeView.class);
    if (old != null && Files.exists(target)) {
      Files.setPosixFilePermissions(partial, old.readAttributes().permissions());
    }
  }

  private long csv(Result result) throws IOException {
    AtomicLong rows = new AtomicLong();
    try (Writer out = Files.newBufferedWriter(partial)) {
      out.write(CsvLine.of(result.columns().stream().map(Column::name).toList()));
      result.read(
          row -> {
            Uncheck.run(() -> out.write(CsvLine.of(row)));
            rows.incrementAndGet();
            return true;
          });
    }
    return rows.get();
  }

  /** In the stored types, since DuckDB would write a sum of integers as a double. */
  private long parquet(Session session, Result result) {
    List<Column> columns = result.columns();
    String names =
        Sql.list(
            columns.size(), i -> Sql.column(i) + " as " + Sql.identifier(columns.get(i).name()));
    String copy =
        ("copy (select %s from (%s) _rows) to %s (format parquet, compression zstd,"
                + " row_group_size_bytes '32MB', use_tmp_file false, return_stats)")
            .formatted(names, result.stored(), Sql.literal(partial.toString()));
    return session.list(copy, row -> row.getLong("count")).get(0);
  }

  private long xlsx(Result result) throws IOException {
    try (OutputStream out = Files.newOutputStream(partial)) {
      return SheetWriter.write(result, out);
    }
  }

  @Override
  public void close() {
    FileUtils.deleteQuietly(partial.toFile());
  }
}
