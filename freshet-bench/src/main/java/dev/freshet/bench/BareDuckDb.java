package dev.freshet.bench;

import java.io.IOException;
import java.net.URL;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;

/** DuckDB with its default settings, in the version that Freshet uses. */
public final class BareDuckDb {
  private static final String URL = "jdbc:duckdb:";

  private BareDuckDb() {}

  static Measurement convert(Path csv, Path parquet) throws IOException, SQLException {
    return TimedProcess.run("DuckDB", command("copy (from '%s') to '%s'".formatted(csv, parquet)))
        .measurement();
  }

  /** Runs {@link #main} in a JVM of its own. */
  static List<String> command(String... statements) throws SQLException {
    String classPath =
        location(BareDuckDb.class) + ":" + location(DriverManager.getDriver(URL).getClass());
    return Stream.concat(
            Stream.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "--enable-native-access=ALL-UNNAMED",
                "-cp",
                classPath,
                BareDuckDb.class.getName()),
            Stream.of(statements))
        .toList();
  }

  private static String location(Class<?> type) {
    return type.getProtectionDomain().getCodeSource().getLocation().getPath();
  }

  /** Runs statements side by side. */
  public static void main(String[] args) {
    try (ExecutorService threads = Executors.newCachedThreadPool()) {
      Stream.of(args)
          .map(sql -> CompletableFuture.runAsync(() -> execute(sql), threads))
          .toList()
          .forEach(CompletableFuture::join);
    }
  }

  private static void execute(String sql) {
    try (Connection connection = DriverManager.getConnection(URL);
        Statement statement = connection.createStatement()) {
      statement.execute(sql);
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  /** The number of a relation's rows, and the sum of a hash of each one's text. */
  static String digest(String relation) throws SQLException {
    try (Connection connection = DriverManager.getConnection(URL);
        Statement statement = connection.createStatement();
        ResultSet result =
            statement.executeQuery(
                "select count(*) || ' ' || sum(hash(concat_ws('|', *columns(*)))) from "
                    + relation)) {
      result.next();
      return result.getString(1);
    }
  }
}
