package dev.freshet.http.iceberg;

import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import dev.freshet.UsageException;
import dev.freshet.app.ConnectInfo;
import dev.freshet.app.Tables;
import dev.freshet.http.Call;
import dev.freshet.http.Failure;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.HandlerType;
import io.javalin.http.HttpStatus;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.function.Predicate;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.rest.CatalogHandlers;
import org.apache.iceberg.rest.Endpoint;
import org.apache.iceberg.rest.RESTCatalogProperties.SnapshotMode;
import org.apache.iceberg.rest.RESTResponse;
import org.apache.iceberg.rest.RESTSerializers;
import org.apache.iceberg.rest.responses.ConfigResponse;
import org.apache.iceberg.rest.responses.ErrorResponse;
import org.jspecify.annotations.Nullable;

/** The reading half of Iceberg's REST protocol, on its own handlers. */
public final class CatalogRoutes {
  private static final String ROOT = ConnectInfo.CATALOG_PATH + "/v1";
  private static final String NAMESPACE = ROOT + "/namespaces/{folder}";
  private static final String TABLE = NAMESPACE + "/tables/{name}";
  private static final List<Endpoint> OFFERED =
      List.of(
          Endpoint.V1_LIST_NAMESPACES,
          Endpoint.V1_LOAD_NAMESPACE,
          Endpoint.V1_NAMESPACE_EXISTS,
          Endpoint.V1_LIST_TABLES,
          Endpoint.V1_LOAD_TABLE,
          Endpoint.V1_TABLE_EXISTS);
  private static final ObjectMapper PROTOCOL =
      new ObjectMapper()
          .setVisibility(PropertyAccessor.FIELD, Visibility.ANY)
          .setPropertyNamingStrategy(PropertyNamingStrategies.KEBAB_CASE);

  static {
    RESTSerializers.registerAll(PROTOCOL);
  }

  private CatalogRoutes() {}

  public static void addTo(RoutesConfig routes) {
    routes.get(
        ROOT + "/config",
        context -> send(context, ConfigResponse.builder().withEndpoints(OFFERED).build()));
    routes.get(
        ROOT + "/namespaces",
        context ->
            send(
                context,
                CatalogHandlers.listNamespaces(
                    catalog(context), namespace(context.queryParam("parent")))));
    routes.get(
        NAMESPACE,
        context -> send(context, CatalogHandlers.loadNamespace(catalog(context), folder(context))));
    routes.head(
        NAMESPACE,
        context -> {
          CatalogHandlers.namespaceExists(catalog(context), folder(context));
          context.status(HttpStatus.NO_CONTENT);
        });
    routes.get(
        NAMESPACE + "/tables",
        context -> send(context, CatalogHandlers.listTables(catalog(context), folder(context))));
    routes.get(
        TABLE,
        context ->
            send(
                context,
                CatalogHandlers.loadTable(catalog(context), table(context), SnapshotMode.ALL)));
    routes.head(
        TABLE,
        context -> {
          CatalogHandlers.tableExists(catalog(context), table(context));
          context.status(HttpStatus.NO_CONTENT);
        });
    for (HandlerType change : List.of(HandlerType.POST, HandlerType.DELETE)) {
      routes.addHttpHandler(
          change,
          ROOT + "/*",
          context -> {
            throw ReadOnlyCatalog.readOnly();
          });
    }
    for (Class<? extends Exception> missing :
        List.of(NoSuchNamespaceException.class, NoSuchTableException.class)) {
      routes.exception(
          missing,
          (cause, context) ->
              refuse(
                  context,
                  new Failure(HttpStatus.NOT_FOUND.getCode(), String.valueOf(cause.getMessage())),
                  cause));
    }
  }

  /**
   * In the protocol's shape, where clients tell a missing table from a missing namespace by type.
   */
  public static void refuse(Context context, Failure failure, Exception cause) {
    send(
        context.status(failure.status()),
        ErrorResponse.builder()
            .responseCode(failure.status())
            .withType(cause.getClass().getSimpleName())
            .withMessage(failure.message())
            .build());
  }

  private static ReadOnlyCatalog catalog(Context context) {
    return new ReadOnlyCatalog(new Tables(Call.of(context).freshet()));
  }

  private static Namespace folder(Context context) {
    return namespace(
        resolveName(context, "folder", name -> catalog(context).namespaceExists(namespace(name))));
  }

  private static Namespace namespace(@Nullable String name) {
    if (name != null && name.indexOf(0) >= 0) {
      throw new UsageException("A namespace cannot hold a NUL character");
    }
    return name == null || name.isEmpty() ? Namespace.empty() : Namespace.of(name);
  }

  private static TableIdentifier table(Context context) {
    Namespace folder = folder(context);
    return TableIdentifier.of(
        folder,
        resolveName(
            context,
            "name",
            name -> catalog(context).tableExists(TableIdentifier.of(folder, name))));
  }

  /**
   * Decodes a path parameter. Iceberg's Java client up to 1.11 sends a space as {@code +}, which in
   * a standard URL is a plus sign, so the name is the reading that exists.
   */
  private static String resolveName(Context context, String parameter, Predicate<String> exists) {
    String literal = context.pathParam(parameter);
    int index = List.of(TABLE.split("/", -1)).indexOf("{" + parameter + "}");
    String segment = context.path().split("/+", -1)[index];
    if (!segment.contains("+")) {
      return literal;
    }
    String withSpaces = URLDecoder.decode(segment, StandardCharsets.UTF_8);
    if (!exists.test(withSpaces)) {
      return literal;
    }
    if (exists.test(literal)) {
      throw new UsageException(
          "The path matches both \"%s\" and \"%s\". Use a client that sends %%20 for a space and %%2B for a plus sign"
              .formatted(withSpaces, literal));
    }
    return withSpaces;
  }

  private static void send(Context context, RESTResponse response) {
    JsonNode document = PROTOCOL.valueToTree(response);
    // A view's saved state names its inputs, which the caller may have no grant on.
    for (JsonNode snapshot : document.path("metadata").path("snapshots")) {
      snapshot.withObjectProperty("summary").remove("freshet");
    }
    Call.send(context, document);
  }
}
