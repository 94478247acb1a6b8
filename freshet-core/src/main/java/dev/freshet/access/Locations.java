package dev.freshet.access;

import dev.freshet.definition.ConnectionDefinition;
import dev.freshet.definition.DatasetDefinition;
import dev.freshet.definition.DatasetName;
import dev.freshet.definition.Definitions;
import dev.freshet.definition.FileOptions;
import dev.freshet.definition.InvalidDefinitions;
import dev.freshet.definition.Notification;
import dev.freshet.definition.Problem;
import dev.freshet.registry.Home;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Makes the paths in definitions absolute, so that they mean the same from every directory. */
public final class Locations {
  private static final Pattern FILE_URL =
      Pattern.compile("(?is)((?:jdbc:)?sqlite:(?:file:)?(?://)?)([^:?][^?]*)(.*)");
  private static final Pattern OTHER_URL = Pattern.compile("(?is)(jdbc:|[\\w+.-]+://|\\$\\{).*");
  private static final Pattern MISTYPED_URL = Pattern.compile("(?s).*:.*@.*|\\w+=.*");

  private final UnaryOperator<String> paths;

  /** Relative paths start from the given directory. */
  public Locations(Path base) {
    this(
        path ->
            base.resolve(
                    path.startsWith("~/")
                        ? Home.userDirectory().resolve(path.substring(2))
                        : Path.of(path))
                .toAbsolutePath()
                .normalize()
                .toString());
  }

  /** Each path becomes what the function makes of it. */
  public Locations(UnaryOperator<String> paths) {
    this.paths = paths;
  }

  public Definitions anchor(Definitions definitions) {
    Map<String, ConnectionDefinition> connections = new HashMap<>();
    definitions.connections().forEach((name, given) -> connections.put(name, anchor(name, given)));
    Map<DatasetName, DatasetDefinition> datasets = new HashMap<>();
    definitions.datasets().forEach((name, given) -> datasets.put(name, anchor(name, given)));
    return new Definitions(
        connections,
        definitions.folders(),
        datasets,
        definitions.schedules(),
        definitions.notifications().stream().map(this::anchor).toList());
  }

  private Notification anchor(Notification notification) {
    try {
      return notification.withLogin((key, value) -> anchorFiles(value));
    } catch (InvalidPathException e) {
      throw new InvalidDefinitions(
          new Problem(List.of("notify"), "a path is invalid: " + e.getReason()));
    }
  }

  private DatasetDefinition anchor(DatasetName name, DatasetDefinition dataset) {
    try {
      return dataset.file() == null
          ? dataset
          : dataset.withFile(absolute(dataset.file()), FileOptions.NONE);
    } catch (InvalidPathException e) {
      throw new InvalidDefinitions(
          Problem.of(name, "the path is invalid: " + e.getReason(), "file"));
    }
  }

  public ConnectionDefinition anchor(String name, ConnectionDefinition connection) {
    try {
      return connection.withLogin(
          anchorUrl(name, anchorFiles(connection.url().strip())),
          anchorOptional(connection.user()),
          anchorOptional(connection.password()));
    } catch (InvalidPathException e) {
      throw new InvalidDefinitions(
          Problem.ofConnection(name, "a path is invalid: " + e.getReason()));
    }
  }

  private String anchorUrl(String name, String url) {
    Matcher file = FILE_URL.matcher(url);
    if (file.matches() && !file.group(2).startsWith("${")) {
      return file.group(1) + absolute(file.group(2)) + file.group(3);
    }
    if (OTHER_URL.matcher(url).matches() || url.startsWith("sqlite:")) {
      return url;
    }
    // Taken for a path, it would be stored and shown with its password.
    if (MISTYPED_URL.matcher(url).matches()) {
      throw new InvalidDefinitions(
          Problem.ofConnection(
              name, "write the url like postgresql://user:password@host/db, or as a path", "url"));
    }
    return absolute(url);
  }

  private @Nullable String anchorOptional(@Nullable String text) {
    return text == null ? null : anchorFiles(text);
  }

  private String anchorFiles(String text) {
    return Reference.replace(
        text,
        reference ->
            reference.kind().equals(Reference.FILE)
                ? new Reference(Reference.FILE, absolute(reference.name())).toString()
                : reference.toString());
  }

  public String absolute(String path) {
    return paths.apply(path);
  }
}
