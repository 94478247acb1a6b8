package dev.freshet.store;

import dev.freshet.definition.Column;
import dev.freshet.engine.Session;
import dev.freshet.engine.Sql;
import dev.freshet.engine.StoredTypes;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Rows in Parquet files, which never change: a version's, or ones staged for the next. */
public final class Rows {
  /** A row id is its file's index, then this many bits of its position there. */
  static final int POSITION_BITS = 40;

  private final Schema schema;
  private final List<Column> columns;
  private final List<Slice> slices;

  Rows(Schema schema, List<Slice> slices) {
    this.schema = schema;
    this.columns = Schemas.columns(schema);
    this.slices = slices.stream().sorted(Comparator.comparingInt(Slice::shape)).toList();
  }

  public List<Column> columns() {
    return columns;
  }

  public long count() {
    return slices.stream().mapToLong(Slice::count).sum();
  }

  /** Every file that a reader of {@link #sql} opens. */
  public List<Path> files() {
    return slices.stream().flatMap(Slice::files).toList();
  }

  /** The size of the data files. */
  public long bytes() {
    return slices.stream().mapToLong(slice -> slice.data().fileSizeInBytes()).sum();
  }

  /** How far an integer column's values lie apart at most. Opens no file. */
  public double spread(int position) {
    Types.NestedField field = schema.columns().get(position);
    DoubleSummaryStatistics bounds =
        slices.stream()
            .flatMap(slice -> Stream.of(slice.data().lowerBounds(), slice.data().upperBounds()))
            .flatMap(byField -> Stream.ofNullable(byField.get(field.fieldId())))
            .mapToDouble(
                bound -> Conversions.<Number>fromByteBuffer(field.type(), bound).doubleValue())
            .summaryStatistics();
    return Math.max(0, bounds.getMax() - bounds.getMin());
  }

  /**
   * Whether the files' bounds prove that a decimal column stays within {@code limit}, exclusive.
   */
  boolean isBounded(int position, BigDecimal limit) {
    Types.NestedField field = schema.columns().get(position);
    int id = field.fieldId();
    return slices.stream()
        .map(Slice::data)
        .filter(file -> !Objects.equals(file.nullValueCounts().get(id), file.recordCount()))
        .flatMap(file -> Stream.of(file.lowerBounds(), file.upperBounds()))
        .allMatch(
            bounds ->
                bounds.containsKey(id)
                    && Conversions.<BigDecimal>fromByteBuffer(field.type(), bounds.get(id))
                            .abs()
                            .compareTo(limit)
                        < 0);
  }

  /** These rows and then others, of the same columns. */
  public Rows plus(Rows more) {
    if (!columns.equals(more.columns)) {
      throw new IllegalArgumentException("Cannot unite " + columns + " and " + more.columns);
    }
    List<Slice> all = new ArrayList<>(slices);
    all.addAll(more.slices);
    return new Rows(schema, all);
  }

  /** No rows, of the same columns. */
  public Rows none() {
    return new Rows(schema, List.of());
  }

  /**
   * A query in parentheses. It gives the columns in stored form, under generated names, and then
   * {@code _row}, an id that is unique within this object.
   */
  public String sql() {
    return sql(slice -> Optional.empty());
  }

  /**
   * The same for one session that will scan them all. A large file's deletes are looked up in a
   * bitmap, at a third of the cost of a join.
   */
  public String sqlIn(Session session) {
    return sql(slice -> slice.deletedBits().map(session::constant));
  }

  private String sql(Function<Slice, Optional<String>> bitmap) {
    List<String> scans = new ArrayList<>();
    for (int from = 0, to; from < slices.size(); from = to) {
      Slice first = slices.get(from);
      Optional<String> bits = bitmap.apply(first);
      to = from + 1;
      while (bits.isEmpty()
          && to < slices.size()
          && slices.get(to).shape() == first.shape()
          && bitmap.apply(slices.get(to)).isEmpty()) {
        to++;
      }
      List<Slice> group = slices.subList(from, to);
      scans.add(
          scan(group, from)
              + positions("semi", group, Slice::within)
              + bits.map(" where get_bit(%s, d.file_row_number::int) = 0"::formatted)
                  .orElseGet(() -> positions("anti", group, Slice::except)));
    }
    return union(scans);
  }

