package dev.freshet.cli;

import dev.freshet.UsageException;
import dev.freshet.definition.Method;
import dev.freshet.registry.RunReport;
import dev.freshet.strategy.UpdateOptions;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "Update datasets now, and then the views that follow them.",
    footer = {
      "  freshet update sales.orders",
      "  freshet update sales --full",
      "  freshet update --all --json",
      "  freshet update sales.orders --where \"day >= '2025-01-01'\""
    })
final class UpdateCommand extends RunningCommand {
  @Parameters(paramLabel = "NAME", description = "Datasets, or folders with their subfolders.")
  private List<String> names = new ArrayList<>();

  @Option(names = "--all", description = "Every folder that is in the global update.")
  private boolean all;

  @Option(names = "--full", description = "Read the whole source, and replace rows and columns.")
  private boolean full;

  @Option(names = "--incremental", description = "Move only the changes, whatever the policy.")
  private boolean incremental;

  @Option(
      names = "--where",
      paramLabel = "SQL",
      description = "Upsert the source rows that match this condition.")
  private @Nullable String where;

  @Option(
      names = "--table",
      paramLabel = "TABLE",
      description = "Read another source table this once. Voids the saved state.")
  private @Nullable String table;

  @Option(
      names = "--force",
      description =
          "Go on even if rows or values that exist only in the copy are discarded, or more rows go"
              + " than max_shrink allows.")
  private boolean force;

  @Override
  RunReport run(Invocation invocation) {
    if (full && incremental) {
      throw new UsageException("Give --full or --incremental, not both");
    }
    Method method = full ? Method.FULL : incremental ? Method.INCREMENTAL : null;
    return invocation
        .updates()
        .update(names, all, new UpdateOptions(method, where, table, force, false));
  }
}
