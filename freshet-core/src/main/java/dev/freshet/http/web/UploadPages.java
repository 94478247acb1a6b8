package dev.freshet.http.web;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.FreshetException;
import dev.freshet.UsageException;
import dev.freshet.app.Datasets;
import dev.freshet.app.Folders;
import dev.freshet.app.Load;
import dev.freshet.app.Uploads;
import dev.freshet.definition.DatasetDefinition;
import dev.freshet.definition.DatasetName;
import dev.freshet.definition.FileOptions;
import dev.freshet.definition.Json;
import dev.freshet.definition.Names;
import dev.freshet.definition.TypeOverride;
import dev.freshet.http.Inputs;
import gg.jte.models.runtime.JteModel;
import io.javalin.http.HttpStatus;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Uploading a file, correcting how it is read, and loading it. */
public final class UploadPages {
  /** The types that a column is offered, besides the one that was guessed. */
  public static final List<String> TYPES =
      List.of(
          "text",
          "long",
          "decimal(18,2)",
          "double",
          "boolean",
          "date",
          "timestamp",
          "timestamptz",
          "time");

  private static final int PREVIEW_ROWS = 30;

  /** Names no dataset, so a preview inherits no settings. */
  private static final String NEW_DATASET = "";

  private UploadPages() {}

  static void addTo(Router routes) {
    routes.post(
        "/uploads",
        visit ->
            visit.go(
                To.of(
                    "/uploads/" + visit.call().upload(null).id(),
                    "as",
                    visit.optional("as"),
                    "folder",
                    visit.optional("folder"),
                    "append",
                    visit.optional("append"))));
    routes.get("/uploads/{name}", UploadPages::correct);
    routes.post(
        "/uploads/{name}/preview",
        visit ->
            visit.fragment(
                preview(
                    visit,
                    readOrder(
                        visit,
                        visit.checked("reload") ? EditorPages.datasetName(visit) : NEW_DATASET))));
    routes.post(
        "/uploads/{name}/load",
        visit -> {
          String name = EditorPages.datasetName(visit);
          if (!visit.checked("reload")
              && new Datasets(visit.freshet()).names(null).contains(DatasetName.parse(name))) {
            throw new UsageException(
                "There is a dataset "
                    + name
                    + " already. Choose another name, or use Reload on its page");
          }
          Load.Order order = readOrder(visit, name);
          try {
            visit.finish(To.dataset(name), uploads(visit).load(order, visit.call().updates()));
          } catch (FreshetException e) {
            String message = FreshetException.describe(e);
            if (order.force() || !visit.isPartial() || !RunPages.requiresForce(message)) {
              throw e;
            }
            visit.requestConfirmation("force", HttpStatus.UNPROCESSABLE_CONTENT.getCode(), message);
          }
        });
    routes.post(
        "/uploads/{name}/discard",
        visit ->
            visit.go("/add", "Discarded " + uploads(visit).discard(visit.name()).file() + "."));
  }

  private static void correct(Visit visit) {
    Uploads.Upload upload = uploads(visit).get(visit.name());
    String reloaded = visit.optional("as");
    Datasets.Info old = reloaded == null ? null : new Datasets(visit.freshet()).show(reloaded);
    DatasetDefinition definition = old == null ? DatasetDefinition.none() : old.definition();
    DatasetName name =
        old != null
            ? old.name()
            : new DatasetName(
                Objects.requireNonNullElse(visit.optional("folder"), upload.dataset().folder()),
                upload.dataset().name());
    boolean isWorkbook = Names.key(upload.file()).matches(".*\\.xls[xm]");
    ObjectNode shownOptions = Json.MAPPER.valueToTree(definition.fileOptions());
    shownOptions.remove(isWorkbook ? List.of("delimiter", "encoding") : List.of("sheet"));
    Load.Order order =
        new Load.Order(
            upload.id(),
            old == null ? NEW_DATASET : name.toString(),
            Json.MAPPER.convertValue(shownOptions, FileOptions.class),
            definition.types(),
            true,
            null,
            visit.checked("append"),
            false);
    visit.page(
        Section.CATALOG,
        upload.file(),
        Visit.HTML.catalogUpload(
            upload,
            name,
            old != null,
            order.append(),
            isWorkbook,
            order.options(),
            new Folders(visit.freshet()).list(),
            Attempt.of(() -> preview(visit, order))));
  }

  private static JteModel preview(Visit visit, Load.Order order) {
    return Visit.HTML.catalogGuesses(
        visit.call().bounded(() -> uploads(visit).preview(order, PREVIEW_ROWS)), order.types());
  }

  /** The form as both the preview and the load read it. A blank option is cleared. */
  private static Load.Order readOrder(Visit visit, String name) {
    ObjectNode options = visit.keys(FileOptions.KEYS.toArray(String[]::new)).removeNulls();
    if (visit.checked("reload")) {
      // The form has no field for rename.
      options.set(
          "rename",
          Json.MAPPER.valueToTree(new Datasets(visit.freshet()).show(name).definition().rename()));
    }
    Long sample = visit.number("sample");
    return new Load.Order(
        visit.name(),
        name,
        Inputs.bind(options, FileOptions.class),
        types(visit),
        true,
        sample == null ? null : sample.intValue(),
        visit.checked("append"),
        visit.checked("force"));
  }

  private static Map<String, TypeOverride> types(Visit visit) {
    Map<String, TypeOverride> types = new LinkedHashMap<>();
    visit
        .pairs("column", "type")
        .forEach(
            (column, type) -> {
              if (!type.isEmpty()) {
                types.put(column, TypeOverride.parse(type));
              }
            });
    return types;
  }

  private static Uploads uploads(Visit visit) {
    return new Uploads(visit.freshet());
  }
}
