package dev.freshet.cli;

import java.util.List;
import picocli.AutoComplete;
import picocli.CommandLine.Command;

@Command(
    description = "Print the completion script for bash and zsh.",
    footer = "  source <(freshet completion)")
final class CompletionCommand implements Subcommand {
  private record Completion(String script) {}

  @Override
  public int execute(Invocation invocation) {
    String script = AutoComplete.bash("freshet", Commands.parser(new RootCommand(), List.of()));
    if (invocation.json()) {
      invocation.printJson(new Completion(script));
    } else {
      invocation.out().print(script);
    }
    return DONE;
  }
}
