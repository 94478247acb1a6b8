package dev.freshet.source.jdbc;

import dev.freshet.source.Read;
import dev.freshet.source.RowDigest;
import dev.freshet.source.SourceColumn;
import java.math.BigInteger;
import java.sql.ResultSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Collectors;

/** Has the source count or hash a read's rows by range of a column. */
record RangeTotals(Dialect dialect, Transaction transaction, Questions questions) {
  Map<Long, Long> countByRange(Read read, SourceColumn column, int bits) {
    Optional<CatalogTable> table = Described.of(read).table();
    BoundSql sql = byRange(read, column, bits, dialect.countAll());
    return questions.ask(
        read,
        sql,
        link -> {
          Optional<String> quicker =
              table.isPresent() && read.where().isEmpty()
                  ? transaction.rangeCounts(link, table.get(), column, bits)
                  : Optional.empty();
          Map<Long, Long> counts = new HashMap<>();
          ResultSet result = dialect.query(link, quicker.map(BoundSql::new).orElse(sql));
          while (result.next()) {
            counts.put(result.getLong(1), result.getLong(2));
          }
          return counts;
        });
  }

  Optional<RowDigest> digest(Read read) {
    Described from = Described.of(read);
    List<String> names = read.fields().stream().map(field -> from.name(field.column())).toList();
    List<String> selected =
        read.fields().stream().map(field -> from.selectList(List.of(field))).toList();
    return from.table()
        .flatMap(
            table ->
                questions.ask(
                    from.getSubject(),
                    link -> dialect.digest(link, table, read.fields(), names, selected)));
  }

  Map<Long, BigInteger> sumByRange(Read read, SourceColumn column, int bits, RowDigest digest) {
    BoundSql sql =
        byRange(
            read,
            column,
            bits,
            "coalesce(sum(" + digest.source() + "), 0) + " + dialect.countAll());
    return questions.ask(
        read,
        sql,
        link ->
            Link.list(
                    dialect.query(link, sql),
                    row -> Map.entry(row.getLong(1), row.getBigDecimal(2).toBigIntegerExact()))
                .stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)));
  }

  private BoundSql byRange(Read read, SourceColumn column, int bits, String aggregate) {
    String range = dialect.shiftRight(Described.of(read).name(column), bits);
    return Described.of(read)
        .select(range + ", " + aggregate, read.where(), " group by " + range, OptionalInt.empty());
  }
}
