package dev.freshet.strategy;

import dev.freshet.definition.ColumnType;
import dev.freshet.definition.Lookback;
import dev.freshet.definition.Reconcile;
import dev.freshet.definition.Step;
import dev.freshet.engine.Sql;
import dev.freshet.engine.StoredTypes;
import dev.freshet.source.Condition;
import dev.freshet.source.Read;
import dev.freshet.source.Value;
import dev.freshet.store.ChangeSet;
import dev.freshet.store.Difference;
import dev.freshet.store.Rows;
import dev.freshet.strategy.Explanation.Statement;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the rows in which any cursor column is at or past its saved value, less the lookback. */
final class Cursor implements OwnStrategy {
  private static final String UNORDERED =
      "it has no key, and only the source knows the order of its cursor's values";

  private final List<CursorColumn> columns;
  private final Reconcile reconcile;

  Cursor(
      Selection selection,
      List<Integer> positions,
      @Nullable Lookback lookback,
      @Nullable Reconcile reconcile) {
    this.columns =
        positions.stream()
            .map(i -> new CursorColumn(i, selection.name(i), selection.field(i).column(), lookback))
            .toList();
    this.reconcile = Objects.requireNonNullElse(reconcile, Reconcile.ALWAYS);
  }

  /** Refuses a lookback that no column can use. A rule's may be meant for other tables. */
  Cursor requiringLookback() {
    if (columns.stream().noneMatch(CursorColumn::takesLookback)) {
      throw columns.get(0).wrongLookback();
    }
    return this;
  }

  @Override
  public String name() {
    return "cursor";
  }

  @Override
  public boolean ignoresDeletes() {
    return reconcile.equals(Reconcile.NEVER);
  }

  @Override
  public List<Integer> cursors() {
    return columns.stream().map(CursorColumn::position).toList();
  }

  @Override
  public State.Position start(Work work) {
    return position(
        work,
        columns.stream().map(column -> column.advance(work, work.read(), null, null)).toList(),
        work.snapshot().time().toString());
  }

  @Override
  public Optional<String> obstacle(State saved) {
    State.Position position = saved.position();
    List<String> names = columns.stream().map(CursorColumn::name).toList();
    return position != null
            && position.cursors().stream().map(State.CursorPosition::column).toList().equals(names)
        ? Optional.empty()
        : Optional.of("no value is saved for the cursor " + String.join(", ", names));
  }

  @Override
  public Step changes(Work work, Rows stored, State saved, State now) {
    State.Position last = Objects.requireNonNull(saved.position());
    List<Optional<Value>> bounds = bounds(last);
    Read window = window(work, bounds);
    boolean reconciles = reconciles(work, saved);
    ChangeSet change;
    if (work.key().isEmpty()) {
      change =
          storedWindow(work, bounds)
              .flatMap(
                  test ->
                      new KeylessWindow(work, stored, window, test, cursors()).replace(reconciles))
              .orElseGet(() -> compareAll(work, stored));
    } else {
      Rows recent = unique(work, work.fetch(window));
      change =
          reconciles ? reconciled(work, stored, recent) : new Merge(work, stored).upsert(recent);
    }
    List<State.CursorPosition> reached = new ArrayList<>();
    for (int i = 0; i < columns.size(); i++) {
      Read own = work.read().and(atLeast(i, bounds.get(i)));
      reached.add(columns.get(i).advance(work, own, last.cursors().get(i), saved.started()));
    }
    State.Position next = position(work, reached, reconciles ? now.time() : last.reconciled());
    return new Step(
        change,
        now.at(next),
        !bounds(next).equals(bounds) || (reconciles && !reconcile.equals(Reconcile.ALWAYS)));
  }

  @Override
  public long countReconciledDeletes(Work work, Rows stored, State saved, long deleted) {
    if (ignoresDeletes()) {
      return 0;
    }
    if (!work.key().isEmpty()) {
      return deleted;
    }
    List<Optional<Value>> bounds = bounds(Objects.requireNonNull(saved.position()));
    return storedWindow(work, bounds)
        .flatMap(
            test ->
                new KeylessWindow(work, stored, window(work, bounds), test, cursors())
                    .replace(false))
        .flatMap(ChangeSet::counts)
        .map(inWindow -> deleted - inWindow.deleted())
        .orElse(0L);
  }

  @Override
  public Explanation.Steps explain(Work work, Rows stored, State saved) {
    State.Position last = Objects.requireNonNull(saved.position());
    List<Optional<Value>> bounds = bounds(last);
    boolean keyless = work.key().isEmpty();
    if (keyless && storedWindow(work, bounds).isEmpty()) {
      return Explanation.Steps.comparingAll(work, UNORDERED);
    }
    List<Statement> statements = new ArrayList<>();
    statements.add(
        new Statement(
            keyless
                ? "Read the recent rows, to replace the stored ones of the same range"
                : "Read the recent rows, to upsert them",
            work.snapshot().sql(window(work, bounds))));
    if (reconciles(work, saved)) {
      Read keys =
          work.read().only(keyAndCursor(work).stream().map(work.selection()::field).toList());
      statements.add(
          new Statement(
              "Read every "
                  + (keyless ? "cursor value" : "key")
                  + ", to find deleted rows and late ones",
              work.snapshot().sql(keys)));
    }
    return new Explanation.Steps(null, statements);
  }

