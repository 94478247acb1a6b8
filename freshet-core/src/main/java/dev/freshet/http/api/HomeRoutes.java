package dev.freshet.http.api;

import dev.freshet.app.Backup;
import dev.freshet.app.ConnectInfo;
import dev.freshet.app.Maintain;
import dev.freshet.app.Schedules;
import dev.freshet.app.Status;
import dev.freshet.app.demo.Demo;
import dev.freshet.http.Call;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The home as a whole: its state, its schedules and its upkeep. */
final class HomeRoutes {
  record Upcoming(@Nullable Integer next) {}

  record Naming(String name) {}

  /** The schedules that a request changed. */
  record Changed(List<Schedules.Info> schedules) {}

  record Reading(ConnectInfo.Reader engine) {}

  /** Where the demo's datasets are. */
  record Demonstrated(String folder) {}

  record Saving(String file) {}

  private HomeRoutes() {}

  static void addTo(Routes routes) {
    routes.get(
        "/status",
        "What is stale, failing, running and next",
        Status.Report.class,
        call -> new Status(call.freshet()).report());
    routes.list(
        "/schedules",
        "List schedules, each with so many of its next firings",
        Upcoming.class,
        Schedules.Info.class,
        (call, asked) -> schedules(call).list(Objects.requireNonNullElse(asked.next(), 1)));
    routes.post(
        "/schedules/pause",
        "Pause a schedule, or all of a dataset's or folder's",
        Naming.class,
        Changed.class,
        (call, asked) -> new Changed(schedules(call).pause(asked.name())));
    routes.post(
        "/schedules/resume",
        "Resume what was paused",
        Naming.class,
        Changed.class,
        (call, asked) -> new Changed(schedules(call).resume(asked.name())));
    routes.get(
        "/connect-info",
        "What to paste into another engine",
        Reading.class,
        ConnectInfo.class,
        (call, asked) -> ConnectInfo.of(call.freshet(), asked.engine()));
    routes.post(
        "/maintain",
        "Compact, expire and sweep now",
        Maintain.Report.class,
        call -> new Maintain(call.freshet()).run(() -> {}));
    routes.post(
        "/backup",
        "Write a backup to a file of the server",
        Saving.class,
        Backup.Written.class,
        (call, asked) -> new Backup(call.freshet()).to(Path.of(asked.file()), () -> {}));
    routes.post(
        "/demo",
        "Build, load and change a sample of coffee trades",
        Demonstrated.class,
        call ->
            new Demonstrated(
                new Demo(call.freshet(), call.updates(), () -> {}).run(scene -> {}).folder()));
  }

  private static Schedules schedules(Call call) {
    return new Schedules(call.freshet());
  }
}
