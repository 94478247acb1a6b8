package dev.freshet.bench;

import dev.freshet.testbed.TempDirectory;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A command that ran to the expected end under GNU time. */
record TimedProcess(Measurement measurement, double cpuSeconds, String output, String errors) {
  private static final Path GNU_TIME = Path.of("/usr/bin/time");

  /** The name stands for the command in errors, since its arguments may hold a password. */
  static TimedProcess run(String name, List<String> command) throws IOException {
    return run(name, command, 0);
  }

  static TimedProcess run(String name, List<String> command, int expectedExitCode)
      throws IOException {
    if (!Files.isExecutable(GNU_TIME)) {
      throw new BenchmarkFailure(
          "Cannot measure memory: GNU time is missing. Install it (on Debian: apt-get install"
              + " time).");
    }
    try (TempDirectory directory = TempDirectory.create("freshet-time-")) {
      Path peak = directory.path().resolve("peak");
      Path out = directory.path().resolve("out");
      Path err = directory.path().resolve("err");
      List<String> line = new ArrayList<>(List.of(GNU_TIME.toString(), "-qf", "%M %U %S", "-o"));
      line.add(peak.toString());
      line.addAll(command);
      ProcessBuilder builder =
          new ProcessBuilder(line)
              .redirectInput(Redirect.INHERIT)
              .redirectOutput(out.toFile())
              .redirectError(err.toFile());

      long start = System.nanoTime();
      int exitCode = builder.start().onExit().join().exitValue();
      double seconds = (System.nanoTime() - start) / 1e9;

      if (exitCode != expectedExitCode) {
        throw new BenchmarkFailure(
            "%s failed with exit code %d:%n%s%s"
                .formatted(name, exitCode, Files.readString(out), Files.readString(err)));
      }
      String[] usage = Files.readString(peak).strip().split(" ", -1);
      long peakBytes = Long.parseLong(usage[0]) * 1024;
      double cpuSeconds = Double.parseDouble(usage[1]) + Double.parseDouble(usage[2]);
      Measurement measurement = new Measurement(seconds, peakBytes);
      System.err.printf(
          "  %s: %.2f s, %.2f s of CPU, %.0f MB%n",
          name, seconds, cpuSeconds, measurement.megabytes());
      return new TimedProcess(
          measurement, cpuSeconds, Files.readString(out), Files.readString(err));
    }
  }
}
