package dev.freshet.suite;

import static dev.freshet.testing.Vendor.MARIADB;
import static dev.freshet.testing.Vendor.POSTGRES;
import static dev.freshet.testing.Vendor.SQLITE;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;

/** An excluded column stays excluded when the source renames it. */
class RenamedExclusionTest extends EndToEnd {
  private void loadWithoutSsn(String... settings) {
    source.execute(
        "create table t (id int primary key, ssn varchar(11), city varchar(20))",
        "insert into t values (1, '000-12-3456', 'Lund')");
    load("t", Stream.concat(Stream.of("table: t"), Stream.of(settings)).toArray(String[]::new));
    assertThat(copy("t")).containsExactly("1|Lund");
  }

  private void excludeInFolder(String patterns) {
    cli.apply("folders: {sales: {exclude_columns: [%s]}}".formatted(patterns), "--yes");
  }

  @On
  void exclusionOfAFolderFollowsEachRenameUntilItIsRemoved() {
    excludeInFolder("ssn");
    loadWithoutSsn();
    source.execute("alter table t rename column ssn to tax_id");

    assertThat(update("t").get("message").asText())
        .containsIgnoringCase("\"tax_id\" stays excluded: it was renamed from \"ssn\"");

    source.execute("alter table t rename column tax_id to national_id");
    update("t", "--full");
    cli.ok("clear", "sales.t", "--yes");
    update("t");
    assertThat(copy("t")).containsExactly("1|Lund");
    assertThat(cli.ok("preview", "sales.t").out()).doesNotContain("3456");
    cli.ok("verify", "sales.t");
    excludeInFolder("");
    update("t");
    assertThat(copy("t")).containsExactly("1|000-12-3456|Lund");
  }

  @On({POSTGRES, SQLITE})
  void exclusionOfADatasetFollowsARename() {
    loadWithoutSsn("exclude: [ssn]");
    source.execute("alter table t rename column ssn to tax_id", "alter table t add zip int");

    update("t");

    assertThat(columns("t", "name")).containsExactly("id", "city", "zip");
  }

  @On({POSTGRES, MARIADB, SQLITE})
  void renamedColumnStaysExcludedWhenAnotherTakesItsName() {
    loadWithoutSsn("exclude: ['ss?']");
    source.execute(
        "alter table t rename column ssn to old_number", "alter table t add ssn varchar(11)");

    update("t");

    assertThat(columns("t", "name")).containsExactly("id", "city");
  }

  @On(POSTGRES)
  void newColumnIsStoredWhereIdsShowThatTheExcludedOneWasDropped() {
    excludeInFolder("ssn");
    loadWithoutSsn();
    source.execute("alter table t drop ssn", "alter table t add zip varchar(11)");

    update("t");

    assertThat(columns("t", "name")).containsExactly("id", "city", "zip");
  }

  @On(MARIADB)
  void storesAColumnThatIsInsertedBeforeTheExcludedOne() {
    loadWithoutSsn("exclude: [ssn]");
    source.execute("alter table t add phone varchar(11) after id");

    update("t");

    assertThat(columns("t", "name")).containsExactly("id", "phone", "city");
  }

  @On(MARIADB)
  void refusesANewColumnThatMayBeTheExcludedOne() {
    excludeInFolder("ssn");
    loadWithoutSsn();
    source.execute("alter table t change ssn tax_id varchar(20) after city");

    assertThat(refusal("t")).contains("\"tax_id\" may be the excluded column \"ssn\"");

    excludeInFolder("ssn, tax_id");
    update("t");
    assertThat(copy("t")).containsExactly("1|Lund");
  }
}
