package dev.freshet.store;

import dev.freshet.FreshetException;
import dev.freshet.definition.DatasetName;
import dev.freshet.engine.Engine;
import dev.freshet.lock.Locks;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.util.ThreadPools;

/** The stored data of a home. Reading waits for no one: versions never change. */
public final class Store implements AutoCloseable {
  private static final String BACKUP_LOCK = "backup";

  private final Catalog catalog;
  private final Warehouse warehouse;
  private final Locks locks;
  private final Map<DatasetName, FreshetException> unsettled = new ConcurrentHashMap<>();
  private UnaryOperator<String> states = state -> state;

  public Store(Path catalogFile, Path warehouse, Locks locks) {
    this.warehouse = new Warehouse(warehouse.toAbsolutePath().normalize(), locks);
    this.locks = locks;
    try (Locks.Lock firstOpen = locks.acquire("catalog", () -> {})) {
      this.catalog = new Catalog(catalogFile.toAbsolutePath(), this.warehouse.root());
    }
  }

  /**
   * Allows commits during the JVM's shutdown. Each commit loads Iceberg's {@code ThreadPools},
   * whose initializer registers shutdown hooks and therefore fails once shutdown has begun.
   */
  public static void prepareForShutdown() {
    ThreadPools.getWorkerPool();
  }

  /**
   * Adopts the tables that were moved, copied or restored to this warehouse. One that this fails
   * for gives the cause at each use, and is tried again by the next store.
   *
   * @param states brings the paths in a saved state up to date
   */
  public void settle(Supplier<Engine> engine, UnaryOperator<String> states) {
    this.states = states;
    if (strays().isEmpty()) {
      return;
    }
    try (Locks.Lock lock = locks.acquire("relocation", () -> {})) {
      strays()
          .forEach(
              (name, file) -> {
                try {
                  Relocation.run(this, engine.get(), name, warehouse.rebased(file));
                } catch (FreshetException e) {
                  unsettled.put(name, e);
                }
              });
    }
  }

  /** Throws if a table could not be adopted. */
  public void requireSettled() {
    strays().forEach(this::requireSettled);
  }

  /** Where the tables were, if they have yet to be adopted. */
  public Optional<Path> formerWarehouse() {
    return strays().values().stream()
        .findFirst()
        .map(file -> Warehouse.tableDirectory(file).resolve("../..").normalize());
  }

  public boolean hasTables() {
    return !catalog.metadataFiles().isEmpty();
  }

  private Map<DatasetName, Path> strays() {
    Map<DatasetName, Path> files = catalog.metadataFiles();
    files.values().removeIf(warehouse::holds);
    return files;
  }

  /** Empty if the dataset was never loaded. */
  public Optional<Version> current(DatasetName name) {
    return table(name).map(Table::current);
  }

  /**
   * The same, but also empty if its metadata is damaged: for work on many datasets, which one must
   * not stop.
   */
  public Optional<Version> currentIfReadable(DatasetName name) {
    try {
      return current(name);
    } catch (Damage damage) {
      return Optional.empty();
    }
  }

  /** Whether the dataset was loaded, even if it cannot be read. */
  public boolean holds(DatasetName name) {
    return catalog.metadataFile(name).isPresent();
  }

  /** Newest first. */
  public List<Version> history(DatasetName name) {
    return current(name).map(Version::history).orElse(List.of());
  }

  /**
   * Until this is closed, no sweep deletes a file of any version that is kept now, or made later.
   */
  public Locks.Lock reading() {
    return locks.join(Locks.Group.READERS);
  }

  /**
   * Waits until no one else is changing the dataset, after calling {@code onWait} if someone is.
   */
  public Locks.Lock lock(DatasetName name, Runnable onWait) {
    return locks.acquire(lockName(name), onWait);
  }

  /** The dataset's {@link #lock}, if it is free. */
  public Optional<Locks.Lock> tryLock(DatasetName name) {
    return locks.tryAcquire(lockName(name));
  }

  /** Takes the dataset's {@link #lock}, and starts its next version. */
  public Draft draft(DatasetName name, Runnable onWait) {
    return draft(name, onWait, () -> table(name));
  }

  /**
   * The same for a full update. No version can be built on damaged metadata, so the draft then has
   * no base, and its commit takes the table's place.
   */
  public Draft draftToMend(DatasetName name, Runnable onWait) {
    return draft(
        name,
        onWait,
        () -> {
          List<DatasetName> lost =
              layers(name).stream().filter(layer -> !isReadable(layer)).toList();
          lost.forEach(this::drop);
          return lost.isEmpty() && isReadable(name) ? table(name) : Optional.empty();
        });
  }

  private Draft draft(DatasetName name, Runnable onWait, Supplier<Optional<Table>> base) {
    Locks.Lock lock = lock(name, onWait);
    // A new table's directory is not in the catalog yet, and no sweep may take it meanwhile.
    Locks.Lock reading = reading();
    Locks.Lock both =
        () -> {
          try (lock) {
            reading.close();
          }
        };
    try {
      return base.get().map(table -> draft(table, both)).orElseGet(() -> draftNew(name, both));
    } catch (RuntimeException e) {
      both.close();
      throw e;
    }
  }

  Draft draft(Table base, Locks.Lock lock) {
    return new Draft(
        base.name(),
        lock,
        Optional.of(base.current()),
        base.directory(),
        warehouse.staging(base.name(), base.metadata()),
        next -> {
          catalog.swap(base.name(), base.metadata(), next);
          return new Table(base.name(), next, states).current();
        });
  }

