package dev.freshet.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The {@code freshet} command, at work on one table in one home. */
record Freshet(Path home, String table) {
  /** What Freshet reported about the dataset, and what the process cost. */
  record Run(
      Measurement measurement,
      String method,
      long rowsRead,
      long deleted,
      long rows,
      double seconds) {}

  static final String FOLDER = "bench";

  /** Lets the launcher build Freshet now, so that no timing includes a build. */
  static void build() throws IOException {
    TimedProcess.run("freshet --help", List.of(launcher(), "--help"));
  }

  Run sync(Database source) throws IOException {
    return sync(source.url().toString());
  }

  Run sync(String url) throws IOException {
    return report(run("sync", "sync", url, "--into", FOLDER, "--tables", table, "--json"));
  }

  void apply(String yaml) throws IOException {
    Path file = Files.writeString(home.resolveSibling(home.getFileName() + ".yaml"), yaml);
    run("apply", "apply", file.toString());
  }

  /** The result as CSV. */
  String query(String sql) throws IOException {
    return run("query", "query", sql, "--format", "csv").output();
  }

  Run load(Path file) throws IOException {
    return report(run("load", "load", file.toString(), "--as", dataset(), "--json"));
  }

  /** Writes all rows to a file. */
  Measurement export(Path file) throws IOException {
    return run("query", "query", "from " + dataset(), "--output", file.toString()).measurement();
  }

  Run update() throws IOException {
    return report(run("update", "update", dataset(), "--json"));
  }

  /** Updates the whole folder in one process. Gives each dataset's part by its full name. */
  Map<String, Run> updateFolder() throws IOException {
    TimedProcess process = run("update " + FOLDER, "update", FOLDER, "--json");
    Map<String, Run> runs = new HashMap<>();
    for (JsonNode dataset : datasets(process)) {
      runs.put(dataset.required("name").asText(), report(process, dataset));
    }
    return runs;
  }

  void rollback() throws IOException {
    run("rollback", "rollback", dataset());
  }

  Run updateInFull() throws IOException {
    return report(run("update --full", "update", dataset(), "--full", "--json"));
  }

  /** Fails unless every stored value equals the source's. */
  Measurement verify() throws IOException {
    return run("verify", "verify", dataset()).measurement();
  }

  void verifyFolder() throws IOException {
    run("verify", "verify", FOLDER);
  }

  private String dataset() {
    return FOLDER + "." + table;
  }

  TimedProcess run(String name, String... arguments) throws IOException {
    List<String> command = new ArrayList<>(List.of(launcher(), "--home", home.toString()));
    command.addAll(List.of(arguments));
    return TimedProcess.run("freshet " + name, command);
  }

  private static Run report(TimedProcess process) throws IOException {
    return report(process, datasets(process).required(0));
  }

  private static JsonNode datasets(TimedProcess process) throws IOException {
    return new ObjectMapper().readTree(process.output()).required("datasets");
  }

  private static Run report(TimedProcess process, JsonNode dataset) {
    return new Run(
        process.measurement(),
        dataset.required("method").asText(),
        dataset.required("rows_read").asLong(),
        dataset.path("deleted").asLong(),
        dataset.required("rows").asLong(),
        dataset.required("seconds").asDouble());
  }

  static String launcher() {
    return System.getProperty("freshet.launcher", "./freshet");
  }
}
