package dev.freshet.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.testbed.PostgresServer;
import dev.freshet.testing.Cli;
import dev.freshet.testing.Servers;
import dev.freshet.testing.TestDatabase;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What {@code sync} does with tables and columns that its user cannot read, and with types. */
class SyncAccessTest {
  @TempDir Path directory;
  private Cli cli;

  @BeforeEach
  void createHome() {
    cli = new Cli(directory);
  }

  private List<String> queryLines(String sql) {
    return cli.ok("query", sql, "--format", "csv").out().lines().toList();
  }

  private static String[] getSyncArguments(String url, String... options) {
    return Stream.concat(Stream.of("sync", url, "--into", "app"), Stream.of(options))
        .toArray(String[]::new);
  }

  private static String getUrl(TestDatabase database, String user, String password) {
    return database
        .url()
        .replace("jdbc:postgresql://", "postgresql://" + user + ":" + password + "@");
  }

  @Test
  void copiesGrantedColumnsAndListsWhatItSkipped() {
    try (TestDatabase database = TestDatabase.on(Servers.postgres())) {
      database.execute(
          """
          create role auditor login password 'auditor-pw';
          create table staff (id int primary key, gone int, name text, email text, salary int);
          alter table staff drop gone; insert into staff values (1, 'n1', 'e1', 900);
          grant select (id, name, email) on staff to auditor;
          create table vault (id int); create schema hr; create table hr.reviews (id int);
          create table teams (id int); grant select on teams, hr.reviews to auditor
          """);
      String url = getUrl(database, "auditor", "auditor-pw");

      assertThat(cli.ok(getSyncArguments(url, "--exclude-columns", "email")).out())
          .contains(
              "Skipped columns salary of staff: the user has no SELECT privilege on them",
              "Skipped vault: the user has no SELECT privilege on it",
              "Skipped hr.reviews: the user has no USAGE privilege on its schema");
      assertThat(queryLines("from app.staff")).containsExactly("id,name", "1,n1");

      database.execute("update staff set name = 'n2'");
      JsonNode report = cli.json(getSyncArguments(url));
      assertThat(report.get("state").asText()).isEqualTo("succeeded");
      assertThat(report.get("skipped").findValuesAsText("table"))
          .containsExactly("staff", "vault", "hr.reviews");
      assertThat(report.at("/skipped/0/columns/0").asText()).isEqualTo("salary");
      assertThat(cli.run(getSyncArguments(url, "--tables", "vault")).expect(1).err())
          .contains("vault: the user has no SELECT privilege");

      database.execute(
          "revoke select on teams from auditor; revoke select (name) on staff from auditor");
      database.execute("grant select on vault to auditor");
      assertThat(cli.run(getSyncArguments(url)).expect(1).err())
          .contains("permission denied for table teams", "permission denied for table staff");
      assertThat(queryLines("from app.staff")).containsExactly("id,name", "1,n2");
    }
  }

  @Test
  void skipsUnloggedTableOnStandby() {
    // Skips the test where PostgreSQL is not installed.
    Servers.postgres();
    try (PostgresServer primary = PostgresServer.start();
        TestDatabase database = TestDatabase.on(primary)) {
      database.execute("create unlogged table cache (id int); create table teams as select 4 id");
      try (PostgresServer standby = primary.startStandby()) {
        String url =
            getUrl(database, database.user(), database.password())
                .replace(":" + primary.port(), ":" + standby.port());

        assertThat(cli.ok(getSyncArguments(url)).out())
            .contains("Skipped cache: a standby has no rows of an unlogged table");
      }
    }
    assertThat(queryLines("from app.teams")).containsExactly("id", "4");
  }

  @Test
  void skipsSqliteVirtualTableWhoseModuleIsMissing() throws SQLException {
    Path file = directory.resolve("notes.db");
    try (Connection connection = DriverManager.getConnection("jdbc:sqlite:" + file);
        Statement statement = connection.createStatement()) {
      statement.executeUpdate(
          """
          create virtual table notes using fts5(body); insert into notes values ('hello');
          pragma writable_schema = on;
          insert into sqlite_schema values ('table', 'embeddings', 'embeddings', 0,
            'CREATE VIRTUAL TABLE embeddings USING vec0(v float[4])')
          """);
    }

    assertThat(cli.ok(getSyncArguments(file.toString())).out())
        .contains("Skipped embeddings: the virtual table needs the module vec0");
    assertThat(queryLines("from app.notes")).containsExactly("body", "hello");

    cli.apply("datasets: {app.vectors: {connection: app, table: embeddings}}");
    assertThat(cli.run("update", "app.vectors").expect(1).err())
        .contains("module vec0")
        .doesNotContain("Correct the SQL");
  }

  @Test
  void storesArrayAsJson() {
    try (TestDatabase database = TestDatabase.on(Servers.postgres())) {
      database.execute(
          """
          create domain grid as int[];
          create table posts (id int primary key, tags text[], cells grid);
          insert into posts values (1, array['a "b"', null, 'c,d'], '{{1,2},{3,4}}'), (2, '{}', null)
          """);
      cli.apply(
          "{connections: {app: {%s}}, datasets: {app.posts: {connection: app, table: posts, types: {tags: json, cells: json}}}}"
              .formatted(database.settings()));
      cli.ok("update", "app");

      assertThat(
              queryLines(
                  "select json_array_length(tags) n, tags ->> 2 tag, cells ->> '$[1][0]' cell from"
                      + " app.posts order by id"))
          .containsExactly("n,tag,cell", "3,\"c,d\",3", "0,,");
      cli.ok("verify", "app.posts");
    }
  }

  @Test
  void typeDefaultsAreMergedIntoConnection() {
    try (TestDatabase database = TestDatabase.on(Servers.postgres())) {
      database.execute("create table posts as select array[7, 8] ids, 2.5::numeric score");
      String url = getUrl(database, database.user(), database.password());

      cli.ok(getSyncArguments(url, "--type-default", "array=json"));
      cli.ok(getSyncArguments(url, "--type-default", "numeric=decimal(12,3)"));
      cli.ok(getSyncArguments(url));

      assertThat(queryLines("select json_array_length(ids) n, score from app.posts"))
          .containsExactly("n,score", "2,2.500");
      assertThat(cli.ok("export").out()).containsPattern("array: .?json").contains("decimal(12,3)");
      assertThat(cli.run(getSyncArguments(url, "--type-default", "enum=text")).expect(2).err())
          .contains("numeric=TYPE or array=TYPE");
    }
  }

  @Test
  void sqliteRefusesTimeZone() {
    cli.apply("connections: {app: {url: notes.db, time_zone: Asia/Tokyo}}");

    assertThat(cli.run("sync", "app").err()).contains("SQLite evaluates SQL in UTC");
  }

  @Test
  void secondFolderStoresExcludedColumnOnlyWithYes() {
    try (TestDatabase database = TestDatabase.on(Servers.postgres())) {
      database.execute("create table staff as select 1 id, 900 salary");
      cli.ok(
          getSyncArguments(
              getUrl(database, database.user(), database.password()),
              "--exclude-columns",
              "salary"));

      assertThat(cli.run("sync", "app", "--into", "payroll").err()).contains("salary", "--yes");
      cli.ok("sync", "app", "--into", "payroll", "--yes");

      assertThat(queryLines("select salary from payroll.staff")).containsExactly("salary", "900");
    }
  }
}
