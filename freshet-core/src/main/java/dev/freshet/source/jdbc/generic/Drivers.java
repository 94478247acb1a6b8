package dev.freshet.source.jdbc.generic;

import dev.freshet.FreshetException;
import dev.freshet.UsageException;
import dev.freshet.source.jdbc.Address;
import java.io.IOException;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Finds the driver for a URL, among the jars of a directory and on the class path. */
public final class Drivers {
  // An embedded database that was loaded twice would find its files locked by itself.
  private static final Map<List<Path>, ClassLoader> LOADERS = new ConcurrentHashMap<>();

  private Drivers() {}

  public static Driver accepting(Address address, Path directory) {
    ClassLoader loader = LOADERS.computeIfAbsent(jars(directory), Drivers::loader);
    try {
      // Some drivers take long to start, so those that are named like the URL come first.
      Comparator<ServiceLoader.Provider<Driver>> likeliest =
          Comparator.comparing(it -> !it.type().getName().contains(address.scheme()));
      for (ServiceLoader.Provider<Driver> provider :
          ServiceLoader.load(Driver.class, loader).stream().sorted(likeliest).toList()) {
        Driver driver = provider.get();
        if (driver.acceptsURL(address.url())) {
          return driver;
        }
      }
    } catch (ServiceConfigurationError | LinkageError e) {
      throw new FreshetException(
          "a driver in %s does not load (%s). Add the jars that it needs, or remove it"
              .formatted(directory, e.getCause() == null ? e : e.getCause()),
          e);
    } catch (SQLException e) {
      throw new UsageException("the url of " + address.name() + " is malformed. Correct it");
    }
    throw new UsageException(
        "no driver accepts the url of %s, which starts with jdbc:%s. Put its driver's jar in %s"
            .formatted(address.name(), address.scheme(), directory));
  }

  private static List<Path> jars(Path directory) {
    if (!Files.isDirectory(directory)) {
      return List.of();
    }
    try (Stream<Path> files = Files.list(directory)) {
      return files.filter(file -> file.toString().endsWith(".jar")).sorted().toList();
    } catch (IOException e) {
      throw new FreshetException(FreshetException.describe(e), e);
    }
  }

  private static ClassLoader loader(List<Path> jars) {
    return new URLClassLoader(
        jars.stream().map(Drivers::url).toArray(URL[]::new), Drivers.class.getClassLoader());
  }

  private static URL url(Path jar) {
    try {
      return jar.toUri().toURL();
    } catch (MalformedURLException e) {
      throw new IllegalArgumentException(e);
    }
  }
}
