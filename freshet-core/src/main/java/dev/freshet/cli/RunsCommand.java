package dev.freshet.cli;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.freshet.UsageException;
import dev.freshet.app.Runs;
import dev.freshet.registry.DatasetReport;
import dev.freshet.registry.RunLines;
import dev.freshet.registry.RunLog.Run;
import dev.freshet.registry.RunState;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "List the latest runs, or show the results of one.",
    footer = {"  freshet runs", "  freshet runs 41 --log"})
final class RunsCommand implements Subcommand {
  @Parameters(arity = "0..1", paramLabel = "ID", description = "The run to show.")
  private @Nullable Long id;

  @Option(names = "--limit", paramLabel = "N", description = "How many runs to list. Default: 20.")
  private int limit = 20;

  @Option(names = "--log", description = "Also show what the run did, step by step.")
  private boolean log;

  private record Logged(@JsonUnwrapped Run summary, List<RunLines.Line> log) {}

  @Override
  public int execute(Invocation invocation) {
    Runs runs = new Runs(invocation.freshet());
    if (log) {
      if (id == null) {
        throw new UsageException("--log shows one run. Give its id, as in: freshet runs 41 --log");
      }
      showLog(new Logged(runs.get(id), runs.log(id)), invocation);
    } else if (invocation.json()) {
      invocation.printJson(id == null ? runs.latest(limit) : runs.get(id));
    } else if (id == null) {
      list(runs.latest(limit), invocation.out());
    } else {
      show(runs.get(id), invocation.out());
    }
    return DONE;
  }

  private static void showLog(Logged logged, Invocation invocation) {
    if (invocation.json()) {
      invocation.printJson(logged);
      return;
    }
    PrintWriter out = invocation.out();
    show(logged.summary(), out);
    out.println();
    for (RunLines.Line line : logged.log()) {
      String about = line.dataset() == null ? "" : line.dataset() + ": ";
      out.println(Text.time(line.time()) + "  " + Text.line(about + line.text()));
    }
  }

  static void list(List<Run> runs, PrintWriter out) {
    if (runs.isEmpty()) {
      out.println("Nothing has run yet.");
      return;
    }
    TextTable table =
        new TextTable("run", "state", "started", "time", "datasets", "read", "request")
            .alignRight(0)
            .alignRight(3);
    for (Run run : runs) {
      table.row(
          Long.toString(run.run()),
          run.state(),
          run.started(),
          run.finished() == null
              ? null
              : Text.seconds(Duration.between(run.started(), run.finished()).toMillis() / 1000.0),
          run.datasets().size(),
          run.datasets().stream().mapToLong(DatasetReport::rowsRead).sum(),
          run.request());
    }
    table.print(out);
  }

  static void show(Run run, PrintWriter out) {
    out.println(
        "Run "
            + run.run()
            + ", started "
            + Text.time(run.started())
            + ": "
            + Text.line(run.request()));
    boolean died = run.state() == RunState.FAILED && run.finished() == null;
    out.println("State: " + run.state() + (died ? ", as its process ended before it did" : ""));
    if (!run.datasets().isEmpty()) {
      out.println();
      ReportText.print(run.datasets(), out);
      ReportText.failures(run.datasets()).forEach(failure -> out.println(Text.lines(failure)));
    }
  }
}
