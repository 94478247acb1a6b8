package dev.freshet.view;

import dev.freshet.FreshetException;
import dev.freshet.definition.Column;
import dev.freshet.definition.ColumnType;
import dev.freshet.definition.DatasetName;
import dev.freshet.engine.Session;
import dev.freshet.engine.Sql;
import dev.freshet.engine.StoredTypes;
import dev.freshet.store.Difference;
import dev.freshet.store.Rows;
import dev.freshet.store.Version;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** A view's query as operators, and how their changes become changes of its stored rows. */
final class IncrementalPlan {
  private static final int LONGEST_JOINED_BYTES = 100_000;
  private static final int MOST_SEARCHED_COLUMNS = 32;

  /**
   * Stored rows to take out, and rows to put in.
   *
   * @param superseded a table of their {@code _row}
   * @param incoming a query in stored form
   */
  record Patch(String superseded, String incoming) {}

  /** Stored as text that can differ between values that SQL takes as equal. */
  private static final Set<ColumnType> NO_KEYS =
      Set.of(ColumnType.INTERVAL, ColumnType.JSON, ColumnType.NUMERIC, ColumnType.TIMETZ);

  private final Expressions expressions;
  private final List<Column> columns;
  private final List<String> outputs;
  private final Operator root;

  /** Positions of the columns by which stored rows are replaced; none where a delta is applied. */
  private final List<Integer> key;

  /** Throws {@link NeedsRecompute} if the query has no such plan. Its tables must be exposed. */
  IncrementalPlan(
      Session session, DatasetQuery query, Map<DatasetName, Version> inputs, List<Column> columns) {
    Functions.varying(query.parsed().tree())
        .ifPresent(
            part -> {
              throw NeedsRecompute.uses(part + ", whose value may change while no input does");
            });
    if (Expressions.contains(query.parsed().tree(), node -> Expressions.is(node, "COLLATE"))) {
      // A collation is not part of a column's type, so temporary tables and keys would lose it.
      throw NeedsRecompute.uses("COLLATE");
    }
    this.expressions = new Expressions(session);
    this.columns = columns;
    Scope result = bind(query, inputs, expressions);
    this.outputs = result.columns();
    this.root = result.operator().keeping(new HashSet<>(outputs));
    List<Expression> values = outputs.stream().map(Expression::of).toList();
    if (!expressions.types(values, root).equals(expressions.types(query.parsed().relation()))) {
      throw new NeedsRecompute("the query's columns could not be traced to its inputs");
    }
    this.key = chooseKey();
    if (key.isEmpty() && !root.isRepeatable()) {
      String value =
          root.all().flatMap(step -> step.unrepeatable().stream()).findFirst().orElseThrow();
      throw new NeedsRecompute(
          expressions.readable(value)
              + " depends on the order of its rows, and the view does not show its group keys");
    }
  }

  private static Scope bind(
      DatasetQuery query, Map<DatasetName, Version> inputs, Expressions expressions) {
    try {
      return new Binder(query, inputs, expressions).query(query.parsed().tree());
    } catch (FreshetException e) {
      throw new NeedsRecompute(
          "a part of the query cannot run by itself: "
              + expressions.readable(FreshetException.describe(e)));
    }
  }

  Plan kind() {
    return root.all().anyMatch(step -> step instanceof Grouping || step instanceof Lookup)
        ? Plan.AFFECTED_KEYS
        : Plan.DELTA;
  }

  /** The operators, each indented under the one that it feeds. */
  List<String> steps() {
    List<String> lines = new ArrayList<>();
    if (!key.isEmpty()) {
      lines.add("replace the stored rows by " + Sql.list(key, i -> columns.get(i).name()));
    }
    describe(root, key.isEmpty() ? "" : "  ", lines);
    return lines;
  }

  private void describe(Operator operator, String indent, List<String> lines) {
    boolean shown = !(operator instanceof Project);
    if (shown) {
      lines.add(indent + expressions.readable(operator.describe()));
    }
    operator.inputs().forEach(input -> describe(input, shown ? indent + "  " : indent, lines));
  }

  /** Empty if nothing changes. Throws {@link NeedsRecompute} if it turns out costly or unsafe. */
  Optional<Patch> patch(Evaluation evaluation, Rows stored, long inputRows) {
    return key.isEmpty()
        ? evaluation.delta(root).map(delta -> applyDelta(evaluation, stored, delta))
        : replaceByKey(evaluation, stored, inputRows);
  }

