package dev.freshet.source.jdbc;

import dev.freshet.FreshetException;
import dev.freshet.engine.Session;
import dev.freshet.lock.Locks;
import dev.freshet.source.Condition;
import dev.freshet.source.Description;
import dev.freshet.source.Division;
import dev.freshet.source.Read;
import dev.freshet.source.Relation;
import dev.freshet.source.RowDigest;
import dev.freshet.source.Share;
import dev.freshet.source.Snapshot;
import dev.freshet.source.SourceColumn;
import dev.freshet.source.Tracking;
import dev.freshet.source.Value;
import dev.freshet.source.batch.Batch;
import dev.freshet.source.batch.Transfer;
import dev.freshet.source.jdbc.Transaction.Slice;
import java.math.BigInteger;
import java.sql.SQLException;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.function.LongConsumer;

/** A snapshot of a database, which describes its relations and reads their rows in SQL. */
final class JdbcSnapshot implements Snapshot {
  private final Address address;
  private final Dialect dialect;
  private final Catalog catalog;
  private final Failures failures;
  private final Transaction transaction;
  private final Lanes lanes;
  private final Questions questions;
  private final RangeTotals totals;
  private final SingleValues singleValues;

  /** The relations for which {@link #findRowSecurity} found nothing. */
  private final Set<Description> unfiltered = ConcurrentHashMap.newKeySet();

  JdbcSnapshot(
      Address address,
      Dialect dialect,
      Catalog catalog,
      Failures failures,
      Transaction transaction,
      Lanes lanes) {
    this.address = address;
    this.dialect = dialect;
    this.catalog = catalog;
    this.failures = failures;
    this.transaction = transaction;
    this.lanes = lanes;
    this.questions = new Questions(lanes, failures);
    this.totals = new RangeTotals(dialect, transaction, questions);
    this.singleValues = new SingleValues(dialect, questions);
  }

  @Override
  public OffsetDateTime time() {
    return transaction.time();
  }

  @Override
  public Optional<Duration> oldestTransaction() {
    return transaction.oldestTransaction();
  }

  @Override
  public boolean hasSingleWriter() {
    return transaction.hasSingleWriter();
  }

  @Override
  public Duration getVisibleTransactionAge() {
    return transaction.getVisibleTransactionAge();
  }

  @Override
  public Duration getReplicaLag() {
    return transaction.getReplicaLag();
  }

  @Override
  public Optional<String> findRowSecurity(Description relation) {
    Described from = (Described) relation;
    BoundSql probe = from.select("1", List.of(), "", OptionalInt.of(0));
    Optional<String> found =
        questions.ask(
            from.getSubject(),
            probe.values(),
            false,
            link -> transaction.findRowSecurity(link, from.table(), probe));
    if (found.isEmpty()) {
      unfiltered.add(relation);
    }
    return found;
  }

  /** Functions and subqueries may reach tables that the probe of a relation does not. */
  private boolean mustRejectRowSecurity(Read read) {
    return unfiltered.contains(read.from())
        && (Described.of(read).table().filter(table -> !table.view()).isEmpty()
            || read.where().stream().anyMatch(Condition.Sql.class::isInstance));
  }

  @Override
  public Description describe(Relation relation) {
    if (relation instanceof Relation.Query query) {
      return describeQuery(query);
    }
    String reference = ((Relation.Table) relation).reference();
    return questions.ask(
        "table " + reference,
        link -> {
          CatalogTable table = catalog.resolve(link, reference);
          try {
            return Described.table(dialect, table, dialect.describe(link, table));
          } catch (SQLException perhapsGone) {
            if (link.isStalled()
                || dialect.problem(perhapsGone).kind() == Problem.Kind.LOCK_TIMEOUT) {
              throw perhapsGone;
            }
            transaction.recover(link);
            catalog.refresh(link);
            table = catalog.resolve(link, reference);
            return Described.table(dialect, table, dialect.describe(link, table));
          }
        });
  }

  private Described describeQuery(Relation.Query query) {
    UserSql sql = new UserSql(query, dialect.syntax());
    BoundSql bound = sql.bound(dialect);
    List<ColumnMapping> columns =
        questions.ask(
            Described.QUERY_SUBJECT, bound.values(), false, link -> dialect.describe(link, bound));
    if (columns.isEmpty()) {
      throw new FreshetException("the query returns no columns. Make it a SELECT of some");
    }
    return Described.query(dialect, sql, query.wrapped(), columns);
  }

  @Override
  public void check(Read read) {
    BoundSql sql = statement(read.first(0));
    questions.ask(read, sql, link -> dialect.query(link, sql).next());
  }

  @Override
  public <T> List<T> read(
      Read read, Session session, LongConsumer progress, BiFunction<Session, String, T> consumer) {
    List<Part> parts = split(read, lanes.width()).stream().map(sql -> new Part(read, sql)).toList();
    return new Transfer<>(read.fields(), session, progress, consumer).run(parts, lanes.width());
  }

