package dev.freshet.store;

import dev.freshet.definition.DatasetName;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;

/**
 * All tables as they were at one moment, for a backup. Whoever takes them must be {@link
 * Store#reading} for as long as the files are needed.
 */
public final class Holdings {
  private static final int ATTEMPTS = 5;

  private final Store store;
  private final Path directory;
  private Map<DatasetName, Path> metadataFiles = Map.of();

  /** Copies the catalog into a directory, and the metadata files, which later commits delete. */
  Holdings(Store store, Path directory) throws IOException {
    this.store = store;
    this.directory = directory;
    int attempts = 1;
    while (!copy() && attempts < ATTEMPTS) {
      attempts++;
    }
  }

  private boolean copy() throws IOException {
    Files.deleteIfExists(catalog());
    store.catalog().copyTo(catalog());
    try (Catalog copy = new Catalog(catalog(), store.warehouse().root())) {
      metadataFiles = copy.metadataFiles();
    }
    boolean whole = true;
    for (Path file : metadataFiles.values()) {
      try {
        Files.copy(
            store.warehouse().rebased(file), copyOf(file), StandardCopyOption.REPLACE_EXISTING);
      } catch (NoSuchFileException e) {
        whole = false;
      }
    }
    return whole;
  }

  /** The copy of the catalog's database. */
  public Path catalog() {
    return directory.resolve("catalog.db");
  }

  public Set<DatasetName> tables() {
    return metadataFiles.keySet();
  }

  /**
   * What a table's kept versions need: each file by its path within the warehouse. Throws if its
   * current version is damaged.
   */
  public Map<String, Path> files(DatasetName name) {
    Path file = Objects.requireNonNull(metadataFiles.get(name));
    store.requireSettled(name, file);
    Path readable = Files.exists(copyOf(file)) ? copyOf(file) : file;
    Table table = new Table(name, Table.read(name, readable), state -> state);
    Checksums.verifyAll(table.current());
    Map<String, Path> files = new TreeMap<>();
    Set<String> relativePaths = table.files();
    relativePaths.addAll(table.listSidecarFiles());
    for (String relative : relativePaths) {
      Path path = table.directory().resolve(relative);
      files.put(store.warehouse().root().relativize(path).toString(), path);
    }
    files.put(store.warehouse().root().relativize(file).toString(), readable);
    return files;
  }

  private Path copyOf(Path file) {
    return directory.resolve(file.getFileName());
  }
}
