package dev.freshet.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.app.Freshet;
import dev.freshet.app.Updates;
import dev.freshet.definition.DatasetName;
import dev.freshet.run.Progress;
import dev.freshet.strategy.UpdateOptions;
import dev.freshet.testbed.DatabaseServer;
import dev.freshet.testing.Cli;
import dev.freshet.testing.Servers;
import dev.freshet.testing.SqliteFile;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SyncTest {
  @TempDir Path directory;
  private Cli cli;
  private SqliteFile shop;

  @BeforeEach
  void setUp() {
    cli = new Cli(directory);
    shop = new SqliteFile(directory.resolve("shop.db"));
    shop.execute(
        """
        create table orders (id integer primary key, note text);
        create table users (id integer primary key, note text, ssn text);
        create view recent as select id from orders;
        insert into orders values (1, 'a'), (2, 'b'); insert into users values (1, 'c', 'd')
        """);
  }

  private static List<String> names(JsonNode report) {
    return report.findValuesAsText("name").stream().sorted().toList();
  }

  private List<String> columns(String dataset) {
    return cli.json("show", dataset).get("columns").findValuesAsText("name");
  }

  @Test
  void aSecondRunRefreshesAndPicksUpNewTables() {
    assertThat(names(cli.json("sync", shop.url()))).containsExactly("shop.orders", "shop.users");
    shop.execute("insert into orders values (3, 'c'); create table \"a.b\" (x)");
    assertThat(names(cli.json("sync", "jdbc:sqlite:" + shop.url()))).hasSize(3);
    JsonNode orders = cli.json("show", "SHOP.ORDERS");
    assertThat(orders.get("rows").asLong()).isEqualTo(3);
    assertThat(orders.at("/last_update/method").asText()).isEqualTo("incremental");
    assertThat(orders.at("/last_update/net_added").asLong()).isEqualTo(1);
    assertThat(cli.json("export").get("connections")).hasSize(1);
    assertThat(cli.ok("runs").out()).contains("sync shop");
  }

  @Test
  void patternsChooseTablesAndViews() {
    assertThat(names(cli.json("sync", shop.url(), "--tables", "ORD*,rec*", "--views")))
        .containsExactly("shop.orders", "shop.recent");
    assertThat(names(cli.json("sync", "shop", "--exclude", "orders", "--into", "b")))
        .containsExactly("b.users");
  }

  @Test
  void excludedTablesStayOutUntilTheyAreNamed() {
    cli.ok("sync", shop.url(), "--exclude", "user*");
    shop.execute("create table user_tokens (token)");
    assertThat(names(cli.json("sync", "shop"))).containsExactly("shop.orders");
    cli.ok("sync", "shop", "--tables", "users");
    assertThat(names(cli.json("sync", shop.url()))).containsExactly("shop.orders", "shop.users");
  }

  @Test
  void aSyncThatCannotStartDefinesNothing() {
    assertThat(cli.run("sync", shop.url() + "x").expect(1).err()).hasLineCount(1);
    assertThat(cli.run("sync", shop.url(), "--tables", "orders,usres").expect(2).err())
        .contains("Did you mean \"users\"?");
    assertThat(cli.run("sync", shop.url(), "--tables", "recent").expect(2).err())
        .contains("--views");
    assertThat(cli.run("sync", "orders.csv").expect(2).err()).contains("freshet load");
    cli.run("sync", shop.url(), "--exclude", "nope").expect(2);
    assertThat(cli.run("sync", shop.url(), "--exclude-columns", "snn").expect(2).err())
        .contains("Did you mean \"ssn\"?");
    cli.run("sync", shop.url(), "--into", "a.b").expect(2);
    assertThat(cli.json("export")).isEmpty();
  }

  @Test
  void aMistypedConnectionGetsTheNearestOne() {
    assertThat(cli.run("sync", "shpo").expect(2).err()).contains("Give a URL like");
    cli.apply("connections: {shop: {url: shop.db}}");
    assertThat(cli.run("sync", "shpo").expect(2).err())
        .isEqualTo(
            "Cannot sync: there is no connection or file \"shpo\". Did you mean \"shop\"?\n");
  }

  @Test
  void aFolderHoldsOneDatabase() {
    cli.ok("sync", shop.url());
    SqliteFile other = new SqliteFile(directory.resolve("shop.sqlite"));
    other.execute("create table orders (x)");
    assertThat(cli.run("sync", other.url()).expect(2).err()).contains("another database", "--into");
  }

  @Test
  void excludedColumnsStayOutOfLaterRunsTablesAndColumns() {
    cli.ok("sync", shop.url(), "--exclude-columns", "SSN,users.note");
    shop.execute("alter table orders add ssn text; create table staff (id, ssn)");
    cli.ok("update", "shop.orders");
    assertThat(columns("shop.orders")).containsExactly("id", "note");
    cli.ok("sync", shop.url());
    assertThat(columns("shop.users")).containsExactly("id");
    assertThat(columns("shop.staff")).containsExactly("id");
    assertThat(cli.ok("preview", "shop.users").out()).doesNotContain("ssn");
  }

  @Test
  void aDatasetThatIsDefinedKeepsItsSettingsAndItsName() {
    cli.apply(
        """
        connections: {db: {url: shop.db}}
        datasets:
          shop.orders: {connection: db, table: ORDERS, where: id = 1}
          shop.users: {view: select 1 as one}
        """);
    assertThat(names(cli.json("sync", shop.url()))).containsExactly("shop.orders", "shop.users_2");
    assertThat(names(cli.json("sync", shop.url()))).containsExactly("shop.orders", "shop.users_2");
    assertThat(cli.json("show", "shop.orders").get("rows").asLong()).isEqualTo(1);
  }

  @Test
  void aDroppedTableFailsAndKeepsItsCopy() {
    cli.ok("sync", shop.url());
    shop.execute("drop table users");
    assertThat(cli.run("sync", shop.url(), "--json").expect(1).json().get("state").asText())
        .isEqualTo("failed");
    assertThat(cli.ok("list").out()).containsPattern("shop.users +table +failed +1 ");
    assertThat(cli.ok("show", "shop.users").out()).contains("Last update:", "Last failure:");
  }

  @Test
  void storedDataIsDeletedOnlyWithYes() {
    cli.ok("sync", shop.url());
    Path location = Path.of(cli.json("show", "shop.users").get("location").asText());
    assertThat(cli.run("remove", "shop").expect(2).err()).contains("shop.users", "--yes");
    cli.tryApply("{}", "--prune").expect(2);
    assertThat(cli.json("list")).hasSize(2);
    assertThat(cli.ok("remove", "shop.users", "--yes").out()).contains("and its stored data");
    assertThat(location).doesNotExist();
    cli.apply("datasets: {shop.users: {connection: shop, table: users}}");
    assertThat(cli.json("show", "shop.users").get("last_update").isNull()).isTrue();
  }

  @Test
  void aDatasetRemovedDuringARunLeavesNoData() {
    cli.ok("sync", shop.url());
    Progress remover =
        new Progress() {
          @Override
          public void begin(int datasets) {
            cli.ok("remove", "shop.users", "--yes");
          }
        };
    try (Freshet freshet = Freshet.open(cli.home())) {
      new Updates(freshet, "test", remover).update(List.of("shop"), false, UpdateOptions.BY_POLICY);
      assertThat(freshet.store().current(DatasetName.parse("shop.users"))).isEmpty();
    }
  }

  @Test
  void aChangedPasswordIsSavedOnlyIfItWorksAndIsNeverShown() throws SQLException {
    DatabaseServer server = Servers.postgres();
    String db = Servers.newDatabase(server);
    String url = "postgresql://%s_reader:%%s@127.0.0.1:%d/%s".formatted(db, server.port(), db);
    try (Connection connection = server.connect(db);
        Statement sql = connection.createStatement()) {
      sql.execute(
          """
          create schema a; create table a.b (x int);
          create table a_b (x int); create table "A_B" (x int);
          create user %s_reader password 'hunter@1/:' in role pg_read_all_data
          """
              .formatted(db));
      assertThat(names(cli.json("sync", url.formatted("hunter@1/:"), "--into", "pg")))
          .containsExactly("pg.A_B_2", "pg.a_b", "pg.a_b_3");
      Cli.Result refused = cli.run("sync", url.formatted("hunter2"), "--into", "pg", "--debug");
      assertThat(refused.expect(1).err()).contains("password").doesNotContain("hunter");
      cli.ok("update", "pg.a_b");
      sql.execute("alter user " + db + "_reader password 'hunter2'");
      cli.ok("sync", url.formatted("hunter2"), "--into", "pg", "--tables", "a.*");
    }
    assertThat(cli.json("discover", "pg").findValuesAsText("kind")).hasSize(3);
    assertThat(cli.ok("export").out() + cli.ok("runs").out()).doesNotContain("hunter");
  }
}
