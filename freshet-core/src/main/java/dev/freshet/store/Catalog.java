package dev.freshet.store;

import dev.freshet.FreshetException;
import dev.freshet.definition.DatasetName;
import dev.freshet.registry.SqliteFailure;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.TreeMap;
import java.util.UUID;
import org.apache.commons.lang3.function.FailableConsumer;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.jdbc.JdbcClientPool;
import org.apache.iceberg.jdbc.UncheckedSQLException;
import org.jspecify.annotations.Nullable;
import org.sqlite.JDBC;

/** Iceberg's JDBC catalog on a SQLite file. Its names are the datasets', in lower case. */
final class Catalog extends JdbcCatalog {
  private static final String NAME = "freshet";
  private static final String ONE_TABLE =
      " where catalog_name = '" + NAME + "' and table_namespace = ? and table_name = ?";

  /** Connects without DriverManager, which would first load every driver on the class path. */
  private static final class Pool extends JdbcClientPool {
    private final String url;

    Pool(String url) {
      super(1, url, Map.of());
      this.url = url;
    }

    @Override
    protected Connection newClient() {
      Properties settings = new Properties();
      settings.putAll(
          Map.of("journal_mode", "WAL", "synchronous", "FULL", "busy_timeout", "60000"));
      try {
        return JDBC.createConnection(url, settings);
      } catch (SQLException e) {
        throw new UncheckedSQLException(e, "Cannot open the catalog %s", url);
      }
    }
  }

  private final Pool pool;
  private final Path file;

  Catalog(Path file, Path warehouse) {
    this(new Pool("jdbc:sqlite:" + file.toUri()), file, warehouse);
  }

  private Catalog(Pool pool, Path file, Path warehouse) {
    super(properties -> new SyncedFileIO(), properties -> pool, true);
    this.pool = pool;
    this.file = file;
    try {
      initialize(
          NAME,
          Map.of(
              CatalogProperties.URI,
              "jdbc:sqlite:" + file,
              CatalogProperties.WAREHOUSE_LOCATION,
              warehouse.toString(),
              // The schema that engines expect by default, and without it each open logs a warning.
              "jdbc.schema-version",
              "V1"));
    } catch (UncheckedSQLException e) {
      pool.close();
      throw failure(e);
    }
  }

  /** Commits the next metadata of a table, if it still has exactly the base. */
  void swap(DatasetName name, @Nullable TableMetadata base, TableMetadata next) {
    try {
      TableOperations table = newTableOps(identifier(name));
      TableMetadata current = table.current();
      if (!Objects.equals(fileOf(current), fileOf(base))) {
        throw new CommitFailedException("The table has changed");
      }
      table.commit(current, next);
    } catch (CommitFailedException e) {
      throw new FreshetException("another program changed the table meanwhile. Try again", e);
    } catch (UncheckedSQLException e) {
      throw failure(e);
    } catch (UncheckedIOException e) {
      throw SyncedFileIO.failure(next.location(), e);
    }
  }

  private static @Nullable String fileOf(@Nullable TableMetadata metadata) {
    return metadata == null ? null : metadata.metadataFileLocation();
  }

  /** Iceberg would open the file as well, and try for minutes if it is damaged. */
  Optional<Path> metadataFile(DatasetName name) {
    TableIdentifier table = identifier(name);
    return metadataFiles(ONE_TABLE, table.namespace().toString(), table.name()).values().stream()
        .findFirst();
  }

  /** Of all tables, in order of name. */
  Map<DatasetName, Path> metadataFiles() {
    return metadataFiles("");
  }

  private Map<DatasetName, Path> metadataFiles(String filter, String... values) {
    Map<DatasetName, Path> files = new TreeMap<>();
    run(
        "select table_namespace, table_name, metadata_location from iceberg_tables" + filter,
        List.of(values),
        statement -> {
          try (ResultSet rows = statement.executeQuery()) {
            while (rows.next()) {
              files.put(
                  new DatasetName(rows.getString(1), rows.getString(2)),
                  Path.of(rows.getString(3)));
            }
          }
        });
    return files;
  }

  /** Gives a table metadata that does not follow from its last. */
  void point(DatasetName name, TableMetadata metadata) {
    Path metadataFile =
        Path.of(
            metadata.location(), Table.METADATA, "00000-" + UUID.randomUUID() + ".metadata.json");
    SyncedFileIO.write(metadataFile, TableMetadataParser.toJson(metadata));
    TableIdentifier table = identifier(name);
    run(
        "update iceberg_tables set metadata_location = ?, previous_metadata_location = null"
            + ONE_TABLE,
        List.of(metadataFile.toString(), table.namespace().toString(), table.name()),
        PreparedStatement::execute);
  }

  /** Writes the whole database, as it is at one moment, to a new file. */
  void copyTo(Path copy) {
    run("vacuum into ?", List.of(copy.toString()), PreparedStatement::execute);
  }

  private void run(
      String sql, List<String> values, FailableConsumer<PreparedStatement, SQLException> use) {
    try {
      pool.run(
          connection -> {
            try (PreparedStatement statement = connection.prepareStatement(sql)) {
              for (int i = 0; i < values.size(); i++) {
                statement.setString(i + 1, values.get(i));
              }
              use.accept(statement);
              return true;
            }
          });
    } catch (SQLException e) {
      throw failure(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new FreshetException("interrupted while waiting for the catalog", e);
    }
  }

  private FreshetException failure(Throwable cause) {
    return new FreshetException(
        "cannot use the catalog: " + SqliteFailure.describe(cause, file), cause);
  }

  void forget(DatasetName name) {
    dropTable(identifier(name), false);
  }

  List<DatasetName> tablesIn(String folder) {
    Namespace namespace = Namespace.of(folder);
    return namespaceExists(namespace)
        ? listTables(namespace).stream()
            .map(table -> new DatasetName(folder, table.name()))
            .toList()
        : List.of();
  }

  private static TableIdentifier identifier(DatasetName name) {
    return TableIdentifier.of(
        name.folder().toLowerCase(Locale.ROOT), name.name().toLowerCase(Locale.ROOT));
  }
}
