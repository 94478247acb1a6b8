package dev.freshet.cli;

import dev.freshet.app.Preview;
import java.io.PrintWriter;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "Show the first rows that a dataset would read now. Changes nothing.",
    footer = {
      "  freshet preview sales.orders",
      "  freshet preview crm.registrations --part delete"
    })
final class PreviewCommand extends ResultCommand<Preview.Shown> {
  @Parameters(paramLabel = "NAME", description = "The dataset.")
  private String name = "";

  @Option(
      names = "--part",
      paramLabel = "PART",
      description = "delete or insert: that query of the dataset's script.")
  private Preview.@Nullable Part part;

  @Option(names = "--limit", paramLabel = "N", description = "How many rows. Default: 20.")
  private int limit = Preview.DEFAULT_LIMIT;

  @Override
  Preview.Shown run(Invocation invocation) {
    return new Preview(invocation.freshet()).run(name, part, limit);
  }

  @Override
  void print(Preview.Shown shown, PrintWriter out) {
    ResultFormat.TABLE.print(shown.rows(), out);
    if (shown.lost() != null) {
      out.println(Text.count(shown.lost(), "stored row") + " would go and not come back.");
    }
  }
}
