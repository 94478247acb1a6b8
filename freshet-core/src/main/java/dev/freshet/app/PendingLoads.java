package dev.freshet.app;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.FreshetException;
import dev.freshet.UsageException;
import dev.freshet.definition.DatasetDefinition;
import dev.freshet.definition.DatasetName;
import dev.freshet.definition.Definitions;
import dev.freshet.definition.FileOptions;
import dev.freshet.definition.Json;
import dev.freshet.lock.Locks;
import dev.freshet.project.Layers;
import dev.freshet.registry.Home;
import dev.freshet.registry.Role;
import dev.freshet.registry.User;
import dev.freshet.store.Version;
import dev.freshet.strategy.FileDataset;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Makes a load atomic. A load changes the store, the definitions and the upload directory, so it
 * first writes an intent file. Its commit to the store then decides whether the other two are
 * rolled forward or back, which any later use case does if the loading process was killed.
 */
final class PendingLoads {
  /**
   * A load that has started.
   *
   * @param before null if the load creates the dataset
   * @param baseVersion the dataset's version number before the load; 0 if it had none
   * @param overwritesUpload whether {@code file} is an upload that replaces one of the same name
   */
  record Intent(
      DatasetName name,
      String user,
      @Nullable DatasetDefinition before,
      DatasetDefinition after,
      String file,
      long baseVersion,
      boolean upload,
      boolean overwritesUpload) {}

  private static final String EXTENSION = ".json";
  private static final List<String> LOAD_KEYS =
      Stream.concat(Stream.of("file", "types", "sample"), FileOptions.KEYS.stream()).toList();

  private final Freshet freshet;
  private final Path directory;

  PendingLoads(Freshet freshet) {
    this.freshet = freshet;
    this.directory = freshet.home().uploads().resolve("pending");
  }

  /** Excludes other loads of the dataset, and completes one that was killed. */
  Locks.Lock lockDataset(DatasetName name, Runnable onWait) throws IOException {
    Locks.Lock lock = freshet.home().locks().acquire(getLockName(name), onWait);
    try {
      recoverKilledLoad(name);
      return lock;
    } catch (IOException | RuntimeException e) {
      lock.close();
      throw e;
    }
  }

  /** Requires the lock of {@link #lockDataset}. */
  Intent saveIntent(
      DatasetName name,
      @Nullable DatasetDefinition before,
      DatasetDefinition after,
      String file,
      boolean upload)
      throws IOException {
    if (upload) {
      UploadedFiles.deleteBackup(Path.of(file));
    }
    Intent intent =
        new Intent(
            name,
            freshet.caller().name(),
            before,
            after,
            file,
            getVersionNumber(name),
            upload,
            upload && Files.exists(Path.of(file)));
    Path path = getIntentPath(name);
    Files.createDirectories(directory);
    Home.replace(path, Files.writeString(Path.of(path + ".tmp"), Json.write(intent)));
    return intent;
  }

  /** Rolls forward if the load {@code succeeded} or has committed, and otherwise back. */
  void completeIntent(Intent intent, boolean succeeded) throws IOException {
    DatasetName name = intent.name();
    boolean committed = succeeded || hasCommitted(intent);
    if (committed) {
      saveDefinition(intent);
    } else if (intent.before() == null) {
      removeDefinition(intent);
    }
    if (intent.upload() && committed) {
      UploadedFiles.retainFiles(freshet.home(), name, listLoadedFiles(name));
    } else if (intent.upload()) {
      Path target =
          UploadedFiles.directory(freshet.home(), name)
              .resolve(Path.of(intent.file()).getFileName());
      UploadedFiles.uninstallFile(target, intent.overwritesUpload());
    }
    Files.deleteIfExists(getIntentPath(name));
  }

  /**
   * Completes the loads of killed processes. It also saves the definition of a running load that
   * has committed, since an update would otherwise return to the old file while its views follow.
   */
  void recoverLoads() {
    for (Intent intent : listIntents()) {
      try (Locks.Lock lock =
          freshet.home().locks().tryAcquire(getLockName(intent.name())).orElse(null)) {
        if (lock != null) {
          recoverKilledLoad(intent.name());
        } else if (hasCommitted(intent)) {
          saveDefinition(intent);
        }
      } catch (IOException e) {
        throw createRecoveryFailure(e);
      }
    }
  }

