package dev.freshet.cluster;

import dev.freshet.FreshetException;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.stream.Stream;

/**
 * The files of the Freshet that is running. Tasks get these, and so can never be of another
 * version.
 */
final class Program {
  private Program() {}

  /** Its jar, the jars that this names, and DuckDB's library, which must lie beside its own. */
  static List<Path> files() {
    try {
      Path jar = Path.of(Program.class.getProtectionDomain().getCodeSource().getLocation().toURI());
      List<Path> files = new ArrayList<>(List.of(jar));
      try (JarFile opened = new JarFile(jar.toFile());
          Stream<Path> libraries = Files.list(jar.resolveSibling("lib"))) {
        String classPath =
            opened.getManifest().getMainAttributes().getValue(Attributes.Name.CLASS_PATH);
        // The archive lacks the drivers that it may not ship.
        Arrays.stream(classPath.split(" "))
            .map(jar::resolveSibling)
            .filter(Files::exists)
            .forEach(files::add);
        libraries
            .filter(file -> file.getFileName().toString().startsWith("libduckdb"))
            .forEach(files::add);
      }
      return files;
    } catch (IOException | URISyntaxException e) {
      throw new FreshetException(
          "cannot find Freshet's own jars to send to Spark: " + FreshetException.describe(e), e);
    }
  }
}
