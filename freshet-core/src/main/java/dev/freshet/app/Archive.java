package dev.freshet.app;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.FreshetException;
import dev.freshet.definition.Json;
import dev.freshet.registry.Home;
import dev.freshet.registry.OwnerOnly;
import dev.freshet.registry.Registry;
import java.io.BufferedOutputStream;
import java.io.EOFException;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * A backup's file: a zip archive laid out like a home, with a list of contents as its last entry.
 * Files that share their disk space are stored once.
 */
final class Archive {
  static final String WAREHOUSE = "warehouse/";
  private static final String CONTENTS = "backup.json";
  private static final int BUFFER = 1 << 16;

  /**
   * What a backup holds.
   *
   * @param format that of the home
   * @param schema that of its registry
   * @param links the entry that has the bytes of each file that is not stored
   */
  record Contents(int format, int schema, Instant time, int datasets, Map<String, String> links) {}

  private Archive() {}

  /** Adds files to a new archive. */
  static final class Writer implements AutoCloseable {
    private final ZipOutputStream zip;

    /** The entry name of each stored data file, by file name, which hard links have in common. */
    private final Map<String, Map<Path, String>> stored = new HashMap<>();

    private final Map<String, String> links = new TreeMap<>();

    Writer(Path file) throws IOException {
      zip = new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(file), BUFFER));
    }

    /** Adds nothing if the file is not there. */
    void add(String relativePath, Path file) throws IOException {
      String name = relativePath.replace(File.separatorChar, '/');
      try (InputStream bytes = Files.newInputStream(file)) {
        BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
        boolean isData = name.startsWith(WAREHOUSE) && name.endsWith(".parquet");
        String same = isData ? findOrRegisterLink(name, file) : null;
        if (same != null) {
          links.put(name, same);
          return;
        }
        zip.setLevel(isData ? Deflater.NO_COMPRESSION : Deflater.BEST_SPEED);
        zip.putNextEntry(new ZipEntry(name).setLastModifiedTime(attributes.lastModifiedTime()));
        bytes.transferTo(zip);
      } catch (NoSuchFileException gone) {
        // An upload that was replaced, or a file that an old version has lost.
      }
    }

    /** Returns the entry that holds the same file; if there is none, {@code name} becomes it. */
    private @Nullable String findOrRegisterLink(String name, Path file) throws IOException {
      Map<Path, String> candidates =
          stored.computeIfAbsent(String.valueOf(file.getFileName()), _ -> new HashMap<>());
      for (Map.Entry<Path, String> candidate : candidates.entrySet()) {
        if (Files.isSameFile(candidate.getKey(), file)) {
          return candidate.getValue();
        }
      }
      candidates.put(file, name);
      return null;
    }

    void finish(int datasets) throws IOException {
      zip.putNextEntry(new ZipEntry(CONTENTS));
      zip.write(
          Json.write(new Contents(Home.FORMAT, Registry.schema(), Instant.now(), datasets, links))
              .getBytes(StandardCharsets.UTF_8));
    }

    @Override
    public void close() throws IOException {
      zip.close();
    }
  }

  /** Reads the list of contents alone. */
  static Contents contents(Path file) throws IOException {
    try (ZipFile zip = new ZipFile(file.toFile())) {
      ZipEntry entry = zip.getEntry(CONTENTS);
      if (entry == null) {
        throw notWhole(null);
      }
      JsonNode json = Json.MAPPER.readTree(zip.getInputStream(entry));
      if (json.path("format").asInt() > Home.FORMAT
          || json.path("schema").asInt() > Registry.schema()) {
        throw new FreshetException("a newer Freshet wrote it. Use that one");
      }
      return Json.MAPPER.treeToValue(json, Contents.class);
    } catch (ZipException | EOFException | JsonProcessingException e) {
      throw notWhole(e);
    }
  }

  /** Checks each file against its checksum. */
  static void unpack(Path file, Contents contents, Path home, Path warehouse) throws IOException {
    Function<String, Path> place =
        name ->
            name.startsWith(WAREHOUSE)
                ? within(warehouse, name.substring(WAREHOUSE.length()))
                : within(home, name);
    try (ZipFile zip = new ZipFile(file.toFile())) {
      for (ZipEntry entry : Collections.list(zip.entries())) {
        if (entry.getName().equals(CONTENTS)) {
          continue;
        }
        Path target = withParent(place.apply(entry.getName()));
        try (CheckedInputStream bytes =
            new CheckedInputStream(zip.getInputStream(entry), new CRC32())) {
          Files.copy(bytes, target);
          if (bytes.getChecksum().getValue() != entry.getCrc()) {
            throw notWhole(null);
          }
        }
        Files.setLastModifiedTime(target, entry.getLastModifiedTime());
        if (target.startsWith(home)) {
          OwnerOnly.restrict(target);
        }
      }
    } catch (ZipException | EOFException e) {
      throw notWhole(e);
    }
    for (Map.Entry<String, String> link : contents.links().entrySet()) {
      Path target = withParent(place.apply(link.getKey()));
      try {
        Files.createLink(target, place.apply(link.getValue()));
      } catch (FileSystemException noHardLinks) {
        Files.copy(place.apply(link.getValue()), target);
      }
    }
  }

  private static Path within(Path directory, String name) {
    Path path = directory.resolve(name).normalize();
    if (!path.startsWith(directory) || path.equals(directory)) {
      throw notWhole(null);
    }
    return path;
  }

  private static Path withParent(Path file) throws IOException {
    Files.createDirectories(Objects.requireNonNull(file.getParent()));
    return file;
  }

  private static FreshetException notWhole(@Nullable Exception cause) {
    return new FreshetException(
        "it is damaged, cut short, or not a file that freshet backup wrote", cause);
  }
}