  private Draft draftNew(DatasetName name, Locks.Lock lock) {
    Path location = warehouse.newTableDirectory(name);
    Optional<Path> damaged = directory(name);
    return new Draft(
        name,
        lock,
        Optional.empty(),
        location,
        warehouse.staging(name, null),
        next -> {
          if (damaged.isPresent()) {
            markUnlisted(damaged.get());
            catalog.point(name, next);
          } else {
            catalog.swap(name, null, next);
          }
          return new Table(name, next, states).current();
        });
  }

  private Optional<Path> directory(DatasetName name) {
    return catalog.metadataFile(name).map(warehouse::directoryOf);
  }

  /**
   * The name of a table that only its owner's updates read and write, and that goes with the owner.
   * No dataset can have it.
   */
  public static DatasetName layer(DatasetName owner, String label) {
    return new DatasetName("." + owner.key(), label);
  }

  public static boolean isLayer(DatasetName table) {
    return table.folder().startsWith(".");
  }

  static String ownerOf(DatasetName table) {
    return isLayer(table) ? table.folder().substring(1) : table.toString();
  }

  /**
   * Denies other accounts access to the layers, which hold rows before their steps. New layers are
   * created that way; this covers those that were restored, copied, or written in format 1.
   */
  public void restrictLayers() {
    warehouse.restrictLayers(catalog.metadataFiles());
  }

  public List<DatasetName> layers(DatasetName owner) {
    return catalog.tablesIn(layer(owner, "").folder());
  }

  /** Room for rows that will never be committed. */
  public Staging scratch() {
    return warehouse.createScratch();
  }

  /** Empty if the table was never loaded. The caller holds its {@link #lock}, or its owner's. */
  public Optional<Upkeep> upkeep(DatasetName name) {
    return table(name).map(table -> new Upkeep(this, table));
  }

  /** Deletes what killed processes have left in the warehouse, outside of any table. */
  public Swept sweepLeftovers() {
    return warehouse.sweepLeftovers(
        () ->
            catalog.metadataFiles().values().stream()
                .map(warehouse::directoryOf)
                .collect(Collectors.toSet()));
  }

  /**
   * One backup runs at a time. While it does, the files of dropped datasets are left to a sweep.
   */
  public Locks.Lock lockForBackup(Runnable onWait) {
    return locks.acquire(BACKUP_LOCK, onWait);
  }

  /** Takes a directory that exists, for the copies that this needs. */
  public Holdings holdings(Path directory) {
    try {
      return new Holdings(this, directory);
    } catch (IOException e) {
      throw SyncedFileIO.failure(directory.toString(), e);
    }
  }

  /** Deletes every version of a dataset, if it has any. The caller holds its {@link #lock}. */
  public void drop(DatasetName name) {
    layers(name).forEach(this::drop);
    Optional<Path> directory = directory(name);
    if (directory.isPresent()) {
      markUnlisted(directory.get());
      catalog.forget(name);
      locks
          .tryAcquire(BACKUP_LOCK)
          .ifPresent(
              noBackup -> {
                noBackup.close();
                Sweep.deleteTable(directory.get());
              });
    }
    warehouse.deleteStaging(name.key());
  }

  private static void markUnlisted(Path directory) {
    try {
      Sweep.markUnlisted(directory);
    } catch (IOException e) {
      // Removing a dataset must work on a full disk too.
    }
  }

  /** Returns whether it did. */
  public boolean dropIfUnreadable(DatasetName name, Runnable onWait) {
    try (Locks.Lock lock = lock(name, onWait)) {
      boolean lost = !isReadable(name) || !layers(name).stream().allMatch(this::isReadable);
      if (lost) {
        drop(name);
      }
      return lost;
    }
  }

  private boolean isReadable(DatasetName name) {
    try {
      current(name).ifPresent(Version::rows);
      return true;
    } catch (Damage damage) {
      return false;
    }
  }

  /** The current versions of some datasets and of their layers. */
  public List<Version> currentWithLayers(Collection<DatasetName> names) {
    return names.stream()
        .flatMap(name -> Stream.concat(Stream.of(name), layers(name).stream()))
        .flatMap(table -> current(table).stream())
        .toList();
  }

  Optional<Table> table(DatasetName name) {
    for (Optional<Path> file = catalog.metadataFile(name); file.isPresent(); ) {
      requireSettled(name, file.get());
      try {
        return Optional.of(new Table(name, Table.read(name, file.get()), states));
      } catch (Damage damage) {
        // Later commits delete a metadata file, and so does a drop.
        Optional<Path> now = catalog.metadataFile(name);
        if (now.equals(file)) {
          throw damage;
        }
        file = now;
      }
    }
    return Optional.empty();
  }

  /** A copied home's catalog names the original's files, which must never be opened. */
  void requireSettled(DatasetName name, Path metadataFile) {
    if (!warehouse.holds(metadataFile)) {
      throw unsettled.getOrDefault(
          name,
          new FreshetException(name + " is stored outside the warehouse " + warehouse.root()));
    }
  }

  Catalog catalog() {
    return catalog;
  }

  Warehouse warehouse() {
    return warehouse;
  }

  private static String lockName(DatasetName name) {
    return "dataset " + name.key();
  }

  @Override
  public void close() {
    catalog.close();
  }
}
