package dev.freshet.strategy;

import dev.freshet.cluster.Cluster;
import dev.freshet.definition.Dataset;
import dev.freshet.definition.Method;
import dev.freshet.definition.Percent;
import dev.freshet.engine.Engine;
import dev.freshet.engine.Session;
import dev.freshet.source.Field;
import dev.freshet.source.Misfit;
import dev.freshet.source.Snapshot;
import dev.freshet.source.file.FileSnapshot;
import dev.freshet.store.ChangeSet;
import dev.freshet.store.Counts;
import dev.freshet.store.Damage;
import dev.freshet.store.Draft;
import dev.freshet.store.Note;
import dev.freshet.store.Rows;
import dev.freshet.store.Version;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One update of one source dataset, from a snapshot to at most one commit. */
public final class Update {
  private static final long FEWEST_ROWS_TO_GUARD = 1000;

  private final Engine engine;
  private final Dataset dataset;
  private final Draft draft;
  private final UpdateOptions options;
  private final boolean followed;
  private @Nullable Cluster cluster;

  /** Pass {@code followed} if other work would be spared by knowing that no row changed. */
  public Update(
      Engine engine, Dataset dataset, Draft draft, UpdateOptions options, boolean followed) {
    this.engine = engine;
    this.dataset = dataset;
    this.draft = draft;
    this.options = options;
    this.followed = followed;
  }

  /** Has a cluster read the source, should the update turn out to be a full one. */
  public void loadOn(Cluster spark) {
    this.cluster = spark;
  }

  /** A failure gives its cause in lower case, and has changed nothing. */
  public Outcome run(SourceDataset source, Snapshot snapshot, Meter meter) {
    return run(source.in(snapshot, options.table()), meter);
  }

  Outcome run(Feed source, Meter meter) {
    try (Session session = engine.session()) {
      Work work = source.open(session, draft.staging(), meter, draft.base());
      OwnStrategy own = source.strategy(work);
      Strategy strategy = requested(own);
      State now = source.state(work, own);
      Plan plan = Plan.choose(dataset, now.basis(), strategy, draft.base(), options);
      Optional<String> stamp = strategy.stamp(work, now);
      Outcome outcome =
          switch (plan) {
            case Plan.Full full -> full(work, own, full, now);
            case Plan.Incremental from -> {
              // An update that finds no change may open no file.
              Damage.checkSizes(from.version());
              yield stamp.filter(from.version()::hasStamp).isPresent()
                  ? new Outcome(
                      Method.INCREMENTAL,
                      strategy.name(),
                      0,
                      Counts.NONE,
                      from.version(),
                      List.of())
                  : incrementalOrFull(work, own, strategy, from, now);
            }
          };
      stamp.filter(it -> !outcome.version().hasStamp(it)).ifPresent(outcome.version()::stamp);
      return outcome.withRemarks(work.selection().getExclusions().describeRenames());
    }
  }

  private Strategy requested(OwnStrategy own) {
    if (options.repair() && draft.base().isPresent()) {
      return new Repair(engine, own, options.where());
    }
    boolean filters = !options.repair() && (options.where() != null || options.table() != null);
    return filters ? new Filter(options, own.cursors()) : own;
  }

  /**
   * Repeats the update with larger decimals as values need them; any other type needs a full one.
   */
  private Outcome incrementalOrFull(
      Work work, OwnStrategy own, Strategy strategy, Plan.Incremental from, State now) {
    StoredColumns stored = new StoredColumns(from.version(), work.selection(), now.basis());
    Selection selection = stored.chooseIncrementalTypes(work);
    while (true) {
      try {
        return incremental(work.with(selection), own, strategy, stored, from.saved(), now);
      } catch (Misfit misfit) {
        if (misfit.findings().stream().allMatch(Widening::needsLargerDecimal)) {
          selection = Widening.widen(selection, misfit);
          continue;
        }
        if (strategy instanceof Script
            || strategy instanceof Filter
            || !stored.mayFitAfterReload(selection, misfit)) {
          createTypeGuard(work, stored).checkWidening(Widening.widen(selection, misfit), misfit);
        }
        String reason = misfit.findings().getFirst().describeWithoutValue();
        return full(work, own, Plan.startOver(dataset, strategy, from.saved(), reason), now);
      }
    }
  }

