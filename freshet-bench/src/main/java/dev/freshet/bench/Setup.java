package dev.freshet.bench;

import dev.freshet.testbed.TempDirectory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;

/** What every scenario is given. All under {@code homes} is deleted when the benchmark exits. */
record Setup(
    Database database,
    Path homes,
    double scale,
    int runs,
    Set<Contender> contenders,
    OtherSources others) {
  /** An empty directory that takes the place of the last one of this name. */
  Path freshHome(String name) throws IOException {
    Path home = homes.resolve(name);
    new TempDirectory(home).close();
    return Files.createDirectory(home);
  }
}
