package dev.freshet.registry;

import dev.freshet.FreshetException;
import dev.freshet.UsageException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BooleanSupplier;

/**
 * Where a home's tables are: in the home, unless its settings say otherwise. A warehouse names its
 * home, because two homes that shared one would sweep each other's files away.
 */
public final class Warehouse {
  private static final String OWNER = ".home";
  private static final String LOST_AND_FOUND = "lost+found";

  private final Home home;
  private final Path directory;

  Warehouse(Home home) throws IOException {
    this.home = home;
    this.directory = of(home.directory());
  }

  private static Path of(Path home) throws IOException {
    Settings settings = new Settings(home);
    Path inside = home.resolve(Settings.WAREHOUSE);
    Path named =
        home.resolve(settings.get(Settings.WAREHOUSE).orElse(Settings.WAREHOUSE)).normalize();
    if (!named.equals(inside) && (named.startsWith(home) || home.startsWith(named))) {
      throw new UsageException(
          "%s: the warehouse must be a directory of its own, outside the home"
              .formatted(settings.file()));
    }
    return named;
  }

  public Path directory() {
    return directory;
  }

  /**
   * Makes the directory this home's, unless it is another's or is not the one with its tables.
   *
   * @param hasTables asked only if the directory is new
   */
  public void claim(BooleanSupplier hasTables) {
    Path mark = directory.resolve(OWNER);
    try {
      if (directory.startsWith(home.directory()) && !Files.isSymbolicLink(directory)) {
        Files.createDirectories(directory);
        return;
      }
      if (Files.exists(mark)) {
        Path owner = Path.of(Files.readString(mark));
        if (owner.equals(home.directory())) {
          return;
        }
        if (isUsedBy(owner)) {
          throw refusal("it belongs to the home " + owner + ". Make a copy of it, and name that");
        }
      } else if (contents().isEmpty()) {
        if (hasTables.getAsBoolean()) {
          throw refusal(
              "it is missing or empty, and this home has tables. Mount it, move the old warehouse"
                  + " there, or name the right one");
        }
      } else if (!Files.isDirectory(directory.resolve(".staging"))) {
        throw refusal("it holds other files. Name a new or empty directory");
      }
      Files.createDirectories(directory);
      Files.writeString(mark, home.directory().toString());
    } catch (IOException e) {
      throw new FreshetException("Cannot open the warehouse: " + FreshetException.describe(e), e);
    }
  }

  private boolean isUsedBy(Path other) throws IOException {
    return other.isAbsolute()
        && Home.isAt(other)
        && !Files.isSameFile(other, home.directory())
        && Files.exists(of(other))
        && Files.isSameFile(of(other), directory);
  }

  private UsageException refusal(String why) {
    return new UsageException(
        "Cannot use %s as the warehouse: %s in %s"
            .formatted(directory, why, home.directory().resolve(Settings.FILE)));
  }

  /** All that is in it, apart from its mark. */
  List<Path> contents() throws IOException {
    return Home.list(directory).stream()
        .filter(entry -> !entry.endsWith(OWNER) && !entry.endsWith(LOST_AND_FOUND))
        .toList();
  }
}
