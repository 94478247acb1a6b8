package dev.freshet.cluster;

import dev.freshet.source.Share;
import dev.freshet.store.Annex;
import java.nio.file.Path;

/**
 * What one task is to do.
 *
 * @param query makes the stored rows of a relation, whose name it takes at its end
 */
record Order(int part, Share share, Annex annex, String query) {
  /** Where the task keeps the number of rows that it has read so far. */
  Path tally() {
    return Path.of(annex.directory(), "rows-" + part);
  }
}
