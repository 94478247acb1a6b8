package dev.freshet.cli;

import dev.freshet.definition.DatasetName;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;

/** How far a run has come, as one line that fits a terminal of 80 columns. */
final class ProgressBar {
  private static final int BAR_WIDTH = 16;
  private static final int NAME_WIDTH = 20;

  /** A guess at a table's size may be low, and its rows are still to be committed. */
  private static final double NEARLY_DONE = 0.99;

  private static final class Reading {
    long expected;
    long read;

    double share() {
      return expected == 0 ? 0 : Math.min(NEARLY_DONE, (double) read / expected);
    }
  }

  private final Map<DatasetName, Reading> active = new LinkedHashMap<>();
  private final int planned;
  private int finished;
  private long rows;

  ProgressBar(int planned) {
    this.planned = planned;
  }

  /** Starts a dataset, or starts it again. The number of rows is a guess, or 0. */
  void start(DatasetName name, long expected) {
    Reading reading = new Reading();
    reading.expected = expected;
    active.put(name, reading);
  }

  void add(DatasetName name, long more) {
    rows += more;
    active.computeIfAbsent(name, _ -> new Reading()).read += more;
  }

  void finish(DatasetName name) {
    active.remove(name);
    finished++;
  }

  /** Empty while no dataset is being updated. */
  String line(double seconds) {
    if (active.isEmpty()) {
      return "";
    }
    int total = Math.max(planned, finished + active.size());
    double done = finished + active.values().stream().mapToDouble(Reading::share).sum();
    String name = Text.line(active.keySet().iterator().next().toString());
    return "[%s] %s/%s %s rows, %s rows/s  %s"
        .formatted(
            StringUtils.rightPad("#".repeat((int) (BAR_WIDTH * done / total)), BAR_WIDTH, '.'),
            finished,
            total,
            brief(rows),
            brief((long) (rows / Math.max(seconds, 0.001))),
            StringUtils.abbreviateMiddle(name, "…", NAME_WIDTH));
  }

  private static String brief(long count) {
    return count < 1_000_000
        ? Text.number(count)
        : String.format(Locale.ROOT, "%,.1f M", count / 1e6);
  }
}
