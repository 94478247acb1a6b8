package dev.freshet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.testing.Cli;
import dev.freshet.testing.TestDatabase;
import dev.freshet.testing.Vendor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Follows each guide: SQL blocks run on the source, YAML blocks are applied, and each command in a
 * console block must print what the guide shows. A CSV block is the file that it names, and each
 * line of a crontab must succeed.
 */
class GuidesTest {
  private static final Pattern BLOCK = Pattern.compile("(?s)```(\\w[\\w. -]*)\n(.*?)```");
  private static final Pattern COMMAND =
      Pattern.compile("(?ms)^\\$ freshet (.*?)\n(.*?)(?=^\\$ |\\z)");
  private static final Pattern WORD = Pattern.compile("\"([^\"]*)\"|\\S+");

  @ParameterizedTest
  @CsvSource({
    "guides/recent-days.md, MARIADB",
    "guides/checkpoints.md, SQLITE",
    "guides/query-tables.md, POSTGRES",
    "guides/folders.md, SQLITE",
    "guides/projects.md, SQLITE",
    "guides/mirror.md, SQLITE",
    "guides/strategy.md, SQLITE",
    "guides/files.md, SQLITE",
    "guides/schedules.md, SQLITE",
    "guides/team.md, SQLITE",
    "guides/other-tools.md, SQLITE",
    "views.md, SQLITE",
    "search.md, SQLITE",
    "steps.md, SQLITE",
    "verify-and-undo.md, SQLITE"
  })
  void aGuideDoesWhatItShows(String page, Vendor vendor, @TempDir Path directory)
      throws IOException {
    Cli cli = new Cli(directory);
    int commands = 0;
    try (TestDatabase source = vendor.create(directory)) {
      for (MatchResult block : all(BLOCK, Files.readString(Path.of("..", "docs", page)))) {
        String text = block.group(2);
        String[] kind = block.group(1).split(" ", 2);
        switch (kind[0]) {
          case "csv" -> Files.writeString(directory.resolve(kind[1]), text);
          case "crontab" ->
              text.lines()
                  .forEach(line -> cli.ok(words(line.split(" freshet ", 2)[1], directory, source)));
          case "sql" -> source.execute(text.split(";\n"));
          case "yaml" ->
              cli.apply(
                  text.replaceAll(
                      "\\{url: .*}", Matcher.quoteReplacement("{" + source.settings() + "}")));
          default -> {
            for (MatchResult command : all(COMMAND, text)) {
              Cli.Result result = cli.run(words(command.group(1), directory, source));
              String printed = result.out() + (result.exitCode() == 0 ? "" : result.err());
              assertThat(
                      steady(
                          printed.replace(cli.home().toRealPath().toString(), "/home/me/.freshet")))
                  .as("freshet %s%n%s", command.group(1), result.err())
                  .isEqualTo(steady(command.group(2)));
              commands++;
            }
          }
        }
      }
    }
    assertThat(commands).isPositive();
  }

  private static String[] words(String command, Path directory, TestDatabase source) {
    return all(WORD, command).stream()
        .map(word -> word.group(1) == null ? word.group() : word.group(1))
        .map(
            word ->
                word.matches("\\S+\\.(csv|xlsx|zip)") ? directory.resolve(word).toString() : word)
        .map(word -> word.endsWith(".db") ? source.url() : word)
        .toArray(String[]::new);
  }

  private static List<MatchResult> all(Pattern pattern, String text) {
    return pattern.matcher(text).results().toList();
  }

  /** Without what differs each time: durations, moments, keys and tokens. */
  private static String steady(String output) {
    return output
        .replaceAll("(?m)(key=|^freshet_)\\S+$", "$1")
        .replaceAll("(?m) +[\\d.]+ s$| +time$| +-+$|\"seconds\":[\\d.]+", "")
        .replaceAll(
            "(?m)\\d{4}-\\d\\d-\\d\\d \\d\\d:\\d\\d:\\d\\d|^(Location|Last update): .*", "");
  }
}
