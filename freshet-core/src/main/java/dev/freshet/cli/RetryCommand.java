package dev.freshet.cli;

import dev.freshet.registry.RunReport;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    description = "Run again what a run failed at or left undone, with the same options.",
    footer = "  freshet retry 41")
final class RetryCommand extends RunningCommand {
  @Parameters(paramLabel = "ID", description = "A run that failed or was cancelled.")
  private long id;

  @Override
  RunReport run(Invocation invocation) {
    return invocation.updates().retry(id);
  }
}
