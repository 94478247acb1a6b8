package dev.freshet.source;

import dev.freshet.definition.ColumnType;
import dev.freshet.engine.Engine;
import dev.freshet.engine.Session;
import dev.freshet.engine.Sql;
import dev.freshet.engine.StoredTypes;
import dev.freshet.lock.Locks;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

/** Opens sources and reads them into an engine, for the tests of any dialect. */
public abstract class SourceTestBase {
  private static Engine engine;
  protected static Session session;

  @TempDir protected Path directory;
  private final List<AutoCloseable> opened = new ArrayList<>();

  @BeforeAll
  static void startEngine(@TempDir Path spill) {
    engine = new Engine(spill, new Locks(spill.resolve("locks")));
    session = engine.session();
  }

  @AfterAll
  static void stopEngine() {
    session.close();
    engine.close();
  }

  @AfterEach
  void closeOpened() throws Exception {
    while (!opened.isEmpty()) {
      opened.remove(opened.size() - 1).close();
    }
  }

  protected <T extends AutoCloseable> T closeLater(T resource) {
    opened.add(resource);
    return resource;
  }

  protected Source open(String url, int maxConnections) {
    return closeLater(
        Sources.open(
            new Sources.Settings(
                "shop", url, null, null, maxConnections, SessionOptions.DEFAULTS, directory),
            new Locks(directory.resolve("locks"))));
  }

  protected static Relation.Table table(String reference) {
    return new Relation.Table(reference);
  }

  protected static Relation.Query query(String sql) {
    return new Relation.Query(sql, Map.of(), true);
  }

  /** Every column in its own type. */
  protected static Read all(Snapshot snapshot, Relation relation) {
    Description from = snapshot.describe(relation);
    List<Field> fields = from.columns().stream().map(c -> new Field(c, c.type(), false)).toList();
    return new Read(from, fields, List.of(), OptionalInt.empty());
  }

  protected static SourceColumn column(Read read, int position) {
    return read.from().columns().get(position);
  }

  /** Only the first column, as another type. */
  protected static Read as(Read read, ColumnType type) {
    return read.only(List.of(new Field(column(read, 0), type, false)));
  }

  /** Each row as DuckDB's text for its values, with bars between them. */
  protected static List<String> rows(Snapshot snapshot, Read read) {
    String values =
        Sql.list(
            read.fields().size(),
            i ->
                "coalesce(%s, 'NULL')"
                    .formatted(StoredTypes.toText(Sql.column(i), read.fields().get(i).type())));
    return snapshot
        .read(
            read,
            session,
            count -> {},
            (sibling, relation) ->
                sibling.list(
                    "select concat_ws('|', " + values + ") from " + relation,
                    row -> row.getString(1)))
        .stream()
        .flatMap(List::stream)
        .toList();
  }

  /** Repeats a read with wider types until everything fits, and returns the read that did. */
  protected static Read widened(Snapshot snapshot, Read read) {
    try {
      rows(snapshot, read);
      return read;
    } catch (Misfit misfit) {
      List<Field> fields = new ArrayList<>(read.fields());
      for (Misfit.Finding found : misfit.findings()) {
        fields.set(
            fields.indexOf(found.field()), new Field(found.field().column(), found.wider(), false));
      }
      return widened(snapshot, read.only(fields));
    }
  }
}