  /** The part of {@link #recoverLoads} that takes no dataset's lock. */
  void saveCommittedDefinitions() {
    listIntents().stream().filter(this::hasCommitted).forEach(this::saveDefinition);
  }

  private List<Intent> listIntents() {
    List<Intent> intents = new ArrayList<>();
    try {
      for (Path path : Files.isDirectory(directory) ? Home.list(directory) : List.<Path>of()) {
        if (path.toString().endsWith(EXTENSION)) {
          readIntent(path).ifPresent(intents::add);
        }
      }
    } catch (IOException e) {
      throw createRecoveryFailure(e);
    }
    return intents;
  }

  private static FreshetException createRecoveryFailure(IOException cause) {
    return new FreshetException(
        "Cannot complete an interrupted load: " + FreshetException.describe(cause), cause);
  }

  private void recoverKilledLoad(DatasetName name) throws IOException {
    Optional<Intent> intent = readIntent(getIntentPath(name));
    if (intent.isPresent()) {
      completeIntent(intent.get(), false);
    }
  }

  private boolean hasCommitted(Intent intent) {
    return getVersionNumber(intent.name()) != intent.baseVersion()
        && (StringUtils.containsAny(intent.file(), '*', '?')
            || listLoadedFiles(intent.name()).contains(Path.of(intent.file())));
  }

  private long getVersionNumber(DatasetName name) {
    return freshet.store().currentIfReadable(name).map(Version::number).orElse(0L);
  }

  private List<Path> listLoadedFiles(DatasetName name) {
    Optional<Version> version =
        freshet
            .definitions()
            .findDataset(name.toString())
            .filter(_ -> getVersionNumber(name) != 0)
            .flatMap(dataset -> Layers.findSourceVersion(freshet.store(), dataset));
    return FileDataset.inventory(version).files().stream()
        .map(file -> Path.of(file.path()))
        .toList();
  }

  /** Sets only the keys that a load sets, since others may have been edited meanwhile. */
  private void saveDefinition(Intent intent) {
    DatasetDefinition before = intent.before();
    if (before == null) {
      return;
    }
    redefineAsLoader(
        intent,
        now -> {
          DatasetDefinition current = now.datasets().get(intent.name());
          // A later load may have completed since the intent was read.
          if (current == null
              || !Objects.equals(current.file(), before.file())
              || !listIntents().contains(intent)) {
            return now;
          }
          ObjectNode keys = Json.MAPPER.<ObjectNode>valueToTree(current).remove(LOAD_KEYS);
          keys.setAll(Json.MAPPER.<ObjectNode>valueToTree(intent.after()).retain(LOAD_KEYS));
          return now.with(intent.name(), Json.MAPPER.convertValue(keys, DatasetDefinition.class));
        });
  }

  private void removeDefinition(Intent intent) {
    try {
      redefineAsLoader(
          intent,
          now ->
              intent.after().equals(now.datasets().get(intent.name()))
                  ? now.without(_ -> false, _ -> false, intent.name()::equals)
                  : now);
    } catch (UsageException _) {
      // The dataset has gained stored data or a dependent view, so its definition stays.
    }
  }

  /** The user's access was checked before the intent was saved. The audit log names that user. */
  private void redefineAsLoader(Intent intent, UnaryOperator<Definitions> edit) {
    new Redefinition(freshet.as(new User(intent.user(), Role.ADMIN)), edit).keepingData();
  }

  private static Optional<Intent> readIntent(Path path) throws IOException {
    try {
      return Optional.of(Json.read(Files.readString(path), Intent.class));
    } catch (NoSuchFileException _) {
      return Optional.empty();
    }
  }

  private Path getIntentPath(DatasetName name) {
    return directory.resolve(DigestUtils.sha256Hex(name.key()) + EXTENSION);
  }

  private static String getLockName(DatasetName name) {
    return "load " + name.key();
  }
}
