package dev.freshet.source.file;

import dev.freshet.FreshetException;
import dev.freshet.definition.FileOptions;
import dev.freshet.store.Version;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One of a dataset's files, during one update. It is opened only if it changed or is read. */
final class Member {
  /** A file that belongs to the dataset now, and what was known of it. */
  record Claim(
      Path path,
      String label,
      KnownFile.Origin origin,
      FileOptions own,
      @Nullable KnownFile known) {}

  private final Claim claim;
  private final Opening opening;
  private final Stamp stamp;
  private final boolean gone;
  private final @Nullable List<FileColumn> knownColumns;
  private @Nullable Table table;

  Member(Claim claim, Opening dataset, Optional<Version> stored) {
    this.claim = claim;
    this.opening =
        new Opening(
            dataset.engine(),
            dataset.scratch(),
            claim.own().over(dataset.options()),
            dataset.types());
    KnownFile known = claim.known();
    Instant now = Instant.now();
    this.gone =
        known != null
            && claim.origin() != KnownFile.Origin.DEFINED
            && Files.notExists(claim.path());
    if (known != null && (gone || known.stamp().holdsFor(claim.path()))) {
      this.stamp = gone ? known.stamp() : known.stamp().heldAt(now);
      this.knownColumns = isReadAlike(known) ? known.layout().columns() : null;
      this.table = gone ? new StoredCopy(stored.orElseThrow(), known, opening) : null;
    } else {
      this.stamp = Stamp.of(claim.path());
      this.knownColumns = null;
    }
  }

  private boolean isReadAlike(KnownFile known) {
    return known.label().equals(claim.label()) && !hasNewSettings(known.layout());
  }

  Path path() {
    return claim.path();
  }

  String label() {
    return claim.label();
  }

  /** Whether the stored rows are all that is left of it. */
  boolean isGone() {
    return gone;
  }

  /** Whether it may have other rows than at the last update. */
  boolean isChanged() {
    return knownColumns == null;
  }

  /** Whether its options or types differ from those of a {@code previous} read. */
  boolean hasNewSettings(KnownFile.Layout previous) {
    return !previous.options().equals(opening.options())
        || !previous.types().equals(opening.types());
  }

  /** Whether it was written to since this update first saw it, so that what was read is void. */
  boolean isTorn() {
    return !gone && table != null && !stamp.holdsFor(claim.path());
  }

  Table table() {
    if (table == null) {
      try {
        table = Format.open(claim.path(), opening);
      } catch (FreshetException e) {
        throw stamp.holdsFor(claim.path()) ? named(e) : new Torn(claim.path());
      }
    }
    return table;
  }

  List<FileColumn> columns() {
    return table == null && knownColumns != null ? knownColumns : table().columns();
  }

  KnownFile known() {
    return new KnownFile(
        claim.path().toString(),
        claim.label(),
        claim.origin(),
        claim.own(),
        stamp,
        new KnownFile.Layout(opening.options(), opening.types(), columns()));
  }

  FreshetException named(FreshetException failure) {
    return new FreshetException("in " + label() + ", " + failure.getMessage(), failure);
  }
}
