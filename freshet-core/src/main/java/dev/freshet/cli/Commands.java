package dev.freshet.cli;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine;
import picocli.CommandLine.Help;

/** The list of commands, and the parser for them. A command's footer is its examples. */
final class Commands {
  /** In the order of the help. */
  private static final Map<String, Class<?>> ALL = new LinkedHashMap<>();

  static {
    ALL.put("demo", DemoCommand.class);
    ALL.put("sync", SyncCommand.class);
    ALL.put("load", LoadCommand.class);
    ALL.put("update", UpdateCommand.class);
    ALL.put("query", QueryCommand.class);
    ALL.put("search", SearchCommand.class);
    ALL.put("apply", ApplyCommand.class);
    ALL.put("export", ExportCommand.class);
    ALL.put("remove", RemoveCommand.class);
    ALL.put("project", ProjectCommand.class);
    ALL.put("discover", DiscoverCommand.class);
    ALL.put("list", ListCommand.class);
    ALL.put("show", ShowCommand.class);
    ALL.put("status", StatusCommand.class);
    ALL.put("runs", RunsCommand.class);
    ALL.put("cancel", CancelCommand.class);
    ALL.put("retry", RetryCommand.class);
    ALL.put("schedules", SchedulesCommand.class);
    ALL.put("pause", PausingCommand.Pause.class);
    ALL.put("resume", PausingCommand.Resume.class);
    ALL.put("validate", ValidateCommand.class);
    ALL.put("preview", PreviewCommand.class);
    ALL.put("explain", ExplainCommand.class);
    ALL.put("verify", VerifyCommand.class);
    ALL.put("history", HistoryCommand.class);
    ALL.put("changes", ChangesCommand.class);
    ALL.put("rollback", RollbackCommand.class);
    ALL.put("clear", ClearCommand.class);
    ALL.put("maintain", MaintainCommand.class);
    ALL.put("backup", BackupCommand.class);
    ALL.put("restore", RestoreCommand.class);
    ALL.put("serve", ServeCommand.class);
    ALL.put("user", UserCommand.class);
    ALL.put("grant", GrantCommand.class);
    ALL.put("revoke", RevokeCommand.class);
    ALL.put("token", TokenCommand.class);
    ALL.put("audit", AuditCommand.class);
    ALL.put("connect-info", ConnectInfoCommand.class);
    ALL.put("schema", SchemaCommand.class);
    ALL.put("completion", CompletionCommand.class);
  }

  private Commands() {}

  /** Knows only the command that the arguments name, if any: inspecting each one takes time. */
  static CommandLine parser(RootCommand root, List<String> args) {
    CommandLine parser = new CommandLine(root);
    String named = commandName(args);
    ALL.forEach(
        (name, command) -> {
          if (name.equals(named) || !ALL.containsKey(named)) {
            parser.addSubcommand(name, command);
          }
        });
    return parser
        .setExpandAtFiles(false)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setOverwrittenOptionsAllowed(false)
        .setColorScheme(Help.defaultColorScheme(Help.Ansi.OFF));
  }

  static String help(CommandLine command) {
    command
        .getCommandSpec()
        .usageMessage()
        .width(100)
        .abbreviateSynopsis(true)
        .sortOptions(false)
        .parameterListHeading("%n")
        .optionListHeading("%nOptions:%n")
        .commandListHeading("%nCommands:%n")
        .footerHeading("%nExamples:%n");
    return command.setSeparator(" ").getUsageMessage();
  }

  static String commandName(List<String> args) {
    for (int i = 0; i < args.size(); i++) {
      if (!args.get(i).startsWith("-") && (i == 0 || !args.get(i - 1).equals("--home"))) {
        return args.get(i);
      }
    }
    return "";
  }
}
