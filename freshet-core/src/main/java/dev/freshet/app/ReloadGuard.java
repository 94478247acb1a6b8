package dev.freshet.app;

import dev.freshet.definition.DatasetName;
import dev.freshet.engine.Session;
import dev.freshet.source.file.Inventory;
import dev.freshet.source.file.KnownFile;
import dev.freshet.store.Version;
import dev.freshet.strategy.FileDataset;
import dev.freshet.strategy.ForceRequired;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Refuses a load that would discard the rows of files that only the dataset still has. */
record ReloadGuard(Freshet freshet, DatasetName name, Version version) {
  /**
   * Throws {@link ForceRequired} unless the load keeps all such rows. To replace a dataset's only
   * file is not such a loss; appended files accumulate rows.
   *
   * @param file the path that the load reads
   * @param upload the file that is about to be copied to that path, if there is one
   */
  void requireNoDiscardedRows(String file, @Nullable Path upload, boolean append)
      throws IOException {
    Inventory inventory = FileDataset.inventory(Optional.of(version));
    if (!append && !inventory.hasAppended()) {
      return;
    }
    Path target = Path.of(file);
    boolean overwrites =
        upload != null && Files.exists(target) && Files.mismatch(upload, target) >= 0;
    List<String> labels =
        inventory.files().stream()
            .filter(
                known -> known.path().equals(file) ? overwrites : !append && isIrreplaceable(known))
            .map(KnownFile::label)
            .toList();
    long rowCount = labels.isEmpty() ? 0 : countRows(labels);
    if (rowCount > 0) {
      throw new ForceRequired(
          "Cannot load %s: it would discard %,d row(s) from %s, which exist only in this dataset. Keep them %s, or discard them with --force"
              .formatted(
                  name,
                  rowCount,
                  Redefinition.few(labels),
                  append ? "by giving the new file another name" : "with --append"));
    }
  }

  private boolean isIrreplaceable(KnownFile file) {
    return file.origin() != KnownFile.Origin.DEFINED
        && (Files.notExists(Path.of(file.path()))
            || UploadedFiles.holds(freshet.home(), name, file.path()));
  }

  private long countRows(List<String> labels) {
    try (Session session = freshet.engine().session()) {
      return freshet.read(
          List.of(name),
          () -> session.count(FileDataset.selectRowsOfFiles(version.rows(), labels)));
    }
  }
}
