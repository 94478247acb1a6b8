package dev.freshet.cli;

import dev.freshet.app.Runs;
import dev.freshet.registry.RunLog.Run;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    description =
        "Stop a run, and its queries at the source. Unfinished datasets stay as they were.",
    footer = "  freshet cancel 41")
final class CancelCommand extends ResultCommand<Run> {
  @Parameters(paramLabel = "ID", description = "A run of the server or of another command.")
  private long id;

  @Override
  Run run(Invocation invocation) {
    return new Runs(invocation.freshet()).cancel(id, Duration.ofMinutes(1));
  }

  @Override
  void print(Run run, PrintWriter out) {
    RunsCommand.show(run, out);
  }

  @Override
  boolean failed(Run run) {
    return !run.state().hasEnded();
  }

  @Override
  List<String> failures(Run run) {
    return failed(run)
        ? List.of("It was told to stop, and has not yet. See: freshet runs " + id)
        : List.of();
  }
}