  @Override
  public Division divide(Read read) {
    Optional<String> invitation = transaction.invitation();
    if (invitation.isEmpty()) {
      return new Division.Whole("only PostgreSQL can share a snapshot between machines");
    }
    if (split(read, 2).size() < 2) {
      return new Division.Whole("it is small, or cannot be split");
    }
    List<Locks.Lock> slots = lanes.reserve();
    if (slots.isEmpty()) {
      return new Division.Whole(
          "max_connections of " + address.name() + " left no connection free");
    }
    try {
      return new Division.Shares(
          split(read, Math.max(2, slots.size())).stream()
              .map(
                  sql ->
                      new Share(
                          address.name(),
                          dialect.getEffectiveUrl(address),
                          address.user(),
                          address.password(),
                          invitation.get(),
                          sql.text(),
                          sql.values(),
                          read.fields(),
                          lanes.getWaitPolicy().lockTimeout().toSeconds(),
                          lanes.getWaitPolicy().stallTimeout().toSeconds()))
              .toList(),
          slots);
    } catch (RuntimeException e) {
      slots.forEach(Locks.Lock::close);
      throw e;
    }
  }

  private List<BoundSql> split(Read read, int streams) {
    Described from = Described.of(read);
    Optional<CatalogTable> table = from.table();
    List<List<Slice>> parts =
        table.isEmpty() || read.limit().isPresent()
            ? List.of()
            : questions.ask(
                from.getSubject(),
                link -> transaction.split(link, table.get(), read.where(), streams));
    String list = from.selectList(read.fields());
    return parts.isEmpty()
        ? List.of(statement(read))
        : parts.stream().map(part -> from.select(list, read.where(), part)).toList();
  }

  private final class Part implements Transfer.Part {
    private final Lanes.Turn turn;
    private final Read read;
    private final BoundSql sql;

    Part(Read read, BoundSql sql) {
      this.turn = lanes.new Turn(Described.of(read).getSubject());
      this.read = read;
      this.sql = sql;
    }

    @Override
    public void produce(Batch batch) {
      List<ColumnMapping.Reader> readers =
          read.fields().stream().map(field -> Described.of(read).access(field).reader()).toList();
      try {
        turn.run(
            link -> {
              if (mustRejectRowSecurity(read)) {
                transaction.rejectRowSecurity(link);
              }
              link.watchBatch(batch);
              dialect.read(link, sql, readers, batch);
              return true;
            });
      } catch (SQLException e) {
        throw failures.running(e, sql.values(), Described.of(read).isUnwrapped());
      }
    }

    @Override
    public void cancel() {
      turn.cancel();
    }
  }

  @Override
  public long count(Read read) {
    BoundSql sql =
        Described.of(read).select(dialect.countAll(), read.where(), "", OptionalInt.empty());
    long count =
        questions.ask(
            read, sql, link -> Link.list(dialect.query(link, sql), row -> row.getLong(1)).get(0));
    return read.limit().isPresent() ? Math.min(count, read.limit().getAsInt()) : count;
  }

  @Override
  public Read thinned(Read read, List<SourceColumn> key, long rows) {
    boolean stored = Described.of(read).table().filter(table -> !table.view()).isPresent();
    List<String> values =
        key.isEmpty() && stored
            ? dialect.rowAddress()
            : key.stream().map(Described.of(read)::name).toList();
    if (values.isEmpty() || dialect.hash(values).isEmpty()) {
      return read;
    }
    double share = (double) rows / count(read);
    return share < 1
        ? read.and(new Condition.HashBelow(key, (long) Math.ceil(share * (1L << 32))))
        : read;
  }

  @Override
  public Map<Long, Long> countByRange(Read read, SourceColumn column, int bits) {
    return totals.countByRange(read, column, bits);
  }

  @Override
  public Optional<RowDigest> digest(Read read) {
    return totals.digest(read);
  }

  @Override
  public Map<Long, BigInteger> sumByRange(
      Read read, SourceColumn column, int bits, RowDigest digest) {
    return totals.sumByRange(read, column, bits, digest);
  }

  @Override
  public Optional<Value> greatest(Read read, SourceColumn column) {
    return singleValues.greatest(read, column);
  }

  @Override
  public Optional<Value> scalar(Relation.Query query) {
    return singleValues.scalar(describeQuery(query));
  }

  /** A view, a query or a selection rule may depend on the time. */
  @Override
  public Optional<String> stamp(Read read) {
    return Described.of(read)
        .table()
        .filter(table -> !table.view() && read.where().isEmpty())
        .flatMap(table -> transaction.stamp());
  }

  @Override
  public Tracking track(Read read, Optional<String> mark) {
    Optional<CatalogTable> table = Described.of(read).table();
    if (table.isEmpty() || table.get().view()) {
      return new Tracking.Unknown(
          Optional.empty(), table.isEmpty() ? "it is a query" : "it is a view");
    }
    return questions.ask(
        table.get().getSubject(), link -> transaction.track(link, table.get(), read.where(), mark));
  }

  @Override
  public String sql(Read read) {
    BoundSql sql = statement(read);
    StringBuilder text = new StringBuilder(sql.text());
    for (int i = 0; i < sql.values().size(); i++) {
      String value = sql.values().get(i).text().replaceAll("\\R", " ");
      text.append("\n-- value ").append(i + 1).append(": ").append(value);
    }
    return text.toString();
  }

  private static BoundSql statement(Read read) {
    Described from = Described.of(read);
    return from.select(from.selectList(read.fields()), read.where(), "", read.limit());
  }

  @Override
  public void close() {
    lanes.close();
  }
}
