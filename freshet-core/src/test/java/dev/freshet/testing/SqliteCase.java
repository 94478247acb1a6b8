package dev.freshet.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** For rules that hold whatever the source: a new home, and a SQLite file as connection "db". */
public abstract class SqliteCase {
  protected Cli cli;
  protected SqliteFile db;

  @BeforeEach
  protected final void connect(@TempDir Path directory) {
    cli = new Cli(directory);
    db = new SqliteFile(directory.resolve("source.db"));
    cli.apply("connections: {db: {url: source.db}}");
  }

  protected final void define(String datasets) {
    cli.apply("datasets:\n" + datasets.indent(2), "--yes");
  }

  /** The report of the first dataset of an update that must succeed. */
  protected final JsonNode update(String... arguments) {
    return cli.json(command(arguments)).at("/datasets/0");
  }

  /** The message of the first dataset of an update that must fail. */
  protected final String failure(String... arguments) {
    List<String> command = new ArrayList<>(List.of(command(arguments)));
    command.add("--json");
    JsonNode run = cli.run(command.toArray(String[]::new)).expect(1).json();
    assertThat(run.get("state").asText()).isEqualTo("failed");
    return run.at("/datasets/0/message").asText();
  }

  /** A query's rows as lines of CSV. */
  protected final List<String> rows(String sql) {
    return cli.ok("query", sql, "--format", "csv").out().lines().skip(1).toList();
  }

  /** A report as {@code strategy read/inserted/updated/deleted}, or {@code full read}. */
  protected static String summary(JsonNode report) {
    return report.get("method").asText().equals("full")
        ? "full " + report.get("rows_read")
        : "%s %s/%s/%s/%s"
            .formatted(
                report.get("strategy").asText(),
                report.get("rows_read"),
                report.get("inserted"),
                report.get("updated"),
                report.get("deleted"));
  }

  /** Each dataset of a run as {@code name state}, in order of name. */
  protected static List<String> states(JsonNode run) {
    List<String> states = new ArrayList<>();
    run.get("datasets")
        .forEach(
            report -> states.add(report.get("name").asText() + " " + report.get("state").asText()));
    return states.stream().sorted().toList();
  }

  protected static JsonNode report(JsonNode run, String name) {
    return run.get("datasets")
        .valueStream()
        .filter(report -> report.get("name").asText().equals(name))
        .findFirst()
        .orElseThrow();
  }

  private static String[] command(String... arguments) {
    List<String> command = new ArrayList<>(List.of("update"));
    command.addAll(List.of(arguments));
    return command.toArray(String[]::new);
  }
}
