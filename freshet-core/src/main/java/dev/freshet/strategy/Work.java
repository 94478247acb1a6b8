package dev.freshet.strategy;

import dev.freshet.cluster.Cluster;
import dev.freshet.definition.Column;
import dev.freshet.definition.Dataset;
import dev.freshet.engine.Session;
import dev.freshet.engine.Sql;
import dev.freshet.engine.StoredTypes;
import dev.freshet.source.Condition;
import dev.freshet.source.Division;
import dev.freshet.source.Read;
import dev.freshet.source.RowSource;
import dev.freshet.source.Snapshot;
import dev.freshet.source.Value;
import dev.freshet.store.Difference;
import dev.freshet.store.Rows;
import dev.freshet.store.Staging;
import dev.freshet.store.Version;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** One dataset, one snapshot of its source, and the means to stage rows from there. */
final class Work {
  private static final int MOST_KEY_QUERIES = 10;

  private final Dataset dataset;
  private final RowSource source;
  private final Session session;
  private final Staging staging;
  private final Meter meter;
  private final Selection selection;
  private final Key key;
  private final List<String> remarks = new ArrayList<>();
  private @Nullable Cluster cluster;
  private long rowsRead;

  Work(
      Dataset dataset,
      RowSource source,
      Session session,
      Staging staging,
      Meter meter,
      Selection selection) {
    this.dataset = dataset;
    this.source = source;
    this.session = session;
    this.staging = staging;
    this.meter = meter;
    this.selection = selection;
    this.key = selection.key();
  }

  /** A fresh start with other types. */
  Work with(Selection other) {
    return with(other, cluster);
  }

  /** A fresh start in which a cluster, if there is one, does what it can of {@link #fetchAll}. */
  Work on(@Nullable Cluster other) {
    return with(selection, other);
  }

  private Work with(Selection types, @Nullable Cluster helper) {
    Work work = new Work(dataset, source, session, staging, meter, types);
    work.cluster = helper;
    return work;
  }

  /** A fresh start with the types of a version that has the same columns. */
  Work storedIn(Version version) {
    return with(selection.storedAs(version.columns()));
  }

  Dataset dataset() {
    return dataset;
  }

  RowSource source() {
    return source;
  }

  /** For the strategies that only a database has. */
  Snapshot snapshot() {
    return (Snapshot) source;
  }

  Session session() {
    return session;
  }

  Staging staging() {
    return staging;
  }

  Selection selection() {
    return selection;
  }

  Key key() {
    return key;
  }

  /** The read of every selected row. */
  Read read() {
    return selection.read();
  }

  long rowsRead() {
    return rowsRead;
  }

  void remark(String text) {
    remarks.add(text);
  }

  List<String> remarks() {
    return List.copyOf(remarks);
  }

  Rows fetchAll() {
    meter.expect(read().from().estimatedRows());
    return cluster == null ? fetch(read()) : fetchAllOn(cluster);
  }

  private Rows fetchAllOn(Cluster spark) {
    Division division = snapshot().divide(read());
    if (division instanceof Division.Whole whole) {
      remark("Read without Spark because " + whole.reason());
      return fetch(read());
    }
    try (Division.Shares shares = (Division.Shares) division) {
      Rows rows =
          spark.load(
              dataset.name(), shares, staging.annex(selection.columns()), wholeRows(), meter::add);
      remark("Read on Spark, in " + shares.shares().size() + " parts");
      rowsRead += rows.count();
      return rows;
    }
  }

  /** The start of a query that gives the dataset's columns from a relation of its fields. */
  private String wholeRows() {
    return dataset.definition().keepsDeleted() ? "select *, null from " : "from ";
  }

  /** Stages whole rows. The read's fields are the dataset's columns, in order. */
  Rows fetch(Read read) {
    Rows rows = stage(read, selection.columns(), wholeRows(), meter::add);
    rowsRead += rows.count();
    return rows;
  }

  /** Whether the source has just these rows, which is found out without staging any. */
  boolean sourceEquals(String stored) {
    List<Column> columns = selection.columns().subList(0, selection.width());
    return source
        .read(
            read(),
            session,
            count -> {},
            (part, relation) -> Difference.total(part, columns, relation))
        .stream()
        .reduce(BigInteger.ZERO, BigInteger::add)
        .equals(Difference.total(session, columns, stored));
  }

  /** Stages some columns of the selected rows that a read takes. See the other method. */
  String fetchColumns(Read read, List<Integer> positions) {
    return fetchAs(read.only(positions.stream().map(selection::field).toList()), positions);
  }

  /** Stages a read's fields, and returns a relation that has them as the columns at positions. */
  String fetchAs(Read read, List<Integer> positions) {
    Rows rows =
        stage(read, positions.stream().map(selection::column).toList(), "from ", count -> {});
    String renamed =
        Sql.list(positions.size(), i -> Sql.column(i) + " as " + Sql.column(positions.get(i)));
    return "(select " + renamed + " from " + rows.sql() + ")";
  }

  /** Stages the rows with the keys in a relation; empty if it is better to read everything. */
  Optional<Rows> fetchByKey(String relation) {
    return fetchByValues(relation, key.positions());
  }

  /** Like {@link #fetchByKey}, for the values of the columns at {@code positions}. */
  Optional<Rows> fetchByValues(String relation, List<Integer> positions) {
    int perQuery = Math.max(1, Condition.KeyIn.MAX_VALUES / positions.size());
    int most = perQuery * MOST_KEY_QUERIES;
    String texts =
        Sql.list(positions, i -> StoredTypes.toText(Sql.column(i), selection.field(i).type()));
    List<List<Value>> keys =
        session.list(
            "select distinct %s from %s limit %d".formatted(texts, relation, most + 1),
            row -> {
              List<Value> values = new ArrayList<>();
              for (int i = 0; i < positions.size(); i++) {
                bindable(positions.get(i), row.getString(i + 1)).ifPresent(values::add);
              }
              return values;
            });
    if (keys.size() > most || keys.stream().anyMatch(k -> k.size() < positions.size())) {
      return Optional.empty();
    }
    Rows rows = staging.empty(selection.columns());
    for (int from = 0; from < keys.size(); from += perQuery) {
      Condition some =
          new Condition.KeyIn(
              positions.stream().map(i -> selection.field(i).column()).toList(),
              keys.subList(from, Math.min(keys.size(), from + perQuery)));
      rows = rows.plus(fetch(read().and(some)));
    }
    return Optional.of(rows);
  }

  private Optional<Value> bindable(int position, @Nullable String text) {
    var field = selection.field(position);
    return text == null || !selection.isNative(position) || field.type().isFloatingPoint()
        ? Optional.empty()
        : Optional.of(new Value(field.type(), text, field.column().sourceType()));
  }

  /** Writes a query's rows, which have the dataset's columns. */
  Rows write(String query) {
    return staging.write(session, selection.columns(), query);
  }

  /** The stored rows that the source had at the last update: all but the kept ones. */
  String live(Rows stored) {
    return dataset.definition().keepsDeleted()
        ? "(select * from %s where %s is null)"
            .formatted(stored.sql(), Sql.column(selection.width()))
        : stored.sql();
  }

  private Rows stage(Read read, List<Column> columns, String query, LongConsumer progress) {
    return source
        .read(
            read,
            session,
            progress,
            (part, relation) -> staging.write(part, columns, query + relation))
        .stream()
        .reduce(staging.empty(columns), Rows::plus);
  }
}
