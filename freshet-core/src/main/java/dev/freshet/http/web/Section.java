package dev.freshet.http.web;

import dev.freshet.registry.Right;
import dev.freshet.registry.User;
import java.util.List;
import java.util.stream.Stream;

/** An entry of the navigation. */
public enum Section {
  OVERVIEW("Overview", "/"),
  CATALOG("Catalog", "/catalog"),
  PROJECTS("Projects", "/projects"),
  DISCOVER("Discover", "/discover"),
  SQL("SQL", "/sql"),
  CONNECTIONS("Connections", "/connections"),
  SCHEDULES("Schedules", "/schedules"),
  RUNS("Runs", "/runs"),
  ACCESS("Users", "/users"),
  NONE("", "");

  private final String label;
  private final String path;

  Section(String label, String path) {
    this.label = label;
    this.path = path;
  }

  public String label() {
    return label;
  }

  public String path() {
    return path;
  }

  /** Those that can hold anything for this user. */
  public static List<Section> shownTo(User user) {
    return Stream.of(values())
        .filter(
            section ->
                section != NONE
                    && (section != ACCESS || user.isAdmin())
                    && (section != CONNECTIONS || user.role().allows(Right.USE)))
        .toList();
  }
}
