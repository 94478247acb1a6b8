package dev.freshet.cli;

import dev.freshet.app.Restore;
import java.io.PrintWriter;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "Make a home what a backup holds.",
    footer = {
      "  freshet restore freshet.zip --home /srv/freshet",
      "  freshet restore freshet.zip --yes"
    })
final class RestoreCommand extends ResultCommand<Restore.Restored> {
  @Parameters(paramLabel = "FILE", description = "A file that freshet backup wrote.")
  private Path file;

  @Option(names = "--yes", description = "Delete all that the home holds now.")
  private boolean yes;

  @Override
  Restore.Restored run(Invocation invocation) {
    return Restore.from(file, invocation.home(), yes);
  }

  @Override
  void print(Restore.Restored restored, PrintWriter out) {
    out.println(
        Text.line(
            "Restored %s into %s, as of %s."
                .formatted(
                    Text.count(restored.datasets(), "dataset"),
                    restored.home(),
                    Text.time(restored.time()))));
  }
}
