package dev.freshet.view;

import dev.freshet.FreshetException;
import dev.freshet.definition.Column;
import dev.freshet.definition.Names;
import dev.freshet.engine.Session;
import dev.freshet.engine.Sql;
import dev.freshet.engine.StoredTypes;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** The columns that a view's definition says tell its rows apart, which may be none. */
public record DeclaredKey(List<Column> columns, List<Integer> positions) {
  public static DeclaredKey of(List<Column> columns, List<String> names) {
    return new DeclaredKey(columns, names.stream().map(name -> position(columns, name)).toList());
  }

  private static int position(List<Column> columns, String name) {
    List<String> names = columns.stream().map(Column::name).toList();
    return IntStream.range(0, names.size())
        .filter(i -> Names.same(names.get(i), name))
        .findFirst()
        .orElseThrow(
            () ->
                new FreshetException(
                    "its key names \"%s\", which is not among its columns. %s"
                        .formatted(name, Names.suggest(name, names, "Change \"key\""))));
  }

  public List<String> names() {
    return positions.stream().map(i -> columns.get(i).name()).toList();
  }

  /** Fails, and shows the key, if two rows of a relation in stored form share one. */
  public void requireUnique(Session session, String rows) {
    repeated(session, rows)
        .ifPresent(
            key -> {
              throw new FreshetException(
                  "two rows have the key " + key + ". Make \"key\" unique, or leave it out");
            });
  }

  /** A key that two rows of a relation in stored form share, as it is shown. */
  public Optional<String> repeated(Session session, String rows) {
    if (positions.isEmpty()) {
      return Optional.empty();
    }
    String shown =
        Sql.list(
            positions,
            i ->
                "%s || ' = ' || coalesce(left(%s, 100), 'NULL')"
                    .formatted(
                        Sql.literal(columns.get(i).name()),
                        StoredTypes.toText(Sql.column(i), columns.get(i).type())));

    return session.first(
        "select concat_ws(', ', %s) from %s group by %s having count(*) > 1 limit 1"
            .formatted(shown, rows, Sql.list(positions, Sql::column)),
        row -> row.getString(1));
  }
}
