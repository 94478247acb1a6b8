package dev.freshet.http.api;

import static io.javalin.http.HandlerType.GET;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.freshet.Cancellation;
import dev.freshet.access.Login;
import dev.freshet.app.Background;
import dev.freshet.app.Runs;
import dev.freshet.app.Sync;
import dev.freshet.app.SyncReport;
import dev.freshet.app.TableChoice;
import dev.freshet.app.Updates;
import dev.freshet.definition.Json;
import dev.freshet.definition.Method;
import dev.freshet.definition.TypeDefaults;
import dev.freshet.http.Call;
import dev.freshet.http.api.Route.Shape;
import dev.freshet.registry.RunLines;
import dev.freshet.registry.RunLog;
import dev.freshet.registry.RunLog.Run;
import dev.freshet.registry.RunReport;
import dev.freshet.run.LiveProgress;
import dev.freshet.strategy.UpdateOptions;
import io.javalin.http.HttpStatus;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.apache.commons.lang3.function.Failable;
import org.jspecify.annotations.Nullable;

/** Starting, watching and stopping runs. */
final class RunRoutes {
  record Update(
      List<String> targets,
      boolean all,
      @Nullable Method method,
      @Nullable String where,
      @Nullable String table,
      boolean force,
      @JsonProperty("wait") boolean waits) {}

  record Retry(@JsonProperty("wait") boolean waits) {}

  record Mirroring(
      String url,
      @Nullable String user,
      @Nullable String password,
      @Nullable Integer maxConnections,
      @Nullable String into,
      List<String> tables,
      List<String> exclude,
      List<String> excludeColumns,
      @Nullable TypeDefaults typeDefaults,
      boolean views,
      boolean yes) {}

  /** One event: the run so far, and the datasets that it has yet to finish. */
  record Event(@JsonUnwrapped Run summary, List<LiveProgress> progress) {}

  private static final Duration BETWEEN_EVENTS = Duration.ofMillis(200);
  private static final int POLLS_PER_HEARTBEAT = 50;
  private static final Duration CANCEL_PATIENCE = Duration.ofSeconds(30);

  private RunRoutes() {}

  static void addTo(Routes routes) {
    routes.post(
        "/runs",
        "Update datasets or folders. Answers 202 at once, or with wait when the run has ended",
        Update.class,
        Run.class,
        (call, asked) ->
            start(
                call,
                asked.waits(),
                updates ->
                    updates.update(
                        asked.targets(),
                        asked.all(),
                        new UpdateOptions(
                            asked.method(), asked.where(), asked.table(), asked.force(), false))));
    routes.log(
        "/runs",
        "List runs, newest first",
        Run.class,
        Run::run,
        (call, page) -> runs(call).latest(page.size(), page.before()));
    routes.get("/runs/{id}", "Show a run", Run.class, call -> runs(call).get(call.id()));
    routes.list(
        "/runs/{id}/log",
        "What a run did, step by step",
        RunLines.Line.class,
        call -> runs(call).log(call.id()));
    routes.raw(
        GET,
        "/runs/{id}/events",
        "Server-sent events: progress while it changes, then end",
        Routes.None.class,
        null,
        Event.class,
        Shape.EVENTS,
        (call, none) -> events(call));
    routes.post(
        "/runs/{id}/cancel",
        "Stop a run",
        Run.class,
        call -> runs(call).cancel(call.id(), CANCEL_PATIENCE));
    routes.post(
        "/runs/{id}/retry",
        "Run again what a run left undone",
        Retry.class,
        Run.class,
        (call, asked) -> {
          long id = call.id();
          return start(call, asked.waits(), updates -> updates.retry(id));
        });
    routes.log(
        "/datasets/{name}/results",
        "A dataset's part in each run, newest first",
        RunLog.Result.class,
        RunLog.Result::run,
        (call, page) -> runs(call).results(call.name(), page.size(), page.before()));
    routes.post(
        "/sync",
        "Mirror a database: define what is missing, then update",
        Mirroring.class,
        SyncReport.class,
        RunRoutes::sync);
  }

  private static Run start(Call call, boolean waits, Function<Updates, RunReport> work) {
    long run =
        waits ? work.apply(call.updates()).run() : Background.start(call.freshet(), work).run();
    call.context()
        .status(waits ? HttpStatus.OK : HttpStatus.ACCEPTED)
        .header("Location", Api.PATH + "/runs/" + run);
    return runs(call).get(run);
  }

  private static SyncReport sync(Call call, Mirroring asked) {
    Sync.Request request =
        new Sync.Request(
            new Login(asked.url(), asked.user(), asked.password()),
            asked.maxConnections(),
            asked.into(),
            new TableChoice(asked.tables(), asked.exclude(), asked.views()),
            asked.excludeColumns(),
            Objects.requireNonNullElse(asked.typeDefaults(), TypeDefaults.NONE));
    return new Sync(call.freshet().withConfirmation(asked.yes()), request).run(call.updates());
  }

  private static void events(Call call) {
    Runs runs = runs(call);
    long id = runs.get(call.id()).run();
    call.context()
        .contentType("text/event-stream; charset=utf-8")
        .header("X-Accel-Buffering", "no");
    // Not Javalin's own stream, which ignores a flush.
    PrintWriter out =
        new PrintWriter(Failable.get(call.context().res()::getOutputStream), false, UTF_8);
    String last = "";
    for (int poll = 0; !call.site().stopping().getAsBoolean(); poll++) {
      Run run = runs.get(id);
      String now = Json.write(new Event(run, runs.progress(id).orElse(List.of())));
      if (!now.equals(last)) {
        out.print(
            "event: " + (run.state().hasEnded() ? "end" : "progress") + "\ndata: " + now + "\n\n");
      } else if (poll % POLLS_PER_HEARTBEAT == 0) {
        out.print(":\n\n");
      }
      if (out.checkError() || run.state().hasEnded()) {
        return;
      }
      last = now;
      Cancellation.current().sleep(BETWEEN_EVENTS);
    }
  }

  private static Runs runs(Call call) {
    return new Runs(call.freshet());
  }
}
