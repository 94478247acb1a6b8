package dev.freshet.http.web;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.UsageException;
import dev.freshet.app.Datasets;
import dev.freshet.app.Define;
import dev.freshet.app.Folders;
import dev.freshet.app.Preview;
import dev.freshet.app.Trial;
import dev.freshet.app.Validate;
import dev.freshet.definition.Column;
import dev.freshet.definition.DatasetName;
import dev.freshet.definition.Json;
import dev.freshet.definition.Step;
import gg.jte.models.runtime.JteModel;
import java.util.List;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/** Transform: a dataset's steps, with the rows after each. */
public final class StepPages {
  /**
   * The form for the step at an index, counted from 0.
   *
   * @param step null for a new one
   * @param columns those that the steps before it give
   */
  public record Editing(
      StepForm form,
      int index,
      @Nullable Step step,
      List<String> columns,
      List<DatasetName> datasets) {}

  private record Kind(StepForm kind) {}

  private static final String PATH = "/datasets/{name}/transform";
  private static final int PREVIEW_ROWS = 50;

  private StepPages() {}

  static void addTo(Router routes) {
    DatasetPages.tab(routes, "transform", StepPages::page);
    routes.post(
        PATH + "/start",
        visit -> {
          String name = EditorPages.datasetName(visit);
          new Define(visit.freshet())
              .dataset(
                  name, visit.keys().put("from", Subject.of(visit).name()), Define.Existing.REFUSE);
          visit.go(To.dataset(name, "transform"));
        });
    routes.post(
        PATH + "/preview",
        visit -> {
          Subject subject = Subject.of(visit);
          visit.fragment(
              Visit.HTML.partPreview(
                  rows(
                      visit,
                      subject,
                      first(subject, index(visit, subject, 1)).add(step(visit)),
                      PREVIEW_ROWS)));
        });
    routes.post(
        PATH,
        visit ->
            change(
                visit,
                visit.checked("replace") ? 0 : 1,
                true,
                (steps, index) -> {
                  if (visit.checked("replace")) {
                    steps.remove(index);
                  }
                  steps.insert(index, step(visit));
                }));
    routes.post(
        PATH + "/move",
        visit ->
            change(
                visit, -1, true, (steps, index) -> steps.insert(index + 1, steps.remove(index))));
    routes.post(PATH + "/remove", visit -> change(visit, 0, false, ArrayNode::remove));
    routes.post(
        PATH + "/apply",
        visit -> {
          String name = visit.name();
          visit.start(To.dataset(name, "transform"), updates -> updates.applySteps(name));
        });
  }

  private static JteModel page(Visit visit, Subject subject) {
    List<Step> steps = subject.definition().steps();
    if (subject.definition().from() == null && steps.isEmpty()) {
      return Visit.HTML.transformStart(subject, new Folders(visit.freshet()).list());
    }
    boolean edits = visit.checked("edit");
    int after = Math.min(visit.number(edits ? "edit" : "after", steps.size()), steps.size());
    Attempt<Preview.Shown> rows =
        Attempt.of(() -> rows(visit, subject, first(subject, after), PREVIEW_ROWS));
    Editing editing = null;
    if (visit.checked("kind") || (edits && after < steps.size())) {
      Step step = edits && after < steps.size() ? steps.get(after) : null;
      List<String> columns =
          rows.value() == null
              ? List.of()
              : rows.value().rows().columns().stream().map(Column::name).toList();
      editing =
          new Editing(
              step == null ? visit.bind(Kind.class, "kind").kind() : StepForm.of(step),
              after,
              step,
              columns,
              new Datasets(visit.freshet()).names(null));
    }
    return Visit.HTML.transformPage(subject, after, rows, editing);
  }

  /** With {@code checked}, refuses steps that do not fit the columns that they meet. */
  private static void change(
      Visit visit, int room, boolean checked, ObjIntConsumer<ArrayNode> change) {
    Subject subject = Subject.of(visit);
    ArrayNode steps = first(subject, Integer.MAX_VALUE);
    change.accept(steps, index(visit, subject, room));
    ObjectNode keys = visit.keys().set("steps", steps);
    if (checked) {
      Validate.Finding finding =
          visit
              .call()
              .bounded(
                  () ->
                      new Trial(visit.freshet(), subject.name(), keys, Define.Existing.AMEND)
                          .validate());
      if (!finding.valid()) {
        throw new UsageException(Show.sentence(finding.message()));
      }
    }
    new Define(visit.freshet()).dataset(subject.name(), keys, Define.Existing.AMEND);
    visit.go(subject.url("transform"));
  }

  /** The form's index, which must be below the number of steps plus {@code room}. */
  private static int index(Visit visit, Subject subject, int room) {
    int index = visit.number("index", 0);
    List<Step> steps = subject.definition().steps();
    if (index >= steps.size() + room || !visit.text("seen").equals(fingerprint(steps))) {
      throw new UsageException("The steps have changed since this page was loaded. Load it again");
    }
    return index;
  }

  /** An index means a step only among the steps that the page showed. */
  public static String fingerprint(List<Step> steps) {
    return Integer.toHexString(steps.toString().hashCode());
  }

  private static JsonNode step(Visit visit) {
    return visit.bind(Kind.class, "kind").kind().read(visit);
  }

  private static ArrayNode first(Subject subject, int count) {
    return Json.MAPPER
        .createArrayNode()
        .addAll(
            Json.MAPPER
                .valueToTree(subject.definition())
                .path("steps")
                .valueStream()
                .limit(count)
                .toList());
  }

  private static Preview.Shown rows(Visit visit, Subject subject, ArrayNode steps, int limit) {
    return visit
        .call()
        .bounded(
            () ->
                new Trial(
                        visit.freshet(),
                        subject.name(),
                        visit.keys().set("steps", steps),
                        Define.Existing.AMEND)
                    .preview(null, limit));
  }
}
