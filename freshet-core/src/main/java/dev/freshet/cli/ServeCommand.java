package dev.freshet.cli;

import dev.freshet.UsageException;
import dev.freshet.app.Freshet;
import dev.freshet.app.Service;
import dev.freshet.definition.Period;
import dev.freshet.http.Limits;
import dev.freshet.http.Server;
import dev.freshet.registry.Address;
import java.io.PrintWriter;
import java.net.URI;
import java.time.Clock;
import java.time.Duration;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    description = "Run the web UI, the REST API, the Iceberg catalog and the schedules.",
    footer = {"  freshet serve", "  freshet serve --port 9000 --url https://freshet.example.com"})
final class ServeCommand implements Subcommand {
  /** What runs under way get after a signal. It is less than systemd and Kubernetes wait. */
  private static final Duration GRACE = Duration.ofSeconds(20);

  record Listening(String url, @Nullable String setupLink) {}

  @Option(
      names = "--host",
      paramLabel = "HOST",
      description = "The address to listen on. Default: 127.0.0.1.")
  private String host = "127.0.0.1";

  @Option(
      names = "--port",
      paramLabel = "PORT",
      description = "Default: " + Address.DEFAULT_PORT + ". 0 takes any that is free.")
  private int port = Address.DEFAULT_PORT;

  @Option(
      names = "--url",
      paramLabel = "URL",
      description = "Where users reach it, if that is through a proxy.")
  private @Nullable String url;

  @Option(
      names = "--max-upload",
      paramLabel = "MB",
      description = "The largest upload. Default: 2048.")
  private long uploadMegabytes = Limits.DEFAULT.uploadBytes() / Limits.MEGABYTE;

  @Option(
      names = "--query-timeout",
      paramLabel = "PERIOD",
      description = "The longest that a query may take. Default: 60s.")
  private String queryTime = Limits.DEFAULT.queryTime().toSeconds() + "s";

  @Option(
      names = "--max-rows",
      paramLabel = "N",
      description = "The most rows of a query's result. Default: 1000000.")
  private long rows = Limits.DEFAULT.resultRows();

  @Option(
      names = "--max-spill",
      paramLabel = "MB",
      description = "The most temporary disk space of a query. Default: 4096.")
  private long spillMegabytes = Limits.DEFAULT.spillBytes() / Limits.MEGABYTE;

  static ServeCommand on(int port) {
    ServeCommand command = new ServeCommand();
    command.port = port;
    return command;
  }

  @Override
  public int execute(Invocation invocation) {
    return serve(invocation, listening -> listening);
  }

  /** {@code document} makes what {@code --json} prints. */
  int serve(Invocation invocation, Function<Listening, Object> document) {
    Server.Settings settings = settings();
    Freshet freshet = invocation.freshet();
    freshet.engine().startAhead();
    try (Server server = Server.start(freshet, settings, invocation::say);
        Service service = Service.start(freshet, Clock.systemUTC(), invocation::say)) {
      Termination termination = Termination.watch();
      Listening listening = new Listening(server.url(), server.announce().orElse(null));
      if (invocation.json()) {
        invocation.printJson(document.apply(listening));
      } else {
        announce(listening, invocation);
      }
      invocation.out().flush();
      termination.await();
      invocation.say("Stopping. Runs under way have " + GRACE.toSeconds() + " s to finish.");
      freshet.stopRuns(GRACE);
    }
    return DONE;
  }

  private static void announce(Listening listening, Invocation invocation) {
    PrintWriter out = invocation.out();
    String home = Text.line(invocation.freshet().home().directory().toString());
    out.println("Freshet is serving " + home + " at " + listening.url());
    if (listening.setupLink() != null) {
      out.println("Create the admin at this link, which works once:\n" + listening.setupLink());
    }
  }

  private Server.Settings settings() {
    if (port < 0 || port > 65_535) {
      throw new UsageException("--port must be from 0 to 65535");
    }
    if (url != null && !url.matches("https?://([\\w.-]+|\\[[\\p{XDigit}:]+])(:\\d{1,5})?/?")) {
      throw new UsageException("--url must be like https://freshet.example.com, with no path");
    }
    Duration time = Period.parse(queryTime).duration();
    if (time.isZero()
        || LongStream.of(uploadMegabytes, rows, spillMegabytes)
            .anyMatch(limit -> limit < 1 || limit > 1e12)) {
      throw new UsageException("A limit must be from 1 to a trillion");
    }
    return new Server.Settings(
        host,
        port,
        url == null ? null : URI.create(url.replaceFirst("/$", "")),
        new Limits(
            uploadMegabytes * Limits.MEGABYTE, time, rows, spillMegabytes * Limits.MEGABYTE));
  }
}
