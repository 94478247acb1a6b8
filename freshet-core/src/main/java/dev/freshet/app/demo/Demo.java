package dev.freshet.app.demo;

import dev.freshet.DeniedException;
import dev.freshet.FreshetException;
import dev.freshet.access.Locations;
import dev.freshet.app.Apply;
import dev.freshet.app.Freshet;
import dev.freshet.app.Preview;
import dev.freshet.app.Query;
import dev.freshet.app.Redefinition;
import dev.freshet.app.Remove;
import dev.freshet.app.Search;
import dev.freshet.app.Updates;
import dev.freshet.definition.Dataset;
import dev.freshet.definition.DatasetName;
import dev.freshet.definition.DefinitionFile;
import dev.freshet.definition.Definitions;
import dev.freshet.definition.Names;
import dev.freshet.lock.Locks;
import dev.freshet.registry.DatasetReport;
import dev.freshet.registry.RunReport;
import dev.freshet.registry.RunState;
import dev.freshet.search.SearchRequest;
import dev.freshet.strategy.UpdateOptions;
import dev.freshet.view.Lineage;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Loads a sample source, changes it, and shows the views following. It starts afresh each time, in
 * the first of the folders coffee, coffee2 and so on on which the user has built nothing.
 */
public final class Demo {
  /** A command to try afterwards. */
  public record Suggestion(List<String> arguments, String purpose) {}

  /** What the demo left behind. */
  public record Outcome(String folder, Path source, Path definitions, List<Suggestion> next) {}

  private static final String FOLDER = "coffee";

  private final Freshet freshet;
  private final Updates updates;
  private final Runnable onWait;

  public Demo(Freshet freshet, Updates updates, Runnable onWait) {
    this.freshet = freshet;
    this.updates = updates;
    this.onWait = onWait;
  }

  /** Hands over each scene as soon as it has happened. */
  public Outcome run(Consumer<Scene> audience) {
    if (!freshet.caller().isAdmin()) {
      throw new DeniedException("Only an admin may run the demo");
    }
    try (Locks.Lock lock = freshet.home().locks().acquire("demo", onWait)) {
      Sample sample = freeSample();
      if (freshet.definitions().folderNames().contains(sample.folder())) {
        new Remove(freshet, Redefinition.Mode.DELETE_DATA, onWait).named(sample.folder());
      }
      sample.create();
      audience.accept(define(sample));
      audience.accept(
          scene(
              "The first update copies everything. No country has imported in 1999 yet.",
              update(sample),
              searchImporters(sample)));
      audience.accept(scene("Nothing has changed, so the second moves nothing.", update(sample)));
      int imported = sample.importNewTrades();
      Scene.Updated followed = update(sample);
      audience.accept(importedTrades(sample, imported, followed));
      audience.accept(findImporters(sample, followed));
      audience.accept(loseMember(sample));
      return new Outcome(
          sample.folder(), sample.database(), sample.definitionFile(), next(sample.folder()));
    }
  }

  private Sample freeSample() {
    for (int number = 1; ; number++) {
      String folder = number == 1 ? FOLDER : FOLDER + number;
      Sample sample = new Sample(freshet.home().demo().resolve(folder), folder);
      if (!sample.isEdited() && !isBuiltOn(sample)) {
        return sample;
      }
    }
  }

  /** Whether anything but the demo's own definitions has its name, or depends on what has. */
  private boolean isBuiltOn(Sample sample) {
    String name = sample.folder();
    Definitions now = freshet.definitions();
    Definitions own = new Locations(sample.directory()).anchor(sample.definitions().definitions());
    Definitions rest =
        now.without(
            connection ->
                Objects.equals(
                    now.connections().get(connection), own.connections().get(connection)),
            folder -> false,
            dataset -> Objects.equals(now.datasets().get(dataset), own.datasets().get(dataset)));
    Lineage lineage = new Lineage(freshet.engine(), now);
    return rest.connections().containsKey(name)
        || rest.folderNames().contains(name)
        || !rest.datasetsOn(name).isEmpty()
        || rest.connections().values().stream()
            .anyMatch(other -> other.url().contains(sample.database().toString()))
        || rest.allDatasets().stream()
            .map(Dataset::name)
            .flatMap(dataset -> lineage.inputs(dataset).stream())
            .anyMatch(input -> Names.same(input.folder(), name));
  }

