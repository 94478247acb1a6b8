package dev.freshet.app;

import dev.freshet.FreshetException;
import dev.freshet.UsageException;
import dev.freshet.definition.Definitions;
import dev.freshet.lock.Locks;
import dev.freshet.registry.Home;
import dev.freshet.registry.OwnerOnly;
import dev.freshet.registry.Registry;
import dev.freshet.registry.Replacement;
import dev.freshet.store.Store;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes a home what another, or itself, was when a backup was taken. */
public final class Restore {
  /** A home that is ready for use. {@code time} is that of the backup. */
  public record Restored(String home, int datasets, Instant time) {}

  private Restore() {}

  /**
   * Changes the home only once the whole backup has been read and checked.
   *
   * @param directory null for the default home
   * @param replace whether the home may have definitions or users, which are then deleted with its
   *     data
   */
  public static Restored from(Path file, @Nullable Path directory, boolean replace) {
    try {
      if (!Files.isRegularFile(file)) {
        throw new UsageException("there is no such file");
      }
      Archive.Contents contents = Archive.contents(file);
      Home home = Home.open(Home.locate(directory));
      if (!replace && hasDefinitionsOrUsers(home)) {
        throw new UsageException(
            "this deletes all that is in the home %s. Add --yes, or name a new one with --home"
                .formatted(home.directory()));
      }
      if (Stream.concat(home.replaceable().stream(), Stream.of(home.warehouse().directory()))
          .anyMatch(file.toRealPath()::startsWith)) {
        throw new UsageException(
            "it lies among the files that it would replace. Move it out of the home");
      }
      home.warehouse().claim(() -> false);
      try (Replacement replacement = new Replacement(home)) {
        replacement.requireUnused();
        // Other accounts may not read a layer at any time, not even before its own mode is set.
        OwnerOnly.restrict(Files.createDirectories(replacement.forWarehouse()));
        Archive.unpack(file, contents, replacement.forHome(), replacement.forWarehouse());
        Path catalog = replacement.forHome().resolve(home.catalog().getFileName());
        try (Store unpacked = new Store(catalog, replacement.forWarehouse(), home.locks())) {
          unpacked.restrictLayers();
        }
        replacement.commit();
      }
      try (Freshet freshet = Freshet.open(home.directory())) {
        freshet.store().requireSettled();
      }
      return new Restored(home.directory().toString(), contents.datasets(), contents.time());
    } catch (IOException e) {
      throw new FreshetException("Cannot restore " + file + ": " + FreshetException.describe(e), e);
    } catch (FreshetException e) {
      throw e.whileTrying("restore " + file);
    }
  }

  private static boolean hasDefinitionsOrUsers(Home home) {
    try (Locks.Lock inside = home.enter();
        Registry registry = Registry.open(home)) {
      return !registry.definitions().equals(Definitions.NONE)
          || !registry.accounts().users().isEmpty();
    } catch (FreshetException unreadable) {
      return true;
    }
  }
}
