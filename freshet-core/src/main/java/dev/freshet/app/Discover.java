package dev.freshet.app;

import dev.freshet.FreshetException;
import dev.freshet.definition.Dataset;
import dev.freshet.definition.DatasetName;
import dev.freshet.registry.Inventory;
import dev.freshet.registry.Inventory.Kind;
import dev.freshet.registry.Inventory.Table;
import dev.freshet.source.Description;
import dev.freshet.source.Relation;
import dev.freshet.source.Snapshot;
import dev.freshet.source.Source;
import dev.freshet.source.SourceColumn;
import dev.freshet.source.SourceTable;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Tests a connection, lists what it holds, and compares that with what it held last time. */
public final class Discover {
  /**
   * What a connection holds.
   *
   * @param since when it was last discovered, or null if this is the first time
   */
  public record Discovery(
      String connection,
      String product,
      List<Table> tables,
      @Nullable Instant since,
      List<SchemaChange> changes) {}

  private final Freshet freshet;

  public Discover(Freshet freshet) {
    this.freshet = freshet;
  }

  public Discovery run(String name) {
    Guard guard = freshet.guard();
    String connection = guard.connection(name);
    String product;
    Inventory now;
    try {
      Source source = freshet.source(connection);
      product = source.product();
      now = inventory(source, freshet.definitions().datasetsOn(connection));
    } catch (FreshetException e) {
      throw e.whileTrying("discover " + connection);
    }
    Optional<Inventory> before = freshet.registry().replaceInventory(connection, now);
    Inventory shown = readable(guard, now);
    return new Discovery(
        connection,
        product,
        shown.tables(),
        before.map(Inventory::time).orElse(null),
        before.map(last -> SchemaChange.between(readable(guard, last), shown)).orElse(List.of()));
  }

  /** A query table is a dataset, and as private as its folder. */
  private static Inventory readable(Guard guard, Inventory all) {
    return new Inventory(
        all.time(),
        all.tables().stream()
            .filter(
                table ->
                    table.kind() != Kind.QUERY
                        || guard.clearance().mayRead(DatasetName.parse(table.name())))
            .toList());
  }

  private static Inventory inventory(Source source, List<Dataset> datasets) {
    List<SourceTable> listed =
        source.tables().stream().filter(table -> table.access().isReadable()).toList();
    List<Table> tables = new ArrayList<>();
    try (Snapshot snapshot = source.snapshot(List.of())) {
      for (SourceTable table : listed) {
        Kind kind = table.view() ? Kind.VIEW : Kind.TABLE;
        tables.add(
            describe(snapshot, table.reference(), kind, new Relation.Table(table.reference())));
      }
      for (Dataset dataset : datasets) {
        String sql = dataset.definition().query();
        if (sql != null) {
          Relation query = new Relation.Query(sql, Map.of(), dataset.definition().wrapsQuery());
          tables.add(describe(snapshot, dataset.name().toString(), Kind.QUERY, query));
        }
      }
    }
    return new Inventory(Instant.now().truncatedTo(ChronoUnit.MILLIS), tables);
  }

  private static Table describe(Snapshot snapshot, String name, Kind kind, Relation relation) {
    try {
      Description description = snapshot.describe(relation);
      return new Table(
          name,
          kind,
          description.columns().stream()
              .map(column -> new Inventory.Column(column.name(), column.sourceType()))
              .toList(),
          description.primaryKey().stream().map(SourceColumn::name).toList(),
          null);
    } catch (FreshetException e) {
      return new Table(name, kind, List.of(), List.of(), e.getMessage());
    }
  }
}
