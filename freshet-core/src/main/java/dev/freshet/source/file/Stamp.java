package dev.freshet.source.file;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.freshet.Cancellation;
import dev.freshet.FreshetException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/**
 * What tells, without reading it, that a file is as it was. A file that was written a moment ago
 * may be written again within the same tick of the file system's clock, so its stamp has a digest.
 *
 * @param changed the time of the inode's last change, which no program can set back
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Stamp(long size, Instant modified, Instant changed, @Nullable String digest) {
  /** The coarsest file systems count in steps of two seconds. */
  private static final Duration TICK = Duration.ofMillis(2100);

  /** Above this, a digest is worth getting rid of, even by a commit. */
  private static final long CHEAP_TO_DIGEST = 64 << 20;

  /** Above this, waiting for the tick to pass takes less time than a digest. */
  private static final long SLOWER_THAN_A_TICK = 512 << 20;

  static Stamp of(Path file) {
    try {
      Stamp first = plain(file);
      if (first.size > SLOWER_THAN_A_TICK && first.isRecent(Instant.now())) {
        Cancellation.current().sleep(TICK);
      }
      Instant now = Instant.now();
      Stamp plain = plain(file);
      return plain.isRecent(now)
          ? new Stamp(plain.size, plain.modified, plain.changed, digest(file))
          : plain;
    } catch (IOException e) {
      throw Messages.failure(e);
    }
  }

  private static Stamp plain(Path file) throws IOException {
    BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
    if (!attributes.isRegularFile()) {
      throw new FreshetException(
          attributes.isDirectory()
              ? "%s is a directory. Name a file, or a pattern like %s"
                  .formatted(file, file.resolve("*.csv"))
              : file + " is not a regular file. Save its contents to one");
    }
    FileTime changed =
        file.getFileSystem().supportedFileAttributeViews().contains("unix")
            ? (FileTime) Files.getAttribute(file, "unix:ctime")
            : attributes.lastModifiedTime();
    return new Stamp(
        attributes.size(), attributes.lastModifiedTime().toInstant(), changed.toInstant(), null);
  }

  private boolean isRecent(Instant now) {
    return changed.isAfter(now.minus(TICK));
  }

  private static String digest(Path file) throws IOException {
    try (InputStream bytes = Files.newInputStream(file)) {
      return DigestUtils.sha256Hex(bytes).substring(0, 32);
    }
  }

  /** Whether the file is there, and as it was when this was taken. */
  boolean holdsFor(Path file) {
    try {
      return plain(file).equals(withoutDigest()) && (digest == null || digest.equals(digest(file)));
    } catch (NoSuchFileException gone) {
      return false;
    } catch (IOException e) {
      throw Messages.failure(e);
    }
  }

  /** What to save in place of this, if it held when it was tested at a given time. */
  Stamp heldAt(Instant time) {
    return size > CHEAP_TO_DIGEST && !isRecent(time) ? withoutDigest() : this;
  }

  private Stamp withoutDigest() {
    return new Stamp(size, modified, changed, null);
  }
}
