package dev.freshet.cli;

import dev.freshet.app.Sharing;
import dev.freshet.registry.Right;
import java.io.PrintWriter;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    description = "Let a user read, update or manage a folder or project, or use a connection.",
    footer = {"  freshet grant analyst read sales", "  freshet grant engineer use shop"})
final class GrantCommand extends ResultCommand<Sharing.Granted> {
  @Parameters(index = "0", paramLabel = "USER", description = "The user.")
  private String user = "";

  @Parameters(
      index = "1",
      paramLabel = "RIGHT",
      description = "read, update or manage; for a connection, use.")
  private Right right = Right.READ;

  @Parameters(
      index = "2",
      paramLabel = "FOLDER",
      description = "A folder with its subfolders, a project, or a connection.")
  private String on = "";

  @Override
  Sharing.Granted run(Invocation invocation) {
    return new Sharing(invocation.freshet()).grant(user, right, on);
  }

  @Override
  void print(Sharing.Granted granted, PrintWriter out) {
    out.println(
        Text.line(
            "Granted %s %s on %s".formatted(granted.grant().user(), right, granted.grant().on())));
  }

  @Override
  List<String> failures(Sharing.Granted granted) {
    return Stream.ofNullable(granted.notice()).toList();
  }
}
