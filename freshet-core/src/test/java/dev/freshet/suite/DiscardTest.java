package dev.freshet.suite;

import static dev.freshet.testing.Vendor.MARIADB;
import static dev.freshet.testing.Vendor.POSTGRES;
import static dev.freshet.testing.Vendor.SQLITE;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Rows and values that exist only in the copy are discarded only with {@code --force}. */
class DiscardTest extends EndToEnd {
  private static final String SCRIPT =
      "incremental: {checkpoint: {ID: select max(id) from t}, insert: 'select * from t where id >"
          + " $(ID)'}";
  private static final String NEVER_RECONCILED = "incremental: {cursor: id, reconcile: never}";

  /** Loads 7 rows, of which the source then purges 3. */
  private void loadAndPurge(String primaryKey, String... settings) {
    source.execute(
        "create table t (id int %s, note varchar(10))".formatted(primaryKey),
        "insert into t select n, 'kept' from " + vendor.series(7));
    load("t", Stream.concat(Stream.of("table: t"), Stream.of(settings)).toArray(String[]::new));
    source.execute("delete from t where id <= 3");
    update("t");
    assertThat(copy("t")).hasSize(7);
  }

  private void assertRefusedUntilForced(String... options) {
    assertThat(refusal("t", options)).contains("discard 3 row(s)", "--force");
    assertThat(copy("t")).hasSize(7);
    update("t", Stream.concat(Stream.of(options), Stream.of("--force")).toArray(String[]::new));
    assertCopyEquals("t", "select * from t");
  }

  @On
  void fullUpdateOfAScriptNeedsForce() {
    loadAndPurge("primary key", SCRIPT);
    assertRefusedUntilForced("--full");
  }

  @On(SQLITE)
  void fullUpdateOfAScriptWithoutAKeyNeedsForceAlsoAfterANewColumn() {
    loadAndPurge("", SCRIPT);
    source.execute("alter table t add extra int default 1");
    assertRefusedUntilForced("--full");
  }

  @On(SQLITE)
  void fullUpdateThatDiscardsNothingNeedsNoForce() {
    source.execute(
        "create table t (id int primary key, note text)", "insert into t values (1, 'a')");
    load("t", "table: t", SCRIPT);
    source.execute("update t set note = 'b'");

    update("t", "--full");

    assertThat(copy("t")).containsExactly("1|b");
  }

  @On(SQLITE)
  void repairOfAScriptNeedsForce() {
    loadAndPurge("primary key", SCRIPT);

    assertThat(cli.run("verify", "sales.t", "--repair", "--json").expect(1).out())
        .contains("discard 3 row(s)", "--force");
    assertThat(copy("t")).hasSize(7);
    cli.ok("verify", "sales.t", "--repair", "--force");
    assertThat(copy("t")).hasSize(4);
  }

  @On(SQLITE)
  void fullPolicyOptsIn() {
    loadAndPurge("primary key", SCRIPT);

    load("t", "table: t", SCRIPT, "policy: full");

    assertThat(copy("t")).hasSize(4);
  }

  @On(SQLITE)
  void fullUpdateAfterANullCheckpointNeedsForce() {
    loadAndPurge("primary key", SCRIPT);
    source.execute("delete from t");
    update("t");

    assertThat(refusal("t")).contains("discard 7 row(s)", "--force");
  }

  @On(SQLITE)
  void newColumnUnderACursorThatNeverReconcilesNeedsForce() {
    loadAndPurge("primary key", NEVER_RECONCILED);
    source.execute("alter table t add extra int default 1");
    assertRefusedUntilForced();
  }

  @On(SQLITE)
  void firstReconciliationNeedsForceAndLaterOnesDoNot() {
    loadAndPurge("", NEVER_RECONCILED);
    define("t", "table: t", "incremental: {cursor: id}");

    assertThat(refusal("t")).contains("reconcile: never");
    assertRefusedUntilForced();

    source.execute("delete from t where id = 4");
    assertThat(summary(update("t"))).isEqualTo("cursor +0 ~0 -1");
  }

  @On(SQLITE)
  void turningOffKeepDeletedNeedsForce() {
    loadAndPurge("primary key", "keep_deleted: true");
    define("t", "table: t");
    assertRefusedUntilForced();
  }

  @On(SQLITE)
  void turningOnKeepDeletedKeepsThePurgedRowsOfAScript() {
    loadAndPurge("primary key", SCRIPT);
    define("t", "table: t", SCRIPT, "keep_deleted: true");

    update("t", "--full");

    assertThat(select("select id from sales.t where _deleted_at is not null"))
        .containsExactlyInAnyOrder("1", "2", "3");
  }

  @On(POSTGRES)
  void softDeletedRowsFollowRenamedColumnsByTheirIds() {
    loadAndPurge("primary key", "keep_deleted: true");
    source.execute("alter table t rename note to remark", "alter table t rename id to note");

    update("t");

    assertThat(select("select note, remark from sales.t where _deleted_at is not null"))
        .containsExactlyInAnyOrder("1|kept", "2|kept", "3|kept");
  }

  @On({MARIADB, SQLITE})
  void renamedColumnOfSoftDeletedRowsNeedsForceWithoutIds() {
    loadAndPurge("primary key", "keep_deleted: true");
    source.execute("alter table t rename column note to remark");

    assertThat(refusal("t")).contains("column \"note\" of 3 row(s)", "--force");

    assertThat(select("select note from sales.t where id = 1")).containsExactly("kept");
    update("t", "--force");
    assertThat(select("select remark from sales.t where id = 1")).containsExactly("∅");
  }

  @On(SQLITE)
  void newKeyThatMergesSoftDeletedRowsWithLiveOnesNeedsForce() {
    loadAndPurge("primary key", "keep_deleted: true");
    source.execute("delete from t where id > 4");
    define("t", "table: t", "keep_deleted: true", "key: note");

    assertThat(refusal("t")).contains("3 soft-deleted row(s)", "--force");
  }

  @On(POSTGRES)
  void droppedColumnOfSoftDeletedRowsNeedsForce() {
    loadAndPurge("primary key", "keep_deleted: true");
    source.execute("alter table t drop note");

    assertThat(refusal("t")).contains("column \"note\" of 3 row(s)", "--force");
  }

  @On(SQLITE)
  void narrowingTheDefinitionOfAMissingFileNeedsForce() throws IOException {
    Path file = Files.writeString(directory.resolve("a.csv"), "id,note\n1,a\n2,b\n");
    cli.ok("load", file.toString(), "--as", "sales.f");
    Path appended = Files.writeString(directory.resolve("b.csv"), "id,note\n3,c\n");
    cli.ok("load", appended.toString(), "--as", "sales.f", "--append");
    Files.delete(file);

    cli.apply("datasets: {sales.f: {file: a.csv, where: id = 1}}");
    assertThat(refusal("f")).contains("discard 1 row(s)", "--force");
    cli.apply("datasets: {sales.f: {file: a.csv, exclude: [note]}}");
    assertThat(refusal("f")).contains("column \"note\" of 2 row(s)", "--force");

    assertThat(copy("f")).containsExactlyInAnyOrder("1|a|a.csv", "2|b|a.csv", "3|c|b.csv");
  }
}
