package dev.freshet.cli;

import dev.freshet.app.Schedules;
import dev.freshet.app.Schedules.Info;
import java.io.PrintWriter;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code pause} and {@code resume}, which print the schedules that they reached. */
abstract class PausingCommand extends ResultCommand<List<Info>> {
  @Parameters(
      paramLabel = "NAME",
      description = "A schedule, or a dataset or folder for all of its own schedules.")
  String name;

  @Override
  final void print(List<Info> schedules, PrintWriter out) {
    SchedulesCommand.show(schedules, out);
  }

  @Command(
      description = "Stop a schedule from firing. A run under way goes on.",
      footer = {
        "  freshet pause nightly",
        "  freshet pause sales.orders",
        "  freshet pause sales/hourly"
      })
  static final class Pause extends PausingCommand {
    @Override
    List<Info> run(Invocation invocation) {
      return new Schedules(invocation.freshet()).pause(name);
    }
  }

  @Command(
      description = "Let a paused schedule fire again, from its next time on.",
      footer = "  freshet resume nightly")
  static final class Resume extends PausingCommand {
    @Override
    List<Info> run(Invocation invocation) {
      return new Schedules(invocation.freshet()).resume(name);
    }
  }
}
