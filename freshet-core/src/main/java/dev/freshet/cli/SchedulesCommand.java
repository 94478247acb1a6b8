package dev.freshet.cli;

import dev.freshet.app.Schedules;
import dev.freshet.app.Schedules.Info;
import dev.freshet.definition.Schedule;
import java.io.PrintWriter;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    description = "List the schedules, and when each fires next. The server fires them.",
    footer = {"  freshet schedules", "  freshet schedules --next 5"})
final class SchedulesCommand extends ResultCommand<List<Info>> {
  @Option(
      names = "--next",
      paramLabel = "N",
      description = "How many firings of each to show. Default: 1.")
  private int next = 1;

  @Override
  List<Info> run(Invocation invocation) {
    return new Schedules(invocation.freshet()).list(next);
  }

  @Override
  void print(List<Info> schedules, PrintWriter out) {
    if (schedules.isEmpty()) {
      out.println(
          "There are no schedules. Add one to a definition, like: schedules: [{name: hourly, every:"
              + " 1h}]");
    } else {
      show(schedules, out);
    }
  }

  static void show(List<Info> schedules, PrintWriter out) {
    TextTable table = new TextTable("schedule", "when", "method", "state", "next");
    for (Info info : schedules) {
      Schedule schedule = info.schedule();
      table.row(
          info.id(),
          schedule.timing(),
          schedule.method() == null ? "by policy" : schedule.method(),
          info.state(),
          info.next().isEmpty() ? null : info.next().get(0));
      info.next().stream().skip(1).forEach(time -> table.row("", "", "", "", time));
    }
    table.print(out);
  }
}
