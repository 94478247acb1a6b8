package dev.freshet.registry;

import dev.freshet.definition.Chart;
import dev.freshet.definition.Json;
import dev.freshet.definition.Names;
import java.util.List;
import java.util.Set;

/** Projects' charts, by name. They go with their project. */
public final class SavedCharts {
  public record Saved(String name, Chart chart) {}

  private final Database database;

  SavedCharts(Database database) {
    this.database = database;
  }

  public List<Saved> in(String project) {
    return database.query(
        "select body from charts where project = ? order by name",
        row -> Json.read(row.getString(1), Saved.class),
        Names.key(project));
  }

  public void save(String project, Saved chart) {
    database.execute(
        "replace into charts values (?, ?, ?)",
        Names.key(project),
        Names.key(chart.name()),
        Json.write(chart));
  }

  public void remove(String project, String name) {
    database.execute(
        "delete from charts where project = ? and name = ?", Names.key(project), Names.key(name));
  }

  void retain(Set<String> projects) {
    database.execute(
        "delete from charts where project not in (select value from json_each(?))",
        Json.write(projects.stream().map(Names::key).toList()));
  }
}
