package dev.freshet.app;

/**
 * What to paste into another engine, so that it reads the datasets through the server's catalog.
 */
public record ConnectInfo(Reader engine, String catalog, String warehouse, String text) {
  public enum Reader {
    DUCKDB,
    SPARK,
    TRINO,
    PYICEBERG
  }

  public static final String CATALOG_PATH = "/iceberg";

  private static final String DUCKDB =
      """
      -- %2$s
      INSTALL iceberg;
      CREATE SECRET freshet (TYPE iceberg, TOKEN 'YOUR_TOKEN');
      ATTACH 'freshet' AS freshet (TYPE iceberg, SECRET freshet, ENDPOINT '%1$s', ACCESS_DELEGATION_MODE 'none');
      SHOW ALL TABLES;
      """;
  private static final String SPARK =
      """
      # %2$s
      # For conf/spark-defaults.conf, with the Iceberg runtime for your Spark on its class path:
      spark.sql.catalog.freshet org.apache.iceberg.spark.SparkCatalog
      spark.sql.catalog.freshet.type rest
      spark.sql.catalog.freshet.uri %1$s
      spark.sql.catalog.freshet.rest.auth.type oauth2
      spark.sql.catalog.freshet.token YOUR_TOKEN
      spark.sql.catalog.freshet.io-impl org.apache.iceberg.hadoop.HadoopFileIO
      spark.sql.catalog.freshet.cache-enabled false
      """;
  private static final String TRINO =
      """
      # %2$s
      # For etc/catalog/freshet.properties:
      connector.name=iceberg
      iceberg.catalog.type=rest
      iceberg.rest-catalog.uri=%1$s
      iceberg.rest-catalog.security=OAUTH2
      iceberg.rest-catalog.oauth2.token=YOUR_TOKEN
      iceberg.rest-catalog.view-endpoints-enabled=false
      fs.hadoop.enabled=true
      """;
  private static final String PYICEBERG =
      """
      # %2$s
      from pyiceberg.catalog import load_catalog

      catalog = load_catalog("freshet", type="rest", uri="%1$s", token="YOUR_TOKEN")
      print(catalog.list_namespaces())
      """;

  public static ConnectInfo of(Freshet freshet, Reader engine) {
    String catalog = freshet.registry().address().url() + CATALOG_PATH;
    String warehouse = freshet.home().warehouse().directory().toString();
    String needs =
        "Needs a running server, a token (freshet token create USER), and the files in "
            + warehouse.replaceAll("\\p{Cc}", "?");
    String template =
        switch (engine) {
          case DUCKDB -> DUCKDB;
          case SPARK -> SPARK;
          case TRINO -> TRINO;
          case PYICEBERG -> PYICEBERG;
        };
    return new ConnectInfo(engine, catalog, warehouse, template.formatted(catalog, needs));
  }
}
