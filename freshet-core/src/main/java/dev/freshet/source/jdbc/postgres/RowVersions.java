package dev.freshet.source.jdbc.postgres;

import static dev.freshet.source.jdbc.postgres.PostgresDialect.SYNTAX;

import dev.freshet.source.Condition;
import dev.freshet.source.Tracking;
import dev.freshet.source.jdbc.Link;
import dev.freshet.source.jdbc.postgres.TableTree.Member;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;

/**
 * Finds changed rows by the transaction that wrote them. A snapshot's horizon is the oldest
 * transaction that it could not see, and so every row that it missed was written at or past that.
 *
 * <p>A mark holds the horizon, and a digest of each thing that can change what a read returns
 * without writing a row.
 */
final class RowVersions {
  // Rows carry only 32 bits of their transaction's number, which compare within half that range.
  private static final long MAX_AGE = 1L << 30;

  /** Passes the rows written by the transaction with this 64-bit number, or by a later one. */
  record WrittenSince(long horizon) implements Condition {
    /**
     * Each connection counts ages from a point of its own, so the horizon's is worked out there. As
     * an oid, the negative age of a row that was frozen long ago is greater than any other.
     */
    String sql() {
      return "age(xmin)::oid <= (select age('" + (horizon & 0xffffffffL) + "'::xid)::oid)";
    }
  }

  /** Something that must be as it was, and the reason to give if it is not. */
  private record Premise(String state, String reason) {
    String digest() {
      return UUID.nameUUIDFromBytes(state.getBytes(StandardCharsets.UTF_8))
          .toString()
          .substring(19);
    }
  }

  private record Facts(
      String server, String settings, String columns, String labels, boolean names) {}

  // A restore, a failover and a crash all show as a new start or as new statistics.
  private static final String FACTS =
      """
      with recursive types(oid) as (
        select reltype from pg_class where oid = ?::regclass
        union
        select part from types join pg_type t using (oid), lateral (
          select typbasetype union all select typelem
          union all select atttypid from pg_attribute where attrelid = typrelid and attnum > 0
          union all select rngsubtype from pg_range r
            where t.typtype = 'r' and rngtypid = t.oid
              or t.typtype = 'm' and to_jsonb(r) ->> 'rngmultitypid' = t.oid::text) parts(part)
        where part <> 0)
      select
        concat_ws(' ', extract(epoch from pg_postmaster_start_time()),
          (select extract(epoch from stats_reset) from pg_stat_archiver),
          (select oid from pg_database where datname = current_database())),
        concat_ws(' ', current_setting('timezone'), current_setting('lc_monetary'),
          current_setting('datestyle')),
        (select string_agg(concat_ws(' ', attnum, attname, atttypid, atttypmod, attcollation,
             case when to_jsonb(a) ->> 'attgenerated' = 'v' then a.xmin end),
           ',' order by attrelid, attnum)
         from types join pg_type using (oid) join pg_attribute a on attrelid = typrelid
         where attnum > 0),
        (select concat(array_agg((e.oid, enumlabel) order by e.oid))
         from types join pg_enum e on enumtypid = types.oid),
        exists (select from types join pg_type using (oid)
          where typnamespace = 'pg_catalog'::regnamespace and typname ~ '^(reg|aclitem)')
      """;

  private final long horizon;
  private final long next;

  /**
   * @param snapshot as the server writes it: {@code xmin:xmax:running}
   */
  RowVersions(String snapshot) {
    String[] parts = snapshot.split(":", -1);
    horizon = Long.parseLong(parts[0]);
    next = Long.parseLong(parts[1]);
  }

  Tracking track(Link link, TableTree tree, List<Condition> where, Optional<String> saved)
      throws SQLException {
    Facts facts = facts(link, tree);
    Optional<String> obstacle = obstacle(tree, facts);
    for (Condition condition : where) {
      if (obstacle.isEmpty() && condition instanceof Condition.Sql rule) {
        obstacle = Immutability.doubt(link, tree.table(), rule.text());
      }
    }
    if (obstacle.isPresent()) {
      return new Tracking.Unknown(Optional.empty(), obstacle.get());
    }
    List<Premise> premises = premises(tree, facts);
    String digests = premises.stream().map(Premise::digest).collect(Collectors.joining(" "));
    Optional<String> mark = Optional.of(horizon + " " + next + " " + digests);
    String[] earlier = saved.orElse("").split(" ", -1);
    if (earlier.length != 2 + premises.size()) {
      return new Tracking.Unknown(mark, "the last update left no mark to start from");
    }
    for (int i = 0; i < premises.size(); i++) {
      if (!premises.get(i).digest().equals(earlier[2 + i])) {
        return new Tracking.Unknown(mark, premises.get(i).reason());
      }
    }
    long since = Long.parseLong(earlier[0]);
    if (since > horizon || Long.parseLong(earlier[1]) > next) {
      return new Tracking.Unknown(mark, "the source's transaction counter has gone back");
    } else if (next - since > MAX_AGE) {
      return new Tracking.Unknown(mark, "over a billion transactions have passed");
    }
    return new Tracking.Known(mark, new WrittenSince(since));
  }

  private static Facts facts(Link link, TableTree tree) throws SQLException {
    return link.list(
            FACTS,
            row ->
                new Facts(
                    row.getString(1),
                    row.getString(2),
                    row.getString(3),
                    row.getString(4),
                    row.getBoolean(5)),
            tree.table().sql(SYNTAX))
        .get(0);
  }

  private static Optional<String> obstacle(TableTree tree, Facts facts) {
    if (tree.root().secured()) {
      return Optional.of("row security applies to the table");
    } else if (!tree.root().readable()) {
      return Optional.of("the user may read only some of the table's columns");
    } else if (!tree.members().stream().allMatch(Member::plain)) {
      return Optional.of("the table or one of its partitions is foreign, or not an ordinary table");
    } else if (facts.names()) {
      return Optional.of("a column holds names from the source's catalog");
    }
    return Optional.empty();
  }

  private static List<Premise> premises(TableTree tree, Facts facts) {
    List<Member> members = tree.members();
    return List.of(
        new Premise(facts.server(), "the server has been restarted, restored or replaced"),
        new Premise(Long.toString(tree.root().oid()), "the table has been replaced"),
        new Premise(
            members.stream().map(Member::oid).toList().toString(),
            "a partition has been attached or detached"),
        new Premise(
            facts.columns() + tree.memberColumns(), "a column has been added, dropped or changed"),
        new Premise(
            members.stream().map(Member::file).toList().toString(),
            "the table has been truncated or rewritten"),
        new Premise(facts.labels(), "an enum's labels have changed"),
        new Premise(facts.settings(), "the server's time zone or locale has changed"));
  }
}
