package dev.freshet.app;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.FreshetException;
import dev.freshet.UsageException;
import dev.freshet.access.Locations;
import dev.freshet.definition.Dataset;
import dev.freshet.definition.DatasetDefinition;
import dev.freshet.definition.DatasetName;
import dev.freshet.definition.Definitions;
import dev.freshet.definition.FileOptions;
import dev.freshet.definition.Json;
import dev.freshet.definition.Names;
import dev.freshet.definition.TypeOverride;
import dev.freshet.lock.Locks;
import dev.freshet.project.Layers;
import dev.freshet.registry.RunReport;
import dev.freshet.source.file.Arrival;
import dev.freshet.store.Version;
import dev.freshet.strategy.UpdateOptions;
import java.io.IOException;
import java.net.URL;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Loads a file as a dataset. The rows and the definition change together or not at all. */
public final class Load {
  /**
   * What to load.
   *
   * @param file a path or a glob, which may be relative to the working directory
   * @param replacesSettings whether {@code options} and {@code types} replace the dataset's, so
   *     that an omitted one is cleared. Otherwise, and always for an appended file, they override
   *     them.
   * @param sample how many rows to keep: 0 for all, and null for as many as the dataset keeps
   */
  public record Order(
      String file,
      String name,
      FileOptions options,
      Map<String, TypeOverride> types,
      boolean replacesSettings,
      @Nullable Integer sample,
      boolean append,
      boolean force) {

    /** The dataset's definition after {@code path} is loaded, or with {@code appends} added. */
    DatasetDefinition applyTo(DatasetDefinition stored, String path, boolean appends) {
      ObjectNode keys = Json.MAPPER.valueToTree(stored);
      if (replacesSettings && !appends) {
        keys.remove(FileOptions.KEYS).remove("types");
      }
      DatasetDefinition definition = Json.MAPPER.convertValue(keys, DatasetDefinition.class);
      Map<String, TypeOverride> allTypes = new LinkedHashMap<>(definition.types());
      allTypes.keySet().removeIf(column -> Names.containsName(types.keySet(), column));
      allTypes.putAll(types);
      definition = (appends ? definition : definition.withFile(path, options)).withTypes(allTypes);
      return sample == null ? definition : definition.withSample(sample == 0 ? null : sample);
    }

    /** Without rows to append to, as after {@code clear}, the file becomes the dataset's first. */
    boolean appendsTo(Optional<Version> current) {
      return append && current.filter(Version::isLoaded).isPresent();
    }
  }

  private static final Pattern URL = Pattern.compile("jdbc:|(?!file:)[A-Za-z][\\w+.-]+://");

  private final Freshet freshet;
  private final Updates updates;

  public Load(Freshet freshet, Updates updates) {
    this.freshet = freshet;
    this.updates = updates;
  }

  /** Calls {@code onWait} if another load of the dataset is under way. */
  public RunReport run(Order order, Runnable onWait) {
    DatasetName name = DatasetName.parse(order.name());
    freshet.guard().requireFill(name.folder());
    if (!UploadedFiles.holds(freshet.home(), name, order.file())) {
      freshet.guard().requireAdmin("load a file of the server. Upload the file instead");
    }
    return load(order, new Locations(Path.of("")).absolute(order.file()), null, onWait);
  }

  /** Copies {@code upload} into the dataset's upload directory, and loads it from there. */
  RunReport loadUpload(Order order, Path upload) {
    DatasetName name = DatasetName.parse(order.name());
    freshet.guard().requireFill(name.folder());
    Path target = UploadedFiles.directory(freshet.home(), name).resolve(upload.getFileName());
    return load(order, target.toString(), upload, () -> {});
  }

  static void requireValid(FileOptions options) {
    options
        .faults()
        .forEach(
            (key, fault) -> {
              throw new UsageException("--" + key.replace('_', '-') + " " + fault);
            });
  }

  private RunReport load(Order order, String file, @Nullable Path upload, Runnable onWait) {
    requireValid(order.options());
    if (URL.matcher(order.file()).lookingAt()) {
      // The text may hold a password, so it is neither repeated nor saved in the run log.
      throw new UsageException(
          "load reads a local file, not a URL. To copy a database, use: freshet sync");
    }
    DatasetName name = DatasetName.parse(order.name());
    PendingLoads pendingLoads = new PendingLoads(freshet);
    try (Locks.Lock lock = pendingLoads.lockDataset(name, onWait)) {
      Optional<Dataset> existing = freshet.definitions().findDataset(name.toString());
      if (existing.isPresent()) {
        requireReloadable(existing.get(), file, upload, order);
      }
      Optional<Version> current = freshet.store().current(name);
      DatasetDefinition before = existing.map(Dataset::definition).orElse(null);
      DatasetDefinition after =
          order.applyTo(
              before == null ? DatasetDefinition.none() : before,
              file,
              before != null && order.appendsTo(current));
      Redefinition redefinition = new Redefinition(freshet, now -> now.with(name, after));
      redefinition.run(Redefinition.Mode.DRY_RUN, () -> {});

      PendingLoads.Intent intent =
          pendingLoads.saveIntent(name, before, after, file, upload != null);
      boolean succeeded = false;
      try {
        if (upload != null) {
          UploadedFiles.installFile(upload, Path.of(file));
        }
        if (before == null) {
          redefinition.keepingData();
        }
        Definitions definitions = freshet.definitions().with(name, after);
        RunReport report = update(definitions, definitions.dataset(name).name(), file, order);
        succeeded = report.succeededFor(name);
        return report;
      } finally {
        pendingLoads.completeIntent(intent, succeeded);
      }
    } catch (IOException e) {
      throw new FreshetException("Cannot load " + name + ": " + FreshetException.describe(e), e);
    }
  }

  private void requireReloadable(Dataset dataset, String file, @Nullable Path upload, Order order)
      throws IOException {
    if (dataset.definition().file() == null) {
      throw new UsageException(
          "Cannot load %s: it is not a file dataset. Choose another name, or first run: freshet remove %1$s"
              .formatted(dataset.name()));
    }
    if (!order.force() && !dataset.definition().keepsDeleted()) {
      Optional<Version> version = Layers.findSourceVersion(freshet.store(), dataset);
      if (version.isPresent()) {
        new ReloadGuard(freshet, dataset.name(), version.get())
            .requireNoDiscardedRows(file, upload, order.append());
      }
    }
  }

  private RunReport update(Definitions definitions, DatasetName name, String file, Order order) {
    return updates.run(
        definitions,
        "load %s --as %s%s".formatted(file, name, order.append() ? " --append" : ""),
        new Targets(Set.of(name), Set.of()),
        Set.of(),
        new UpdateOptions(null, null, null, order.force(), false),
        order.append()
            ? new Arrival.Appending(Path.of(file), order.options())
            : new Arrival.Replacing());
  }
}