  private Outcome incremental(
      Work work, OwnStrategy own, Strategy strategy, StoredColumns stored, State saved, State now) {
    Version current = stored.getVersion();
    boolean retypes = !work.selection().columns().equals(current.columns());
    Rows rows =
        retypes
            ? new RowConverter(engine, work, stored)
                .convert(current.rows().sql(), Field::orNull, "null")
            : current.rows();
    Strategy.Step step = strategy.changes(work, rows, saved, now);
    long rowsRead = work.rowsRead();
    createDiscardGuard(own).checkChanges(work, strategy, rows, saved, step.change());
    Version version = current;
    if (retypes) {
      version =
          commit(
              work,
              ChangeSet.replace(applyChanges(work, rows, step.change())),
              strategy.name(),
              step.state());
      ColumnChanges.between(current.columns(), version.columns()).forEach(work::remark);
    } else if (!(step.change() instanceof ChangeSet.Keep)
        || step.worthSaving()
        || !step.state().basis().equals(saved.basis())) {
      version = commit(work, step.change(), strategy.name(), step.state());
    }
    Counts counts = step.change().counts().orElseThrow();
    return new Outcome(
        Method.INCREMENTAL, strategy.name(), rowsRead, counts, version, work.remarks());
  }

  private static Rows applyChanges(Work work, Rows rows, ChangeSet change) {
    if (!(change instanceof ChangeSet.Edit edit)) {
      return rows;
    }
    Rows remaining =
        work.session().count(edit.removed()) == 0
            ? rows
            : work.write("from %s anti join %s using (_row)".formatted(rows.sql(), edit.removed()));
    return remaining.plus(edit.added());
  }

  private Outcome full(Work start, OwnStrategy own, Plan.Full plan, State now) {
    Widening loaded =
        draft
            .base()
            .filter(version -> version.rowCount() > 0)
            .map(
                version ->
                    reload(start, own, new StoredColumns(version, start.selection(), now.basis())))
            .orElseGet(() -> Widening.of(start.on(cluster), own::readAll));
    Work work = loaded.work();
    Rows rows = loaded.rows();
    ChangeSet change =
        followed && draft.base().isPresent()
            ? ChangeSet.replaceComparing(work.session(), draft.base().get().rows(), rows)
            : ChangeSet.replace(rows);
    State state = options.table() == null ? now.at(own.start(work)) : now;
    Version version = commit(work, change, "full", state);
    List<String> remarks = new ArrayList<>(work.remarks());
    if (plan.reason() != null) {
      remarks.addFirst("Took a full update because " + plan.reason());
    }
    return new Outcome(Method.FULL, null, work.rowsRead(), null, version, remarks);
  }

  /**
   * Reads the rows that replace stored ones, and fails if they would retype a column or lose data.
   */
  private Widening reload(Work start, OwnStrategy own, StoredColumns stored) {
    TypeChangeGuard typeGuard = createTypeGuard(start, stored);
    if (start.source() instanceof Snapshot) {
      typeGuard.checkDeclaredTypes(start.selection());
    }
    return Widening.of(
        start.with(stored.inheritScales(start.selection())).on(cluster),
        work -> {
          Rows rows = own.readAll(work);
          if (work.source() instanceof FileSnapshot files) {
            typeGuard.checkInferredTypes(work.selection(), files);
          }
          createDiscardGuard(own).checkReplacement(work, stored, rows);
          return dataset.definition().keepsDeleted()
              ? rows.plus(new KeptRows(work).carryOver(engine, stored, rows, options.force()))
              : rows;
        },
        typeGuard::checkWidening);
  }

  private TypeChangeGuard createTypeGuard(Work work, StoredColumns stored) {
    return new TypeChangeGuard(
        work.session(), stored, followed || !dataset.definition().steps().isEmpty());
  }

  private DiscardGuard createDiscardGuard(OwnStrategy own) {
    return new DiscardGuard(dataset.definition(), options, own, draft.base());
  }

  private Version commit(Work work, ChangeSet change, String operation, State state) {
    long before = draft.base().map(Version::rowCount).orElse(0L);
    long lost = before - change.rowsAfter(before);
    Percent limit = dataset.definition().shrinkLimit();
    Integer sample = dataset.definition().sample();
    if (!options.force()
        && (sample == null || before - lost < sample)
        && before > FEWEST_ROWS_TO_GUARD
        && lost * 100.0 > before * limit.value()) {
      throw new ForceRequired(
          "it would lose %,d of its %,d rows, which is more than max_shrink (%s). If the source is complete, run it again with --force"
              .formatted(lost, before, limit));
    }
    return draft.commit(
        work.session(),
        change,
        new Note(operation, work.selection().keyNames(), state.saved(), sample != null));
  }
}
