package dev.freshet.definition;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.networknt.schema.InputFormat;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.freshet.UsageException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The schema, the reference page and the docs' examples all answer to the records. */
class DefinitionSchemaTest {
  private static final Path DOCS = Path.of("..", "docs");
  private static final Schema SCHEMA =
      SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_7)
          .getSchema(DefinitionSchema.generate().toString());

  @Test
  void theSchemaInTheDocsIsTheRecords() throws IOException {
    assertThat(Json.MAPPER.readTree(DOCS.resolve("freshet.schema.json").toFile()))
        .withFailMessage("It is out of date. Run: ./freshet schema > docs/freshet.schema.json")
        .isEqualTo(DefinitionSchema.generate());
  }

  @ParameterizedTest
  @CsvSource({
    "definitions.md, ## Connections, dev.freshet.definition.ConnectionDefinition",
    "definitions.md, ## Folders, dev.freshet.definition.FolderDefinition",
    "definitions.md, ## Datasets, dev.freshet.definition.DatasetDefinition",
    "definitions.md, ### `incremental`, dev.freshet.definition.Incremental",
    "schedules.md, ## Schedules, dev.freshet.definition.Schedule",
    "files.md, ## Options, dev.freshet.definition.FileOptions"
  })
  void aSectionsTablesHaveExactlyItsRecordsKeys(String page, String heading, Class<?> type)
      throws IOException {
    String section =
        StringUtils.substringBefore(
            StringUtils.substringAfter(Files.readString(DOCS.resolve(page)), "\n" + heading + "\n"),
            "\n#");
    Stream<String> documented =
        groups("(?m)^\\| (`[^|]*)\\|", section).flatMap(cell -> groups("`(\\w+)`", cell));
    assertThat(documented)
        .hasSameElementsAs(Stream.of(type.getRecordComponents()).map(Records::key).toList());
  }

  @Test
  void everyExampleInTheDocsPassesTheSchemaAndTheReader() throws IOException {
    List<String> examples = new ArrayList<>();
    List<File> pages =
        new ArrayList<>(FileUtils.listFiles(DOCS.toFile(), new String[] {"md"}, true));
    pages.add(DOCS.resolveSibling("README.md").toFile());
    for (File page : pages) {
      groups("(?s)```yaml\n(.*?)```", Files.readString(page.toPath())).forEach(examples::add);
    }
    assertThat(examples).hasSizeGreaterThan(20).allSatisfy(DefinitionSchemaTest::assertAccepted);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "connections: {c: {url: a.db, password: 123, max_connections: '2'}}",
        "folders: {a: , b: {consistent: 'Yes', parent: null, schedules: {name: x, every: 1h}}}",
        "datasets: {a.b: {connection: c, table: 2024, key: id, policy: FULL, exclude: null}}",
        "datasets: {a.b: {connection: c, table: t, incremental: {cursor: id, lookback: 5}}}",
        "datasets: {a.b: {from: a.c, steps: {drop: tax}}}",
        "datasets: {a.b: {from: a.c, steps: [dedupe, {dedupe: id}, {dedupe: true}, {unpivot:"
            + " [a]}]}}",
        "datasets: {a.b: {from: a.c, steps: [{join: {with: a.d, on: id, how: left}}]}}",
        "datasets: {a.b: {from: a.c, steps: [{join: {dataset: a.d, on: {id: a_id}}}]}}",
        "datasets: {a.b: {from: a.c, steps: [{split: {column: a, by: ',', into: [b, c]}}]}}",
        "datasets: {a.b: {from: a.c, steps: [{group: {by: a, n: count(*)}}, {fill: {n: 0}}]}}",
        "datasets: {a.b: {from: a.c, steps: [{replace: {a: {x: null, X: 1}}}, {union: a.d}]}}",
        "datasets: {a.b: {from: a.c, steps: {replace: {a: {uk: GB, UK: GB}}}}}",
        "notify: {events: failed, webhook: '${env:HOOK}'}"
      })
  void theReadersShortFormsPass(String yaml) {
    assertAccepted(yaml);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "dataset: {}",
        "connections: {c: {user: me}}",
        "folders: {a: {consistent: perhaps}}",
        "datasets: {a.b: {connection: c, tabel: t}}",
        "datasets: {a.b: {connection: c, table: [t]}}",
        "datasets: {a.b: {connection: c, table: t, policy: sometimes}}",
        "datasets: {a.b: {connection: c, table: t, retries: many}}",
        "datasets: {a.b: {from: a.c, steps: [{sort: a}]}}",
        "datasets: {a.b: {from: a.c, steps: [{drop: a, select: b}]}}",
        "datasets: {a.b: {from: a.c, steps: [{pivot: {on: a, usng: sum(b)}}]}}"
      })
  void aMistakeFailsBoth(String yaml) {
    assertThat(SCHEMA.validate(yaml, InputFormat.YAML)).isNotEmpty();
    assertThatThrownBy(() -> DefinitionFile.parse(Path.of("f.yaml"), yaml))
        .isInstanceOf(UsageException.class);
  }

  private static void assertAccepted(String yaml) {
    assertThat(SCHEMA.validate(yaml, InputFormat.YAML)).isEmpty();
    assertThatCode(() -> DefinitionFile.parse(Path.of("f.yaml"), yaml)).doesNotThrowAnyException();
  }

  private static Stream<String> groups(String pattern, String text) {
    return Pattern.compile(pattern).matcher(text).results().map(match -> match.group(1));
  }
}