  private Optional<Patch> replaceByKey(Evaluation evaluation, Rows stored, long inputRows) {
    AffectedKeys affected = AffectedKeys.of(expressions, root, names(key)).orElseThrow();
    Optional<String> found = affected.find(evaluation);
    if (found.isEmpty()) {
      return Optional.empty();
    }
    String keys = evaluation.hold("(select distinct * from " + found.get() + ")");
    String superseded =
        evaluation.hold(
            "(select _row from "
                + storedLike(evaluation, "(" + select(key, keys) + ")", key)
                    .search(evaluation, stored.sql(), stored.count())
                + ")");
    // The share of the stored rows is the best guess for the share of the input that they need.
    evaluation.afford(
        (long) (inputRows * (evaluation.session().count(superseded) / (stored.count() + 1.0))));
    evaluation.replaceWhole(affected.groupings());
    Restriction wanted = Restriction.toValuesIn(evaluation, keys, names(key));
    return Optional.of(
        new Patch(superseded, select(all(), wanted.filter(root.fetch(evaluation, wanted)))));
  }

  private Patch applyDelta(Evaluation evaluation, Rows stored, String delta) {
    Session session = evaluation.session();
    String removed =
        evaluation.hold(
            "(select *, row_number() over () as _row from (%s))"
                .formatted(select(all(), Evaluation.repeated(outputs, delta, -1))));
    String superseded = "(select _row from " + removed + ")";
    if (session.count(removed) > 0) {
      String candidates =
          evaluation.hold(
              storedLike(evaluation, removed, ofShortValues(session, removed))
                  .search(evaluation, stored.sql(), stored.count()));
      Difference rest = Difference.between(session, columns, candidates, removed);
      if (rest.addedCount() > 0) {
        throw new NeedsRecompute("a row that had to go was not among the stored ones");
      }
      superseded = "(select _row from %s except from %s)".formatted(candidates, rest.removed());
    }
    return new Patch(
        evaluation.hold(superseded), select(all(), Evaluation.repeated(outputs, delta, 1)));
  }

  /**
   * The columns worth joining on: a join holds each value in memory many times over, and a few
   * columns are enough to narrow the search.
   */
  private List<Integer> ofShortValues(Session session, String rows) {
    List<Integer> texts =
        all().stream()
            .filter(
                i ->
                    columns.get(i).type().isStoredAsText()
                        || columns.get(i).type().equals(ColumnType.BINARY))
            .toList();
    List<Integer> positions = new ArrayList<>(all());
    if (!texts.isEmpty()) {
      String tooLong =
          Sql.list(
              texts,
              i ->
                  "if(max(%s(%s)) > %d, %d, -1)"
                      .formatted(
                          columns.get(i).type().isStoredAsText() ? "strlen" : "octet_length",
                          Sql.column(i),
                          LONGEST_JOINED_BYTES,
                          i));
      positions.removeAll(
          session.list(
              "select unnest([%s]) from %s".formatted(tooLong, rows), row -> row.getInt(1)));
    }
    return positions.stream().limit(MOST_SEARCHED_COLUMNS).toList();
  }

  private static Restriction storedLike(
      Evaluation evaluation, String rows, List<Integer> positions) {
    return Restriction.toValuesIn(evaluation, rows, positions.stream().map(Sql::column).toList());
  }

  /** Some of the result's columns in stored form. */
  private String select(List<Integer> positions, String relation) {
    return "select "
        + Sql.list(
            positions,
            i ->
                StoredTypes.fromQuery(outputs.get(i), columns.get(i).type())
                    + " as "
                    + Sql.column(i))
        + " from "
        + relation;
  }

  /**
   * As many columns as can serve. Where they stand for more than one group each, a delta does less
   * work, if it is possible.
   */
  private List<Integer> chooseKey() {
    List<Integer> chosen = new ArrayList<>();
    for (int position : all()) {
      chosen.add(position);
      if (NO_KEYS.contains(columns.get(position).type())
          || AffectedKeys.of(expressions, root, names(chosen)).isEmpty()) {
        chosen.removeLast();
      }
    }
    return root.isRepeatable() && !namesGroups(root, names(chosen)) ? List.of() : chosen;
  }

  /** Whether the columns are all the keys of the topmost groups, as they are. */
  private static boolean namesGroups(Operator operator, List<String> columns) {
    if (operator instanceof Grouping grouping) {
      return columns.containsAll(grouping.keys());
    }
    if (operator instanceof Project project) {
      return namesGroups(
          project.input(),
          columns.stream()
              .map(c -> Expression.of(c).inline(project.values()).sql())
              .filter(c -> project.input().columns().contains(c))
              .toList());
    }
    return operator instanceof Filter filter && namesGroups(filter.input(), columns);
  }

  private List<String> names(List<Integer> positions) {
    return positions.stream().map(outputs::get).toList();
  }

  private List<Integer> all() {
    return IntStream.range(0, columns.size()).boxed().toList();
  }
}
