package dev.freshet.http.api;

import static io.javalin.http.HandlerType.GET;
import static io.javalin.http.HandlerType.PATCH;
import static io.javalin.http.HandlerType.POST;
import static io.javalin.http.HandlerType.PUT;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.app.Apply;
import dev.freshet.app.Connections;
import dev.freshet.app.Define;
import dev.freshet.app.Define.Existing;
import dev.freshet.app.Discover;
import dev.freshet.app.Export;
import dev.freshet.app.Folders;
import dev.freshet.app.Redefinition.Mode;
import dev.freshet.app.Redefinition.Outcome;
import dev.freshet.app.Remove;
import dev.freshet.definition.ConnectionDefinition;
import dev.freshet.definition.DatasetDefinition;
import dev.freshet.definition.DefinitionFile;
import dev.freshet.definition.Definitions;
import dev.freshet.definition.FolderDefinition;
import dev.freshet.definition.YamlWriter;
import dev.freshet.http.Call;
import dev.freshet.http.api.Route.Shape;
import java.nio.file.Path;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Definitions, as a whole and one by one. */
final class DefinitionRoutes {
  enum Syntax {
    JSON,
    YAML
  }

  record Exporting(@Nullable Syntax format) {}

  record Applying(boolean dryRun, boolean prune, boolean yes) {}

  record Removing(boolean dryRun, boolean yes) {}

  record Confirmation(boolean yes) {}

  private interface Saving {
    Outcome save(Define define, String name, JsonNode keys, Existing existing);
  }

  private DefinitionRoutes() {}

  static void addTo(Routes routes) {
    routes.raw(
        GET,
        "/definitions",
        "Export definitions, with references in place of passwords",
        Exporting.class,
        null,
        Definitions.class,
        Shape.ONE,
        DefinitionRoutes::export);
    routes.on(
        POST,
        "/definitions",
        "Apply definitions: JSON, or with any other content type YAML",
        Applying.class,
        Definitions.class,
        Outcome.class,
        DefinitionRoutes::apply);
    addKind(routes, "dataset", DatasetDefinition.class, Define::dataset, Remove::dataset);
    routes.list(
        "/folders",
        "List folders and projects",
        Folders.Info.class,
        call -> new Folders(call.freshet()).list());
    routes.get(
        "/folders/{name}",
        "Show a folder or project",
        Folders.Info.class,
        call -> new Folders(call.freshet()).show(call.name()));
    addKind(routes, "folder", FolderDefinition.class, Define::folder, Remove::folder);
    routes.list(
        "/connections",
        "List connections",
        Connections.Info.class,
        call -> new Connections(call.freshet()).list());
    routes.get(
        "/connections/{name}",
        "Show a connection",
        Connections.Info.class,
        call -> new Connections(call.freshet()).show(call.name()));
    addKind(
        routes, "connection", ConnectionDefinition.class, Define::connection, Remove::connection);
    routes.post(
        "/connections/{name}/discover",
        "Test a connection, and list its tables and what changed",
        Discover.Discovery.class,
        call -> new Discover(call.freshet()).run(call.name()));
  }

  private static void addKind(
      Routes routes,
      String kind,
      Class<?> definition,
      Saving saving,
      BiFunction<Remove, String, Outcome> removal) {
    String path = "/" + kind + "s/{name}";
    routes.on(
        PUT,
        path,
        "Create or replace a " + kind + ". Storing an excluded column needs yes",
        Confirmation.class,
        definition,
        Outcome.class,
        (call, confirmation) ->
            saving.save(
                new Define(call.freshet().withConfirmation(confirmation.yes())),
                call.name(),
                call.json(),
                Existing.REPLACE));
    routes.on(
        PATCH,
        path,
        "Change the given keys of a " + kind + ". Null removes a key",
        Confirmation.class,
        definition,
        Outcome.class,
        (call, confirmation) ->
            saving.save(
                new Define(call.freshet().withConfirmation(confirmation.yes())),
                call.name(),
                call.json(),
                Existing.AMEND));
    routes.delete(
        path,
        "Remove a " + kind + ". Stored data goes only with yes",
        Removing.class,
        Outcome.class,
        (call, asked) ->
            removal.apply(
                new Remove(call.freshet(), Mode.of(asked.dryRun(), asked.yes()), () -> {}),
                call.name()));
  }

  private static void export(Call call, Exporting asked) {
    Definitions definitions = new Export(call.freshet()).run();
    if (asked.format() == Syntax.YAML) {
      call.context()
          .contentType("application/yaml; charset=utf-8")
          .result(YamlWriter.write(definitions).getBytes(UTF_8));
    } else {
      Call.send(call.context(), definitions);
    }
  }

  private static Outcome apply(Call call, Applying asked) {
    DefinitionFile file =
        call.context().isJson()
            ? DefinitionFile.of(call.json())
            : DefinitionFile.parse(Path.of("definitions"), call.text());
    return new Apply(call.freshet())
        .run(file, asked.prune(), Mode.of(asked.dryRun(), asked.yes()), () -> {});
  }
}
