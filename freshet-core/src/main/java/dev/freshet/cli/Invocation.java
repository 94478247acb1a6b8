package dev.freshet.cli;

import dev.freshet.Daemons;
import dev.freshet.FreshetException;
import dev.freshet.app.Freshet;
import dev.freshet.app.Updates;
import dev.freshet.definition.Json;
import dev.freshet.registry.Home;
import dev.freshet.source.WaitPolicy;
import dev.freshet.store.Store;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;

/** What one command works with: its home, its output streams and the options that all share. */
final class Invocation implements AutoCloseable {
  private final RootCommand options;
  private final MissingHome missingHome;
  private final PrintWriter out;
  private final PrintWriter err;
  private @Nullable Freshet freshet;
  private @Nullable Path temporaryHome;

  Invocation(RootCommand options, MissingHome missingHome, PrintWriter out, PrintWriter err) {
    this.options = options;
    this.missingHome = missingHome;
    this.out = out;
    this.err = err;
  }

  /** Opens the home on the first call. */
  Freshet freshet() {
    if (freshet == null) {
      freshet = Freshet.open(resolveHome());
      Termination.registerHome(freshet);
    }
    return freshet;
  }

  private Path resolveHome() {
    Path home = Home.locate(options.home);
    if (missingHome == MissingHome.FAIL) {
      Home.requireExisting(home);
    } else if (missingHome == MissingHome.USE_TEMPORARY && Home.isMissing(home)) {
      say("There is no home at " + home + ", so there are no datasets");
      try {
        temporaryHome = Files.createTempDirectory("freshet-home");
      } catch (IOException e) {
        throw new FreshetException(
            "Cannot create a temporary home: " + FreshetException.describe(e), e);
      }
      return temporaryHome;
    }
    return home;
  }

  /** Starts runs whose progress shows on standard error. */
  Updates updates() {
    freshet().engine().startAhead();
    // A commit that has begun when a signal arrives completes during the shutdown.
    Daemons.POOL.execute(Store::prepareForShutdown);
    // Only the launcher can tell whether standard error is a terminal.
    boolean terminal = Boolean.getBoolean("freshet.terminal");
    return new Updates(freshet(), "cli", new RunDisplay(err, terminal, options.debug));
  }

  /** What to type into a shell to run a command on this home. */
  String commandLine(List<String> arguments) {
    Stream<String> home =
        options.home == null ? Stream.empty() : Stream.of("--home", options.home.toString());
    return Stream.concat(arguments.stream(), home)
        .map(word -> word.matches("[\\w@:/.,=+-]+") ? word : "'" + word.replace("'", "'\\''") + "'")
        .collect(Collectors.joining(" ", "freshet ", ""));
  }

  /** The value of {@code --home}. */
  @Nullable Path home() {
    return options.home;
  }

  boolean json() {
    return options.json;
  }

  /** All of standard input. */
  String input() {
    try {
      return new String(System.in.readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new FreshetException("Cannot read standard input: " + e.getMessage(), e);
    }
  }

  /** For results only. */
  PrintWriter out() {
    return out;
  }

  /** Tells the user something that is not the result. */
  void say(String message) {
    err.println(Text.lines(message));
    err.flush();
  }

  /** Prints what the command waits for at a source. */
  WaitPolicy.Wait reportWait(String description) {
    say(RunDisplay.formatWait(description));
    return () -> {};
  }

  void printJson(Object document) {
    out.println(Json.write(document));
  }

  @Override
  public void close() {
    if (freshet != null) {
      freshet.close();
    }
    if (temporaryHome != null) {
      FileUtils.deleteQuietly(temporaryHome.toFile());
    }
  }
}
