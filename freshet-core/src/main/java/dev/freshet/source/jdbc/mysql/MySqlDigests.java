package dev.freshet.source.jdbc.mysql;

import dev.freshet.definition.ColumnType;
import dev.freshet.engine.Sql;
import dev.freshet.source.Field;
import dev.freshet.source.RowDigest;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Hashes a row as text: its values with a separator between them, and then which are NULL. A stored
 * row that holds the separator equals no row, so no two rows that differ are written alike.
 */
final class MySqlDigests {
  private static final int FLAGS_PER_NUMBER = 30;

  /**
   * For a source row whose text exceeds {@code max_allowed_packet}, and so is NULL. It differs from
   * 0, the digest of a stored row that holds the separator, so that the range is always read.
   */
  private static final long OVERSIZED_ROW_DIGEST = 0x5bd1e9955bd1e995L;

  private MySqlDigests() {}

  /** Takes the name of each field, and what a read selects of it. */
  static Optional<RowDigest> of(List<Field> fields, List<String> names, List<String> selected) {
    List<String> source = new ArrayList<>();
    List<String> stored = new ArrayList<>();
    List<String> ambiguous = new ArrayList<>(List.of("false"));
    for (int i = 0; i < fields.size(); i++) {
      ColumnType type = fields.get(i).type();
      String value = selected.get(i);
      if (!type.equals(fields.get(i).column().type())
          || (type.isStoredAsText() && !value.equals(names.get(i)))) {
        return Optional.empty();
      }
      source.add(sourceText(type).formatted(value));
      stored.add(storedText(type).formatted(Sql.column(i)));
      if (type.isStoredAsText()) {
        ambiguous.add("contains(%s, chr(31))".formatted(Sql.column(i)));
      }
    }
    for (int from = 0; from < fields.size(); from += FLAGS_PER_NUMBER) {
      int[] some =
          IntStream.range(from, Math.min(fields.size(), from + FLAGS_PER_NUMBER)).toArray();
      source.add(flags(some, i -> "isnull(" + names.get(i) + ")"));
      stored.add(flags(some, i -> "(" + Sql.column(i) + " is null)::int"));
    }
    return Optional.of(
        new RowDigest(
            "coalesce(cast(conv(left(sha2(concat_ws(x'1f', %s), 256), 16), 16, 10) as unsigned), %s)"
                .formatted(String.join(", ", source), OVERSIZED_ROW_DIGEST),
            "if(%s, 0, ('0x' || left(sha256(concat_ws(chr(31), %s)), 16))::ubigint)"
                .formatted(String.join(" or ", ambiguous), String.join(", ", stored))));
  }

  private static String flags(int[] positions, IntFunction<String> isNull) {
    return IntStream.of(positions)
        .mapToObj(i -> isNull.apply(i) + " * " + (1 << (i % FLAGS_PER_NUMBER)))
        .collect(Collectors.joining(" + "));
  }

  private static String sourceText(ColumnType type) {
    return switch (type.kind()) {
      // A FLOAT is printed with too few digits, and -0 may be printed as 0.
      case FLOAT, DOUBLE -> "if(%1$s = 0, sign(atan2(%1$s, -1)) - 1, %1$s * 1e0), %1$s = 0";
      case BINARY -> "hex(%s)";
      case TIMESTAMP -> "cast(%s as datetime(6))";
      case TIMESTAMPTZ -> "cast(%s * 1000000 as signed)";
      default -> type.isStoredAsText() ? "convert(%s using utf8mb4)" : "%s";
    };
  }

  private static String storedText(ColumnType type) {
    return switch (type.kind()) {
      case FLOAT, DOUBLE ->
          "replace(replace(regexp_replace(if(%1$s = 0, -2 * signbit(%1$s)::int,"
              + " %1$s::double)::varchar, '\\.0$', ''), 'e+', 'e'), 'e-0', 'e-'), (%1$s = 0)::int";
      case BINARY -> "hex(%s)";
      case BOOLEAN -> "%s::int";
      case TIMESTAMP -> "strftime(%s, '%%Y-%%m-%%d %%H:%%M:%%S.%%f')";
      case TIMESTAMPTZ -> "epoch_us(%s)";
      default -> "%s";
    };
  }
}
