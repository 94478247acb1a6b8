package dev.freshet.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.definition.Column;
import dev.freshet.definition.ColumnType;
import dev.freshet.definition.DatasetName;
import dev.freshet.engine.Engine;
import dev.freshet.engine.Session;
import dev.freshet.engine.Sql;
import dev.freshet.lock.Locks;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StoreTest {
  private static final DatasetName NAME = DatasetName.parse("Sales.Orders");
  private static final Note NOTE = new Note("test", List.of(), "state");
  private static final List<Column> NUMBERS = List.of(new Column("filename", ColumnType.LONG));

  private Path home;
  private Engine engine;
  private Session session;
  private Store store;

  @BeforeEach
  void open(@TempDir Path directory) throws IOException {
    home = Files.createDirectory(directory.resolve("it's [a]=home?*%20"));
    engine = new Engine(home, new Locks(home.resolve("locks")));
    session = engine.session();
    store =
        new Store(
            home.resolve("catalog.db"), home.resolve("warehouse"), new Locks(home.resolve("l")));
  }

  @AfterEach
  void close() {
    session.close();
    engine.close();
    store.close();
  }

  @Test
  void everyVersionAndEveryDifferenceMatchesAModelUnderRandomEditsAndRollbacks()
      throws IOException {
    Random random = new Random(7);
    List<Version> versions = new ArrayList<>();
    List<List<Long>> models = new ArrayList<>();
    versions.add(replace(NUMBERS, "select range % 150 from range(200)"));
    models.add(values(versions.get(0).rows().sql()));
    for (int step = 0; step < 30; step++) {
      List<Long> model = new ArrayList<>(models.get(models.size() - 1));
      try (Draft draft = store.draft(NAME, () -> {})) {
        if (random.nextInt(5) == 0) {
          int earlier = random.nextInt(versions.size());
          versions.add(draft.restore(session, versions.get(earlier)));
          model = models.get(earlier);
        } else {
          long low = random.nextInt(150);
          long high = low + random.nextInt(step % 10 == 9 ? 150 : 8);
          List<Long> incoming = random.longs(random.nextInt(12), low, high + 1).boxed().toList();
          model.removeIf(value -> value >= low && value <= high);
          model.addAll(incoming);
          Rows stored = draft.base().orElseThrow().rows();
          String superseded =
              session.materialize(
                  "select _row from %s where c0 between %d and %d"
                      .formatted(stored.sql(), low, high));
          Rows rows = draft.staging().write(session, NUMBERS, "select unnest(" + incoming + ")");
          ChangeSet change =
              ChangeSet.diff(session, draft.staging(), stored, superseded, rows, List.of());
          assertThat(change.rowsAfter(stored.count())).isEqualTo(model.size());
          versions.add(draft.commit(session, change, NOTE));
        }
      }
      models.add(model);
      Version current = store.current(NAME).orElseThrow();
      assertThat(values(current.rows().sql())).containsExactlyInAnyOrderElementsOf(model);
      assertThat(rowsByIcebergsOwnPlan()).isEqualTo(model.size());

      int from = random.nextInt(versions.size());
      String net = Changes.between(versions.get(from), current).orElseThrow().net(session);
      assertThat(values(net + " where _sign < 0"))
          .containsExactlyInAnyOrderElementsOf(minus(models.get(from), model));
      assertThat(values(net + " where _sign > 0"))
          .containsExactlyInAnyOrderElementsOf(minus(model, models.get(from)));
    }
  }

  @Test
  void rollbackRestoresColumnsAndStateToo() {
    Version first = replace(NUMBERS, "select 1");
    replace(List.of(new Column("filename", ColumnType.TEXT)), "select 'x'");
    try (Draft draft = store.draft(NAME, () -> {})) {
      draft.restore(session, first);
    }
    Version restored = store.current(NAME).orElseThrow();
    assertThat(restored.number()).isEqualTo(3);
    assertThat(restored.columns()).isEqualTo(NUMBERS);
    assertThat(restored.dataId()).isEqualTo(first.dataId());
    assertThat(restored.note().state()).isEqualTo("state");
    assertThat(values(restored.rows().sql())).containsExactly(1L);
  }

  @Test
  void aDraftThatIsNotCommittedLeavesNothing() throws IOException {
    try (Draft draft = store.draft(NAME, () -> {})) {
      draft.staging().write(session, NUMBERS, "select 1");
    }
    assertThat(store.current(NAME)).isEmpty();
    try (Stream<Path> files = Files.walk(home.resolve("warehouse"))) {
      assertThat(files.filter(Files::isRegularFile)).isEmpty();
    }
  }

  @Test
  void negativeZeroIsAChangeAndNanIsNot() {
    List<Column> columns = List.of(new Column("v", ColumnType.DOUBLE));
    Rows stored = replace(columns, "select unnest(['0.0', 'nan', null])").rows();
    try (Draft draft = store.draft(NAME, () -> {})) {
      Rows incoming =
          draft.staging().write(session, columns, "select unnest(['-0.0', 'nan', null])");
      assertThat(ChangeSet.diff(session, draft.staging(), stored, incoming, List.of()).counts())
          .contains(new Counts(1, 0, 1));
    }
  }

  @Test
  void numericsAreNumbersInQueriesWhereOneTypeHoldsThemAll() {
    List<Column> columns = List.of(new Column("v", ColumnType.NUMERIC));
    assertThat(sum(replace(columns, "select unnest(['8', '-0.0625', null])"))).isEqualTo("7.9375");
    assertThat(sum(replace(columns, "select unnest(['1', '1' || repeat('0', 40)])")))
        .isEqualTo("1" + "0".repeat(39) + "1");
  }

  @Test
  void boundsNeverHideARowAndStillSkipFiles() throws IOException {
    record Case(String type, String values, Object present, Object absent) {}
    String tail = "z".repeat(300);
    for (Case c :
        List.of(
            new Case("boolean", "[true]", true, false),
            new Case("int", "[-5, 7]", -5, 8),
            new Case("float", "['0.1', 'nan']", 0.1f, 0.2f),
            new Case("double", "['0.0', '-0.0']", -0.0, 1.0),
            new Case("double", "['-0.0', '0.0']", 0.0, 1.0),
            new Case("double", "['1', 'inf']", Double.POSITIVE_INFINITY, 0.5),
            new Case("decimal(30,2)", "['-1.50', '2']", -1.5, 2.01),
            new Case("date", "['0200-05-05 (BC)', '2020-01-01']", "0001-01-01", "2020-01-02"),
            new Case("date", "['2020-01-01', '12000-01-01']", "9999-01-01", "2019-01-01"),
            new Case(
                "timestamptz",
                "['2020-01-01 10:00:00.5+02']",
                "2020-01-01T08:00:00.5Z",
                "2020-01-01T08:00:01Z"),
            new Case("text", "['b', 'c" + tail + "']", "c" + tail, "d"),
            new Case("text", "['b' || chr(0) || 'z']", "b\0z", "c"),
            new Case("text", "['\uFF5E', '\uD83D\uDE00']", "\uD83D\uDE00", "a"))) {
      replace(
          List.of(new Column("a \"v\"", ColumnType.parse(c.type()))),
          "select unnest(" + c.values() + ")");
      assertThat(plan(Expressions.equal("a \"v\"", c.present()))).as(c.toString()).hasSize(1);
      assertThat(plan(Expressions.equal("a \"v\"", c.absent()))).as(c.toString()).isEmpty();
    }
  }

  @Test
  void aLongTextInOneRowGroupDoesNotLeaveTheOthersBounds() throws IOException {
    String odd = "\u00e9".repeat(400);
    replace(
        List.of(new Column("v", ColumnType.TEXT)),
        "select if(range = 200000, '" + odd + "', 'a' || range) from range(400000)");
    assertThat(plan(Expressions.equal("v", odd))).hasSize(1);
  }

  private Version replace(List<Column> columns, String query) {
    try (Draft draft = store.draft(NAME, () -> {})) {
      Rows rows = draft.staging().write(session, columns, query);
      return draft.commit(session, ChangeSet.replace(rows), NOTE);
    }
  }

  private String sum(Version version) {
    String query = "select sum(v)::varchar from (" + version.typed(version.rows().sql()) + ")";
    return session.list(query, row -> row.getString(1)).get(0);
  }

  private List<Long> values(String relation) {
    return session.list("select c0 from " + relation, row -> row.getLong(1));
  }

  private static List<Long> minus(List<Long> values, List<Long> others) {
    List<Long> rest = new ArrayList<>(values);
    others.forEach(rest::remove);
    return rest;
  }

  private long rowsByIcebergsOwnPlan() throws IOException {
    long rows = 0;
    for (FileScanTask task : plan(Expressions.alwaysTrue())) {
      rows += task.file().recordCount();
      for (var deletes : task.deletes()) {
        rows -= deletes.recordCount();
        assertThat(
                session.list(
                    "select distinct repetition_type from parquet_schema(%s)"
                        .formatted(Sql.path(Slice.path(deletes))),
                    row -> row.getString(1)))
            .containsExactly("REQUIRED");
      }
    }
    return rows;
  }

  private List<FileScanTask> plan(Expression filter) throws IOException {
    List<FileScanTask> tasks = new ArrayList<>();
    try (Catalog catalog = new Catalog(home.resolve("catalog.db"), home.resolve("warehouse"))) {
      Table table = catalog.loadTable(TableIdentifier.parse(NAME.key()));
      try (CloseableIterable<FileScanTask> planned = table.newScan().filter(filter).planFiles()) {
        planned.forEach(tasks::add);
      }
    }
    return tasks;
  }

  @Test
  void draftReleasesLockAndKeepsCommitWhenStagingCannotBeDeleted() throws IOException {
    // Two nested halves exceed the maximum path length, so not even root can delete them.
    Path half = Path.of(("d".repeat(200) + "/").repeat(12));
    Path movable = home.resolve("movable");
    Files.createDirectories(movable.resolve(half));
    Path nested;
    try (Draft draft = store.draft(NAME, () -> {})) {
      draft.commit(
          session, ChangeSet.replace(draft.staging().write(session, NUMBERS, "select 7")), NOTE);
      nested =
          Files.move(
              movable,
              Files.createDirectories(draft.staging().directory().resolve(half)).resolve("nested"));
    }
    Files.move(nested, movable);

    assertThat(store.tryLock(NAME)).isPresent().get().satisfies(Locks.Lock::close);
    assertThat(values(store.current(NAME).orElseThrow().rows().sql())).containsExactly(7L);
  }
}
