package dev.freshet.store;

import dev.freshet.FreshetException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.file.Counters;
import org.apache.commons.io.file.PathUtils;

/**
 * What a sweep found.
 *
 * @param files how many it deleted
 * @param bytes their size
 * @param waitingBytes the size of unused files that a reader may still have open
 */
public record Swept(long files, long bytes, long waitingBytes) {
  public static final Swept NOTHING = new Swept(0, 0, 0);

  /** Deletes a file, or a directory with all that is in it. */
  public static Swept deleting(Path path) {
    try {
      Counters.PathCounters deleted =
          Files.exists(path) ? PathUtils.delete(path) : Counters.longPathCounters();
      return new Swept(deleted.getFileCounter().get(), deleted.getByteCounter().get(), 0);
    } catch (IOException e) {
      throw new FreshetException("cannot delete " + FreshetException.describe(e), e);
    }
  }

  public Swept plus(Swept more) {
    return new Swept(files + more.files, bytes + more.bytes, waitingBytes + more.waitingBytes);
  }
}
