package dev.freshet.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Commands whose JVM sizes itself as on a machine with 2 GB, and whose peak must fit there. */
final class Capped {
  private static final int MEGABYTES = 2000;

  private Capped() {}

  static TimedProcess run(Path home, int exitCode, String... arguments) throws IOException {
    List<String> command =
        new ArrayList<>(List.of("env", "FRESHET_JAVA_OPTS=-XX:MaxRAM=2g", Freshet.launcher()));
    command.addAll(List.of("--home", home.toString()));
    command.addAll(List.of(arguments));
    return TimedProcess.run("freshet " + arguments[0], command, exitCode);
  }

  static void check(Results results, String label, Measurement measurement) {

    results.target(
        label, Math.round(measurement.megabytes()) + " MB", "under 2 GB", fits(measurement));
  }

  static boolean fits(Measurement measurement) {
    return measurement.megabytes() < MEGABYTES;
  }
}
