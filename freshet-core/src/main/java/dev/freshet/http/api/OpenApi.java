package dev.freshet.http.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.definition.Json;
import dev.freshet.definition.Names;
import dev.freshet.definition.Records;
import dev.freshet.http.Answer;
import dev.freshet.http.Failure;
import dev.freshet.http.api.Route.Shape;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The OpenAPI document of some routes. */
final class OpenApi {
  private static final String JSON = "application/json";
  private static final Pattern PATH_PARAMETER = Pattern.compile("\\{(\\w+)}");

  private final Schemas schemas = new Schemas();

  private OpenApi() {}

  static JsonNode of(List<Route> routes) {
    OpenApi api = new OpenApi();
    ObjectNode document = Json.MAPPER.createObjectNode().put("openapi", "3.1.0");
    document.putObject("info").put("title", "Freshet").put("version", "1");
    document.putArray("security").addObject().putArray("token");
    ObjectNode paths = document.putObject("paths");
    for (Route route : routes) {
      api.describe(
          route,
          paths
              .withObjectProperty(Api.PATH + route.path())
              .putObject(Names.key(route.method().name())));
    }
    ObjectNode components = document.putObject("components");
    components
        .putObject("securitySchemes")
        .putObject("token")
        .put("type", "http")
        .put("scheme", "bearer");
    components.set("schemas", api.schemas.collect());
    return document;
  }

  private void describe(Route route, ObjectNode operation) {
    operation
        .put(
            "operationId",
            Names.key(route.method().name())
                + route.path().replaceAll("\\W+", "_").replaceFirst("_$", ""))
        .put("summary", route.summary());
    operation.putArray("tags").add(route.group());
    ArrayNode parameters = operation.putArray("parameters");
    PATH_PARAMETER
        .matcher(route.path())
        .results()
        .map(found -> found.group(1))
        .forEach(
            name ->
                parameter(
                    parameters, name, "path", true, name.equals("id") ? long.class : String.class));
    query(parameters, route.parameters());
    if (route.shape() == Shape.PAGED) {
      query(parameters, Routes.Paging.class);
    }
    if (route.body() != null) {
      body(operation.putObject("requestBody").putObject("content"), route.body());
    }
    ObjectNode responses = operation.putObject("responses");
    answer(responses.putObject("2XX").put("description", "Done").putObject("content"), route);
    responses
        .putObject("default")
        .put("description", "The cause, and the way out")
        .putObject("content")
        .putObject(JSON)
        .set("schema", schemas.of(Failure.Document.class));
  }

  private void query(ArrayNode parameters, Class<? extends Record> type) {
    for (RecordComponent component : type.getRecordComponents()) {
      parameter(
          parameters,
          Records.key(component),
          "query",
          Records.isRequired(component),
          component.getGenericType());
    }
  }

  private void parameter(
      ArrayNode parameters, String name, String place, boolean required, Type type) {
    parameters
        .addObject()
        .put("name", name)
        .put("in", place)
        .put("required", required)
        .set("schema", schemas.of(type));
  }

  private void body(ObjectNode content, Class<?> type) {
    if (type == byte[].class) {
      content.putObject("application/octet-stream");
      content
          .putObject("multipart/form-data")
          .putObject("schema")
          .put("type", "object")
          .putObject("properties")
          .putObject("file")
          .put("type", "string")
          .put("format", "binary");
    } else {
      content.putObject(JSON).set("schema", schemas.of(type));
    }
  }

  private void answer(ObjectNode content, Route route) {
    ObjectNode item = schemas.of(route.output());
    switch (route.shape()) {
      case ONE -> content.putObject(JSON).set("schema", item);
      case LIST, PAGED ->
          content.putObject(JSON).putObject("schema").put("type", "array").set("items", item);
      case EVENTS -> content.putObject("text/event-stream").set("schema", item);
      case ROWS -> {
        Stream.of(Answer.Format.values()).forEach(format -> content.putObject(format.mediaType()));
        content.putObject(JSON).set("schema", item);
      }
    }
  }
}
