package dev.freshet.app;

import dev.freshet.FreshetException;
import dev.freshet.app.output.OutputFile;
import dev.freshet.definition.DatasetName;
import dev.freshet.engine.Page;
import dev.freshet.engine.Result;
import dev.freshet.engine.Session;
import dev.freshet.store.Version;
import dev.freshet.view.DatasetQuery;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.apache.commons.io.FileUtils;

/** Read-only SQL over the datasets of a home. */
public final class Query {
  /** A file that holds a whole result. */
  public record Written(String file, long rows) {}

  private final Freshet freshet;
  private final Consumer<String> notices;

  /** What a reader of the result should know goes to {@code notices}. */
  public Query(Freshet freshet, Consumer<String> notices) {
    this.freshet = freshet;
    this.notices = notices;
  }

  /** Reads one version of each dataset, whatever is committed while {@code reader} runs. */
  public void run(String sql, Consumer<Result> reader) {
    try {
      read(
          sql,
          List.of(),
          (session, result) -> {
            reader.accept(result);
            return result;
          });
    } catch (FreshetException e) {
      throw e.whileTrying("run the query");
    }
  }

  /** The first rows, in memory. */
  public Page page(String sql, int limit) {
    List<Page> pages = new ArrayList<>();
    run(sql, result -> pages.add(Page.of(result.first(limit))));
    return pages.get(0);
  }

  /** Writes the result in the format of the file's extension, in place of any such file. */
  public Written write(String sql, Path file) {
    freshet.guard().requireAdmin("write files on the server");
    return written(sql, file, "write " + file, result -> {});
  }

  /**
   * Writes the result in the format of an extension, if {@code check} lets it, to a file that lasts
   * as long as {@code reader}.
   */
  public void export(String sql, String extension, Consumer<Result> check, Consumer<Path> reader) {
    Path file = Path.of(freshet.engine().newTemporaryPath() + "." + extension);
    try {
      written(sql, file, "export the result", check);
      reader.accept(file);
    } finally {
      FileUtils.deleteQuietly(file.toFile());
    }
  }

  private Written written(String sql, Path file, String action, Consumer<Result> check) {
    try (OutputFile output = new OutputFile(file)) {
      return new Written(
          file.toString(),
          read(
              sql,
              List.of(output.partial()),
              (session, result) -> {
                check.accept(result);
                return output.write(session, result);
              }));
    } catch (FreshetException e) {
      throw e.whileTrying(action);
    }
  }

  private <T> T read(String sql, List<Path> outputs, BiFunction<Session, Result, T> reader) {
    DatasetQuery query =
        DatasetQuery.adHoc(freshet.engine(), sql, freshet.guard().visible().datasets().keySet());
    return freshet.read(
        query.inputs(), () -> query.read(freshet.engine(), pin(query), outputs, reader));
  }

  private Map<DatasetName, Version> pin(DatasetQuery query) {
    Map<DatasetName, Version> versions =
        query.inputs().isEmpty() ? Map.of() : query.pin(freshet.recentVersions()::current);
    versions.forEach((name, version) -> Datasets.sampleNotice(name, version).ifPresent(notices));
    return versions;
  }
}
