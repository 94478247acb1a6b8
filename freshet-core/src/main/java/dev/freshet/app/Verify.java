package dev.freshet.app;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.freshet.FreshetException;
import dev.freshet.definition.Dataset;
import dev.freshet.definition.DatasetName;
import dev.freshet.definition.Definitions;
import dev.freshet.engine.Session;
import dev.freshet.project.Layers;
import dev.freshet.registry.DatasetReport;
import dev.freshet.registry.Right;
import dev.freshet.registry.RunState;
import dev.freshet.store.Checksums;
import dev.freshet.store.Mismatch;
import dev.freshet.store.RowFilter;
import dev.freshet.store.Rows;
import dev.freshet.store.Staging;
import dev.freshet.store.Version;
import dev.freshet.strategy.UpdateOptions;
import dev.freshet.view.View;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Compares every stored value with the source's, or a view's with what its query gives. */
public final class Verify {
  public enum Verdict {
    EQUAL,
    DIFFERENT,
    /** It was different, and is equal now. */
    REPAIRED,
    /** It could not be compared, or not be repaired. */
    FAILED
  }

  /** One dataset. The counts and examples are those of {@link Mismatch}, before any repair. */
  public record Finding(
      DatasetName name,
      Verdict state,
      long rows,
      long missing,
      long extra,
      long different,
      List<Mismatch.Example> examples,
      @Nullable String message) {}

  /**
   * {@code repairs} has the results of the updates that repaired, and of the views that followed.
   */
  public record Report(
      boolean equal,
      List<Finding> datasets,
      @JsonInclude(JsonInclude.Include.NON_EMPTY) List<DatasetReport> repairs) {}

  private final Freshet freshet;
  private final Inspector inspector;
  private final Updates updates;

  public Verify(Freshet freshet, Updates updates) {
    this.freshet = freshet;
    this.inspector = new Inspector(freshet);
    this.updates = updates;
  }

  /** The options say which rows to compare, whether to repair, and whether with force. */
  public Report run(List<String> names, boolean all, UpdateOptions options) {
    Targets.requireNamesOrAll("verify", names, all);
    Definitions definitions = inspector.definitions();
    Guard guard = freshet.guard();
    Targets targets = guard.inspectable(names);
    for (DatasetName name : targets.each()) {
      if (options.repair()) {
        guard.require(Right.UPDATE, name.folder());
      }
      guard.requireBeneathSteps(name);
      if (options.where() != null) {
        guard.requireSourceOf(name);
      }
    }
    List<Finding> findings = new ArrayList<>();
    List<DatasetReport> repairs = new ArrayList<>();
    // Inputs come first, so that a view is compared with repaired ones.
    for (DatasetName name : freshet.lineage(definitions).inOrder(targets.each())) {
      Finding finding = check(definitions.dataset(name), options.where());
      if (options.repair() && finding.state() == Verdict.DIFFERENT) {
        Targets one = new Targets(Set.of(name), Set.of());
        List<DatasetReport> results =
            updates
                .run(definitions, "verify " + name + " --repair", one, Set.of(), options)
                .datasets();
        repairs.addAll(results);
        finding = repaired(finding, results);
      }
      findings.add(finding);
    }
    boolean equal =
        findings.stream().allMatch(f -> f.state() == Verdict.EQUAL || f.state() == Verdict.REPAIRED)
            && repairs.stream().noneMatch(result -> result.state() == RunState.FAILED);
    return new Report(equal, findings, repairs);
  }

  private static Finding repaired(Finding found, List<DatasetReport> results) {
    DatasetReport result =
        results.stream().filter(r -> r.name().equals(found.name())).findFirst().orElseThrow();
    boolean done = result.state() == RunState.SUCCEEDED;
    return new Finding(
        found.name(),
        done ? Verdict.REPAIRED : Verdict.FAILED,
        found.rows(),
        found.missing(),
        found.extra(),
        found.different(),
        found.examples(),
        result.message());
  }

  private Finding check(Dataset dataset, @Nullable String where) {
    DatasetName name = dataset.name();
    Mismatch mismatch;
    try {
      mismatch =
          Inspector.doing(
              "verify",
              name,
              () ->
                  freshet.read(
                      inspector.readFor(name),
                      () -> freshet.engine().withRoom(() -> compare(dataset, where))));
    } catch (FreshetException e) {
      return new Finding(name, Verdict.FAILED, 0, 0, 0, 0, List.of(), e.getMessage());
    }
    String problem = mismatch.columnProblem();
    return new Finding(
        name,
        mismatch.isEmpty() ? Verdict.EQUAL : Verdict.DIFFERENT,
        mismatch.compared(),
        mismatch.missing(),
        mismatch.extra(),
        mismatch.different(),
        mismatch.examples(),
        problem == null ? null : "Its rows cannot be compared: " + problem);
  }

  private Mismatch compare(Dataset dataset, @Nullable String where) {
    Optional<Version> stored = freshet.store().current(dataset.name());
    if (stored.isEmpty()) {
      return Mismatch.inColumns("it was never loaded");
    }
    freshet.store().currentWithLayers(List.of(dataset.name())).forEach(Checksums::verifyAll);
    Optional<Layers> layers = inspector.layers(dataset);
    if (layers.isPresent()) {
      return compareLayers(layers.get(), stored.get(), where);
    }
    return dataset.definition().derivesFromDatasets()
        ? compareView(inspector.view(dataset), stored.get(), where)
        : inspector.source(dataset, (source, session) -> source.verify(stored.get(), where));
  }

  /** The first difference on the way from the sources, whose rows {@code where} picks. */
  private Mismatch compareLayers(Layers layers, Version version, @Nullable String where) {
    for (Layers.Sourced layer : layers.sources()) {
      Mismatch mismatch =
          layer
              .version()
              .map(rows -> inspector.source(layer, (source, session) -> source.verify(rows, where)))
              .orElse(Mismatch.inColumns("it has not read " + layer.dataset().name() + " yet"));
      if (!mismatch.isEmpty()) {
        return mismatch;
      }
    }
    for (Layers.Computed layer : layers.views()) {
      Mismatch mismatch = compareView(layer.view(), layer.version(), null);
      if (!mismatch.isEmpty()) {
        return mismatch;
      }
    }
    if (layers.hasSteps()) {
      return compareView(layers.steps(), version, null);
    }
    Version base = layers.base().orElseThrow();
    try (Session session = freshet.engine().session()) {
      return base.columns().equals(version.columns())
          ? Mismatch.between(
              session,
              base.columns(),
              version.keyPositions(),
              version.rows().sql(),
              base.rows().sql())
          : Mismatch.inColumns("it still has the columns of steps that are gone");
    }
  }

  private Mismatch compareView(View view, Version version, @Nullable String where) {
    try (Staging scratch = freshet.store().scratch();
        Session session = freshet.engine().session()) {
      Rows expected = view.expected(scratch);
      if (!expected.columns().equals(version.columns())) {
        return Mismatch.inColumns("its query now gives other columns");
      }
      return Mismatch.between(
          session,
          version.columns(),
          version.keyPositions(),
          matching(scratch, version.rows(), version.rows().sql(), where),
          matching(scratch, expected, view.withoutNoise(session, version, expected), where));
    }
  }

  /** The part of a relation whose {@code _row} is that of one of the rows that match. */
  private String matching(Staging scratch, Rows rows, String relation, @Nullable String where) {
    return where == null
        ? relation
        : "(select * from %s where _row in (%s))"
            .formatted(
                relation, RowFilter.matchWhereOption(freshet.engine(), scratch, rows, where));
  }
}
