package dev.freshet.store;

import dev.freshet.FreshetException;
import dev.freshet.definition.DatasetName;
import dev.freshet.lock.Locks;
import dev.freshet.registry.OwnerOnly;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;
import org.apache.commons.lang3.StringUtils;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/** Where tables and staged files lie under the warehouse's directory, and what they are called. */
record Warehouse(Path root, Locks locks) {
  private static final int LONGEST_DIRECTORY_NAME = 60;
  private static final String STAGING = ".staging";

  Path newTableDirectory(DatasetName name) {
    return root.resolve(slug(name.folder())).resolve(slug(name.name()) + "-" + randomName());
  }

  /** Where a metadata file is in this warehouse: under its folder, its table and "metadata". */
  Path rebased(Path metadataFile) {
    int count = metadataFile.getNameCount();
    return root.resolve(metadataFile.subpath(count - 4, count));
  }

  boolean holds(Path metadataFile) {
    return metadataFile.equals(rebased(metadataFile));
  }

  /** A table's directory in this warehouse, wherever its metadata file is said to be. */
  Path directoryOf(Path metadataFile) {
    return tableDirectory(rebased(metadataFile));
  }

  static Path tableDirectory(Path metadataFile) {
    return metadataFile.resolve("../..").normalize();
  }

  /** Inside the warehouse, so that a commit moves files without copying them. */
  Staging staging(DatasetName name, @Nullable TableMetadata table) {
    return new Staging(stagingDirectory(name.key()), table, locks, Store.isLayer(name));
  }

  /** Owner-only, since it may hold a source's rows before their steps. */
  Staging createScratch() {
    return new Staging(stagingDirectory(randomName()), null, locks, true);
  }

  /** Makes the directory of each layer owner-only. Takes every table's metadata file. */
  void restrictLayers(Map<DatasetName, Path> metadataFiles) {
    for (Map.Entry<DatasetName, Path> table : metadataFiles.entrySet()) {
      if (Store.isLayer(table.getKey())) {
        try {
          OwnerOnly.restrict(directoryOf(table.getValue()));
        } catch (NoSuchFileException _) {
          // The layer was dropped meanwhile, or is reported as missing when it is read.
        } catch (IOException e) {
          throw new FreshetException(
              "Cannot make an intermediate table owner-only: " + FreshetException.describe(e), e);
        }
      }
    }
  }

  void deleteStaging(String owner) {
    Swept.deleting(stagingDirectory(owner));
  }

  private Path stagingDirectory(String owner) {
    return root.resolve(STAGING)
        .resolve(UUID.nameUUIDFromBytes(owner.getBytes(StandardCharsets.UTF_8)).toString());
  }

  Sweep sweep() {
    return new Sweep(locks);
  }

  /** Takes the directories of the tables that the catalog lists. */
  Swept sweepLeftovers(Supplier<Set<Path>> listed) {
    try {
      Sweep sweep = sweep();
      return sweep.staging(root.resolve(STAGING)).plus(sweep.unlistedTables(root, listed));
    } catch (IOException e) {
      throw new FreshetException(FreshetException.describe(e), e);
    }
  }

  /** Safe on every file system and in every engine's paths. */
  private static String slug(String name) {
    return StringUtils.left(
        name.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "_"), LONGEST_DIRECTORY_NAME);
  }

  static String randomName() {
    return HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong());
  }
}
