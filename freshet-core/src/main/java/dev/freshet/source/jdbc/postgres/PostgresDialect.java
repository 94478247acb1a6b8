package dev.freshet.source.jdbc.postgres;

import dev.freshet.definition.Json;
import dev.freshet.source.Condition;
import dev.freshet.source.Value;
import dev.freshet.source.batch.Batch;
import dev.freshet.source.jdbc.Address;
import dev.freshet.source.jdbc.BoundSql;
import dev.freshet.source.jdbc.CatalogTable;
import dev.freshet.source.jdbc.ColumnMapping;
import dev.freshet.source.jdbc.Conditions;
import dev.freshet.source.jdbc.Dialect;
import dev.freshet.source.jdbc.Link;
import dev.freshet.source.jdbc.Problem;
import dev.freshet.source.jdbc.Syntax;
import dev.freshet.source.jdbc.Syntax.Feature;
import dev.freshet.source.jdbc.TableLayout;
import dev.freshet.source.jdbc.Transaction;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** PostgreSQL 10 and later. */
public final class PostgresDialect implements Dialect {
  static final Syntax SYNTAX =
      new Syntax('"', Feature.DOLLAR_QUOTES, Feature.ESCAPE_STRINGS, Feature.NESTED_COMMENTS);

  private final PostgresSessions sessions;

  public PostgresDialect(Address address) {
    this.sessions = new PostgresSessions(address);
  }

  @Override
  public Syntax syntax() {
    return SYNTAX;
  }

  @Override
  public Connection connect() throws SQLException {
    return sessions.open();
  }

  @Override
  public String getEffectiveUrl(Address address) {
    return sessions.getUrl().format();
  }

  @Override
  public List<CatalogTable> tables(Link link) throws SQLException {
    return PostgresCatalog.tables(link);
  }

  @Override
  public Transaction begin(Link link, List<CatalogTable> tables, List<BoundSql> queries)
      throws SQLException {
    return PostgresTransaction.begin(link, sessions, tables, queries);
  }

  @Override
  public TableLayout describe(Link link, CatalogTable table) throws SQLException {
    return PostgresCatalog.layout(link, table);
  }

  @Override
  public List<ColumnMapping> describe(Link link, BoundSql query) throws SQLException {
    return PostgresCatalog.columns(link, query(link, Statements.withoutRows(query)));
  }

  @Override
  public String limit(String select, int rows) {
    return select + " limit " + rows;
  }

  @Override
  public String shiftRight(String integer, int bits) {
    return integer + "::int8 >> " + bits;
  }

  @Override
  public Optional<String> hash(List<String> values) {
    return Optional.of(
        "hashtext(concat_ws(',', " + String.join(", ", values) + ") collate \"C\") + 2147483648");
  }

  @Override
  public List<String> rowAddress() {
    return List.of("tableoid", "ctid");
  }

  @Override
  public Optional<String> condition(Condition condition, Conditions terms) {
    if (condition instanceof RowVersions.WrittenSince since) {
      return Optional.of(since.sql());
    } else if (condition instanceof Condition.InRanges in) {
      return KeyRanges.condition(in, terms);
    } else if (condition instanceof Condition.AtLeast least) {
      // The subquery is worked out once, not for each row; but only the plain form is estimated.
      return Optional.of(
          "%1$s >= (select %2$s) and %1$s >= %2$s"
              .formatted(terms.column(least.column()), terms.value(least.column(), least.bound())));
    }
    return Optional.empty();
  }

  @Override
  public String placeholder(Value value, int index) {
    return PostgresTypes.cast(Statements.parameter(index), value);
  }

  @Override
  public ResultSet query(Link link, BoundSql sql) throws SQLException {
    return Statements.query(link, sql);
  }

  @Override
  public void read(Link link, BoundSql sql, List<ColumnMapping.Reader> readers, Batch batch)
      throws SQLException {
    Statements.copy(link, sql, new CopyDecoder(batch, PostgresTypes.checksText(link)));
  }

  @Override
  public void readShare(Link link, String invitation, BoundSql sql, Batch batch)
      throws SQLException {
    Json.read(invitation, PostgresTransaction.Invitation.class).accept(link);
    read(link, sql, List.of(), batch);
  }

  @Override
  public Problem problem(SQLException failure) {
    return PostgresProblems.classify(failure);
  }
}
