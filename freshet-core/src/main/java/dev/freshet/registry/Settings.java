package dev.freshet.registry;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.freshet.UsageException;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import org.apache.commons.io.input.BOMInputStream;

/** A home's {@code settings.properties}, which no command or request changes. */
public final class Settings {
  static final String FILE = "settings.properties";
  static final String WAREHOUSE = "warehouse";
  public static final String SPARK_MASTER = "spark.master";
  public static final String SPARK_JAR = "spark.jar";
  public static final String SPARK_SUBMIT = "spark.submit";
  private static final List<String> KEYS =
      List.of(WAREHOUSE, SPARK_MASTER, SPARK_JAR, SPARK_SUBMIT);

  private final Path file;
  private final Properties values = new Properties();

  /** Reads them as they are now. A home need not have the file. */
  public Settings(Path home) throws IOException {
    this.file = home.resolve(FILE);
    if (Files.exists(file)) {
      try (Reader text =
          new InputStreamReader(BOMInputStream.builder().setPath(file).get(), UTF_8.newDecoder())) {
        values.load(text);
      }
    }
    for (String key : values.stringPropertyNames()) {
      if (!KEYS.contains(key)) {
        throw new UsageException(
            "%s: \"%s\" is no setting. They are %s".formatted(file, key, String.join(", ", KEYS)));
      }
    }
  }

  public Optional<String> get(String key) {
    return Optional.ofNullable(values.getProperty(key)).map(String::strip);
  }

  public Path file() {
    return file;
  }
}
