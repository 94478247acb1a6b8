package dev.freshet.strategy;

import dev.freshet.FreshetException;
import dev.freshet.definition.Column;
import dev.freshet.definition.Dataset;
import dev.freshet.definition.Method;
import dev.freshet.definition.TypeDefaults;
import dev.freshet.engine.Engine;
import dev.freshet.engine.Session;
import dev.freshet.engine.Sql;
import dev.freshet.source.Description;
import dev.freshet.source.file.Arrival;
import dev.freshet.source.file.FileSnapshot;
import dev.freshet.source.file.Inventory;
import dev.freshet.store.Draft;
import dev.freshet.store.Rows;
import dev.freshet.store.Staging;
import dev.freshet.store.Version;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A dataset that is read from a file, a glob of files, or files that were appended. */
public record FileDataset(Engine engine, Dataset dataset) {
  /** The files that a version's rows came from; none if it is not a file dataset's. */
  public static Inventory inventory(Optional<Version> version) {
    return version.flatMap(State::of).flatMap(FileDataset::inventory).orElse(Inventory.EMPTY);
  }

  /** A saved state, with other paths for the files that it lists, if it lists any. */
  public static String moved(String saved, UnaryOperator<String> paths) {
    return State.parse(saved)
        .flatMap(
            state ->
                inventory(state)
                    .map(
                        files ->
                            state.at(
                                State.Position.atMark(Optional.of(files.moved(paths).saved())))))
        .map(State::saved)
        .orElse(saved);
  }

  /**
   * A relation of the {@code rows} from the files with these labels; all, if they have no labels.
   */
  public static String selectRowsOfFiles(Rows rows, Collection<String> labels) {
    int position =
        rows.columns().stream().map(Column::name).toList().indexOf(FileSnapshot.FILE_COLUMN);
    return position < 0
        ? rows.sql()
        : "(from %s where %s in (%s))"
            .formatted(rows.sql(), Sql.column(position), Sql.list(labels, Sql::literal));
  }

  static Optional<Inventory> inventory(State state) {
    return Optional.ofNullable(state.position())
        .map(State.Position::mark)
        .filter(mark -> state.basis().isOfFiles())
        .map(Inventory::parse);
  }

  /** Whether it was loaded from files that have all gone since, so there is nothing to read. */
  public boolean outlivesOriginals(Optional<Version> version) {
    String file = dataset.definition().file();
    return file != null && inventory(version).outlivesOriginals(file);
  }

  /** See {@link Update#run}. */
  public Outcome update(
      Draft draft, UpdateOptions options, @Nullable Arrival arrival, boolean followed) {
    Update update = new Update(engine, dataset, draft, options, followed);
    return use(
        draft.base(),
        arrival,
        draft.staging(),
        files -> {
          Outcome outcome = update.run(feed(files), Meter.NONE);
          List<String> columnChanges =
              draft
                  .base()
                  .filter(_ -> outcome.method() == Method.FULL)
                  .map(old -> ColumnChanges.between(old.columns(), outcome.version().columns()))
                  .orElse(List.of());
          return outcome.withRemarks(columnChanges).withRemarks(files.remarks());
        });
  }

  /** The action sees the types of whole files, and is repeated if one is written to meanwhile. */
  public <T> T inspect(
      Optional<Version> current, Session session, Staging scratch, Function<Inspection, T> action) {
    return use(
        current,
        null,
        scratch,
        files -> {
          Feed feed = feed(files);
          Widening.of(
              feed.open(session, scratch, Meter.NONE, current),
              work -> {
                files.check(work.read().and(new FileSnapshot.From(files.changes())));
                return scratch.empty(work.selection().columns());
              });
          return action.apply(new Inspection(engine, dataset, feed, current, session, scratch));
        });
  }

  private <T> T use(
      Optional<Version> stored,
      @Nullable Arrival arrival,
      Staging scratch,
      Function<FileSnapshot, T> action) {
    return FileSnapshot.use(
        new FileSnapshot.Subject(
            dataset.definition(), stored, inventory(stored), arrival, engine, scratch),
        action);
  }

  private Feed feed(FileSnapshot files) {
    return new Feed() {
      @Override
      public Work open(Session session, Staging staging, Meter meter, Optional<Version> current) {
        Description source = files.describe();
        ColumnExclusions exclusions =
            new ColumnExclusions(dataset, List.of(), source, State.findLatestBasis(current));
        Selection selection =
            Selection.of(dataset.definition(), exclusions, TypeDefaults.NONE, source);
        if (files.hasAppended() && selection.omits(FileSnapshot.FILE_COLUMN)) {
          throw new FreshetException(
              "appended files are told apart by the column _file, which \"columns\" or \"exclude\""
                  + " leaves out");
        }
        return new Work(dataset, files, session, staging, meter, selection);
      }

      @Override
      public OwnStrategy strategy(Work work) {
        return new ChangedFiles(files);
      }

      @Override
      public State state(Work work, OwnStrategy strategy) {
        return new State(
            Basis.ofFiles(dataset.definition(), work.selection()), files.time().toString(), null);
      }
    };
  }
}
