package dev.freshet.http.iceberg;

import dev.freshet.DeniedException;
import dev.freshet.app.Tables;
import dev.freshet.definition.Names;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;

/** What one caller may read, as an Iceberg catalog. Each folder is a namespace of one level. */
final class ReadOnlyCatalog implements Catalog, SupportsNamespaces {
  private final Tables tables;

  ReadOnlyCatalog(Tables tables) {
    this.tables = tables;
  }

  @Override
  public List<Namespace> listNamespaces(Namespace parent) {
    if (!parent.isEmpty()) {
      folder(parent);
    }
    return tables.folders().stream().filter(folder -> parent.isEmpty()).map(Namespace::of).toList();
  }

  @Override
  public Map<String, String> loadNamespaceMetadata(Namespace namespace) {
    folder(namespace);
    return new HashMap<>();
  }

  @Override
  public List<TableIdentifier> listTables(Namespace namespace) {
    return tables.in(folder(namespace)).stream()
        .map(name -> TableIdentifier.of(namespace, name))
        .toList();
  }

  @Override
  public Table loadTable(TableIdentifier table) {
    return Optional.of(table.namespace())
        .filter(namespace -> namespace.length() == 1)
        .flatMap(namespace -> tables.current(namespace.level(0), table.name()))
        .map(
            version ->
                new BaseTable(
                    new StaticTableOperations(version.metadata(), null, null), table.toString()))
        .orElseThrow(() -> new NoSuchTableException("Table does not exist: %s", table));
  }

  private String folder(Namespace namespace) {
    if (namespace.length() != 1 || !tables.folders().contains(Names.key(namespace.level(0)))) {
      throw new NoSuchNamespaceException("Namespace does not exist: %s", namespace);
    }
    return namespace.level(0);
  }

  static DeniedException readOnly() {
    return new DeniedException("This catalog is read-only: datasets change only by updates");
  }

  @Override
  public boolean dropTable(TableIdentifier table, boolean purge) {
    throw readOnly();
  }

  @Override
  public void renameTable(TableIdentifier from, TableIdentifier to) {
    throw readOnly();
  }

  @Override
  public void createNamespace(Namespace namespace, Map<String, String> metadata) {
    throw readOnly();
  }

  @Override
  public boolean dropNamespace(Namespace namespace) {
    throw readOnly();
  }

  @Override
  public boolean setProperties(Namespace namespace, Map<String, String> properties) {
    throw readOnly();
  }

  @Override
  public boolean removeProperties(Namespace namespace, Set<String> properties) {
    throw readOnly();
  }
}
