package dev.freshet.registry;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Every directory that a home has been in, so that paths into it can follow it. */
public final class Places {
  private final Home home;
  private final List<Path> known;

  /** Has no place for a new home, nor for one that never noted any. */
  public Places(Home home) {
    this.home = home;
    try {
      this.known =
          Files.exists(home.places())
              ? Files.readAllLines(home.places()).stream().map(Path::of).toList()
              : List.of();
    } catch (IOException e) {
      throw home.failure(e);
    }
  }

  private Places(Home home, List<Path> known) {
    this.home = home;
    this.known = known;
  }

  public boolean isEmpty() {
    return known.isEmpty();
  }

  /** Whether the home is where it was last used. */
  public boolean isSettled() {
    return !known.isEmpty() && known.get(known.size() - 1).equals(home.directory());
  }

  /** These places, and then another. */
  public Places and(Path place) {
    return new Places(
        home,
        Stream.concat(known.stream().filter(other -> !other.equals(place)), Stream.of(place))
            .toList());
  }

  /** Notes that the home's definitions now fit its present place. */
  public void settle() {
    try {
      home.write(
          home.places(),
          and(home.directory()).known.stream()
              .map(place -> place + "\n")
              .collect(Collectors.joining())
              .getBytes(StandardCharsets.UTF_8));
    } catch (IOException e) {
      throw home.failure(e);
    }
  }

  /** A path into the home at its last place, as it is now. Any other path stays as it is. */
  public String followed(String path) {
    return known.isEmpty()
        ? path
        : from(known.get(known.size() - 1), home.directory(), path).orElse(path);
  }

  /** The same for a path of an upload from any time, as old versions have them. */
  public String followedUpload(String path) {
    Path uploads = home.directory().relativize(home.uploads());
    return known.stream()
        .flatMap(place -> from(place.resolve(uploads), home.uploads(), path).stream())
        .findFirst()
        .orElse(path);
  }

  /** Whether the home has ever been elsewhere. */
  public boolean hasMoved() {
    return known.stream().anyMatch(place -> !place.equals(home.directory()));
  }

  private static Optional<String> from(Path old, Path now, String text) {
    Path path = Path.of(text);
    boolean followedAlready = now.startsWith(old) && path.startsWith(now);
    return path.startsWith(old) && !followedAlready
        ? Optional.of(now.resolve(old.relativize(path)).toString())
        : Optional.empty();
  }
}
