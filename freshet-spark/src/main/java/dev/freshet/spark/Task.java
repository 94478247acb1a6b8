package dev.freshet.spark;

import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import org.apache.spark.SparkFiles;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Hands an order to Freshet's own code. That gets a class loader apart from Spark's, as the two
 * need different versions of Arrow and Jackson.
 *
 * @param files the names of Freshet's files, as Spark has brought them to the executor
 */
record Task(List<String> files) implements Function<String, String> {
  private static final String ENTRY = "dev.freshet.cluster.PartTask";

  // A process can load a native library in only one class loader.
  private static @Nullable ClassLoader freshet;

  @Override
  @SuppressWarnings("unchecked")
  public String call(String order) throws MalformedURLException, ReflectiveOperationException {
    ClassLoader loader = loader(files);
    Thread thread = Thread.currentThread();
    ClassLoader sparks = thread.getContextClassLoader();
    thread.setContextClassLoader(loader);
    try {
      Object entry =
          loader
              .loadClass(ENTRY)
              .getConstructor(Path.class)
              .newInstance(Path.of(SparkFiles.getRootDirectory()).toAbsolutePath());
      return ((BiFunction<String, BooleanSupplier, String>) entry)
          .apply(order, TaskContext.get()::isInterrupted);
    } finally {
      thread.setContextClassLoader(sparks);
    }
  }

  private static synchronized ClassLoader loader(List<String> files) throws MalformedURLException {
    if (freshet == null) {
      List<URL> jars = new ArrayList<>();
      for (String file : files) {
        if (file.endsWith(".jar")) {
          jars.add(Path.of(SparkFiles.get(file)).toUri().toURL());
        }
      }
      freshet = new URLClassLoader(jars.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
    }
    return freshet;
  }
}
