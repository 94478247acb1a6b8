package dev.freshet.source.jdbc.postgres;

import static dev.freshet.source.jdbc.postgres.PostgresDialect.SYNTAX;

import dev.freshet.source.Condition;
import dev.freshet.source.jdbc.CatalogTable;
import dev.freshet.source.jdbc.Transaction.Slice;
import dev.freshet.source.jdbc.postgres.TableTree.Member;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.StringJoiner;

/** Cuts a table into parts of equal size, by ranges of the pages of each table in its tree. */
final class Splitter {
  private static final long MIN_PART_BYTES = 8 << 20;
  private static final long MAX_PART_BYTES = 1 << 30;
  private static final int MAX_SLICES = 100;

  private Splitter() {}

  /** Returns nothing where one statement on the table itself is better, or alone is right. */
  static List<List<Slice>> split(TableTree tree, List<Condition> where, int streams) {
    long bytes = tree.members().stream().mapToLong(Member::bytes).sum();
    long rounds = (bytes - 1) / (streams * MAX_PART_BYTES) + 1;
    long count = Math.min(rounds * streams, bytes / MIN_PART_BYTES);
    if (count < 2 || !canSplit(tree, where)) {
      return List.of();
    }
    long partBytes = bytes / count + 1;
    List<List<Slice>> parts = new ArrayList<>();
    long position = 0;
    long current = -1;
    for (Member member : tree.members()) {
      // A partitioned table has no file, and no rows of its own.
      for (long page = 0; member.file() != 0 && page >= 0; ) {
        double pageBytes = (double) Math.max(1, member.bytes()) / Math.max(1, member.pages());
        long part = (position + (long) (page * pageBytes)) / partBytes;
        long end = Math.max(page, (long) (((part + 1) * partBytes - position) / pageBytes)) + 1;
        end = tree.scansRanges() && end < member.pages() ? end : -1;
        if (part != current || parts.get(parts.size() - 1).size() == MAX_SLICES) {
          parts.add(new ArrayList<>());
          current = part;
        }
        parts.get(parts.size() - 1).add(new Slice(from(tree, member), pages(page, end)));
        page = end;
      }
      position += member.bytes();
    }
    return parts;
  }

  private static boolean canSplit(TableTree tree, List<Condition> where) {
    boolean alone = tree.members().size() == 1;
    // Privileges, policies and the expressions of virtual columns are those of the table that is
    // named, and not of its parent.
    return !tree.hasVirtualColumn()
        && tree.members().stream()
            .allMatch(member -> member.plain() && member.readable() && (alone || !member.secured()))
        && where.stream()
            .allMatch(
                condition ->
                    condition instanceof Condition.Sql
                        ? alone || takesAlias(tree.table(), condition)
                        : condition instanceof RowVersions.WrittenSince
                            || condition instanceof Condition.HashBelow);
  }

  /** Whether this is a user's rule that cannot mind if something else goes by the table's name. */
  static boolean takesAlias(CatalogTable table, Condition condition) {
    String schema = String.valueOf(table.schema()).toLowerCase(Locale.ROOT);
    return condition instanceof Condition.Sql sql
        && !sql.text().toLowerCase(Locale.ROOT).contains(schema);
  }

  private static String from(TableTree tree, Member member) {
    return "only "
        + member.sql()
        + (member.equals(tree.root()) ? "" : " as " + SYNTAX.quote(tree.table().name()));
  }

  /**
   * @param end the first page that is left out, or -1 to go on to wherever the table ends
   */
  private static Optional<String> pages(long first, long end) {
    StringJoiner range = new StringJoiner(" and ");
    if (first > 0) {
      range.add("ctid >= '(" + first + ",0)'");
    }
    if (end >= 0) {
      range.add("ctid < '(" + end + ",0)'");
    }
    return Optional.of(range.toString()).filter(sql -> !sql.isEmpty());
  }
}
