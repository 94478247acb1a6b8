package dev.freshet.http.api;

import static io.javalin.http.HandlerType.POST;

import dev.freshet.UsageException;
import dev.freshet.app.Load;
import dev.freshet.app.Preview;
import dev.freshet.app.Uploads;
import dev.freshet.definition.Column;
import dev.freshet.definition.FileOptions;
import dev.freshet.definition.TypeOverride;
import dev.freshet.engine.Page;
import dev.freshet.http.Call;
import dev.freshet.registry.RunReport;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Uploading files, and loading them. */
final class FileRoutes {
  record Naming(@Nullable String name) {}

  record Reading(
      @Nullable String as,
      @Nullable FileOptions options,
      Map<String, TypeOverride> types,
      boolean append,
      @Nullable Integer limit) {}

  /** How a file would be read. */
  record Read(List<Column> columns, Page rows) {}

  record Loading(
      @Nullable String upload,
      @Nullable String file,
      @Nullable String as,
      @Nullable FileOptions options,
      Map<String, TypeOverride> types,
      @Nullable Integer sample,
      boolean append,
      boolean force) {
    Load.Order order(String source, String name) {
      return new Load.Order(
          source,
          name,
          orNone(options),
          types,
          upload != null && options != null,
          sample,
          append,
          force);
    }
  }

  private FileRoutes() {}

  static void addTo(Routes routes) {
    routes.on(
        POST,
        "/uploads",
        "Upload a file: a form's field \"file\", or the body with a name. Only you see it",
        Naming.class,
        byte[].class,
        Uploads.Upload.class,
        (call, given) -> call.upload(given.name()));
    routes.post(
        "/uploads/{name}/preview",
        "The first rows of an upload, by its id, as a load with the same fields would store them",
        Reading.class,
        Read.class,
        (call, asked) -> {
          Load.Order order =
              new Loading(
                      call.name(),
                      null,
                      asked.as(),
                      asked.options(),
                      asked.types(),
                      null,
                      asked.append(),
                      false)
                  .order(call.name(), resolveDatasetName(call, call.name(), asked.as()));
          Page rows =
              call.bounded(
                  () ->
                      uploads(call)
                          .preview(
                              order,
                              Objects.requireNonNullElse(asked.limit(), Preview.DEFAULT_LIMIT)));
          return new Read(rows.columns(), rows);
        });
    routes.delete(
        "/uploads/{name}",
        "Discard an upload, by its id",
        Routes.None.class,
        Uploads.Upload.class,
        (call, none) -> uploads(call).discard(call.name()));
    routes.post(
        "/load",
        "Load an upload as a dataset; for an admin, also a file of the server",
        Loading.class,
        RunReport.class,
        FileRoutes::load);
  }

  private static RunReport load(Call call, Loading asked) {
    if (asked.upload() != null && asked.file() == null) {
      String name = resolveDatasetName(call, asked.upload(), asked.as());
      return uploads(call).load(asked.order(asked.upload(), name), call.updates());
    } else if (asked.upload() == null && asked.file() != null && asked.as() != null) {
      return new Load(call.freshet(), call.updates())
          .run(asked.order(asked.file(), asked.as()), () -> {});
    }
    throw new UsageException("Cannot read the request: give either upload, or file and as");
  }

  private static String resolveDatasetName(Call call, String upload, @Nullable String as) {
    return as == null ? uploads(call).get(upload).dataset().toString() : as;
  }

  private static FileOptions orNone(@Nullable FileOptions options) {
    return Objects.requireNonNullElse(options, FileOptions.NONE);
  }

  private static Uploads uploads(Call call) {
    return new Uploads(call.freshet());
  }
}
