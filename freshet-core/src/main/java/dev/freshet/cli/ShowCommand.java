package dev.freshet.cli;

import dev.freshet.app.Datasets;
import dev.freshet.app.Datasets.Info;
import dev.freshet.app.Datasets.LastFailure;
import dev.freshet.app.Datasets.LastUpdate;
import dev.freshet.app.Datasets.Profiled;
import dev.freshet.definition.YamlWriter;
import java.io.PrintWriter;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "Show a dataset's definition, what its columns hold, and its last update.",
    footer = "  freshet show sales.orders")
final class ShowCommand extends ResultCommand<Profiled> {
  @Parameters(paramLabel = "NAME", description = "A dataset.")
  private String name;

  @Option(
      names = "--no-profile",
      description = "Leave out what the columns hold, and read no rows.")
  private boolean noProfile;

  @Override
  Profiled run(Invocation invocation) {
    Datasets datasets = new Datasets(invocation.freshet());
    return noProfile ? new Profiled(datasets.show(name), List.of()) : datasets.profile(name);
  }

  @Override
  void print(Profiled profiled, PrintWriter out) {
    Info dataset = profiled.info();
    out.println(Text.lines(YamlWriter.write(Map.of(dataset.name(), dataset.definition()))));
    if (dataset.rows() == null) {
      out.println("Not loaded. Run: freshet update " + Text.line(dataset.name().toString()));
    } else {
      ColumnsText.print(profiled, out);
      out.println();
      out.println("Name:         " + Text.line(dataset.name().toString()));
      if (dataset.origin() != null) {
        out.println("Origin:       " + Text.line(dataset.origin().toString()));
      }
      out.println(
          "Rows:         "
              + Text.number(dataset.rows())
              + (dataset.sample() ? " (sample)" : " (full)"));
      out.println("Version:      " + dataset.version());
      out.println("Location:     " + Text.line(String.valueOf(dataset.location())));
    }
    LastUpdate last = dataset.lastUpdate();
    if (last != null) {
      out.println(
          "Last update:  %s (run %s): %s, %s, %s added"
              .formatted(
                  Text.time(last.time()),
                  last.run(),
                  ReportText.method(last.method(), last.strategy()),
                  Text.seconds(last.seconds()),
                  Text.count(last.netAdded(), "row")));
    }
    if (dataset.nextUpdate() != null) {
      out.println("Next update: " + Text.time(dataset.nextUpdate()));
    }
    if (dataset.updateWaiting()) {

      out.println(
          "Notice:       "
              + Text.line(
                  "An update is waiting, as %s was reloaded. Run: freshet project accept %s"
                      .formatted(dataset.origin(), dataset.name())));
    }
    if (dataset.staleBecause() != null) {
      out.println("Stale:        " + Text.line(dataset.staleBecause()));
    }
    LastFailure failure = dataset.lastFailure();
    if (failure != null) {
      out.println(
          "Last failure: %s (run %s): %s"
              .formatted(
                  Text.time(failure.time()),
                  failure.run(),
                  Text.lines(String.valueOf(failure.message()))));
    }
  }
}
