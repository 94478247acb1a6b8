package dev.freshet.http.api;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.UsageException;
import dev.freshet.definition.Json;
import dev.freshet.http.Call;
import dev.freshet.http.Inputs;
import dev.freshet.http.Urls;
import dev.freshet.http.api.Route.Shape;
import io.javalin.config.RoutesConfig;
import io.javalin.http.HandlerType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Adds routes to the server, and keeps what the OpenAPI document says of each. */
final class Routes {
  /** No parameters. */
  record None() {}

  /** Which part of a list to send. All of it by default. */
  record Paging(@Nullable Integer limit, @Nullable Integer offset) {}

  private final RoutesConfig server;
  private final List<Route> all;
  private final String group;

  Routes(RoutesConfig server) {
    this(server, new ArrayList<>(), "");
  }

  private Routes(RoutesConfig server, List<Route> all, String group) {
    this.server = server;
    this.all = all;
    this.group = group;
  }

  Routes group(String name) {
    return new Routes(server, all, name);
  }

  List<Route> all() {
    return all;
  }

  <O> void get(String path, String summary, Class<O> output, Function<Call, O> work) {
    get(path, summary, None.class, output, (call, none) -> work.apply(call));
  }

  <P extends Record, O> void get(
      String path,
      String summary,
      Class<P> parameters,
      Class<O> output,
      BiFunction<Call, P, O> work) {
    on(HandlerType.GET, path, summary, parameters, null, output, work);
  }

  <O> void list(String path, String summary, Class<O> item, Function<Call, List<O>> work) {
    list(path, summary, None.class, item, (call, none) -> work.apply(call));
  }

  <P extends Record, O> void list(
      String path,
      String summary,
      Class<P> parameters,
      Class<O> item,
      BiFunction<Call, P, List<O>> work) {
    add(
        new Route(HandlerType.GET, path, group, summary, parameters, null, item, Shape.PAGED),
        call -> {
          ObjectNode given = query(call);
          Paging paging = Inputs.bind(given.deepCopy().retain("limit", "offset"), Paging.class);
          List<O> items =
              work.apply(call, Inputs.bind(given.without(List.of("limit", "offset")), parameters));
          Call.send(call.context(), page(call, items, paging));
        });
  }

  /**
   * The newest entries of a log, where {@code before} is the id of the last one of the page before.
   */
  record Latest(@Nullable Integer limit, @Nullable Long before) {
    private static final int MOST = 1_000;

    int size() {
      return Math.min(MOST, Objects.requireNonNullElse(limit, 20));
    }
  }

  <O> void log(
      String path,
      String summary,
      Class<O> item,
      ToLongFunction<O> id,
      BiFunction<Call, Latest, List<O>> work) {
    add(
        new Route(HandlerType.GET, path, group, summary, Latest.class, null, item, Shape.LIST),
        call -> {
          Latest latest = Inputs.bind(query(call), Latest.class);
          List<O> items = work.apply(call, latest);
          if (items.size() == latest.size()) {
            linkNext(call, "before", id.applyAsLong(items.get(items.size() - 1)));
          }
          Call.send(call.context(), items);
        });
  }

  <O> void post(String path, String summary, Class<O> output, Function<Call, O> work) {
    on(HandlerType.POST, path, summary, None.class, null, output, (call, none) -> work.apply(call));
  }

  <B extends Record, O> void post(
      String path, String summary, Class<B> body, Class<O> output, BiFunction<Call, B, O> work) {
    on(
        HandlerType.POST,
        path,
        summary,
        None.class,
        body,
        output,
        (call, none) -> work.apply(call, Inputs.bind(call.json(), body)));
  }

  <P extends Record, O> void delete(
      String path,
      String summary,
      Class<P> parameters,
      Class<O> output,
      BiFunction<Call, P, O> work) {
    on(HandlerType.DELETE, path, summary, parameters, null, output, work);
  }

  /** For work that reads the body itself. */
  <P extends Record, O> void on(
      HandlerType method,
      String path,
      String summary,
      Class<P> parameters,
      @Nullable Class<?> body,
      Class<O> output,
      BiFunction<Call, P, O> work) {
    raw(
        method,
        path,
        summary,
        parameters,
        body,
        output,
        Shape.ONE,
        (call, given) ->
            Call.send(call.context(), Objects.requireNonNull(work.apply(call, given))));
  }

  /** For work that writes the answer itself too. */
  <P extends Record> void raw(
      HandlerType method,
      String path,
      String summary,
      Class<P> parameters,
      @Nullable Class<?> body,
      Class<?> output,
      Shape shape,
      BiConsumer<Call, P> work) {
    add(
        new Route(method, path, group, summary, parameters, body, output, shape),
        call -> work.accept(call, Inputs.bind(query(call), parameters)));
  }

  private void add(Route route, Consumer<Call> work) {
    all.add(route);
    server.addHttpHandler(
        route.method(), Api.PATH + route.path(), context -> work.accept(Call.of(context)));
  }

  private static ObjectNode query(Call call) {
    ObjectNode fields = Json.MAPPER.createObjectNode();
    call.context()
        .queryParamMap()
        .forEach(
            (key, values) ->
                fields.set(
                    key, Json.MAPPER.valueToTree(values.size() == 1 ? values.get(0) : values)));
    return fields;
  }

  private static <O> List<O> page(Call call, List<O> items, Paging paging) {
    int offset = Objects.requireNonNullElse(paging.offset(), 0);
    int limit = Objects.requireNonNullElse(paging.limit(), Integer.MAX_VALUE);
    if (offset < 0 || limit < 1) {
      throw new UsageException(
          "Cannot read the request: limit must be at least 1, and offset at least 0");
    }
    call.context().header("X-Total-Count", Integer.toString(items.size()));
    if ((long) offset + limit < items.size()) {
      linkNext(call, "offset", (long) offset + limit);
    }
    return items.stream().skip(offset).limit(limit).toList();
  }

  private static void linkNext(Call call, String key, long value) {
    Map<String, List<String>> query = new LinkedHashMap<>(call.context().queryParamMap());
    query.put(key, List.of(Long.toString(value)));
    call.context()
        .header("Link", "<" + Urls.with(call.context().path(), query) + ">; rel=\"next\"");
  }
}
