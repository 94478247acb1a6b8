package dev.freshet.store;

import dev.freshet.FreshetException;
import dev.freshet.definition.DatasetName;
import dev.freshet.definition.Names;
import dev.freshet.engine.Engine;
import dev.freshet.engine.EngineException;
import dev.freshet.engine.Session;
import dev.freshet.engine.Sql;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.iceberg.ContentFile;
import org.jspecify.annotations.Nullable;

/** A stored file is missing or cannot be read. The message names it, and the way out. */
public final class Damage extends FreshetException {
  private static final long serialVersionUID = 1;

  /** Failures that say nothing against the files. */
  private static final Pattern OTHER_CAUSE =
      Pattern.compile(
          "^(Binder|Parser|Catalog|Conversion|Out of Range|Not implemented) Error"
              + "|^step \\d|needs more memory|(?i:interrupt)|Could not write|No space left");

  private final String dataset;
  private final String fault;

  private Damage(String dataset, String fault, @Nullable Throwable cause) {
    this(
        dataset,
        fault,
        "To load the dataset again, run: freshet update %s --full".formatted(dataset),
        cause);
  }

  private Damage(String dataset, String fault, String remediation, @Nullable Throwable cause) {
    super(fault + ". " + remediation, cause);
    this.dataset = dataset;
    this.fault = fault;
  }

  public boolean isTo(DatasetName name) {
    return Names.same(dataset, name.toString());
  }

  /** The name of the dataset that owns the file. */
  public String getDataset() {
    return dataset;
  }

  /**
   * The same fault with {@code remediation}, for a dataset that a plain full update cannot repair.
   */
  public Damage withRemediation(String remediation) {
    return new Damage(dataset, fault, remediation, this);
  }

  /** The same, where it was found in a version to go back to. */
  public FreshetException ofOldVersion(Version version) {
    return new FreshetException(
        "Cannot roll back to version %d: %s. Choose another from: freshet history %s"
            .formatted(version.number(), fault, dataset),
        this);
  }

  /** Damage, unless the file is merely out of this process's reach. */
  static FreshetException to(DatasetName table, Path file, @Nullable Throwable cause) {
    String fault = "damaged";
    try (InputStream bytes = Files.newInputStream(file)) {
      bytes.read();
    } catch (NoSuchFileException e) {
      fault = "missing";
    } catch (IOException e) {
      return new FreshetException(FreshetException.describe(e), e);
    }
    if (Thread.currentThread().isInterrupted()) {
      return new FreshetException("interrupted while reading " + file, cause);
    }
    Checksums.recordFailure(file);
    return create(table, file, fault, cause);
  }

  /** The recorded failure of {@code file}, without opening it. */
  static Damage createRecorded(DatasetName table, Path file) {
    return create(table, file, Files.exists(file) ? "damaged" : "missing", null);
  }

  private static Damage create(
      DatasetName table, Path file, String fault, @Nullable Throwable cause) {
    String owner = Store.ownerOf(table);
    return new Damage(owner, "the file %s of %s is %s".formatted(file, owner, fault), cause);
  }

  /** Throws if a file is missing, has another size, or is known to fail its checksum. */
  public static void checkSizes(Version version) {
    Checksums.verifyFailed(version);
    for (Slice slice : version.rows().slices()) {
      for (ContentFile<?> file : slice.contents().toList()) {
        if (Slice.path(file).toFile().length() != file.fileSizeInBytes()) {
          throw to(version.table().name(), Slice.path(file), null);
        }
      }
    }
  }

  /**
   * The damage behind a failure of the engine, whose own message seldom names a file. If there is
   * none, the failure itself.
   *
   * @param read the versions that the work may have read
   */
  public static RuntimeException behind(
      RuntimeException failure, Engine engine, Supplier<Collection<Version>> read) {
    EngineException cause = ExceptionUtils.throwableOfType(failure, EngineException.class);
    if (cause == null || OTHER_CAUSE.matcher(describe(cause)).find()) {
      return failure;
    }
    try (Session session = engine.session()) {
      Collection<Version> versions = read.get();
      versions.forEach(Damage::checkSizes);
      // This is also what the sandbox says of a file that is missing.
      if (describe(cause).startsWith("Permission Error")) {
        return failure;
      }
      versions.forEach(Checksums::verifyAll);
      versions.forEach(version -> readAll(session, version));
      return failure;
    } catch (Damage damage) {
      damage.addSuppressed(failure);
      return damage;
    } catch (FreshetException undecided) {
      return failure;
    }
  }

  private static void readAll(Session session, Version version) {
    for (Path file : version.rows().files()) {
      try {
        session.list(
            "select max(hash(columns(*))) from read_parquet(%s, hive_partitioning = false)"
                .formatted(Sql.path(file)),
            row -> true);
      } catch (EngineException e) {
        throw OTHER_CAUSE.matcher(describe(e)).find() ? e : to(version.table().name(), file, e);
      }
    }
  }
}
