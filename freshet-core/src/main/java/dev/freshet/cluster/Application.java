package dev.freshet.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.freshet.Daemons;
import dev.freshet.FreshetException;
import dev.freshet.definition.DatasetName;
import dev.freshet.definition.Json;
import dev.freshet.registry.Settings;
import dev.freshet.source.PassingFault;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.IOUtils;

/**
 * Spark's driver, as a child process. Its input is the files of the {@link Program}, an empty line,
 * and then an order on each line; so no password is among its arguments or settings, which Spark
 * shows. It ends when its input does, and thus with Freshet's process too.
 */
final class Application implements AutoCloseable {
  private static final String MAIN_CLASS = "dev.freshet.spark.Driver";
  private static final String REPLY = "freshet reply ";
  private static final String FAULT = "freshet fault ";
  private static final String END = "freshet end";
  private static final long POLL_MILLIS = 100;
  private static final long STOP_SECONDS = 15;

  private final Path errors;
  private final Process process;
  private final BlockingQueue<String> output = new LinkedBlockingQueue<>();

  // Writes would block for as long as Spark takes to start, which a cancel must not wait for.
  private final ExecutorService input =
      Executors.newSingleThreadExecutor(Daemons.named("freshet-spark"));

  /** Its standard error is kept in {@code errors} while it lasts. */
  Application(Settings settings, DatasetName name, int atOnce, Path errors) {
    this.errors = errors;
    Path jar = settings.file().resolveSibling(required(settings, Settings.SPARK_JAR));
    if (!Files.isRegularFile(jar)) {
      throw new FreshetException(
          "%s does not exist. Build it with mvn -Pspark package, or correct %s in %s"
              .formatted(jar, Settings.SPARK_JAR, settings.file()));
    }
    String submit = settings.get(Settings.SPARK_SUBMIT).orElse("spark-submit");
    List<String> command =
        List.of(
            submit,
            "--master",
            required(settings, Settings.SPARK_MASTER),
            "--deploy-mode",
            "client",
            "--name",
            "freshet " + name,
            "--class",
            MAIN_CLASS,
            jar.toUri().toString(),
            Integer.toString(atOnce));
    List<Path> program = Program.files();
    try {
      process = new ProcessBuilder(command).redirectError(errors.toFile()).start();
    } catch (IOException e) {
      FileUtils.deleteQuietly(errors.toFile());
      throw new FreshetException(
          "cannot run %s. Put Spark's bin directory on the PATH, or set %s in %s"
              .formatted(submit, Settings.SPARK_SUBMIT, settings.file()),
          e);
    }
    Daemons.POOL.execute(this::listen);
    program.forEach(file -> write(file.toString()));
    write("");
  }

  private static String required(Settings settings, String key) {
    return settings
        .get(key)
        .filter(value -> !value.isEmpty())
        .orElseThrow(
            () ->
                new FreshetException(
                    "its executor is spark, but %s is not set. Set it in %s"
                        .formatted(key, settings.file())));
  }

  void send(Order order) {
    write(Json.write(order));
  }

  /** Waits a moment for the next reply. */
  Optional<Reply> poll() {
    String line;
    try {
      line = output.poll(POLL_MILLIS, TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new FreshetException("the read was interrupted", e);
    }
    if (line == null) {
      return Optional.empty();
    } else if (line.startsWith(REPLY)) {
      return Optional.of(Json.read(line.substring(REPLY.length()), Reply.class));
    } else if (line.startsWith(FAULT)) {
      throw new PassingFault("Spark gave up: " + line.substring(FAULT.length()), null);
    }
    throw new PassingFault("Spark's driver ended early: " + lastWords(), null);
  }

  private void write(String line) {
    input.execute(
        () -> {
          try {
            process.getOutputStream().write((line + "\n").getBytes(UTF_8));
            process.getOutputStream().flush();
          } catch (IOException e) {
            // The process has ended, which the end of its output tells.
          }
        });
  }

  private void listen() {
    try (BufferedReader lines = process.inputReader(UTF_8)) {
      lines
          .lines()
          .filter(line -> line.startsWith(REPLY) || line.startsWith(FAULT))
          .forEach(output::add);
    } catch (IOException | UncheckedIOException e) {
      // That is an end too.
    } finally {
      output.add(END);
    }
  }

  /** The last line that names an error, or else the very last. */
  private String lastWords() {
    try (BufferedReader text =
        new BufferedReader(new InputStreamReader(Files.newInputStream(errors), UTF_8))) {
      return text.lines()
          .filter(line -> !line.isBlank())
          .reduce((one, later) -> isError(one) && !isError(later) ? one : later)
          .orElse("it gave no reason");
    } catch (IOException e) {
      return FreshetException.describe(e);
    }
  }

  private static boolean isError(String line) {
    return !line.startsWith("\t")
        && (line.contains("Exception") || line.contains("Error") || line.contains("ERROR"));
  }

  /** Returns once the driver has stopped its tasks, or has been killed for taking too long. */
  @Override
  public void close() {
    input.execute(() -> IOUtils.closeQuietly(process.getOutputStream()));
    input.shutdown();
    if (process
        .onExit()
        .completeOnTimeout(process, STOP_SECONDS, TimeUnit.SECONDS)
        .join()
        .isAlive()) {
      process.descendants().forEach(ProcessHandle::destroyForcibly);
      process.toHandle().destroyForcibly();
    }
    FileUtils.deleteQuietly(errors.toFile());
  }
}
