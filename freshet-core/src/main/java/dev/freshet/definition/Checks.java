package dev.freshet.definition;

import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The rules that definitions must keep, as far as they can be checked without any SQL engine. */
public final class Checks {
  private static final Set<String> RESERVED_FOLDERS =
      Set.of("temp", "system", "memory", "information_schema", "pg_catalog");
  private static final int LONGEST_NAME = 200;

  private Checks() {}

  /** What is wrong with a home's whole set of definitions. */
  public static List<Problem> all(Definitions definitions) {
    List<Problem> problems = eachAlone(definitions);
    Set<String> connections = definitions.connections().keySet();
    for (Dataset dataset : definitions.allDatasets()) {
      String connection = dataset.definition().connection();
      if (connection != null && !connections.contains(connection)) {
        String advice = Names.suggest(connection, connections, "Define it under connections");
        problems.add(
            Problem.of(
                dataset.name(),
                "there is no connection \"" + connection + "\". " + advice,
                "connection"));
      }
    }
    for (String folder : definitions.folders().keySet()) {
      List<String> line = definitions.ancestry(folder);
      FolderDefinition last = definitions.folders().get(line.get(line.size() - 1));
      if (last != null && last.parent() != null && Names.same(last.parent(), folder)) {
        String circle = String.join(" -> ", line) + " -> " + folder;
        problems.add(
            Problem.at("folders", folder, "its parents form a circle: " + circle, "parent"));
      }
    }
    return problems;
  }

  /** What is wrong with each definition, whatever else is defined. */
  static List<Problem> eachAlone(Definitions definitions) {
    List<Problem> problems = new ArrayList<>();
    definitions.connections().forEach((name, connection) -> check(name, connection, problems));
    definitions
        .folders()
        .forEach(
            (name, folder) -> {
              folderFault(name)
                  .ifPresent(fault -> problems.add(Problem.at("folders", name, fault)));
              Optional.ofNullable(folder.parent())
                  .flatMap(Checks::folderFault)
                  .ifPresent(fault -> problems.add(Problem.at("folders", name, fault, "parent")));
            });
    for (Dataset dataset : definitions.allDatasets()) {
      folderFault(dataset.name().folder())
          .or(() -> nameFault(dataset.name().name()))
          .ifPresent(fault -> problems.add(Problem.of(dataset.name(), fault)));
      problems.addAll(DatasetChecks.problems(dataset));
    }
    problems.addAll(ScheduleChecks.problems(definitions));
    return problems;
  }

  private static void check(String name, ConnectionDefinition connection, List<Problem> problems) {
    nameFault(name).ifPresent(fault -> problems.add(Problem.ofConnection(name, fault)));
    if (isMissing(connection.url())) {
      problems.add(
          Problem.ofConnection(name, "it needs a url, like postgresql://localhost/shop", "url"));
    }
    if (connection.connectionLimit() < 1) {
      problems.add(
          Problem.ofConnection(name, "max_connections must be at least 1", "max_connections"));
    }
    String zone = connection.timeZone();
    if (zone != null && !ZoneId.getAvailableZoneIds().contains(zone)) {
      problems.add(
          Problem.ofConnection(
              name,
              "time_zone must be the name of a zone, like UTC or Europe/Berlin",
              "time_zone"));
    }
    for (int i = 0; i < connection.rules().size(); i++) {
      Rule rule = connection.rules().get(i);
      if (isMissing(rule.tables()) || isMissing(rule.cursor())) {
        problems.add(
            Problem.ofConnection(name, "a rule needs both tables and cursor", "rules", "" + i));
      }
    }
  }

  /** Why a folder cannot have this name. */
  public static Optional<String> folderFault(String name) {
    if (name.contains(".")) {
      return Optional.of("a folder's name cannot have a dot. For a subfolder, set its parent");
    }
    if (RESERVED_FOLDERS.contains(Names.key(name))) {
      return Optional.of("SQL reserves the name \"" + name + "\". Give the folder another");
    }
    return nameFault(name);
  }

  static Optional<String> nameFault(String name) {
    if (name.isBlank() || name.length() > LONGEST_NAME) {
      return Optional.of("a name must have from 1 to " + LONGEST_NAME + " characters");
    }
    return name.chars().anyMatch(Character::isISOControl)
        ? Optional.of("a name cannot hold control characters")
        : Optional.empty();
  }

  private static boolean isMissing(@Nullable String required) {
    return required == null || required.isBlank();
  }
}
