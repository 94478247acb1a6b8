package dev.freshet.store;

import java.util.Comparator;
import java.util.List;

/** Picks the files of a version that are worth writing again as one. */
public enum Compaction {
  /**
   * Merges the smallest files once several updates have added to them. A file joins only when the
   * smaller ones add up to half of it, so each row is rewritten a few times in all.
   */
  AS_NEEDED,
  /** Merges all small files, and rewrites large ones that have lost many rows. */
  THOROUGH;

  static final int FEWEST_COMMITS = 8;
  private static final long TINY_BYTES = 64 << 10;
  private static final long SMALL_BYTES = 32 << 20;
  private static final double MAX_DELETED_FRACTION = 0.05;

  List<Slice> pick(List<Slice> slices) {
    return this == AS_NEEDED ? smallest(slices) : allWorthwhile(slices);
  }

  private static List<Slice> smallest(List<Slice> slices) {
    List<Slice> small =
        slices.stream()
            .filter(slice -> bytes(slice) < SMALL_BYTES)
            .sorted(Comparator.comparingLong(Compaction::bytes))
            .toList();
    int end = 0;
    long smaller = 0;
    for (int i = 0; i < small.size(); i++) {
      if (bytes(small.get(i)) <= Math.max(TINY_BYTES, 2 * smaller)) {
        end = i + 1;
      }
      smaller += bytes(small.get(i));
    }
    List<Slice> picked = small.subList(0, end);
    long commits =
        picked.stream().map(slice -> slice.data().dataSequenceNumber()).distinct().count();
    return commits >= FEWEST_COMMITS ? picked : List.of();
  }

  private static List<Slice> allWorthwhile(List<Slice> slices) {
    List<Slice> picked =
        slices.stream().filter(slice -> bytes(slice) < SMALL_BYTES || isThin(slice)).toList();
    return picked.size() > 1 || picked.stream().anyMatch(Compaction::isThin) ? picked : List.of();
  }

  private static boolean isThin(Slice slice) {
    return slice.deleted() > MAX_DELETED_FRACTION * slice.data().recordCount();
  }

  private static long bytes(Slice slice) {
    return slice.data().fileSizeInBytes();
  }
}
