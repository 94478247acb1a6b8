package dev.freshet.cli;

import dev.freshet.definition.DefinitionSchema;
import picocli.CommandLine.Command;

@Command(
    description = "Print the JSON Schema of the YAML, for editors.",
    footer = "  freshet schema > freshet.schema.json")
final class SchemaCommand implements Subcommand {
  @Override
  public int execute(Invocation invocation) {
    invocation.out().println(DefinitionSchema.generate().toPrettyString());
    return DONE;
  }
}