  /** A read that names the cursor as an update's would. */
  Read anyWindow(Work work) {
    return window(work, columns.stream().map(column -> Optional.<Value>empty()).toList());
  }

  private static State.Position position(
      Work work, List<State.CursorPosition> cursors, @Nullable String reconciled) {
    Duration open =
        work.snapshot().oldestTransaction().orElseGet(work.snapshot()::getVisibleTransactionAge);
    // Rounded up, with a second more for columns that cut off the fraction.
    long seconds = open.isZero() ? 0 : open.toSeconds() + 2;
    return new State.Position(null, cursors, seconds, reconciled, List.of(), List.of());
  }

  private List<Optional<Value>> bounds(State.Position position) {
    Duration open = Duration.ofSeconds(position.openSeconds());
    List<Optional<Value>> bounds = new ArrayList<>();
    for (int i = 0; i < columns.size(); i++) {
      bounds.add(columns.get(i).bound(position.cursors().get(i), open));
    }
    return bounds;
  }

  private Condition atLeast(int index, Optional<Value> bound) {
    return bound
        .<Condition>map(value -> new Condition.AtLeast(columns.get(index).column(), value))
        .orElse(new Condition.NotNull(columns.get(index).column()));
  }

  /** Without a key, rows with no cursor value cannot be told from new ones, so they come again. */
  private Read window(Work work, List<Optional<Value>> bounds) {
    List<Condition> options = new ArrayList<>();
    for (int i = 0; i < columns.size(); i++) {
      options.add(atLeast(i, bounds.get(i)));
      if (work.key().isEmpty()) {
        options.add(new Condition.IsNull(columns.get(i).column()));
      }
    }
    return work.read().and(options.size() == 1 ? options.get(0) : new Condition.AnyOf(options));
  }

  /** The window as a test of stored rows, if it takes none that the source would leave out. */
  private Optional<String> storedWindow(Work work, List<Optional<Value>> bounds) {
    List<String> tests = new ArrayList<>();
    for (int i = 0; i < columns.size(); i++) {
      int position = columns.get(i).position();
      ColumnType type = work.selection().field(position).type();
      Value bound = bounds.get(i).orElse(null);
      if (bound == null) {
        return Optional.of("true");
      }
      boolean ordered =
          type.isStoredAsText()
              ? CursorValues.time(bound).isPresent()
              : !type.isFloatingPoint() && !type.equals(ColumnType.BINARY);
      if (!ordered || !work.selection().isNative(position)) {
        return Optional.empty();
      }
      String least = type.isNumber() ? bound.text() : StoredTypes.literal(bound.text(), type);
      tests.add("%1$s >= %2$s or %1$s is null".formatted(Sql.column(position), least));
    }
    return Optional.of(String.join(" or ", tests));
  }

  /** Due by its period, or at once if the stored rows were never reconciled. */
  private boolean reconciles(Work work, State saved) {
    OffsetDateTime then =
        OffsetDateTime.parse(
            Objects.requireNonNull(Objects.requireNonNull(saved.position()).reconciled()));
    return reconcile.isDue(Duration.between(then, work.snapshot().time()))
        || (!ignoresDeletes() && saved.mayHoldPurgedRows(work.key().isEmpty(), false));
  }

  /** Comparing cursors along with keys also finds edits that committed behind the bound. */
  private ChangeSet reconciled(Work work, Rows stored, Rows recent) {
    Key key = work.key();
    String live = work.live(stored);
    String source = work.fetchColumns(work.read(), keyAndCursor(work));
    String missed =
        "(select k.* from %s k anti join %s r on %s anti join %s s on %s and %s)"
            .formatted(
                key.enforced() ? source : new Duplicates(work, cursors()).latest(source),
                recent.sql(),
                key.enforced() ? key.identical("k", "r") : key.matches("k", "r"),
                live,
                key.identical("k", "s"),
                Difference.agree(cursors(), "k", "s"));
    String gone =
        "select _row from %s s anti join %s k on %s"
            .formatted(live, source, key.identical("s", "k"));
    return work.fetchByKey(missed)
        .map(late -> new Merge(work, stored).reconcile(gone, unique(work, recent.plus(late))))
        .orElseGet(() -> compareAll(work, stored));
  }

  private List<Integer> keyAndCursor(Work work) {
    return Stream.concat(work.key().positions().stream(), cursors().stream()).distinct().toList();
  }
}
