package dev.freshet.cli;

import dev.freshet.app.Datasets;
import dev.freshet.app.Datasets.Info;
import dev.freshet.app.Datasets.LastUpdate;
import java.io.PrintWriter;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    description = "List the datasets, with their rows and their last update.",
    footer = {"  freshet list", "  freshet list sales --json"})
final class ListCommand extends ResultCommand<List<Info>> {
  @Parameters(
      arity = "0..1",
      paramLabel = "FOLDER",
      description = "Only this one and its subfolders.")
  private @Nullable String folder;

  @Override
  List<Info> run(Invocation invocation) {
    return new Datasets(invocation.freshet()).list(folder);
  }

  @Override
  void print(List<Info> datasets, PrintWriter out) {
    if (datasets.isEmpty()) {
      out.println("There are no datasets. Start with: freshet sync URL");
      return;
    }
    TextTable table =
        new TextTable("dataset", "kind", "state", "rows", "updated", "method", "added", "time")
            .alignRight(3)
            .alignRight(7);
    for (Info dataset : datasets) {
      LastUpdate last = dataset.lastUpdate();
      table.row(
          dataset.name(),
          dataset.kind(),
          state(dataset),
          dataset.rows() == null ? null : ReportText.rows(dataset.rows(), dataset.sample()),
          last == null ? null : last.time(),
          last == null ? null : ReportText.method(last.method(), last.strategy()),
          last == null ? null : last.netAdded(),
          last == null ? null : Text.seconds(last.seconds()));
    }
    table.print(out);
  }

  private static String state(Info dataset) {
    boolean both = dataset.condition() == Datasets.Condition.FAILED && dataset.updateWaiting();
    return dataset.condition() + (both ? ", update waiting" : "");
  }
}
