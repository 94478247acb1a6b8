package dev.freshet.bench;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Input past each limit, which must be refused in clear words, quickly and in little memory. */
final class LimitsScenario {
  private static final int MOST_SECONDS = 10;

  private final Setup setup;
  private final Results results = new Results("limits: input that must be refused");

  LimitsScenario(Setup setup) {
    this.setup = setup;
  }

  Results run() throws IOException {
    apply("YAML of 100 MB", "# padding\n".repeat(10_000_000), "too large");
    apply("YAML of 2 M values", "datasets: [" + "a,\n".repeat(2_000_000) + "]", "500,000 values");
    apply(
        "YAML with a line of 8 MB",
        "datasets: {a.b: {view: " + "x".repeat(8_000_000) + "}}",
        "characters");
    apply("YAML 100,000 deep", "datasets: " + "[".repeat(100_000), "Nesting");
    apply(
        "YAML aliases, 9 to the 12th",
        "a0: &a0 [x]\n"
            + IntStream.range(1, 13)
                .mapToObj(i -> "a%d: &a%1$d [%s]\n".formatted(i, ("*a" + (i - 1) + ", ").repeat(9)))
                .collect(Collectors.joining()),
        "500,000 values");
    apply("SQL of 2 MB", view("select " + "1,\n ".repeat(700_000) + "1"), "characters");
    apply("SQL of 990,000 signs", view("select " + "(".repeat(990_000)), "words and signs");
    apply(
        "SQL 49,000 parentheses deep",
        view("select " + "(".repeat(49_000) + "1" + ")".repeat(49_000)),
        "deep");
    apply(
        "SQL 20,000 subqueries deep",
        view("from (".repeat(20_000) + "select 1" + ")".repeat(20_000)),
        "deep");
    apply("SQL of 49,000 additions", view("select 1" + " + 1".repeat(49_000)), "deep");

    load("CSV line of 3 GB", endlessLine(), "8 million characters");
    load("CSV line of 3 GB, in gzip", packedLine(), "8 million characters");
    load("workbook that inflates to 3 GB", workbook(), "inflates");
    return results;
  }

  private static String view(String sql) {
    return "datasets: {a.b: {view: '" + sql + "'}}";
  }

  private void apply(String label, String yaml, String reason) throws IOException {
    refuse(
        label,
        2,
        reason,
        "apply",
        Files.writeString(setup.homes().resolve("input.yaml"), yaml).toString());
  }

  private void load(String label, Path file, String reason) throws IOException {
    refuse(label, 1, reason, "load", file.toString(), "--as", "a.b");
    Files.delete(file);
  }

  private void refuse(String label, int exitCode, String reason, String... arguments)
      throws IOException {
    TimedProcess process = Capped.run(setup.freshHome("limits"), exitCode, arguments);
    Measurement cost = results.timing(label, List.of(process.measurement()));
    System.err.println(
        "  " + process.errors().substring(0, Math.min(300, process.errors().length())).strip());
    results.target(
        label,
        "refused",
        "within 10 s and 2 GB, saying why",
        cost.seconds() < MOST_SECONDS && Capped.fits(cost) && process.errors().contains(reason));
  }

  private Path endlessLine() throws IOException {
    Path file = setup.homes().resolve("endless.csv");
    try (OutputStream out = Files.newOutputStream(file)) {
      fill(out, "a,b\n1,");
    }
    return file;
  }

  private Path packedLine() throws IOException {
    Path file = setup.homes().resolve("endless.csv.gz");
    try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(file))) {
      fill(out, "a,b\n1,");
    }
    return file;
  }

  private Path workbook() throws IOException {
    Path file = setup.homes().resolve("bomb.xlsx");
    try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(file))) {
      zip.putNextEntry(new ZipEntry("xl/sharedStrings.xml"));
      fill(zip, "<sst><si><t>");
    }
    return file;
  }

  private static void fill(OutputStream out, String start) throws IOException {
    out.write(start.getBytes(StandardCharsets.UTF_8));
    byte[] megabyte = "x".repeat(1_000_000).getBytes(StandardCharsets.UTF_8);
    for (int i = 0; i < 3000; i++) {
      out.write(megabyte);
    }
  }
}
