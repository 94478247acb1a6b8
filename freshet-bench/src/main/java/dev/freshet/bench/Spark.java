package dev.freshet.bench;

import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** A local Spark on two cores, which reads the source over JDBC and opens a home's catalog. */
final class Spark implements AutoCloseable {
  static final int CORES = 2;

  /** The driver calls them unsigned, for which Spark would take slower decimals. */
  private static final String SQLITE_INTEGERS =
      "id long, l_orderkey long, l_partkey long, l_suppkey long, l_linenumber long";

  private static final String CATALOG = "freshet";

  private final SparkSession session =
      SparkSession.builder()
          .master("local[" + CORES + "]")
          .config("spark.ui.enabled", false)
          .config("spark.driver.host", "127.0.0.1")
          .config("spark.sql.shuffle.partitions", CORES)
          .config("spark.sql.session.timeZone", "UTC")
          .config("spark.sql.datetime.java8API.enabled", true)
          .getOrCreate();

  /** The name, in {@link #open}'s session, of a table in the benchmark's folder. */
  static String qualified(String table) {
    return CATALOG + "." + Freshet.FOLDER + "." + table;
  }

  /** A session that has cached nothing of this home, so it sees the latest commit. */
  SparkSession open(Path home) {
    SparkSession opened = session.newSession();
    String catalog = "spark.sql.catalog." + CATALOG;
    opened.conf().set(catalog, "org.apache.iceberg.spark.SparkCatalog");
    opened.conf().set(catalog + ".type", "jdbc");
    opened
        .conf()
        .set(catalog + ".uri", "jdbc:sqlite:" + home.resolve("catalog.db") + "?busy_timeout=60000");
    opened.conf().set(catalog + ".warehouse", home.resolve("warehouse").toString());
    return opened;
  }

  Dataset<Row> stored(Path home, String table) {
    return open(home).table(qualified(table));
  }

  static DataFrameReader reader(SparkSession session, String jdbcUrl) {
    // Binary transfer from the first execution on.
    String binary = jdbcUrl.startsWith("jdbc:postgresql:") ? "&prepareThreshold=-1" : "";
    try {
      return session
          .read()
          .format("jdbc")
          .option("url", jdbcUrl + binary)
          .option("driver", DriverManager.getDriver(jdbcUrl).getClass().getName())
          .option("preferTimestampNTZ", true)
          .option("customSchema", jdbcUrl.startsWith("jdbc:sqlite:") ? SQLITE_INTEGERS : "");
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Reads one range of ids on each core, unless one fetch takes them all. */
  static Dataset<Row> source(
      SparkSession session, String jdbcUrl, String table, long lastId, int fetchSize) {
    return reader(session, jdbcUrl)
        .option("dbtable", table)
        .option("partitionColumn", "id")
        .option("lowerBound", 1)
        .option("upperBound", lastId + 1)
        .option("numPartitions", lastId > fetchSize ? CORES : 1)
        .option("fetchsize", fetchSize)
        .load();
  }

  SparkSession session() {
    return session;
  }

  @Override
  public void close() {
    session.stop();
  }
}
