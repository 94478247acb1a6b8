package dev.freshet.cli;

import dev.freshet.app.Users;
import dev.freshet.registry.Role;
import java.io.PrintWriter;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "Add, list, change and remove the users of the server.",
    synopsisSubcommandLabel = "COMMAND",
    subcommands = {
      UserCommand.Add.class,
      UserCommand.ListAll.class,
      UserCommand.ChangeRole.class,
      UserCommand.Reset.class,
      UserCommand.Remove.class
    },
    footer = {"  freshet user add analyst --role viewer", "  freshet user list"})
final class UserCommand {
  private static final String ROLES = "admin, editor, operator or viewer.";

  private UserCommand() {}

  /** Gives a user a password, or else a link to choose one. */
  abstract static class Inviting extends ResultCommand<Users.Invited> {
    @Parameters(paramLabel = "NAME", description = "The user.")
    String name = "";

    @Option(
        names = "--password-stdin",
        description = "Read the password from standard input. Default: print a link to choose one.")
    private boolean fromInput;

    @Nullable String password(Invocation invocation) {
      return fromInput ? invocation.input().replaceFirst("\\r?\\n\\z", "") : null;
    }

    @Override
    final void print(Users.Invited user, PrintWriter out) {
      out.println(
          "%s (%s) %s"
              .formatted(
                  user.name(),
                  user.role(),
                  user.link() == null
                      ? "can sign in with that password."
                      : "can choose a password at this link, once and within 7 days:\n"
                          + user.link()));
    }
  }

  @Command(
      name = "add",
      description = "Add a user.",
      footer = {
        "  freshet user add analyst --role viewer",
        "  freshet user add ops --role operator --password-stdin < password.txt"
      })
  static final class Add extends Inviting {
    @Option(names = "--role", required = true, paramLabel = "ROLE", description = ROLES)
    private Role role = Role.VIEWER;

    @Override
    Users.Invited run(Invocation invocation) {
      return new Users(invocation.freshet()).add(name, role, password(invocation));
    }
  }

  @Command(
      name = "reset",
      description = "Replace a user's password, and end their sessions.",
      footer = "  freshet user reset analyst")
  static final class Reset extends Inviting {
    @Override
    Users.Invited run(Invocation invocation) {
      return new Users(invocation.freshet()).reset(name, password(invocation));
    }
  }

  @Command(
      name = "list",
      description = "List the users, with their grants.",
      footer = "  freshet user list")
  static final class ListAll extends ResultCommand<List<Users.Account>> {
    @Override
    List<Users.Account> run(Invocation invocation) {
      return new Users(invocation.freshet()).list();
    }

    @Override
    void print(List<Users.Account> users, PrintWriter out) {
      TextTable table = new TextTable("user", "role", "password", "grant");
      for (Users.Account user : users) {
        List<String> grants =
            user.grants().stream().map(grant -> grant.right() + " " + grant.on()).toList();
        table.row(
            user.name(),
            user.role(),
            user.hasPassword() ? "set" : "none",
            grants.isEmpty() ? "" : grants.get(0));
        grants.stream().skip(1).forEach(grant -> table.row("", "", "", grant));
      }
      table.print(out);
    }
  }

  @Command(
      name = "role",
      description = "Change a user's role.",
      footer = "  freshet user role analyst editor")
  static final class ChangeRole extends ResultCommand<Users.Account> {
    @Parameters(index = "0", paramLabel = "NAME", description = "The user.")
    private String name = "";

    @Parameters(index = "1", paramLabel = "ROLE", description = ROLES)
    private Role role = Role.VIEWER;

    @Override
    Users.Account run(Invocation invocation) {
      return new Users(invocation.freshet()).changeRole(name, role);
    }

    @Override
    void print(Users.Account user, PrintWriter out) {
      out.println("The role of " + user.name() + " is now " + user.role() + ".");
    }
  }

  @Command(
      name = "remove",
      description = "Remove a user, with their grants and tokens. Their datasets stay.",
      footer = "  freshet user remove analyst")
  static final class Remove extends ResultCommand<Users.Account> {
    @Parameters(paramLabel = "NAME", description = "The user.")
    private String name = "";

    @Override
    Users.Account run(Invocation invocation) {
      return new Users(invocation.freshet()).remove(name);
    }

    @Override
    void print(Users.Account user, PrintWriter out) {
      out.println("Removed user " + user.name());
    }
  }
}
