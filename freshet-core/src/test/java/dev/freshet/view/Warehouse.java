package dev.freshet.view;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.definition.DatasetName;
import dev.freshet.engine.Engine;
import dev.freshet.engine.Result;
import dev.freshet.engine.Session;
import dev.freshet.lock.Locks;
import dev.freshet.store.ChangeSet;
import dev.freshet.store.Draft;
import dev.freshet.store.Note;
import dev.freshet.store.Rows;
import dev.freshet.store.Store;
import dev.freshet.store.Version;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * A store whose datasets in the folder {@code s} mirror plain DuckDB tables, so that DuckDB itself
 * says what each view should hold.
 */
final class Warehouse implements AutoCloseable {
  final Store store;
  final Engine engine;
  private final Session session;
  private final Set<DatasetName> names = new TreeSet<>();

  Warehouse(Path directory) {
    engine = new Engine(directory, new Locks(directory.resolve("locks")));
    session = engine.session();
    session.execute("set disabled_optimizers = 'statistics_propagation'");
    session.execute("create schema s");
    store =
        new Store(
            directory.resolve("catalog.db"),
            directory.resolve("warehouse"),
            new Locks(directory.resolve("lock")));
  }

  static DatasetName name(String table) {
    return new DatasetName("s", table);
  }

  /** Runs statements, and then commits the table's rows. */
  void change(String table, String... statements) {
    List.of(statements).forEach(session::execute);
    names.add(name(table));
    Result result = new Result(session, "s." + table);
    try (Draft draft = store.draft(name(table), () -> {})) {
      Rows rows = draft.staging().write(session, result.columns(), result.stored());
      ChangeSet change =
          draft
              .base()
              .filter(base -> base.columns().equals(rows.columns()))
              .map(base -> ChangeSet.diff(session, draft.staging(), base.rows(), rows, List.of()))
              .orElseGet(() -> ChangeSet.replace(rows));
      draft.commit(session, change, new Note("test", List.of(), ""));
    }
  }

  View view(String sql) {
    DatasetQuery query = DatasetQuery.ofView(engine, sql, names);
    return new View(engine, query, query.pin(store));
  }

  View.Outcome update(String view, String sql, String... key) {
    try (Draft draft = store.draft(name(view), () -> {})) {
      View.Outcome outcome = view(sql).update(draft, List.of(key), View.Effort.INCREMENTAL);
      names.add(name(view));
      session.execute("create or replace view s." + view + " as " + sql);
      return outcome;
    }
  }

  /** Updates a view, and checks that it then holds what its query gives. */
  View.Outcome follow(String view, String sql, String... key) {
    View.Outcome outcome = update(view, sql, key);
    Version version = outcome.version();
    assertThat(rows("(" + version.typed(version.rows().sql()) + ")"))
        .as("%s by %s", sql, outcome.plan())
        .isEqualTo(rows("s." + view));
    return outcome;
  }

  private List<String> rows(String relation) {
    List<String> rows = new ArrayList<>();
    new Result(session, relation).read(row -> rows.add(row.toString()));
    Collections.sort(rows);
    return rows;
  }

  @Override
  public void close() {
    session.close();
    engine.close();
    store.close();
  }
}
