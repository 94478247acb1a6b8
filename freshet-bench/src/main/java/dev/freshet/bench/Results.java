package dev.freshet.bench;

import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** What a scenario prints: timings side by side, then each figure beside its target. */
final class Results {
  private static final double MEMORY_TARGET_MEGABYTES = 1000;

  private final StringBuilder timings = new StringBuilder();
  private final StringBuilder targets = new StringBuilder();
  private final StringBuilder rows = new StringBuilder();
  private final String title;
  private double peakMegabytes;

  Results(String title) {
    this.title = title;
  }

  /** Adds a line for these runs, and returns their summary. */
  Measurement timing(String label, List<Measurement> runs) {
    if (timings.isEmpty()) {
      timings.append(" ".repeat(38)).append("seconds  fastest  slowest  peak MB\n");
    }
    Measurement summary = Measurement.summarize(runs);
    DoubleSummaryStatistics times =
        runs.stream().mapToDouble(Measurement::seconds).summaryStatistics();
    timings.append(
        String.format(
            Locale.ROOT,
            "  %-34s %8.3f %8.3f %8.3f %8.0f%n",
            label,
            summary.seconds(),
            times.getMin(),
            times.getMax(),
            summary.megabytes()));
    return summary;
  }

  void atMost(String label, double ratio, double target) {
    target(label, times(ratio), "at most " + times(target), ratio <= target);
  }

  void atLeast(String label, double ratio, double target) {
    target(label, times(ratio), "at least " + times(target), ratio >= target);
  }

  void memory(String label, Measurement measurement) {
    double peak = measurement.megabytes();
    target(label, Math.round(peak) + " MB", "under 1 GB", peak < MEMORY_TARGET_MEGABYTES);
  }

  void share(String label, double percent, int target) {
    target(
        label,
        String.format(Locale.ROOT, "%.2f%%", percent),
        "under " + target + "%",
        percent < target);
  }

  /** Counts one of Freshet's measurements towards the summary's peak memory, and returns it. */
  Measurement peak(Measurement measurement) {
    peakMegabytes = Math.max(peakMegabytes, measurement.megabytes());
    return measurement;
  }

  /** The targets of several scenarios, as one table in Markdown. */
  static String summary(List<Results> scenarios) {
    Results memory = new Results("");
    double peak = scenarios.stream().mapToDouble(results -> results.peakMegabytes).max().orElse(0);
    if (peak > 0) {
      memory.memory("Peak memory of any of these", new Measurement(0, (long) (peak * 1e6)));
    }
    return "| Figure | Measured | Target |\n|---|---|---|\n"
        + scenarios.stream().map(results -> results.rows).collect(Collectors.joining())
        + memory.rows;
  }

  void note(String label, String figure) {
    targets.append("  %-34s %8s%n".formatted(label, figure));
  }

  String text() {
    return title + "\n" + timings + targets;
  }

  void target(String label, String figure, String target, boolean met) {
    rows.append("| %s | %s | %s%s |%n".formatted(label, figure, target, met ? "" : ": **missed**"));
    targets.append(
        "  %-34s %8s  %s: %s%n".formatted(label, figure, target, met ? "met" : "MISSED"));
  }

  private static String times(double ratio) {
    return String.format(Locale.ROOT, "%.2fx", ratio);
  }
}
