package dev.freshet.http.web;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.app.Browse;
import dev.freshet.app.Connections;
import dev.freshet.app.Define;
import dev.freshet.app.Preview;
import dev.freshet.app.Trial;
import dev.freshet.engine.Page;
import gg.jte.models.runtime.JteModel;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** How a dataset is updated: its policy, its strategy and its limits. */
final class SettingsPage {
  private static final String PATH = "/datasets/{name}/settings";
  private static final int NEWEST_ROWS = 5;

  private SettingsPage() {}

  static void addTo(Router routes) {
    DatasetPages.tab(
        routes,
        "settings",
        (visit, subject) ->
            Visit.HTML.settingsPage(
                subject, SchedulePages.of(visit, subject.name(), subject.folder().right())));
    routes.post(
        PATH,
        visit -> {
          new Define(visit.freshet()).dataset(visit.name(), keys(visit), Define.Existing.AMEND);
          visit.go(To.dataset(visit.name(), "settings"), "The update settings are saved.");
        });
    routes.post(
        PATH + "/preview", visit -> visit.fragment(visit.call().bounded(() -> preview(visit))));
  }

  private static JteModel preview(Visit visit) {
    Subject subject = Subject.of(visit);
    String part = visit.text("part");
    if (part.equals("checkpoint")) {
      Map<String, Page> values = new LinkedHashMap<>();
      checkpoints(visit)
          .forEach(
              (name, sql) ->
                  values.put(
                      name,
                      new Connections(visit.freshet())
                          .previewQuery(Show.text(subject.definition().connection()), sql)));
      return Visit.HTML.settingsCheckpoints(values);
    }
    Trial trial = new Trial(visit.freshet(), subject.name(), keys(visit), Define.Existing.AMEND);
    if (part.equals("delete") || part.equals("insert")) {
      visit.required(part, "the " + part + " query first");
      return Visit.HTML.partPreview(
          trial.preview(
              part.equals("delete") ? Preview.Part.DELETE : Preview.Part.INSERT,
              Preview.DEFAULT_LIMIT));
    }
    Page newest =
        part.equals("cursor") && subject.loaded()
            ? new Browse(visit.freshet(), subject.name(), List.of())
                .rows(
                    new Browse.Order(visit.required("cursor", "a cursor column"), true),
                    0,
                    NEWEST_ROWS)
            : null;
    return Visit.HTML.settingsNext(trial.explain(), newest);
  }

  /** A key whose field the form does not have for this kind of dataset stays as it is. */
  private static ObjectNode keys(Visit visit) {
    ObjectNode keys =
        visit.getSubmittedKeys(
            "policy",
            "where",
            "sample",
            "keep_deleted",
            "max_shrink",
            "follow",
            "search",
            "retries",
            "timeout",
            "lock_timeout",
            "stall_timeout",
            "row_security",
            "stale_after",
            "keep_versions");
    if (!visit.all("key").isEmpty()) {
      keys.putPOJO("key", visit.chosen("key"));
    }
    switch (visit.text("strategy")) {
      case "cursor" ->
          keys.set(
              "incremental",
              visit
                  .keys("lookback", "reconcile")
                  .removeNulls()
                  .putPOJO("cursor", visit.chosen("cursor")));
      case "script" ->
          keys.set(
              "incremental",
              visit
                  .keys("delete", "insert")
                  .removeNulls()
                  .putPOJO("checkpoint", checkpoints(visit)));
      case "detect" -> keys.putNull("incremental");
      default -> {}
    }
    return keys;
  }

  private static Map<String, String> checkpoints(Visit visit) {
    return visit.pairs("checkpoint", "checkpoint_sql");
  }
}
