package dev.freshet.care;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.testing.Cli;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.lang3.function.Failable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ChecksumTest extends Shop {
  @ParameterizedTest
  @ValueSource(strings = {"maintain", "backup BACKUP", "verify s.orders", "query QUERY"})
  void detectsFlippedBitInDataOrDeleteFile(String command) throws IOException {
    open("");
    changeAndUpdate(1, "s");
    String[] arguments =
        Stream.of(command.split(" "))
            .map(
                word ->
                    word.replace("BACKUP", beside("backup.zip").toString())
                        .replace("QUERY", TOTALS))
            .toArray(String[]::new);

    for (Path file : List.of(findFile(".parquet"), findFile("-deletes.parquet"))) {
      flipBit(file);
      Cli.Result result = cli.run(arguments).expect(1);
      assertThat(result.out() + result.err()).contains(file + " of s.orders is damaged");
      assertThat(beside("backup.zip")).doesNotExist();
      flipBit(file);
    }
    cli.ok(arguments);
  }

  @Test
  void automaticCompactionDoesNotCopyCorruptRows() throws IOException {
    open(", incremental: {cursor: id, reconcile: never}");
    cli.ok("remove", "s.sums", "--yes");
    Path file = findFile(".parquet");
    flipBit(file);

    String warnings = "";
    for (int id = 1001; id <= 1007; id++) {
      db.execute("insert into orders values (%d, 1, 1)".formatted(id));
      warnings = cli.ok("update", "s.orders").err();
    }

    assertThat(warnings).contains(file + " of s.orders is damaged");
    assertThat(operations("s.orders")).doesNotContain("compact");
    assertThat(failure("s.orders")).contains(file + " of s.orders is damaged");
    update("s.orders", "--full");
    assertThat(rows(TOTALS)).containsExactly("1007,500507");
  }

  @ParameterizedTest
  @CsvSource({".parquet, 400", "-deletes.parquet, 10"})
  void updateDoesNotRewriteCorruptFile(String suffix, int deletedRowCount) throws IOException {
    open("");
    changeAndUpdate(1, "s");
    Path file = findFile(suffix);
    flipBit(file);
    db.execute("delete from orders where id <= " + deletedRowCount);

    assertThat(failure("s.orders")).contains(file + " of s.orders is damaged");
  }

  @Test
  void viewsAndSoftDeletedRowsAreNotCopiedFromCorruptFile() throws IOException {
    open(", keep_deleted: true");
    changeAndUpdate(1, "s");
    Path file = findFile(".parquet");
    flipBit(file);

    assertThat(failure("s.orders", "--full")).contains(file + " of s.orders is damaged");
    assertThat(failure("s.sums", "--full")).contains(file + " of s.orders is damaged");
  }

  @Test
  void rollbackRefusesCorruptVersion() throws IOException {
    open("");
    flipBit(findFile(".parquet"));
    update("s.orders", "--full");

    assertThat(cli.run("rollback", "s.orders", "--to", "1").expect(1).err()).contains("is damaged");
    cli.ok("verify", "s");
  }

  @ParameterizedTest
  @CsvSource({
    "query, damaged",
    "maintain, damaged",
    "backup, damaged",
    "query, missing",
    "backup, missing"
  })
  void statusFailsFromDetectionUntilRepair(String command, String fault) throws IOException {
    open("");
    Path file = findFile(".parquet");
    byte[] original = Files.readAllBytes(file);
    String[] arguments =
        switch (command) {
          case "query" -> new String[] {command, TOTALS};
          case "backup" -> new String[] {command, beside("backup.zip").toString()};
          default -> new String[] {command};
        };
    List<Runnable> repairs =
        List.of(
            Failable.asRunnable(
                () -> {
                  Files.write(file, original);
                  cli.ok("maintain");
                }),
            () -> update("s", "--full"));
    for (Runnable repair : repairs) {
      if (fault.equals("missing")) {
        Files.delete(file);
      } else {
        flipBit(file);
      }
      cli.run(arguments).expect(1);

      JsonNode status = cli.run("status", "--check", "--json").expect(1).json();
      assertThat(status.at("/datasets/0/state").asText()).isEqualTo("failed");
      assertThat(status.at("/datasets/0/reason").asText())
          .contains(file + " of s.orders is " + fault);
      repair.run();
      cli.ok("status", "--check");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "keep_deleted: true | clear s.orders --yes",
        "incremental: {cursor: id, reconcile: never} | update s.orders --full --force"
      })
  void everyCommandAdvisesARemediationThatSucceeds(String setting, String remediation)
      throws IOException {
    open(", " + setting);
    flipBit(findFile(".parquet"));

    for (Cli.Result result :
        List.of(
            cli.run("query", TOTALS),
            cli.run("status", "--check"),
            cli.run("maintain"),
            cli.run("verify", "s.orders"),
            cli.run("backup", beside("backup.zip").toString()),
            cli.run("update", "s.sums", "--full"),
            cli.run("update", "s.orders"))) {
      assertThat(result.expect(1).out() + result.err()).contains("freshet " + remediation);
    }
    cli.ok(remediation.split(" "));
    update("s");
    assertThat(rows(TOTALS)).containsExactly("1000,500500");
    cli.ok("status", "--check");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void missingDataFileOfMissingSourceFileAdvisesALoad(boolean hasAppendedFile) throws IOException {
    Path sourceFile = Files.writeString(beside("rates.csv"), "rate\n3\n");
    cli.ok("load", sourceFile.toString(), "--as", "s.rates");
    if (hasAppendedFile) {
      cli.ok(
          "load",
          Files.writeString(beside("more.csv"), "rate\n4\n").toString(),
          "--as",
          "s.rates",
          "--append");
    }
    Files.delete(sourceFile);
    for (Path dataFile : files(location("s.rates"), ".parquet")) {
      Files.delete(dataFile);
    }

    for (String message :
        List.of(
            failure("s.rates", "--full"),
            failure("s.rates", "--full", "--force"),
            cli.run("query", "from s.rates").expect(1).err())) {
      assertThat(message)
          .contains(
              "is missing", "freshet clear s.rates --yes and then freshet load FILE --as s.rates")
          .doesNotContain("rows stay");
    }
    cli.ok("clear", "s.rates", "--yes");
    cli.ok("load", Files.writeString(beside("new.csv"), "rate\n5\n").toString(), "--as", "s.rates");
    assertThat(rows("from s.rates")).containsExactly("5");
    cli.ok("status", "--check");
  }

  @Test
  void corruptFileDatasetWithItsSourceFileAdvisesAForcedFullUpdate() throws IOException {
    cli.ok(
        "load", Files.writeString(beside("rates.csv"), "rate\n3\n").toString(), "--as", "s.rates");
    Files.delete(files(location("s.rates"), ".parquet").getFirst());

    assertThat(cli.run("query", "from s.rates").expect(1).err())
        .contains("freshet update s.rates --full --force");
    update("s.rates", "--full", "--force");
    assertThat(rows("from s.rates")).containsExactly("3");
  }

  private Path findFile(String suffix) throws IOException {
    return files(location("s.orders"), suffix).getFirst();
  }

  /** Changes the writer's name in the footer, so that only a checksum can detect it. */
  static void flipBit(Path file) throws IOException {
    byte[] bytes = Files.readAllBytes(file);
    bytes[new String(bytes, StandardCharsets.ISO_8859_1).lastIndexOf("DuckDB version") + 20] ^= 1;
    Files.write(file, bytes);
  }
}
