package dev.freshet.view;

import dev.freshet.engine.Sql;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * The rows whose values appear in small tables of keys. Leaving out a term only admits more rows,
 * so each operator hands down the terms that it can.
 */
record Restriction(List<Term> terms) {
  static final Restriction NONE = new Restriction(List.of());

  /** Smaller tables have too few row groups for finer ranges to pay. */
  private static final long ROWS_WORTH_CLUSTERING = 500_000;

  /** DuckDB plans a join for each column whose distinct values it counts. */
  private static final int MOST_KEY_COLUMNS = 64;

  /** A value that must be among the keys. */
  record Term(Expression value, Keys keys) {}

  /** To the rows that equal one of {@code rows} by all of the links. */
  static Restriction matching(Evaluation evaluation, String rows, List<Condition.Equality> links) {
    if (links.isEmpty()) {
      return evaluation.hasRows(rows) ? NONE : nothing(evaluation);
    }
    if (links.size() > MOST_KEY_COLUMNS) {
      throw new NeedsRecompute(
          "its rows are matched by more than " + MOST_KEY_COLUMNS + " columns");
    }
    List<String> present = new ArrayList<>(List.of("true"));
    links.stream()
        .filter(link -> !link.nullSafe())
        .forEach(link -> present.add("(" + link.from().sql() + ") is not null"));
    String table =
        evaluation.hold(
            "(select distinct %s from %s where %s)"
                .formatted(
                    Sql.list(
                        links.size(), i -> links.get(i).from().sql() + " as " + Keys.column(i)),
                    rows,
                    String.join(" and ", present)));
    List<Keys> keys = Keys.in(evaluation.session(), table, links.size());
    return new Restriction(
        IntStream.range(0, links.size())
            .mapToObj(i -> new Term(links.get(i).to(), keys.get(i)))
            .toList());
  }

  /** To the rows that have the same values in these columns as one of {@code rows}, NULLs too. */
  static Restriction toValuesIn(Evaluation evaluation, String rows, List<String> columns) {
    return matching(
        evaluation,
        rows,
        columns.stream().map(Expression::of).map(c -> new Condition.Equality(c, c, true)).toList());
  }

  private static Restriction nothing(Evaluation evaluation) {
    Expression any = new Expression("true", Set.of());
    return matching(
        evaluation, "(select 1 limit 0)", List.of(new Condition.Equality(any, any, false)));
  }

  boolean isEmpty() {
    return terms.isEmpty();
  }

  Restriction and(Restriction other) {
    List<Term> both = new ArrayList<>(terms);
    both.addAll(other.terms);
    return new Restriction(both);
  }

  /** The terms that can be told from these columns. */
  Restriction within(Collection<String> columns) {
    return new Restriction(terms.stream().filter(term -> term.value.readsOnly(columns)).toList());
  }

  Restriction inline(Map<String, Expression> definitions) {
    return new Restriction(
        terms.stream().map(term -> new Term(term.value.inline(definitions), term.keys)).toList());
  }

  /** Whether each term is a constant, or one of these columns as it is. */
  boolean isOnColumns(Collection<String> columns) {
    return terms.stream()
        .allMatch(term -> term.value.columns().isEmpty() || columns.contains(term.value.sql()));
  }

  /**
   * Grows with the number of distinct keys, which stands in for how selective they are. It is 0
   * where no column is restricted.
   */
  long variety() {
    return terms.stream()
        .filter(term -> !term.value.columns().isEmpty())
        .mapToLong(term -> term.keys.distinct() + 1)
        .max()
        .orElse(0);
  }

  /** Like {@link #filter}, for a relation over this many stored rows. */
  String search(Evaluation evaluation, String relation, long rows) {
    if (rows < ROWS_WORTH_CLUSTERING || terms.stream().anyMatch(term -> term.keys.dense())) {
      return filter(relation);
    }
    return new Restriction(
            terms.stream()
                .map(term -> new Term(term.value, term.keys.clustered(evaluation.session())))
                .toList())
        .filter(relation);
  }

  /** Exactly the rows that it admits. */
  String filter(String relation) {
    if (terms.isEmpty()) {
      return relation;
    }
    Map<String, List<String>> joins = new LinkedHashMap<>();
    List<String> bounds = new ArrayList<>();
    for (Term term : terms) {
      String value = "(" + term.value.sql() + ")";
      joins
          .computeIfAbsent(term.keys.table(), table -> new ArrayList<>())
          .add(term.keys.equalTo(value));
      bounds.add(term.keys.bounds(value));
    }
    StringBuilder sql = new StringBuilder("(from " + relation);
    joins.forEach(
        (table, on) -> sql.append(" semi join " + table + " on " + String.join(" and ", on)));
    return sql + " where " + String.join(" and ", bounds) + ")";
  }
}
