package dev.freshet.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.definition.DatasetName;
import dev.freshet.registry.Home;
import dev.freshet.testing.Cli;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MainTest {
  private Cli cli;

  @BeforeEach
  void setUp(@TempDir Path directory) {
    cli = new Cli(directory);
  }

  @Test
  void sharedOptionsStandBeforeOrAfterTheCommand() {
    Home.open(cli.home());
    assertThat(cli.ok("--json", "runs").out()).isEqualTo("[]\n");
    assertThat(cli.ok("runs", "--json").out()).isEqualTo("[]\n");
  }

  @Test
  void helpHasExamplesAndCreatesNoHome() {
    assertThat(cli.ok("--help").out()).contains("Commands:", "runs", "Examples:");
    assertThat(cli.ok("runs", "--help").out()).contains("--limit N", "--home DIR", "Examples:");
    assertThat(cli.ok("--version").out()).startsWith("freshet ");
    assertThat(cli.run().expect(2).err()).contains("Commands:");
    assertThat(cli.home()).doesNotExist();
  }

  @Test
  void aMisspeltCommandOrOptionGetsTheNearestOne() {
    assertThat(cli.run("rusn").expect(2).err())
        .isEqualTo("There is no command \"rusn\". Did you mean \"runs\"?\n");
    assertThat(cli.run("runs", "--limt=3").expect(2).err())
        .isEqualTo("There is no option --limt. Did you mean \"--limit\"?\n");
  }

  @Test
  void anErrorIsOneLineAndWithJsonAlsoOneDocument() {
    Home.open(cli.home());
    Cli.Result result = cli.run("runs", "7", "--json").expect(2);
    assertThat(result.err()).hasLineCount(1).startsWith("There is no run 7");
    assertThat(result.json().get("error").asText()).isEqualTo(result.err().strip());
    assertThat(cli.run("runs", "7", "--debug").err()).contains("\tat dev.freshet");
  }

  @Test
  void aTableShowsControlCharactersAndCutsWideText() {
    StringWriter out = new StringWriter();
    new TextTable("name", "rows")
        .row("a\033[2J\nb", 1200)
        .row("東京", null)
        .print(new PrintWriter(out));
    new TextTable("wide").row("x".repeat(500)).print(new PrintWriter(out));
    assertThat(out.toString().lines())
        .contains("name            rows", "a\\u001b[2J\\nb  1,200", "東京", "x".repeat(79) + "…");
  }

  @Test
  void theBarShowsTheShareDoneAndTheRateUntilNothingRuns() {
    DatasetName orders = DatasetName.parse("shop.orders");
    ProgressBar bar = new ProgressBar(2);
    bar.finish(DatasetName.parse("shop.users"));
    bar.start(orders, 3_000_000);
    bar.add(orders, 1_500_000);
    assertThat(bar.line(2))
        .isEqualTo("[############....] 1/2 1.5 M rows, 750,000 rows/s  shop.orders");
    bar.finish(orders);
    assertThat(bar.line(3)).isEmpty();
  }
}
