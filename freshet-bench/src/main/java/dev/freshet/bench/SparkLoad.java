package dev.freshet.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ForkJoinPool;
import org.apache.spark.launcher.JavaModuleOptions;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.TableAlreadyExistsException;

/** The job that Freshet is compared with: Spark copies tables from JDBC to Iceberg. */
public final class SparkLoad {
  private static final int FETCH_SIZE = 10_000;

  private SparkLoad() {}

  /** Runs {@link #main} in a JVM of its own, with the options that spark-submit would give it. */
  static Measurement run(String jdbcUrl, List<String> tables, long lastId, Path home)
      throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of(JavaModuleOptions.defaultModuleOptionArray()));
    command.addAll(
        List.of(
            "-Xmx2g",
            "--enable-native-access=ALL-UNNAMED",
            "--sun-misc-unsafe-memory-access=allow",
            "-XX:+UseParallelGC",
            "-cp",
            System.getProperty("java.class.path"),
            SparkLoad.class.getName(),
            jdbcUrl,
            Long.toString(lastId),
            home.toString()));
    command.addAll(tables);
    return TimedProcess.run("Spark", command).measurement();
  }

  /** Takes the JDBC URL, the greatest id, the directory to write to and the tables. */
  public static void main(String[] args) {
    try (Spark spark = new Spark()) {
      SparkSession session = spark.open(Path.of(args[2]));
      List<String> tables = List.of(args).subList(3, args.length);
      // The first makes the catalog. Then one works on each core.
      copy(session, args[0], tables.get(0), Long.parseLong(args[1]));
      new ForkJoinPool(Spark.CORES)
          .submit(
              () ->
                  tables.subList(1, tables.size()).parallelStream()
                      .forEach(table -> copy(session, args[0], table, Long.parseLong(args[1]))))
          .join();
    }
  }

  static void copy(SparkSession session, String jdbcUrl, String table, long lastId) {
    try {
      Spark.source(session, jdbcUrl, table, lastId, FETCH_SIZE)
          .writeTo(Spark.qualified(table))
          .tableProperty("format-version", "2")
          .tableProperty("write.merge.mode", "merge-on-read")
          .tableProperty("write.parquet.compression-codec", "zstd")
          .create();
    } catch (TableAlreadyExistsException e) {
      throw new IllegalStateException(e);
    }
  }
}
