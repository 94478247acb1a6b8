package dev.freshet.app;

import dev.freshet.definition.Dataset;
import dev.freshet.definition.DatasetDefinition;
import dev.freshet.definition.DatasetName;
import dev.freshet.definition.Definitions;
import dev.freshet.definition.Json;
import dev.freshet.definition.Names;
import dev.freshet.source.SourceTable;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;

/**
 * The datasets of one folder that copy the tables of one connection. A table keeps the dataset that
 * it has, so no name moves when other tables come and go.
 */
final class Mirror {
  /** Who gets a name that several tables want: the default schema, then lower case. */
  private static final Comparator<SourceTable> PRECEDENCE =
      Comparator.<SourceTable, Boolean>comparing(table -> table.schema() != null)
          .thenComparing(SourceTable::reference, Comparator.reverseOrder());

  private final Definitions defined;
  private final String folder;
  private final String connection;
  private final Map<String, SourceTable> listed = new HashMap<>();

  Mirror(Definitions defined, String folder, String connection, List<SourceTable> tables) {
    this.defined = defined;
    this.folder = folder;
    this.connection = connection;
    tables.forEach(table -> listed.put(table.reference(), table));
  }

  /** The folder's table datasets on the connection, each with its table if that still exists. */
  Map<DatasetName, Optional<SourceTable>> datasets() {
    Map<DatasetName, Optional<SourceTable>> datasets = new TreeMap<>();
    for (Dataset dataset : defined.datasetsOn(connection)) {
      String table = dataset.definition().table();
      if (table != null && Names.same(dataset.name().folder(), folder)) {
        datasets.put(dataset.name(), find(table, dataset.name().name()));
      }
    }
    return datasets;
  }

  /** Datasets for those of the tables that have none. */
  Map<DatasetName, DatasetDefinition> missing(List<SourceTable> wanted) {
    List<SourceTable> copied = datasets().values().stream().flatMap(Optional::stream).toList();
    List<SourceTable> tables =
        wanted.stream().filter(table -> !copied.contains(table)).sorted(PRECEDENCE).toList();
    Map<DatasetName, DatasetDefinition> added = new HashMap<>();
    Predicate<String> taken =
        name -> {
          DatasetName dataset = new DatasetName(folder, name);
          return added.containsKey(dataset) || defined.datasets().containsKey(dataset);
        };
    List<String> ownNames = listed.values().stream().map(t -> Names.key(name(t))).toList();
    for (SourceTable table : tables) {
      String name = name(table);
      if (taken.test(name)) {
        name = numbered(name, taken.or(other -> ownNames.contains(Names.key(other))));
      }
      added.put(new DatasetName(folder, name), createDefinition(table));
    }
    return added;
  }

  /** Uses {@code exclude}, because {@code columns} would override the folder's exclusions. */
  private DatasetDefinition createDefinition(SourceTable table) {
    return Json.MAPPER.convertValue(
        Map.of(
            "connection",
            connection,
            "table",
            table.reference(),
            "exclude",
            table.access().deniedColumns()),
        DatasetDefinition.class);
  }

  /** The first of {@code name_2}, {@code name_3} and so on that is free. */
  static String numbered(String name, Predicate<String> taken) {
    int number = 2;
    while (taken.test(name + "_" + number)) {
      number++;
    }
    return name + "_" + number;
  }

  private static String name(SourceTable table) {
    String name = TableChoice.datasetName(table).replaceAll("\\p{Cc}", "_");
    return name.isBlank() ? "_" : name;
  }

  /** A definition written by hand may have the table in another case, or with its schema. */
  private Optional<SourceTable> find(String reference, String datasetName) {
    if (listed.containsKey(reference)) {
      return Optional.of(listed.get(reference));
    }
    String bare = reference.substring(reference.indexOf('.') + 1);
    return listed.values().stream()
        .filter(table -> Names.same(name(table), datasetName))
        .filter(
            table ->
                Names.same(table.reference(), reference) || Names.same(table.reference(), bare))
        .min(PRECEDENCE);
  }
}
