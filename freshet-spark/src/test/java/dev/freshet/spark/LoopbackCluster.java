package dev.freshet.spark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.spark.launcher.JavaModuleOptions;

/**
 * Spark's standalone master and two workers of one core, each a process, from the jars of the
 * build.
 */
final class LoopbackCluster implements AutoCloseable {
  private static final String JAVA =
      Path.of(System.getProperty("java.home"), "bin", "java").toString();
  private static final String QUICK = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC";
  private static final Pattern MASTER = Pattern.compile("Starting Spark master at (\\S+)");

  // What Spark's own distribution lacks, so that a task must get it from Freshet.
  private static final Pattern FOREIGN = Pattern.compile("(iceberg|postgresql|freshet).*");

  private final Path home;
  private final List<Process> processes = new ArrayList<>();
  private String master;

  LoopbackCluster(Path home) throws IOException {
    this.home = home;
    Path jars = Files.createDirectories(home.resolve("jars"));
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      Path jar = Path.of(entry);
      if (entry.endsWith(".jar") && !FOREIGN.matcher(jar.getFileName().toString()).matches()) {
        Files.createSymbolicLink(jars.resolve(jar.getFileName()), jar);
      }
    }
    Files.createFile(home.resolve("RELEASE"));
    Path conf = Files.createDirectories(home.resolve("conf"));
    Files.writeString(
        conf.resolve("spark-defaults.conf"),
        """
        spark.master.rest.enabled false
        spark.ui.enabled false
        spark.driver.host 127.0.0.1
        spark.local.dir %1$s/local
        spark.executor.memory 512m
        spark.executor.extraJavaOptions %2$s
        spark.speculation true
        spark.eventLog.enabled true
        spark.eventLog.compress false
        spark.eventLog.dir %3$s
        """
            .formatted(home, QUICK, Files.createDirectories(home.resolve("events"))));
    Files.writeString(
        conf.resolve("log4j2.properties"),
        """
        rootLogger = info, file
        appender.file.type = File
        appender.file.name = file
        appender.file.fileName = %s
        appender.file.layout.type = PatternLayout
        appender.file.layout.pattern = %%d %%p %%c{1}: %%m%%n
        """
            .formatted(log()));
    Files.writeString(
        home.resolve("spark-class"),
        """
        #!/bin/sh
        export SPARK_HOME='%s' SPARK_SCALA_VERSION=2.13 SPARK_LOCAL_IP=127.0.0.1
        exec '%s' %s %s -cp "$SPARK_HOME/conf:$SPARK_HOME/jars/*" "$@"
        """
            .formatted(home, JAVA, QUICK, JavaModuleOptions.defaultModuleOptions()));
    Files.writeString(
        submit(),
        "#!/bin/sh\nexec sh '%s/spark-class' org.apache.spark.deploy.SparkSubmit \"$@\"\n"
            .formatted(home));
    assertThat(submit().toFile().setExecutable(true)).isTrue();
    Files.createFile(log());
  }

  void start() throws Exception {
    launch("master.Master");
    Poll.until("the master listens", () -> MASTER.matcher(logged()).find());
    master = MASTER.matcher(logged()).results().findFirst().orElseThrow().group(1);
    for (String worker : List.of("first", "second")) {
      launch(
          "worker.Worker",
          "--cores",
          "1",
          "--memory",
          "1g",
          "--work-dir",
          home.resolve(worker).toString(),
          master);
    }
    Poll.until(
        "both workers have joined", () -> timesLogged("Successfully registered with master") == 2);
  }

  private void launch(String main, String... arguments) throws IOException {
    List<String> command =
        new ArrayList<>(
            List.of(
                "sh",
                home.resolve("spark-class").toString(),
                "org.apache.spark.deploy." + main,
                "--host",
                "127.0.0.1",
                "--port",
                "0",
                "--webui-port",
                "0"));
    command.addAll(List.of(arguments));
    processes.add(
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.appendTo(log().toFile()))
            .start());
  }

  /** For a home's settings.properties. */
  String settings() {
    return "spark.master = %s\nspark.jar = %s\nspark.submit = %s\n"
        .formatted(master, System.getProperty("freshet.spark.jar"), submit());
  }

  /** As if the machine of one worker had lost its power. */
  void killWorker() {
    kill(processes.remove(processes.size() - 1));
  }

  long timesLogged(String text) throws IOException {
    return logged().lines().filter(line -> line.contains(text)).count();
  }

  /** All that its processes have written: logs, the events that its UI shows, and working files. */
  List<Path> writtenFiles() throws IOException {
    try (Stream<Path> files = Files.walk(home)) {
      return files
          .filter(Files::isRegularFile)
          .filter(file -> !file.getFileName().toString().matches(".*(\\.jar|_cache)|libduckdb.*"))
          .toList();
    }
  }

  private String logged() throws IOException {
    return new String(Files.readAllBytes(log()), UTF_8);
  }

  private Path log() {
    return home.resolve("spark.log");
  }

  private Path submit() {
    return home.resolve("spark-submit");
  }

  private static void kill(Process process) {
    List<ProcessHandle> executors = process.descendants().toList();
    process.destroyForcibly().onExit().join();
    executors.forEach(ProcessHandle::destroyForcibly);
  }

  @Override
  public void close() throws IOException {
    processes.forEach(LoopbackCluster::kill);
    // JUnit would warn of each link that it had to delete.
    FileUtils.deleteDirectory(home.resolve("jars").toFile());
  }
}
