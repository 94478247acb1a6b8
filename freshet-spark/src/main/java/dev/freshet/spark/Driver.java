package dev.freshet.spark;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;

/**
 * What Freshet submits. It reads the paths of Freshet's files, an empty line, and then orders, each
 * of which it runs as a job of one task and answers on a line. It stops when its input ends.
 */
public final class Driver {
  private static final String REPLY = "freshet reply ";
  private static final String FAULT = "freshet fault ";
  private static final Duration PATIENCE = Duration.ofSeconds(5);

  private Driver() {}

  /** Takes the most orders that will be open at a time. */
  public static void main(String[] args) throws IOException, InterruptedException {
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    List<Path> files = input.lines().takeWhile(line -> !line.isEmpty()).map(Path::of).toList();
    SparkConf settings =
        new SparkConf()
            // A second copy of a task would be one connection too many at the source.
            .set("spark.speculation", "false")
            .setIfMissing("spark.cores.max", args[0]);
    ExecutorService jobs = Executors.newCachedThreadPool();
    try (JavaSparkContext spark = new JavaSparkContext(settings)) {
      files.forEach(file -> spark.addFile(file.toUri().toString()));
      Task task = new Task(files.stream().map(file -> file.getFileName().toString()).toList());
      input.lines().forEach(order -> jobs.execute(() -> run(spark, task, order)));
      stopTasks(spark);
    } finally {
      jobs.shutdownNow();
    }
  }

  /** The order is the task's data, which Spark neither stores nor shows. */
  private static void run(JavaSparkContext spark, Task task, String order) {
    try {
      spark.setJobDescription("Read a part of the table");
      say(REPLY + spark.parallelize(List.of(order), 1).map(task).collect().get(0));
    } catch (Exception | Error e) {
      // Scala declares none of the exceptions that it throws.
      Throwable cause = e.getCause() instanceof IllegalStateException fromFreshet ? fromFreshet : e;
      say(FAULT + String.valueOf(cause.getMessage()).lines().findFirst().orElse(""));
    }
  }

  /** Gives the tasks time to cancel their queries, which the end of their process would not. */
  private static void stopTasks(JavaSparkContext spark) throws InterruptedException {
    spark.cancelAllJobs();
    Instant end = Instant.now().plus(PATIENCE);
    while (!spark.sc().isStopped()
        && Instant.now().isBefore(end)
        && Arrays.stream(spark.sc().statusTracker().getExecutorInfos())
            .anyMatch(executor -> executor.numRunningTasks() > 0)) {
      Thread.sleep(50);
    }
  }

  private static synchronized void say(String line) {
    System.out.writeBytes((line + "\n").getBytes(UTF_8));
    System.out.flush();
  }
}