  private Scene define(Sample sample) {
    DefinitionFile file = sample.definitions();
    new Apply(freshet).run(file, false, Redefinition.Mode.KEEP_DATA, onWait);
    String text =
        "A SQLite database holds made-up coffee figures: countries, and their trades up to 1998."
            + " One file defines a copy of both tables, and four views on top.";
    if (!sample.folder().equals(FOLDER)) {
      text += " They go into %s, as %s has work of yours.".formatted(sample.folder(), FOLDER);
    }
    return scene(
        text,
        new Scene.Applied(
            List.of("apply", sample.definitionFile().toString()),
            file.definitions().datasets().size()));
  }

  private static Scene importedTrades(Sample sample, int imported, Scene.Updated updated) {
    DatasetReport trade = report(updated, new DatasetName(sample.folder(), "trade"));
    return scene(
        String.format(
            Locale.ROOT,
            "%d trades of 1999 are imported into the source, from the semicolon-separated %s."
                + " The update reads %,d of the %,d trades, and the views follow.",
            imported,
            sample.newTrades().getFileName(),
            trade.rowsRead(),
            trade.rows()),
        updated);
  }

  private Scene findImporters(Sample sample, Scene.Updated updated) {
    DatasetName name = summary(sample);
    DatasetReport summary = report(updated, name);
    return scene(
        "A search finds the countries whose last import year is now 1999. Only %d of the %d rows of %s changed, and its index took only those."
            .formatted(summary.updated(), summary.rows(), name),
        searchImporters(sample));
  }

  private Scene loseMember(Sample sample) {
    String lists = "from %s.members order by membership";
    Scene.Queried before = query(lists, sample);
    sample.execute("update countries set membership = null where name = 'Jamaica'");
    return scene(
        "In the source, Jamaica leaves the Island Circle. The list goes with its last member.",
        before,
        update(sample),
        query(lists, sample));
  }

  private static List<Suggestion> next(String folder) {
    return List.of(
        new Suggestion(
            List.of("search", folder + ".country_summary", "cote"), "words, without their accents"),
        new Suggestion(List.of("changes", folder + ".yearly_change"), "the rows that changed"),
        new Suggestion(List.of("explain", folder + ".country_summary"), "how a view follows"),
        new Suggestion(List.of("verify", folder), "compare every value with the source"),
        new Suggestion(List.of("remove", folder, "--yes"), "delete the demo's datasets"),
        new Suggestion(List.of("sync", "postgresql://USER@HOST/DB"), "copy your own database"));
  }

  private Scene.Updated update(Sample sample) {
    RunReport report = updates.update(List.of(sample.folder()), false, UpdateOptions.BY_POLICY);
    for (DatasetReport dataset : report.datasets()) {
      if (dataset.state() == RunState.FAILED) {
        throw new FreshetException(String.valueOf(dataset.message()));
      }
    }
    return new Scene.Updated(List.of("update", sample.folder()), report);
  }

  private Scene.Queried query(String pattern, Sample sample) {
    String sql = pattern.formatted(sample.folder());

    return new Scene.Queried(
        List.of("query", sql), new Query(freshet, notice -> {}).page(sql, Preview.DEFAULT_LIMIT));
  }

  private Scene.Searched searchImporters(Sample sample) {
    String name = summary(sample).toString();
    String text = "last_import_year:1999";
    SearchRequest request = new SearchRequest(text, List.of(), SearchRequest.DEFAULT_LIMIT);
    return new Scene.Searched(
        List.of("search", name, text),
        new Search(freshet, built -> {}, notice -> {}).run(name, request));
  }

  private static DatasetName summary(Sample sample) {
    return new DatasetName(sample.folder(), "country_summary");
  }

  private static DatasetReport report(Scene.Updated updated, DatasetName name) {
    return updated.report().datasets().stream()
        .filter(dataset -> dataset.name().equals(name))
        .findFirst()
        .orElseThrow();
  }

  private static Scene scene(String text, Scene.Shown... commands) {
    return new Scene(text, Stream.of(commands).toList());
  }
}
