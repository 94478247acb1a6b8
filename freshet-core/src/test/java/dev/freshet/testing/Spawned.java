package dev.freshet.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.cli.Main;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A command in a JVM of its own, with a heap of 256 MiB. Closing it kills it. */
public record Spawned(Process process, Path out, Path err) implements AutoCloseable {
  public static Spawned start(Path directory, Path home, String zone, String... arguments) {
    return start(
        directory,
        List.of("env", "TZ=" + zone),
        List.of(),
        Main.class,
        Stream.concat(Stream.of("--home", home.toString()), Stream.of(arguments)).toList());
  }

  /**
   * Any class. {@code wrapper} is a command that becomes the JVM, and {@code options} are the
   * JVM's.
   */
  public static Spawned start(
      Path directory,
      List<String> wrapper,
      List<String> options,
      Class<?> main,
      List<String> arguments) {
    List<String> command = new ArrayList<>(wrapper);
    command.addAll(
        List.of(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-Xmx256m",
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "--add-opens=java.base/java.nio=ALL-UNNAMED",
            "--enable-native-access=ALL-UNNAMED",
            "--sun-misc-unsafe-memory-access=allow",
            // A killed process leaves its native libraries there.
            "-Djava.io.tmpdir=" + directory,
            "-cp",
            System.getProperty("java.class.path")));
    command.addAll(options);
    command.add(main.getName());
    command.addAll(arguments);
    return start(directory, command);
  }

  /** Any program. */
  public static Spawned start(Path directory, List<String> command) {
    ProcessBuilder builder = new ProcessBuilder(command);
    try {
      Path out = Files.createTempFile(directory, "out", "");
      Path err = Files.createTempFile(directory, "err", "");
      return new Spawned(
          builder.redirectOutput(out.toFile()).redirectError(err.toFile()).start(), out, err);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Waits for it to succeed, and returns its standard output. */
  public String finish() {
    try (this) {
      int exitCode = process.onExit().orTimeout(5, TimeUnit.MINUTES).join().exitValue();
      assertThat(exitCode).as("%s%s", Files.readString(out), Files.readString(err)).isZero();
      return Files.readString(out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
