package dev.freshet.suite;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.suite.ModelTable.Shape;
import dev.freshet.testing.Vendor;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;

/**
 * Random definitions, writes, transactions, DDL, filters and rollbacks, with an update after each
 * round. For another or a longer run: {@code -Dfreshet.model.seed=7 -Dfreshet.model.rounds=200}.
 */
class ModelTest extends EndToEnd {
  private static final int ROUNDS = Integer.getInteger("freshet.model.rounds", 6);

  /** A table's counters at the last update that no transaction was open for. */
  private record Settled(long written, int alterations) {}

  /** A version to roll back to. */
  private record Saved(String version, ModelCopy.Held held) {}

  private final long seed = Long.getLong("freshet.model.seed", 1);
  private final Random random = new Random(seed);
  private final Map<ModelCopy, Saved> saved = new HashMap<>();
  private final List<ModelTable> tables = new ArrayList<>();
  private final List<ModelCopy> copies = new ArrayList<>();
  private final Map<ModelTable, Settled> settled = new HashMap<>();
  private final Set<String> cheapStrategies = new HashSet<>();

  @AfterEach
  void closeTransactions() {
    tables.forEach(ModelTable::close);
  }

  @On
  void everyStrategyKeepsItsPromiseUnderRandomChanges() {
    createTables();
    for (int round = 0; round <= ROUNDS; round++) {
      try {
        if (round > 0) {
          change(round);
          intervene();
        }
        updateAndCheck();
      } catch (AssertionError e) {
        throw new AssertionError("Seed %d, round %d: %s".formatted(seed, round, e.getMessage()), e);
      }
    }

    assertThat(cheapStrategies).contains("cursor");
    assertThat(cheapStrategies.contains("detect")).isEqualTo(vendor == Vendor.POSTGRES);
  }

  private void createTables() {
    if (vendor == Vendor.MARIADB) {
      source.execute("set session transaction isolation level read committed");
    }
    for (Shape shape : Shape.values()) {
      if (shape == Shape.PARTITIONED && vendor != Vendor.POSTGRES) {
        continue;
      }
      ModelTable table = new ModelTable(shape, vendor, source, random);
      tables.add(table);
      List<String> strategies =
          switch (shape) {
            case INTEGER, COMPOSITE -> List.of("detect", "cursor", "script");
            case TEXT, PARTITIONED -> List.of("detect", "cursor");
            case KEYLESS -> List.of("detect", "script");
            case JOURNAL -> List.of("cursor");
          };
      for (String strategy : strategies) {
        ModelCopy copy = new ModelCopy(table, strategy, vendor, source, random);
        copies.add(copy);
        define(copy.name, copy.settings());
      }
    }
  }

  /** Transactions stay open over up to two updates, and every third update finds none. */
  private void change(int round) {
    Collections.shuffle(tables, random);
    for (ModelTable table : tables) {
      // SQLite has one writer at a time, for all tables.
      if (vendor == Vendor.SQLITE) {
        tables.stream().filter(other -> other != table).forEach(ModelTable::finish);
      }
      if (round > 1 && random.nextInt(4) == 0) {
        table.finish();
        List<Runnable> ddl = table.ddl();
        ddl.get(random.nextInt(ddl.size())).run();
      }
      for (int steps = random.nextInt(16); steps > 0; steps--) {
        if (!table.isOpen() && random.nextInt(4) == 0) {
          table.begin();
        } else if (random.nextInt(16) == 0) {
          table.finish();
        }
        table.step();
      }
      if (vendor == Vendor.POSTGRES && random.nextInt(3) == 0) {
        source.execute("vacuum (freeze, truncate off) " + table.name);
      }
    }
    if (round % 3 == 0) {
      tables.forEach(ModelTable::finish);
    }
  }

  /** What a user may do between updates, none of which may mislead the next one. */
  private void intervene() {
    for (ModelCopy copy : copies) {
      int action = random.nextInt(12);
      if (action == 0 && copy.hasKey() && !copy.hasOtherColumns()) {
        String condition = "n % 3 = " + random.nextInt(3);
        JsonNode report = update(copy.name, "--where", condition);
        copy.checkFilter(condition, report, stored(copy));
      } else if (action < 4 && !saved.containsKey(copy)) {
        saved.put(copy, new Saved(version(copy), copy.held));
      } else if (action < 4 && !saved.get(copy).version().equals(version(copy))) {
        Saved old = saved.remove(copy);
        cli.ok("rollback", "sales." + copy.name, "--to", old.version());
        copy.held = old.held();
        settled.remove(copy.table);
      }
    }
  }

  private String version(ModelCopy copy) {
    return cli.json("show", "sales." + copy.name).get("version").asText();
  }

  private List<String> stored(ModelCopy copy) {
    return copy.queries().stream().flatMap(sql -> select(sql).stream()).toList();
  }

  private void updateAndCheck() {
    copies.stream().filter(ModelCopy::runsScript).forEach(this::readCheckpoint);
    Map<String, JsonNode> reports = new HashMap<>();
    for (JsonNode report : cli.run("update", "sales", "--json").json().get("datasets")) {
      reports.put(report.get("name").asText(), report);
    }
    for (ModelCopy copy : copies) {
      JsonNode report = reports.get("sales." + copy.name);
      if (copy.mustRefuse()) {
        assertThat(report.get("message").asText()).endsWith("--full");
        report = update(copy.name, "--full", "--force");
      } else if (copy.mayDiscardValues() && report.get("state").asText().equals("failed")) {
        assertThat(report.get("message").asText()).contains("discard the column", "--force");
        report = update(copy.name, "--force");
      }
      assertThat(report.get("state").asText()).as("%s", report).isEqualTo("succeeded");
      copy.check(report, stored(copy));
      checkRowsRead(copy, report);
    }
    tables.forEach(ModelTable::updated);
    if (tables.stream().noneMatch(ModelTable::isOpen)) {
      tables.forEach(it -> settled.put(it, new Settled(it.written(), it.alterations())));
    }
  }

  /** A script reads from an earlier checkpoint while a transaction from that time may be open. */
  private void readCheckpoint(ModelCopy copy) {
    String sql = cli.json("explain", "sales." + copy.name).at("/statements/0/sql").asText();
    copy.setCheckpointInUse(Long.parseLong(sql.substring(sql.lastIndexOf(' ') + 1)));
  }

  /** The cheap ways read only rows written of late, and a cursor the one at its saved value. */
  private void checkRowsRead(ModelCopy copy, JsonNode report) {
    ModelTable table = copy.table;
    Settled since = settled.get(table);
    boolean cheap =
        copy.strategy.equals("cursor")
            || (copy.strategy.equals("detect") && vendor == Vendor.POSTGRES && !copy.isQuery);
    if (cheap && copy.hasKey() && since != null && since.alterations() == table.alterations()) {
      assertThat(report.get("rows_read").asLong())
          .as("%s", report)
          .isLessThanOrEqualTo(table.written() - since.written() + 1);
      cheapStrategies.add(copy.strategy);
    }
  }
}
