package dev.freshet.cli;

import dev.freshet.app.Verify;
import dev.freshet.store.Mismatch;
import dev.freshet.strategy.UpdateOptions;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "Compare every stored value with the source, or a view with its query.",
    footer = {
      "  freshet verify sales.orders",
      "  freshet verify sales --repair",
      "  freshet verify sales.orders --where \"id > 1000000\""
    })
final class VerifyCommand extends ResultCommand<Verify.Report> {
  @Parameters(paramLabel = "NAME", description = "Datasets, or folders with their subfolders.")
  private List<String> names = new ArrayList<>();

  @Option(names = "--all", description = "Every dataset.")
  private boolean all;

  @Option(names = "--where", paramLabel = "SQL", description = "Only the rows that match.")
  private @Nullable String where;

  @Option(names = "--repair", description = "Make the rows that differ equal to the source's.")
  private boolean repair;

  @Option(
      names = "--force",
      description =
          "Repair even if rows or values that exist only in the copy are discarded, or more rows go"
              + " than max_shrink allows.")
  private boolean force;

  @Override
  Verify.Report run(Invocation invocation) {
    return new Verify(invocation.freshet(), invocation.updates())
        .run(names, all, new UpdateOptions(null, where, null, force, repair));
  }

  @Override
  void print(Verify.Report report, PrintWriter out) {
    TextTable table = new TextTable("dataset", "state", "rows", "missing", "extra", "different");
    for (Verify.Finding found : report.datasets()) {
      table.row(
          found.name(),
          found.state(),
          found.rows(),
          found.missing(),
          found.extra(),
          found.different());
    }
    table.print(out);
    report.datasets().forEach(found -> details(found, out));
    if (!report.repairs().isEmpty()) {
      out.println();
      ReportText.print(report.repairs(), out);
    }
    if (report.datasets().stream().anyMatch(found -> found.state() == Verify.Verdict.DIFFERENT)) {
      out.println();
      out.println(
          "If the source has moved on, update first. To make the copy equal, add --repair.");
    }
  }

  private static void details(Verify.Finding found, PrintWriter out) {
    if (found.examples().isEmpty() && found.message() == null) {
      return;
    }
    out.println();
    out.println(Text.line(found.name() + ":"));
    if (found.message() != null) {
      out.println("  " + Text.line(found.message()));
    }
    for (Mismatch.Example example : found.examples()) {
      String key =
          example.key().entrySet().stream()
              .map(part -> part.getKey() + " = " + orNull(part.getValue()))
              .collect(Collectors.joining(", "));
      String kind =
          switch (example.kind()) {
            case MISSING -> "missing    ";
            case EXTRA -> "extra      ";
            case DIFFERENT -> "different  ";
          };
      out.println("  " + kind + Text.line(key));
      for (Mismatch.Cell cell : example.columns()) {
        out.println(
            Text.line(
                "               %s: stored %s, source %s"
                    .formatted(cell.name(), orNull(cell.stored()), orNull(cell.source()))));
      }
    }
    long more = found.missing() + found.extra() + found.different() - found.examples().size();
    if (more > 0) {
      out.println("  and " + Text.number(more) + " more");
    }
  }

  private static String orNull(@Nullable String value) {
    return Objects.requireNonNullElse(value, "NULL");
  }

  @Override
  List<String> failures(Verify.Report report) {
    return ReportText.failures(report.repairs());
  }

  @Override
  boolean failed(Verify.Report report) {
    return !report.equal();
  }
}
