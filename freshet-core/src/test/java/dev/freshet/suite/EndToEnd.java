package dev.freshet.suite;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.freshet.definition.Json;
import dev.freshet.testing.Cli;
import dev.freshet.testing.Spawned;
import dev.freshet.testing.TestDatabase;
import dev.freshet.testing.Vendor;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/**
 * A test through the command line, with a new home whose connection {@code shop} leads to a new
 * database. Datasets are in the folder {@code sales}, and are named here without it.
 */
abstract class EndToEnd {
  private static final Pattern PADDING = Pattern.compile("(?<=\\d)(?:\\.0+|(\\.\\d*[1-9])0+)\\b");

  @TempDir Path directory;
  Vendor vendor;
  TestDatabase source;
  Cli cli;

  @BeforeEach
  final void connect() {
    source = vendor.create(directory);
    cli = new Cli(directory);
    cli.apply("connections: {shop: {%s}}".formatted(source.settings()));
  }

  @AfterEach
  final void disconnect() {
    if (source != null) {
      source.close();
    }
  }

  /** Defines a dataset by its settings, each as {@code key: value} in YAML. */
  final void define(String name, String... settings) {
    cli.apply(
        "datasets: {%s: {connection: shop, %s}}"
            .formatted(text("sales." + name), String.join(", ", settings)),
        "--yes");
  }

  /** Defines the view {@code sales.NAME}. */
  final void defineView(String name, String sql) {
    cli.apply("datasets: {sales.%s: {view: %s}}".formatted(name, text(sql)));
  }

  /** Defines a dataset and updates it. */
  final JsonNode load(String name, String... settings) {
    define(name, settings);
    return update(name);
  }

  /** Any text as a YAML value. */
  static String text(String value) {
    return TextNode.valueOf(value).toString();
  }

  static String query(String sql) {
    return "query: " + text(sql);
  }

  /** Runs an update that must succeed, and returns the dataset's report. */
  final JsonNode update(String name, String... options) {
    return runUpdate(name, options).expect(0).json().at("/datasets/0");
  }

  /** Runs an update that must fail, and returns its message. */
  final String refusal(String name, String... options) {
    JsonNode run = runUpdate(name, options).expect(1).json();
    assertThat(run.get("state").asText()).isEqualTo("failed");
    String message = run.at("/datasets/0/message").asText();
    assertThat(message).doesNotContain("\n", "Exception", "--debug");
    return message;
  }

  private Cli.Result runUpdate(String name, String... options) {
    return cli.run(
        Stream.concat(Stream.of("update", "sales." + name, "--json"), Stream.of(options))
            .toArray(String[]::new));
  }

  /** Starts a command as a process of its own, on a machine in the given time zone. */
  final Spawned spawn(String zone, String... arguments) {
    return Spawned.start(directory, cli.home(), zone, arguments);
  }

  /** A report in short: {@code full}, or like {@code cursor +3 ~2 -1}. */
  static String summary(JsonNode report) {
    return report.get("method").asText().equals("full")
        ? "full"
        : "%s +%s ~%s -%s"
            .formatted(
                report.get("strategy").asText(),
                report.get("inserted"),
                report.get("updated"),
                report.get("deleted"));
  }

  /** A dataset's rows in the form of {@link TestDatabase#rows}, in no order. */
  final List<String> copy(String name) {
    return select("select * from sales.\"" + name.replace("\"", "\"\"") + "\"");
  }

  /** The rows of a query over datasets, with each number as it was printed. */
  final List<String> select(String sql) {
    List<String> rows = new ArrayList<>();
    List<String> values = new ArrayList<>();
    try (JsonParser json =
        Json.MAPPER.createParser(cli.ok("query", sql, "--format", "json").out())) {
      for (JsonToken token = json.nextToken(); token != null; token = json.nextToken()) {
        if (token.isScalarValue()) {
          values.add(token == JsonToken.VALUE_NULL ? null : json.getText());
        } else if (token == JsonToken.END_OBJECT) {
          rows.add(TestDatabase.line(values));
          values.clear();
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return rows;
  }

  /** The {@code name} or the {@code type} of each of a dataset's columns. */
  final List<String> columns(String name, String property) {
    return cli.json("show", "sales." + name).get("columns").findValuesAsText(property);
  }

  /** Compares a dataset with what the source's own driver reads. */
  final void assertCopyEquals(String name, String sourceQuery) {
    assertThat(comparable(copy(name))).as(name).isEqualTo(comparable(source.rows(sourceQuery)));
  }

  /** Sorted, and without the zeros that only some databases pad a fraction with. */
  static List<String> comparable(List<String> rows) {
    return rows.stream().map(row -> PADDING.matcher(row).replaceAll("$1")).sorted().toList();
  }
}
