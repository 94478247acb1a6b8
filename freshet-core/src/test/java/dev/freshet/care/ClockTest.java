package dev.freshet.care;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.testing.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.regex.Pattern;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ClockTest extends Shop {
  @ParameterizedTest
  @ValueSource(strings = {"PT90S", "P365D"})
  void commitsAndExpiresAfterClockMovesBack(Duration skew) throws IOException {
    open("");
    changeAndUpdate(1, "s");
    moveTimestampsForward(skew);

    changeAndUpdate(1, "s");
    cli.ok("maintain");
    db.execute("alter table orders add note text");
    update("s");
    cli.ok("clear", "s.orders", "--yes");
    cli.ok("rollback", "s.orders", "--to", "1");

    assertThat(rows(TOTALS)).containsExactly("1000,500500");
    assertThat(
            cli.json("history", "s.orders").findValuesAsText("time").stream().map(Instant::parse))
        .hasSize(7)
        .doesNotHaveDuplicates()
        .isSortedAccordingTo(Comparator.reverseOrder());

    String backup = beside("backup.zip").toString();
    cli.ok("backup", backup);
    cli = new Cli(beside("restored"));
    cli.ok("restore", backup);
    update("s");
    cli.apply("datasets: {s.orders: {connection: db, table: orders, keep_versions: 0s}}");
    cli.ok("maintain");
    assertThat(operations("s.orders")).hasSize(1);
  }

  /** Makes the metadata what it would be had the clock been ahead by {@code skew} until now. */
  private void moveTimestampsForward(Duration skew) throws IOException {
    Pattern timestamp = Pattern.compile("(\"(?:timestamp|last-updated)-ms\" ?: ?)(\\d+)");
    for (Path file : files(cli.home().resolve("warehouse"), ".metadata.json")) {
      Files.writeString(
          file,
          timestamp
              .matcher(Files.readString(file))
              .replaceAll(
                  match -> match.group(1) + (Long.parseLong(match.group(2)) + skew.toMillis())));
    }
  }
}
