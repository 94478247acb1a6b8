package dev.freshet.cli;

import dev.freshet.app.Tokens;
import dev.freshet.definition.Period;
import dev.freshet.registry.Credentials.Token;
import java.io.PrintWriter;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "Create, list and revoke tokens for the API and the Iceberg catalog.",
    synopsisSubcommandLabel = "COMMAND",
    subcommands = {
      TokenCommand.Create.class,
      TokenCommand.ListAll.class,
      TokenCommand.Revoke.class
    },
    footer = {"  freshet token create analyst", "  freshet token revoke 3"})
final class TokenCommand {
  private TokenCommand() {}

  @Command(
      name = "create",
      description =
          "Print a new token, which can do what its user can. It is shown only this once.",
      footer = "  TOKEN=$(freshet token create analyst --label notebook --expires-in 90d)")
  static final class Create extends ResultCommand<Tokens.Created> {
    @Parameters(paramLabel = "USER", description = "The user.")
    private String user = "";

    @Option(names = "--label", paramLabel = "TEXT", description = "What it is for.")
    private @Nullable String label;

    @Option(
        names = "--expires-in",
        paramLabel = "PERIOD",
        description = "Like 90d. Default: never.")
    private @Nullable String lifetime;

    @Override
    Tokens.Created run(Invocation invocation) {
      return new Tokens(invocation.freshet())
          .create(user, label, lifetime == null ? null : Period.parse(lifetime));
    }

    @Override
    void print(Tokens.Created created, PrintWriter out) {
      out.println(created.token());
    }
  }

  @Command(
      name = "list",
      description = "List the tokens, without their secrets.",
      footer = "  freshet token list")
  static final class ListAll extends ResultCommand<List<Token>> {
    @Override
    List<Token> run(Invocation invocation) {
      return new Tokens(invocation.freshet()).list();
    }

    @Override
    void print(List<Token> tokens, PrintWriter out) {
      TextTable table = new TextTable("id", "user", "label", "created", "expires");
      tokens.forEach(
          token ->
              table.row(
                  Long.toString(token.id()),
                  token.user(),
                  token.label(),
                  token.created(),
                  token.expires()));
      table.print(out);
    }
  }

  @Command(
      name = "revoke",
      description = "End a token at once.",
      footer = "  freshet token revoke 3")
  static final class Revoke extends ResultCommand<Token> {
    @Parameters(paramLabel = "ID", description = "As token list shows it.")
    private long id;

    @Override
    Token run(Invocation invocation) {
      return new Tokens(invocation.freshet()).revoke(id);
    }

    @Override
    void print(Token token, PrintWriter out) {
      out.println("Revoked token " + token.id() + " of " + token.user());
    }
  }
}
