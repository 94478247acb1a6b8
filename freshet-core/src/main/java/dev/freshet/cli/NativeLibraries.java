package dev.freshet.cli;

import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Points SQLite and Arrow to the libraries that the build has unpacked, as DuckDB finds its own.
 * Each would otherwise write a copy to the temp directory, where a killed process leaves it.
 */
final class NativeLibraries {
  private NativeLibraries() {}

  /** By the JVM's platform, which under emulation is not the one that a launcher sees. */
  static void locate() {
    URI jar = URI.create(Main.class.getProtectionDomain().getCodeSource().getLocation().toString());
    Path unpacked = Path.of(jar).resolveSibling("lib").resolve("native");
    if (Files.isDirectory(unpacked)) {
      String os = System.getProperty("os.name").split(" ", 2)[0];
      boolean arm = System.getProperty("os.arch").equals("aarch64");
      System.setProperty(
          "org.sqlite.lib.path",
          unpacked + "/org/sqlite/native/" + os + (arm ? "/aarch64" : "/x86_64"));
      System.setProperty(
          "arrow.cdata.library.path",
          unpacked + "/arrow_cdata_jni" + (arm ? "/aarch_64" : "/x86_64"));
    }
  }
}
