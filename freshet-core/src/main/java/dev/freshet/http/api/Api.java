package dev.freshet.http.api;

import com.fasterxml.jackson.databind.JsonNode;
import io.javalin.config.RoutesConfig;

/** All routes of the REST API. */
public final class Api {
  public static final String PATH = "/api/v1";
  public static final String DOCUMENT = "/openapi.json";

  private Api() {}

  public static void addTo(RoutesConfig server) {
    Routes routes = new Routes(server);
    DatasetRoutes.addTo(routes.group("Datasets"));
    RunRoutes.addTo(routes.group("Runs"));
    DefinitionRoutes.addTo(routes.group("Definitions"));
    FileRoutes.addTo(routes.group("Files"));
    ProjectRoutes.addTo(routes.group("Projects"));
    AccessRoutes.addTo(routes.group("Access"));
    HomeRoutes.addTo(routes.group("Home"));
    routes
        .group("Home")
        .get(DOCUMENT, "This document", JsonNode.class, call -> OpenApi.of(routes.all()));
  }
}
