package dev.freshet.project;

import dev.freshet.source.file.KnownFile;
import dev.freshet.store.Store;
import dev.freshet.store.Version;
import dev.freshet.strategy.FileDataset;
import dev.freshet.view.View;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.commons.codec.digest.DigestUtils;

/**
 * What a reload of a catalog's dataset changes.
 *
 * @param dataId stands for its rows and columns
 * @param sampledFiles a digest of which files its samples were drawn from: a new file may leave a
 *     sample as it was, and still matter to a copy that has all rows
 */
record Edition(String dataId, String sampledFiles) {
  static Edition of(Store store, Version origin, List<Layer> layers) {
    String files =
        layers.stream()
            .filter(Layer::isSource)
            .map(layer -> layer.inCatalog(store).filter(version -> version.note().sample()))
            .flatMap(sample -> FileDataset.inventory(sample).files().stream())
            .map(Edition::identifyFile)
            .collect(Collectors.joining("\n"));
    return new Edition(origin.dataId(), DigestUtils.sha256Hex(files));
  }

  static String identifyFile(KnownFile file) {
    return file.path() + " " + file.stamp().size() + " " + file.stamp().modified();
  }

  /** Whether this version follows straight on this edition, or still is it. */
  boolean precedes(Version origin) {
    // Steps that hide a column expire the version before them, whose rows they then read.
    boolean readsThisEdition =
        origin.goingBack().skip(1).findAny().isEmpty() && View.consumedBy(origin).contains(dataId);
    return origin.dataId().equals(dataId)
        || readsThisEdition
        || origin
            .goingBack()
            .filter(v -> !v.isCompaction())
            .limit(2)
            .anyMatch(v -> v.dataId().equals(dataId));
  }

  Edition withRowsOf(Version origin) {
    return new Edition(origin.dataId(), sampledFiles);
  }
}
