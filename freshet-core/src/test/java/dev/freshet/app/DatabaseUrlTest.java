package dev.freshet.app;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DatabaseUrlTest {
  @ParameterizedTest
  @CsvSource({
    "postgresql://h:5432/Shop?sslrootcert=/a/b, Shop",
    "jdbc:mariadb://h/web-shop%20eu/, web_shop_eu",
    "jdbc:postgresql:shop, shop",
    "postgresql:///shop?host=/run/postgresql, shop",
    "postgresql://h?dbname=shop, shop",
    "jdbc:sqlserver://h:1433;databaseName=crm;encrypt=true, crm",
    "jdbc:oracle:thin:@//h:1521/orcl, orcl",
    "jdbc:h2:mem:scratch;MODE=MySQL, scratch",
    "/data/café.v2.sqlite, café_v2",
    "sqlite:///data/shop.db, shop",
    "/data/2024.db, db_2024",
    "/data/temp.db, db_temp",
    "postgresql://h:5432,",
    "mysql://h/?a=b,"
  })
  void theFolderIsNamedAfterTheDatabase(String url, String folder) {
    assertThat(new DatabaseUrl(url).folderName().orElse(null)).isEqualTo(folder);
  }
}
