package dev.freshet.cli;

import dev.freshet.app.Export;
import dev.freshet.definition.Definitions;
import dev.freshet.definition.YamlWriter;
import java.io.PrintWriter;
import picocli.CommandLine.Command;

@Command(
    description = "Print all definitions as YAML, with references in place of passwords.",
    footer = "  freshet export > freshet.yaml")
final class ExportCommand extends ResultCommand<Definitions> {
  @Override
  Definitions run(Invocation invocation) {
    return new Export(invocation.freshet()).run();
  }

  @Override
  void print(Definitions definitions, PrintWriter out) {
    out.print(YamlWriter.write(definitions));
  }
}
