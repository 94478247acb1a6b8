package dev.freshet.cli;

import dev.freshet.FreshetException;
import dev.freshet.UsageException;
import dev.freshet.access.Login;
import dev.freshet.definition.Json;
import dev.freshet.registry.DatasetReport;
import dev.freshet.registry.RunState;
import dev.freshet.source.WaitPolicy;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;

/** Runs one command, and turns any failure into one message and an exit code. */
public final class Main {
  private record Failure(String error) {}

  /** The report of a command that failed before its run began. */
  private record NoRun(
      @Nullable Long run, RunState state, List<DatasetReport> datasets, String error) {}

  static {
    NativeLibraries.locate();
  }

  private Main() {}

  public static void main(String[] args) {
    Termination.exit(
        Termination.runCancellable(
            () -> run(args, utf8(FileDescriptor.out), utf8(FileDescriptor.err))));
  }

  private static Writer utf8(FileDescriptor stream) {
    return new PrintWriter(new FileOutputStream(stream), false, StandardCharsets.UTF_8);
  }

  /** Returns the exit code: 0 done, 1 failed, 2 wrong usage or definition. */
  public static int run(String[] args, Writer stdout, Writer stderr) {
    PrintWriter out = new PrintWriter(stdout);
    PrintWriter err = new PrintWriter(stderr, true);
    List<String> arguments = List.of(args);
    int exitCode;
    try {
      exitCode = execute(arguments, out, err);
    } catch (RuntimeException | Error failure) {
      exitCode = report(failure, arguments, out, err);
    }
    boolean outputLost = out.checkError();
    err.flush();
    return outputLost && exitCode == Subcommand.DONE ? Subcommand.FAILED : exitCode;
  }

  private static int execute(List<String> args, PrintWriter out, PrintWriter err) {
    RootCommand root = new RootCommand();
    List<CommandLine> path = parse(root, args);
    CommandLine named = path.get(path.size() - 1);
    if (root.version) {
      named.printVersionHelp(out);
      return Subcommand.DONE;
    }
    if (root.help || !(named.getCommand() instanceof Subcommand command)) {
      (root.help ? out : err).print(Commands.help(named));
      return root.help ? Subcommand.DONE : Subcommand.WRONG_USAGE;
    }
    try (Invocation invocation = new Invocation(root, MissingHome.getPolicy(named), out, err)) {
      return WaitPolicy.callWithListener(invocation::reportWait, () -> command.execute(invocation));
    }
  }

  private static List<CommandLine> parse(RootCommand root, List<String> given) {
    List<String> args = new ArrayList<>(given);
    if (!args.isEmpty() && args.get(0).equals("help")) {
      args.remove(0);
      args.add("--help");
    }
    try {
      return Commands.parser(root, args).parseArgs(args.toArray(String[]::new)).asCommandLineList();
    } catch (ParameterException e) {
      throw new UsageException(WrongUsage.explain(e));
    }
  }

  // The options are looked up as text, because it may be the parsing that failed.
  private static int report(
      Throwable failure, List<String> args, PrintWriter out, PrintWriter err) {
    String message = FreshetException.describe(failure);
    if (!(failure instanceof FreshetException)) {
      message = "Unexpected failure: " + message + ". Run with --debug to see where";
    }
    message = withoutSecrets(message, args);
    err.println(Text.lines(message));
    if (args.contains("--debug")) {
      err.print(Text.lines(withoutSecrets(ExceptionUtils.getStackTrace(failure), args)));
    }
    if (args.contains("--json")) {
      boolean reports = List.of("update", "sync", "load").contains(Commands.commandName(args));
      out.println(
          Json.write(
              reports
                  ? new NoRun(null, RunState.FAILED, List.of(), message)
                  : new Failure(message)));
    }
    return failure instanceof UsageException ? Subcommand.WRONG_USAGE : Subcommand.FAILED;
  }

  /** A URL may have been typed where a name belongs, and names are repeated in messages. */
  private static String withoutSecrets(String message, List<String> args) {
    String safe = message;
    for (String argument : args) {
      safe = Login.hideSecrets(safe, argument.replaceFirst("^--[\\w-]+=", ""));
    }
    return safe;
  }
}