  /**
   * Like {@link #sql}, for rows of which some files give only a few, and with NULL in the columns
   * that are not needed. A file that gives none is not read.
   */
  String sparse(Session session, IntPredicate needed) {
    List<Slice> whole = slices.stream().filter(slice -> slice.within() == null).toList();
    String relation = new Rows(schema, whole).sql();
    if (whole.size() < slices.size()) {
      String ids =
          IntStream.range(whole.size(), slices.size())
              .mapToObj(
                  i ->
                      "select pos + %d as _row from (%s)"
                          .formatted((long) i << POSITION_BITS, slices.get(i).taken()))
              .collect(Collectors.joining(" union all "));
      relation += " union all " + pick(session, session.materialize(ids));
    }
    return "(select %s, _row from (%s))"
        .formatted(
            Sql.list(columns.size(), i -> needed.test(i) ? Sql.column(i) : nullAs(i)), relation);
  }

  /**
   * Like {@link #sql}, for the rows that a table lists in its {@code _row}. Row groups that hold
   * none of them are not read.
   */
  public String pick(Session session, String ids) {
    List<String> scans = new ArrayList<>();
    String files = "select distinct _row >> " + POSITION_BITS + " from " + ids + " order by 1";
    for (int index : session.list(files, row -> row.getInt(1))) {
      scans.add(
          scan(List.of(slices.get(index)), index)
              + " where d.file_row_number in ("
              + positionsIn(ids, index)
              + ")");
    }
    return union(scans);
  }

  /** A query for the {@code pos} of each listed row that lies in one file. */
  static String positionsIn(String ids, int index) {
    long first = (long) index << POSITION_BITS;
    return "select _row - %d as pos from %s where _row between %d and %d"
        .formatted(first, ids, first, first + (1L << POSITION_BITS) - 1);
  }

  /** The same rows, where each delete file names its data file's present path. */
  Rows withOwnDeletes(Session session, Staging staging) {
    return new Rows(
        schema, slices.stream().map(slice -> slice.withOwnDeletes(session, staging)).toList());
  }

  Schema schema() {
    return schema;
  }

  List<Slice> slices() {
    return slices;
  }

  /**
   * Reads by position, as all files of a version have its columns. Given a {@code schema}, DuckDB
   * takes any scan for one row and builds its joins on the wrong side; {@code union_by_name} makes
   * it count the rows of every file.
   */
  private String scan(List<Slice> group, int firstIndex) {
    return ("select %1$s, ((d.file_index::bigint + %2$d) << %3$d) + d.file_row_number as _row"
            + " from read_parquet(%4$s, union_by_name = true, hive_partitioning = false) d(%1$s)")
        .formatted(
            Sql.columns(columns.size()), firstIndex, POSITION_BITS, paths(group, Slice::data));
  }

  /** The delete files are listed in the order of their data files, so their indexes agree. */
  private static String positions(
      String join, List<Slice> group, Function<Slice, @Nullable ContentFile<?>> file) {
    if (file.apply(group.get(0)) == null) {
      return "";
    }
    return (" %1$s join (select file_index as file, pos from read_parquet(%2$s,"
            + " hive_partitioning = false)) %1$s_side"
            + " on d.file_row_number = %1$s_side.pos and d.file_index = %1$s_side.file")
        .formatted(join, paths(group, file));
  }

  private static String paths(List<Slice> group, Function<Slice, @Nullable ContentFile<?>> file) {
    return "["
        + Sql.list(group, slice -> Sql.path(Slice.path(Objects.requireNonNull(file.apply(slice)))))
        + "]";
  }

  private String union(List<String> scans) {
    if (scans.isEmpty()) {
      String nulls = Sql.list(columns.size(), this::nullAs);
      return "(select " + nulls + ", 0::bigint as _row where false)";
    }
    return "(" + String.join(" union all ", scans) + ")";
  }

  private String nullAs(int position) {
    return "null::"
        + StoredTypes.stored(columns.get(position).type())
        + " as "
        + Sql.column(position);
  }
}
