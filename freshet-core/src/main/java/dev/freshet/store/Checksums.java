package dev.freshet.store;

import dev.freshet.definition.DatasetName;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.apache.commons.io.FileUtils;
import org.apache.iceberg.ContentFile;

/**
 * Verifies data and delete files against their CRC-32C.
 *
 * <p>The checksum is part of the file's name, so it commits with the file and follows it through
 * hard links, moves and backups. A file from a home of format 1 has none in its name: its first
 * verification records one in the table's {@value #RECORDED} directory.
 */
public final class Checksums {
  static final String RECORDED = "checksums";

  /** Holds an empty file for each file that failed its last verification. */
  static final String FAILED = "corrupt";

  private static final Pattern IN_NAME = Pattern.compile("-crc([0-9a-f]{8})");
  private static final long MAX_BOUNDED_BYTES = 64 << 20;
  private static final int BUFFER_BYTES = 128 << 10;

  private Checksums() {}

  /** Reads every file of {@code version}, and throws {@link Damage} for the first mismatch. */
  public static void verifyAll(Version version) {
    verify(version.table().name(), version.rows().slices());
  }

  /**
   * Verifies {@code version} at a cost that does not grow with its size: the files that failed
   * their last verification, and its smallest files up to {@link #MAX_BOUNDED_BYTES} in total.
   */
  public static void verifyBounded(Version version) {
    verifyFailed(version);
    long totalBytes = 0;
    for (ContentFile<?> file :
        listFiles(version.rows().slices())
            .sorted(Comparator.comparingLong(ContentFile::fileSizeInBytes))
            .toList()) {
      totalBytes += file.fileSizeInBytes();
      if (totalBytes > MAX_BOUNDED_BYTES) {
        return;
      }
      verify(version.table().name(), file);
    }
  }

  /** Verifies only the files of {@code version} that failed their last verification. */
  static void verifyFailed(Version version) {
    listFailed(version).forEach(file -> verify(version.table().name(), file));
  }

  /** Lists the files of {@code version} that failed their last verification. Opens no data file. */
  static Stream<ContentFile<?>> listFailed(Version version) {
    Path failed = version.table().directory().resolve(FAILED);
    return hasFailureRecords(version.table().directory())
        ? listFiles(version.rows().slices())
            .filter(file -> Files.exists(failed.resolve(Slice.path(file).getFileName())))
        : Stream.empty();
  }

  /**
   * Returns whether a file of any version in {@code tableDirectory} failed its last verification.
   */
  static boolean hasFailureRecords(Path tableDirectory) {
    String[] names = tableDirectory.resolve(FAILED).toFile().list();
    return names != null && names.length > 0;
  }

  /** Records that {@code file} is missing or unreadable, unless it is a metadata file. */
  static void recordFailure(Path file) {
    Path directory = file.getParent();
    if (directory != null && directory.endsWith(Table.DATA)) {
      tryWriteSidecar(file, FAILED, "");
    }
  }

  static void verify(DatasetName table, List<Slice> slices) {
    listFiles(slices).forEach(file -> verify(table, file));
  }

  static void verify(DatasetName table, ContentFile<?> file) {
    if (!isIntact(file)) {
      throw Damage.to(table, Slice.path(file), null);
    }
  }

  /** Returns whether a committed {@code file} is readable and has its size and checksum. */
  static boolean isIntact(ContentFile<?> file) {
    Path path = Slice.path(file);
    if (path.toFile().length() != file.fileSizeInBytes()) {
      return false;
    }
    String actual;
    try {
      actual = compute(path);
    } catch (IOException _) {
      return false;
    }
    Optional<String> expected = findExpected(path);
    if (expected.isEmpty()) {
      tryWriteSidecar(path, RECORDED, actual);
    } else if (!expected.get().equals(actual)) {
      tryWriteSidecar(path, FAILED, "");
      return false;
    }
    FileUtils.deleteQuietly(resolveSidecar(path, FAILED).toFile());
    return true;
  }

  /** Gives a new {@code link} the checksum that was recorded for {@code original}, if one was. */
  static void copyRecord(Path original, Path link) {
    if (Files.exists(resolveSidecar(original, RECORDED))) {
      findExpected(original).ifPresent(checksum -> tryWriteSidecar(link, RECORDED, checksum));
    }
  }

  /** Returns the part of a committed file's name that holds the checksum of {@code file}. */
  static String computeNamePart(Path file) throws IOException {
    return "-crc" + compute(file);
  }

  /** Returns the name of {@code file} without its checksum. */
  static String stripNamePart(Path file) {
    return IN_NAME.matcher(String.valueOf(file.getFileName())).replaceFirst("");
  }

  private static String compute(Path file) throws IOException {
    CRC32C checksum = new CRC32C();
    byte[] buffer = new byte[BUFFER_BYTES];
    try (InputStream input = Files.newInputStream(file)) {
      for (int length = input.read(buffer); length >= 0; length = input.read(buffer)) {

        checksum.update(buffer, 0, length);
      }
    }
    return HexFormat.of().toHexDigits((int) checksum.getValue());
  }

  private static Optional<String> findExpected(Path file) {
    Matcher inName = IN_NAME.matcher(String.valueOf(file.getFileName()));
    if (inName.find()) {
      return Optional.of(inName.group(1));
    }
    try {
      // An interrupted write leaves an empty record.
      return Optional.of(Files.readString(resolveSidecar(file, RECORDED)))
          .filter(text -> !text.isEmpty());
    } catch (IOException _) {
      return Optional.empty();
    }
  }

  private static void tryWriteSidecar(Path file, String directoryName, String content) {
    Path sidecar = resolveSidecar(file, directoryName);
    try {
      // Not createDirectories, which would recreate a table that was dropped meanwhile.
      Path directory = Objects.requireNonNull(sidecar.getParent());
      if (Files.notExists(directory)) {
        Files.createDirectory(directory);
      }
      Files.writeString(sidecar, content);
    } catch (IOException _) {
      // Reading must work on a full disk. The next verification writes the sidecar.
    }
  }

  private static Path resolveSidecar(Path file, String directoryName) {
    return Objects.requireNonNull(file.getParent())
        .resolveSibling(directoryName)
        .resolve(file.getFileName());
  }

  private static Stream<ContentFile<?>> listFiles(List<Slice> slices) {
    return slices.stream().flatMap(Slice::contents);
  }
}
