package dev.freshet.care;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.app.Freshet;
import dev.freshet.lock.Locks;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ExclusionPurgeTest extends Shop {
  private static final String SECRET = "zsecret";
  private static final String USERS = "s.users: {connection: db, table: users%s}";

  @BeforeEach
  void createUsers() {
    db.execute(
        """
        create table users (id integer primary key, city text, ssn text);
        insert into users values (1, 'Bern', 'zsecret1'), (2, 'Lima', 'zsecret2'), (3, 'Oslo', null),
          (4, 'Pune', null), (5, 'Kobe', null), (6, 'Riga', null), (7, 'Graz', null), (8, 'Faro', null)
        """);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "datasets: {s.users: {connection: db, table: users, search: true, exclude: [ssn]}}",
        "datasets: {s.users: {connection: db, table: users, search: true, columns: [id, city]}}",
        "folders: {s: {exclude_columns: ['users.s*']}}"
      })
  void updateDeletesEveryCopyOfExcludedColumn(String exclusion) throws IOException {
    define(USERS.formatted(", search: true"));
    update("s");
    db.execute("update users set city = 'Genf' where id = 1");
    update("s");
    cli.ok("show", "s.users");
    cli.apply(exclusion);
    cli.ok("maintain");
    assertThat(rows("select max(ssn) from s.users")).containsExactly("zsecret2");

    update("s");

    assertNoSecretOnDisk();
    assertThat(operations("s.users")).containsExactly("full");
    assertThat(cli.run("changes", "s.users", "1").expect(2).err()).contains("has no version 1");
    assertThat(cli.ok("search", "s.users", "Genf").out()).contains("Genf");
    db.execute("delete from users where id = 8");
    assertThat(summary(update("s"))).isEqualTo("detect 7/0/0/1");
    cli.ok("rollback", "s.users");
    assertThat(rows("select count(*) from s.users")).containsExactly("8");
  }

  @Test
  void archivedVersionsExpireToo() throws IOException {
    define(USERS.formatted(""));
    for (int i = 0; i < 42; i++) {
      update("s", "--full");
    }
    assertThat(files(location("s.users"), ".json"))
        .anyMatch(file -> file.toString().contains("shelf"));

    define(USERS.formatted(", exclude: [ssn]"));
    update("s");

    assertNoSecretOnDisk();
    assertThat(operations("s.users")).hasSize(1);
  }

  @Test
  void columnDroppedAtSourceKeepsHistory() {
    define(USERS.formatted(", exclude: [city]"));
    update("s");
    db.execute("alter table users drop column ssn");
    update("s");
    cli.ok("maintain");

    cli.ok("rollback", "s.users", "--to", "1");
    assertThat(rows("select max(ssn) from s.users")).containsExactly("zsecret2");
  }

  @Test
  void viewsLoseEarlierVersionsAndDeletedRows() throws IOException {
    define(
        USERS.formatted("")
            + """

            s.all: {view: from s.users}
            s.packed: {view: "select id, to_json(u)->>'ssn' as text from s.all u", search: true}
            s.unrelated: {connection: db, query: select id from users}\
            """);
    update("s");
    update("s.unrelated", "--full");

    define(USERS.formatted(", exclude: [ssn]"));
    update("s.users");

    assertNoSecretOnDisk();
    assertThat(operations("s.unrelated")).hasSize(2);
    cli.ok("verify", "s");
  }

  @Test
  void viewThatNamesColumnIsPurgedOnceItIsCorrected() throws IOException {
    define(
        USERS.formatted("")
            + "\n"
            + "s.masked: {view: 'select id, ssn as code from s.users'}\n"
            + "s.top: {view: from s.masked}");
    update("s");

    define(USERS.formatted(", exclude: [ssn]"));
    assertThat(cli.run("update", "s.users").expect(1).err())
        .contains("s.masked may still hold values of an excluded column");
    String backup = beside("backup.zip").toString();
    cli.ok("backup", backup);
    cli.ok("restore", backup, "--yes");

    define("s.masked: {view: 'select id from s.users'}");
    update("s.masked");

    assertNoSecretOnDisk();
    assertThat(cli.ok("maintain").err()).isEmpty();
  }

  @Test
  void layersAndProjectCopiesArePurged() throws IOException {
    define(USERS.formatted(", steps: [{filter: id < 5}]"));
    update("s");
    cli.ok("project", "create", "p");
    cli.ok("project", "add", "p", "s.users", "--as", "accepting");
    cli.ok("project", "add", "p", "s.users", "--as", "updating");
    db.execute("update users set ssn = 'zsecret3' where id = 3");
    update("p.updating");

    define(USERS.formatted(", exclude: [ssn], steps: [{filter: id < 5}]"));
    assertThat(cli.ok("update", "s").err())
        .contains("freshet project accept p.accepting", "freshet project accept p.updating");
    cli.ok("project", "accept", "p.accepting");
    update("p.updating");

    assertNoSecretOnDisk();
    db.execute("delete from users where id = 4");
    update("s", "p");
    cli.ok("verify", "s", "p");
  }

  @Test
  void exclusionThatReplacesStepsDeletesLayer() throws IOException {
    define(USERS.formatted(", steps: [{drop: [ssn]}]"));
    update("s");

    define(USERS.formatted(", exclude: [ssn]"));
    update("s");

    assertNoSecretOnDisk();
    cli.ok("verify", "s");
  }

  @ParameterizedTest
  @ValueSource(strings = {"{drop: [ssn]}", "{add: {ssn: md5(ssn)}}"})
  void newStepLeavesRawValuesOnlyInOwnerOnlyLayer(String step) throws IOException {
    define(USERS.formatted(""));
    update("s");

    define(USERS.formatted(", steps: [" + step + "]"));
    update("s");

    Path warehouse = cli.home().resolve("warehouse");
    assertThat(findFilesContaining(warehouse, SECRET))
        .isNotEmpty()
        .noneMatch(file -> ReaderAccessTest.isReachableByOthers(warehouse, file));
    db.execute("delete from users where id = 8");
    update("s");
    assertThat(operations("s.users")).hasSize(2);
  }

  @Test
  void nextUpdateDeletesFilesThatReaderStillHeld() throws IOException {
    define(USERS.formatted(""));
    update("s");
    define(USERS.formatted(", exclude: [ssn]"));
    try (Freshet reader = Freshet.open(cli.home());
        Locks.Lock _ = reader.store().reading()) {
      update("s");
    }
    assertThat(findFilesContaining(cli.home(), SECRET)).isNotEmpty();

    update("s");

    assertNoSecretOnDisk();
  }

  private void assertNoSecretOnDisk() throws IOException {
    assertThat(findFilesContaining(cli.home(), SECRET)).isEmpty();
  }
}
