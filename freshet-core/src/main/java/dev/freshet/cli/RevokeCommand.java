package dev.freshet.cli;

import dev.freshet.app.Sharing;
import dev.freshet.registry.Grant;
import java.io.PrintWriter;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "Take back a grant.",
    footer = {"  freshet revoke analyst sales", "  freshet revoke engineer shop --connection"})
final class RevokeCommand extends ResultCommand<Grant> {
  @Parameters(index = "0", paramLabel = "USER", description = "The user.")
  private String user = "";

  @Parameters(index = "1", paramLabel = "FOLDER", description = "A folder or a project.")
  private String on = "";

  @Option(names = "--connection", description = "Mean the connection of that name.")
  private boolean connection;

  @Override
  Grant run(Invocation invocation) {
    return new Sharing(invocation.freshet()).revoke(user, on, connection);
  }

  @Override
  void print(Grant grant, PrintWriter out) {
    out.println(
        Text.line("Revoked %s on %s from %s".formatted(grant.right(), grant.on(), grant.user())));
  }
}
