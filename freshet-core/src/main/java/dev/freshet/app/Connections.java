package dev.freshet.app;

import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.FreshetException;
import dev.freshet.NotFoundException;
import dev.freshet.UsageException;
import dev.freshet.access.Clearance;
import dev.freshet.definition.Checks;
import dev.freshet.definition.ConnectionDefinition;
import dev.freshet.definition.Dataset;
import dev.freshet.definition.DatasetDefinition;
import dev.freshet.definition.DatasetName;
import dev.freshet.definition.Definitions;
import dev.freshet.definition.Glob;
import dev.freshet.definition.Rule;
import dev.freshet.engine.Page;
import dev.freshet.registry.Inventory;
import dev.freshet.registry.Right;
import dev.freshet.source.Source;
import dev.freshet.source.SourceTable;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The connections that the caller may use, and what was last discovered in them. */
public final class Connections {
  /**
   * One connection.
   *
   * @param definition for admins only. It has references in place of passwords
   * @param datasets those on it that the caller may read
   */
  public record Info(
      String name,
      @Nullable ConnectionDefinition definition,
      List<Dataset> datasets,
      @Nullable Instant discovered) {}

  /** A table to which a rule applies, with the columns that could be its cursor. */
  public record Match(String table, List<String> columns) {}

  private final Freshet freshet;

  public Connections(Freshet freshet) {
    this.freshet = freshet;
  }

  public List<Info> list() {
    Clearance clearance = freshet.guard().clearance();
    return freshet.definitions().connections().keySet().stream()
        .filter(name -> clearance.may(Right.USE, name))
        .map(this::show)
        .toList();
  }

  public Info show(String name) {
    Guard guard = freshet.guard();
    String connection = guard.connection(name);
    return new Info(
        connection,
        guard.isAdmin() ? freshet.definitions().connection(connection) : null,
        guard.visible().datasetsOn(connection),
        freshet.registry().inventory(connection).map(Inventory::time).orElse(null));
  }

  /** Connects with keys that are not saved, and returns the product's name. */
  public String test(String name, JsonNode keys, Define.Existing existing) {
    Definitions tried =
        new Define(freshet).connectionEdit(name, keys, existing).apply(freshet.definitions());
    try (Source source = freshet.openSource(name, tried.connection(name))) {
      return source.product();
    } catch (FreshetException e) {
      throw e.whileTrying("use " + name);
    }
  }

  /** The tables and views as of the last discovery. */
  public List<Inventory.Table> tables(String name) {
    return freshet.registry().inventory(freshet.guard().connection(name)).stream()
        .flatMap(inventory -> inventory.tables().stream())
        .filter(table -> table.kind() != Inventory.Kind.QUERY)
        .toList();
  }

  /** By names alone: an update also requires the column to be a time or a number. */
  public List<Match> matches(String name, Rule rule) {
    return tables(name).stream()
        .filter(table -> rule.appliesTo(table.name()))
        .map(
            table ->
                new Match(
                    table.name(),
                    table.columns().stream()
                        .map(Inventory.Column::name)
                        .filter(column -> Glob.matches(rule.cursor(), column))
                        .toList()))
        .toList();
  }

  /** Defines a dataset for each of the tables that the folder does not copy yet. Returns all. */
  public List<DatasetName> select(String name, List<String> tables, String folder) {
    String connection = freshet.guard().connection(name);
    freshet.guard().requireFill(folder);
    Checks.folderFault(folder)
        .ifPresent(
            fault -> {
              throw new UsageException("Cannot use that folder: " + fault);
            });
    List<SourceTable> all = freshet.source(connection).tables();
    List<SourceTable> chosen =
        all.stream().filter(table -> tables.contains(table.reference())).toList();
    if (chosen.isEmpty() || chosen.size() < Set.copyOf(tables).size()) {
      throw new UsageException(
          tables.isEmpty()
              ? "Select at least one table"
              : "Some of these tables are no longer in the source. Synchronise, and select again");
    }
    new Redefinition(
            freshet,
            now ->
                now.with(
                    new Definitions(
                        Map.of(),
                        Map.of(),
                        new Mirror(now, folder, connection, all).missing(chosen))))
        .keepingData();
    return new Mirror(freshet.definitions(), folder, connection, all)
        .datasets().entrySet().stream()
            .filter(copy -> copy.getValue().filter(chosen::contains).isPresent())
            .map(Map.Entry::getKey)
            .toList();
  }

  /** A query in the source's SQL for the columns that a table had at the last discovery. */
  public String startQuery(String name, String table) {
    return freshet
        .source(freshet.guard().connection(name))
        .select(table, table(name, table).columns().stream().map(Inventory.Column::name).toList());
  }

  public Inventory.Table table(String name, String table) {
    return tables(name).stream()
        .filter(known -> known.name().equals(table))
        .findFirst()
        .orElseThrow(() -> new NotFoundException(name + " showed no such table. Synchronise it"));
  }

  /** The first rows of a table that no dataset need have. */
  public Page preview(String name, String table) {
    return first(DatasetDefinition.ofTable(freshet.guard().connection(name), table), "table");
  }

  /** The same for a query in the source's SQL. */
  public Page previewQuery(String name, String sql) {
    return first(DatasetDefinition.ofQuery(freshet.guard().connection(name), sql), "query");
  }

  private Page first(DatasetDefinition definition, String kind) {
    DatasetName nominal = new DatasetName("(source)", kind);
    Definitions alone =
        new Definitions(freshet.definitions().connections(), Map.of(), Map.of(nominal, definition));
    try {
      return new Preview(freshet.supposing(alone))
          .source(alone.dataset(nominal), Preview.DEFAULT_LIMIT);
    } catch (FreshetException e) {
      throw e.whileTrying("preview the " + kind);
    }
  }
}
