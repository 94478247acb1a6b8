package dev.freshet.store;

import dev.freshet.FreshetException;
import dev.freshet.definition.DatasetName;
import dev.freshet.registry.Home;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.io.FileIO;

/**
 * An Iceberg table at one moment. Versions from before a move still hold the old paths, so every
 * file is looked up by its name alone, in the table's present directory.
 *
 * @param states brings the paths in a saved state up to date
 */
record Table(DatasetName name, TableMetadata metadata, UnaryOperator<String> states) {
  static final String DATA = "data";
  static final String METADATA = "metadata";

  /** Reads the file that the catalog names. */
  static TableMetadata read(DatasetName name, Path file) {
    try {
      return TableMetadataParser.read(new SyncedFileIO(), file.toString());
    } catch (RuntimeException e) {
      throw Damage.to(name, file, e);
    }
  }

  Version current() {
    return new Version(this, metadata.currentSnapshot());
  }

  /** Those that Iceberg's metadata lists, newest first. */
  List<Snapshot> listed() {
    return metadata.snapshots().stream()
        .sorted(Comparator.comparingLong(Snapshot::sequenceNumber).reversed())
        .toList();
  }

  /** Newest first. A shelf is read only when the stream gets there. */
  Stream<Version> versions() {
    return Stream.concat(
            listed().stream(),
            Shelf.namesIn(metadata).stream().flatMap(shelf -> Shelf.read(this, shelf).snapshots()))
        .map(snapshot -> new Version(this, snapshot));
  }

  Path directory() {
    return Path.of(metadata.location());
  }

  Path metadataFile(String location) {
    return directory().resolve(METADATA).resolve(fileName(location));
  }

  static String fileName(String location) {
    return location.substring(location.lastIndexOf('/') + 1);
  }

  /** The files that hold a snapshot's rows, in the order of writing. */
  List<Slice> slices(Snapshot snapshot) {
    Map<String, DeleteFile> deletes = new HashMap<>();
    List<DataFile> data = new ArrayList<>();
    for (ManifestFile manifest : manifests(snapshot)) {
      forEachIn(
          manifest,
          file -> {
            if (file instanceof DeleteFile positions) {
              deletes.put(fileName(Slice.target(positions)), here(positions));
            } else {
              data.add(here((DataFile) file));
            }
          });
    }
    return data.stream()
        .sorted(Comparator.comparing(DataFile::location))
        .map(file -> new Slice(file, deletes.get(fileName(file.location())), null))
        .toList();
  }

  /**
   * Every file that some snapshots need, relative to the table's directory. Damage to an old one
   * costs only that version.
   */
  Set<String> filesOf(List<Snapshot> snapshots) {
    Set<String> files = new TreeSet<>();
    for (Snapshot snapshot : snapshots) {
      files.add(METADATA + "/" + fileName(snapshot.manifestListLocation()));
      sparingOld(
          snapshot,
          () -> {
            for (ManifestFile manifest : manifests(snapshot)) {
              if (files.add(METADATA + "/" + fileName(manifest.path()))) {
                sparingOld(
                    snapshot,
                    () ->
                        forEachIn(
                            manifest, file -> files.add(DATA + "/" + fileName(file.location()))));
              }
            }
          });
    }
    return files;
  }

  private void sparingOld(Snapshot snapshot, Runnable read) {
    try {
      read.run();
    } catch (Damage damage) {
      if (snapshot.snapshotId() == metadata.currentSnapshot().snapshotId()) {
        throw damage;
      }
    }
  }

  /** The same for all kept versions. */
  Set<String> files() {
    Set<String> files = filesOf(listed());
    for (String shelf : Shelf.namesIn(metadata)) {
      files.add(METADATA + "/" + shelf);
      files.addAll(Shelf.read(this, shelf).files());
    }
    return files;
  }

  /** Lists the files beside the Iceberg table that a backup needs, relative to its directory. */
  List<String> listSidecarFiles() {
    return Stream.of(Checksums.RECORDED, Checksums.FAILED, PurgeRequests.DIRECTORY)
        .flatMap(
            directoryName ->
                listFiles(directoryName).stream()
                    .map(file -> directoryName + "/" + file.getFileName()))
        .toList();
  }

  /** Lists a subdirectory of the table's directory, which may be missing. */
  List<Path> listFiles(String directoryName) {
    try {
      return Home.list(directory().resolve(directoryName));
    } catch (IOException e) {
      throw new FreshetException(FreshetException.describe(e), e);
    }
  }

  private List<ManifestFile> manifests(Snapshot snapshot) {
    try {
      return snapshot.allManifests(io());
    } catch (RuntimeException e) {
      throw Damage.to(name, metadataFile(snapshot.manifestListLocation()), e);
    }
  }

  private void forEachIn(ManifestFile manifest, Consumer<ContentFile<?>> action) {
    Path path = metadataFile(manifest.path());
    // Avro takes a file that ends after any block for a whole one.
    if (path.toFile().length() != manifest.length()) {
      throw Damage.to(name, path, null);
    }
    try (ManifestReader<? extends ContentFile<?>> files =
        manifest.content() == ManifestContent.DATA
            ? ManifestFiles.read(manifest, io(), metadata.specsById())
            : ManifestFiles.readDeleteManifest(manifest, io(), metadata.specsById())) {
      files.forEach(action);
    } catch (IOException | RuntimeException e) {
      throw Damage.to(name, path, e);
    }
  }

  private FileIO io() {
    return SyncedFileIO.readingIn(directory().resolve(METADATA));
  }

  private DataFile here(DataFile file) {
    String location = dataLocation(file);
    return location.equals(file.location())
        ? file.copy()
        : DataFiles.builder(PartitionSpec.unpartitioned())
            .copy(file.copy())
            .withPath(location)
            .build();
  }

  private DeleteFile here(DeleteFile file) {
    String location = dataLocation(file);
    return location.equals(file.location())
        ? file.copy()
        : FileMetadata.deleteFileBuilder(PartitionSpec.unpartitioned())
            .copy(file.copy())
            .withReferencedDataFile(Slice.target(file))
            .withPath(location)
            .build();
  }

  private String dataLocation(ContentFile<?> file) {
    return metadata.location() + "/" + DATA + "/" + fileName(file.location());
  }
}
