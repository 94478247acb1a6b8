package dev.freshet.cli;

import dev.freshet.app.Status;
import dev.freshet.app.Status.Health;
import dev.freshet.app.Status.Report;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    description = "Show what has failed, is stale, is running and comes next.",
    footer = {"  freshet status", "  freshet status --check --json"})
final class StatusCommand extends ResultCommand<Report> {
  private static final int MOST_NEXT = 5;

  @Option(names = "--check", description = "Exit with 1 if any dataset has failed or is stale.")
  private boolean check;

  @Override
  Report run(Invocation invocation) {
    return new Status(invocation.freshet()).report();
  }

  @Override
  void print(Report report, PrintWriter out) {
    Map<Status.State, Long> counts = new EnumMap<>(Status.State.class);
    report.datasets().forEach(dataset -> counts.merge(dataset.state(), 1L, Long::sum));
    List<String> parts = new ArrayList<>();
    counts.forEach((state, count) -> parts.add(Text.number(count) + " " + word(state)));
    out.println(
        parts.isEmpty()
            ? "There are no datasets. Start with: freshet sync URL"
            : Text.count(report.datasets().size(), "dataset")
                + ": "
                + String.join(", ", parts)
                + ".");
    for (Health dataset : report.datasets()) {
      if (dataset.needsAttention()) {
        out.println();
        out.println(
            Text.line(dataset.name().toString())
                + ": "
                + word(dataset.state())
                + (dataset.freshAsOf() == null
                    ? ""
                    : ", fresh as of " + Text.time(dataset.freshAsOf())));
        out.print(Text.lines(String.valueOf(dataset.reason())).indent(2));
      }
    }
    List<Health> waiting =
        report.datasets().stream().filter(dataset -> dataset.waitingFor() != null).toList();
    if (!waiting.isEmpty()) {
      out.println();
      waiting.forEach(
          dataset ->
              out.println(Text.line(dataset.name() + ": waiting for " + dataset.waitingFor())));
    }
    if (!report.running().isEmpty()) {
      out.println();
      RunsCommand.list(report.running(), out);
    }
    if (!report.next().isEmpty()) {
      out.println();
      SchedulesCommand.show(report.next().stream().limit(MOST_NEXT).toList(), out);
    }
  }

  private static String word(Status.State state) {
    return state.name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }

  @Override
  boolean failed(Report report) {
    return check && !report.ok();
  }

  @Override
  List<String> failures(Report report) {
    return report.undelivered();
  }
}
