package dev.freshet.suite;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.suite.ModelTable.Shape;
import dev.freshet.testing.TestDatabase;
import dev.freshet.testing.Vendor;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;

/** What one dataset of a {@link ModelTable} must hold and report, worked out without Freshet. */
final class ModelCopy {
  private static final int QTY = 2;
  private static final int KEY = 3;
  private static final String GONE = "|gone";

  /**
   * What a version holds.
   *
   * @param rows of which a kept one has only the table's lasting columns, and ends in "gone"
   * @param columns null before the first update
   */
  record Held(List<String> rows, String columns, String checkpoint) {}

  final ModelTable table;
  final String strategy;
  final String name;
  final boolean isQuery;
  Held held = new Held(List.of(), null, "∅");
  private final Vendor vendor;
  private final TestDatabase source;
  private final String where;
  private final boolean ownKey;
  private final boolean keepsDeleted;
  private long checkpointInUse;

  ModelCopy(ModelTable table, String strategy, Vendor vendor, TestDatabase source, Random random) {
    this.table = table;
    this.strategy = strategy;
    this.name = table.name + "_" + strategy;
    this.vendor = vendor;
    this.source = source;
    this.where = random.nextInt(3) == 0 ? "qty > 4 or qty is null" : null;
    this.ownKey = hasKey() && random.nextInt(4) == 0;
    this.keepsDeleted = hasKey() && random.nextInt(3) == 0;
    this.isQuery = random.nextInt(6) == 0;
  }

  boolean hasKey() {
    return table.shape.keyWidth() > 0;
  }

  String[] settings() {
    List<String> settings = new ArrayList<>(List.of("max_shrink: 100%"));
    settings.add((isQuery ? "query: select * from " : "table: ") + table.name);
    if (ownKey || (isQuery && hasKey())) {
      settings.add("key: [%s]".formatted(ownKey ? "n" : table.shape.names()));
    }
    if (where != null) {
      settings.add("where: " + where);
    }
    if (keepsDeleted) {
      settings.add("keep_deleted: true");
    }
    if (strategy.equals("cursor")) {
      int lookback = table.shape == Shape.JOURNAL ? ModelTable.JOURNAL_WINDOW : 0;
      settings.add("incremental: {cursor: rev, lookback: %d}".formatted(lookback));
    } else if (strategy.equals("script")) {
      settings.add(
          """
          incremental: {checkpoint: {REV: select max(rev) from %1$s},
            delete: select qty from %1$s where rev > $(REV) and n %% 8 = 0,
            insert: select * from %1$s where rev > $(REV)}
          """
              .formatted(table.name));
    }
    return settings.toArray(String[]::new);
  }

  /** The queries that together give the stored rows. */
  List<String> queries() {
    return keepsDeleted
        ? List.of(
            "select * exclude (_deleted_at) from sales.%s where _deleted_at is null"
                .formatted(name),
            "select n, rev, qty, %s, 'gone' from sales.%s where _deleted_at is not null"
                .formatted(table.shape.names(), name))
        : List.of("from sales." + name);
  }

  /** A script does not follow a change of columns by itself. */
  boolean mustRefuse() {
    return strategy.equals("script") && held.columns != null && hasOtherColumns();
  }

  /** Soft-deleted rows may have values in a column that the source has dropped. */
  boolean mayDiscardValues() {
    return keepsDeleted && hasOtherColumns();
  }

  boolean runsScript() {
    return strategy.equals("script") && !hasOtherColumns() && !held.checkpoint.equals("∅");
  }

  void setCheckpointInUse(long checkpoint) {

    checkpointInUse = checkpoint;
  }

  boolean hasOtherColumns() {
    return !table.addedColumns().equals(held.columns);
  }

  /** Checks the report of an update by the dataset's own strategy, and the rows that it left. */
  void check(JsonNode report, List<String> stored) {
    boolean script = strategy.equals("script");
    boolean full = hasOtherColumns() || (script && held.checkpoint.equals("∅"));
    List<String> next = withKept(script && !full ? scripted() : read("1 = 1"));
    compare(report, stored, next, full ? "full" : change(strategy, next));
    String checkpoint = source.rows("select max(rev) from " + table.name).get(0);
    held = new Held(next, table.addedColumns(), checkpoint);
  }

  /** The same after {@code update --where}. */
  void checkFilter(String condition, JsonNode report, List<String> stored) {
    List<String> next = upsert(held.rows, read(condition));
    compare(report, stored, next, change("filter", next));
    held = new Held(next, held.columns, held.checkpoint);
  }

  private void compare(JsonNode report, List<String> stored, List<String> next, String summary) {
    List<String> actual = EndToEnd.comparable(stored);
    String after = report + " with " + List.of(settings());
    assertThat(minus(next, actual)).as("rows lacking after %s", after).isEmpty();
    assertThat(minus(actual, next)).as("rows too many after %s", after).isEmpty();
    assertThat(EndToEnd.summary(report)).as("%s", after).isEqualTo(summary);
    assertThat(report.get("rows").asInt()).isEqualTo(next.size());
    assertThat(report.get("net_added").asInt()).isEqualTo(next.size() - held.rows.size());
  }

  private List<String> read(String condition) {
    return EndToEnd.comparable(
        source.rows(
            "select * from %s where %s and (%s)"
                .formatted(table.name, condition, where == null ? "1 = 1" : where)));
  }

  private List<String> scripted() {
    String recent = "rev > " + checkpointInUse;
    List<String> quantities =
        source.rows("select qty from %s where %s and n %% 8 = 0".formatted(table.name, recent));
    return upsert(
        held.rows.stream().filter(row -> !quantities.contains(values(row).get(QTY))).toList(),
        read(recent));
  }

  private List<String> upsert(List<String> old, List<String> incoming) {
    List<String> next = new ArrayList<>(hasKey() ? withoutKeysOf(old, incoming) : old);
    next.addAll(hasKey() ? incoming : minus(incoming, old));
    return next;
  }

  private List<String> withKept(List<String> rows) {
    List<String> all = new ArrayList<>(rows);
    if (keepsDeleted) {
      for (String row : withoutKeysOf(held.rows, rows)) {
        all.add(String.join("|", values(row).subList(0, KEY + table.shape.keyWidth())) + GONE);
      }
    }
    return all;
  }

  private List<String> withoutKeysOf(List<String> some, List<String> others) {
    Set<String> taken = others.stream().map(this::identity).collect(Collectors.toSet());
    return some.stream().filter(row -> !taken.contains(identity(row))).toList();
  }

  /** MariaDB's default collation ignores letter case. */
  private String identity(String row) {
    return vendor == Vendor.MARIADB ? key(row).toLowerCase(Locale.ROOT) : key(row);
  }

  private String change(String by, List<String> next) {
    List<String> added = minus(next, held.rows);
    List<String> removed = minus(held.rows, next);
    Set<String> updated = new HashSet<>(added.stream().map(this::key).toList());
    updated.retainAll(hasKey() ? removed.stream().map(this::key).toList() : List.of());
    return "%s +%d ~%d -%d"
        .formatted(
            by, added.size() - updated.size(), updated.size(), removed.size() - updated.size());
  }

  private String key(String row) {
    List<String> values = values(row);
    return ownKey ? values.get(0) : values.subList(KEY, KEY + table.shape.keyWidth()).toString();
  }

  private static List<String> values(String row) {
    return List.of(row.split("\\|", -1));
  }

  /** Takes each row away once for each time that the others have it. */
  private static List<String> minus(List<String> some, List<String> others) {
    List<String> rest = new ArrayList<>(some);
    others.forEach(rest::remove);
    return rest;
  }
}
