package dev.freshet.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.freshet.Cancellation;
import dev.freshet.FreshetException;
import dev.freshet.UsageException;
import dev.freshet.app.Query;
import dev.freshet.app.output.CsvLine;
import dev.freshet.definition.Column;
import dev.freshet.definition.Names;
import dev.freshet.engine.JsonRows;
import dev.freshet.engine.Result;
import dev.freshet.engine.Tabular;
import io.javalin.http.Context;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;

/**
 * Sends rows, in bounded memory. A result is never cut short without the client being able to tell.
 */
public final class Answer {
  public enum Format {
    JSON("application/json"),
    CSV("text/csv; charset=utf-8"),
    PARQUET("application/vnd.apache.parquet"),
    XLSX("application/vnd.openxmlformats-officedocument.spreadsheetml.sheet");

    private final String mediaType;

    Format(String mediaType) {
      this.mediaType = mediaType;
    }

    public String mediaType() {
      return mediaType;
    }

    String extension() {
      return Names.key(name());
    }
  }

  private static final int HELD_CHARACTERS = 1 << 18;

  private final Call call;
  private final Context context;
  private boolean isDownload;

  Answer(Call call) {
    this.call = call;
    this.context = call.context();
  }

  /** Has a browser save what follows under this name. CSV is then escaped for spreadsheets. */
  public Answer asDownload(String name, Format format) {
    isDownload = true;
    String file = Urls.encode(name + "." + format.extension());
    context.header("Content-Disposition", "attachment; filename*=UTF-8''" + file);
    return this;
  }

  /** What a reader should know about the rows. */
  public void notice(String notice) {
    context.res().addHeader("Freshet-Notice", notice.replaceAll("[^ -~]", "?"));
  }

  public void query(String sql, Format format) {
    Query query = new Query(call.freshet(), this::notice);
    call.bounded(
        () -> {
          if (format == Format.JSON || format == Format.CSV) {
            query.run(sql, result -> stream(result, format, () -> requireFew(result)));
          } else {
            query.export(
                sql,
                format.extension(),
                this::requireFew,
                file ->
                    Uncheck.run(
                        () ->
                            Files.copy(
                                file, context.contentType(format.mediaType).outputStream())));
          }
          return true;
        });
  }

  /** For rows that cannot be counted in mid-read. */
  public void rows(Result result, Format format) {
    if (format != Format.JSON && format != Format.CSV) {
      throw new UsageException("These rows come only as json or csv");
    }
    long most = call.site().limits().resultRows();
    stream(result.first((int) Math.min(Integer.MAX_VALUE, most + 1)), format, () -> {});
  }

  private void requireFew(Result result) {
    if (result.exceeds(call.site().limits().resultRows())) {
      throw tooMany();
    }
  }

  private FreshetException tooMany() {
    return new FreshetException(
        String.format(
            Locale.ROOT,
            "the result has more than the %,d rows that this server sends. Add a LIMIT, or have an"
                + " admin raise --max-rows",
            call.site().limits().resultRows()));
  }

  private void stream(Result result, Format format, Runnable beforeSending) {
    Tabular checked =
        new Tabular() {
          @Override
          public List<Column> columns() {
            return result.columns();
          }

          @Override
          public void read(Predicate<List<@Nullable String>> reader) {
            AtomicLong left = new AtomicLong(call.site().limits().resultRows());
            result.read(
                row -> {
                  Cancellation.current().check();
                  if (left.decrementAndGet() < 0) {
                    throw tooMany();
                  }
                  return reader.test(row);
                });
          }
        };
    PrintWriter out = new PrintWriter(new Held(format, beforeSending));
    if (format == Format.JSON) {
      JsonRows.write(checked, out);
    } else if (isDownload) {
      CsvLine.writeForSpreadsheet(checked, out);
    } else {
      CsvLine.write(checked, out);
    }
    out.close();
  }

  /**
   * Holds back the start of a result, so that an early failure still gets a status and a message.
   */
  private final class Held extends Writer {
    private final StringBuilder held = new StringBuilder();
    private final Format format;
    private final Runnable beforeSending;
    private boolean sending;

    Held(Format format, Runnable beforeSending) {
      this.format = format;
      this.beforeSending = beforeSending;
    }

    @Override
    public void write(char[] text, int start, int length) throws IOException {
      held.append(text, start, length);
      if (held.length() >= HELD_CHARACTERS) {
        if (!sending) {
          beforeSending.run();
          sending = true;
        }
        close();
      }
    }

    @Override
    public void flush() {}

    @Override
    public void close() throws IOException {
      byte[] bytes = held.toString().getBytes(UTF_8);
      held.setLength(0);
      context.contentType(format.mediaType).outputStream().write(bytes);
    }
  }
}
