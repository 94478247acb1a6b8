package dev.freshet.cli;

import org.apache.commons.lang3.StringUtils;
import picocli.CommandLine;

/** What a command does where there is no home, as after a mistyped {@code --home}. */
enum MissingHome {
  CREATE,
  /** Runs on an empty home that is deleted afterwards. */
  USE_TEMPORARY,
  FAIL;

  static MissingHome getPolicy(CommandLine command) {
    return switch (StringUtils.substringAfter(command.getCommandSpec().qualifiedName(), " ")) {
      case "demo", "sync", "load", "apply", "restore", "serve", "user add", "project create" ->
          CREATE;
      case "query",
          "list",
          "runs",
          "schedules",
          "audit",
          "user list",
          "token list",
          "connect-info" ->
          USE_TEMPORARY;
      case "status" -> command.getParseResult().hasMatchedOption("--check") ? FAIL : USE_TEMPORARY;
      default -> FAIL;
    };
  }
}
