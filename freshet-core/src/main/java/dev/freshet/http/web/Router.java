package dev.freshet.http.web;

import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import java.util.function.Consumer;
import java.util.function.Function;

/** Adds pages, and the actions of their forms, to the server. */
record Router(RoutesConfig server, Function<Context, Visit> visits) {
  void get(String path, Consumer<Visit> page) {
    server.get(path, context -> page.accept(visits.apply(context)));
  }

  void post(String path, Consumer<Visit> action) {
    server.post(path, context -> action.accept(visits.apply(context)));
  }
}
