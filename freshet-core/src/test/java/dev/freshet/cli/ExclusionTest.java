package dev.freshet.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.testing.SqliteCase;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExclusionTest extends SqliteCase {
  @BeforeEach
  void syncWithExclusions() {
    db.execute(
        """
        create table staff (id integer primary key, name text, iban text, api_token text);
        create table scratch (line text);
        insert into staff values (1, 'Ada', 'CH93', 't1')
        """);
    cli.ok(
        "sync", "db", "--into", "hr", "--exclude", "scratch", "--exclude-columns", "iban,*_token");
  }

  @Test
  void keepsFolderExclusionsThatAFileOmits() {
    cli.apply("folders: {HR: {schedules: [{name: nightly, every: 1d}]}}");
    cli.ok("sync", "db", "--into", "hr");
    assertThat(rows("from hr.staff")).containsExactly("1,Ada");
    assertThat(cli.ok("list").out()).doesNotContain("scratch");

    cli.apply(
        """
        connections: {db: {url: source.db}}
        datasets: {hr.staff: {connection: db, table: staff}}
        """,
        "--prune");
    update("hr");
    assertThat(rows("from hr.staff")).containsExactly("1,Ada");
    assertThat(cli.ok("export").out()).contains("scratch").doesNotContain("nightly");
  }

  @Test
  void clearsExclusionsWithAnEmptyListAfterConfirmation() {
    String yaml = "folders: {hr: {exclude_columns: []}}";
    String effect =
        "stops excluding *_token, iban from hr.staff (old: exclude_columns: [iban, *_token]; new:"
            + " no exclusion).";
    assertThat(cli.apply(yaml, "--dry-run").out()).contains(effect);
    assertThat(cli.tryApply(yaml).expect(2).err()).contains(effect, "--yes");
    assertThat(cli.apply(yaml, "--yes").out()).contains(effect);
    update("hr");
    assertThat(rows("from hr.staff")).containsExactly("1,Ada,CH93,t1");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          folders: {hr: {exclude_columns: [iban, api_token]}}                        | *_token from hr.staff
          folders: {hr: {exclude_columns: [iban, '?_token']}}                        | *_token from hr.staff
          folders: {hr: {exclude_columns: [other.iban, '*_token']}}                  | iban from hr.staff
          datasets: {hr.staff: {connection: db, table: staff, columns: [id, IBAN]}}  | IBAN from hr.staff
          datasets: {hr.staff: {connection: db, query: select * from staff}}         | *_token, iban from hr.staff
          datasets: {people.staff: {connection: db, table: main.Staff}}              | *_token, iban from people.staff
          {connections: {new: {url: source.db}}, datasets: {a.b: {connection: new, table: staff}}} | *_token, iban from a.b
          """)
  void refusesChangeThatStoresAnExcludedColumn(String yaml, String expectedEffect) {
    assertRefused(yaml, expectedEffect);
  }

  @Test
  void acceptsChangesThatStoreNoExcludedColumn() {
    cli.apply("folders: {hr: {exclude_columns: [staff.iban, '*token']}}");
    cli.apply("datasets: {hr.staff: {connection: db, table: staff, columns: [id, name]}}");
    cli.apply("datasets: {a.staff: {connection: db, table: staff, columns: [id]}}");
    cli.apply(
        "folders: {root: {exclude_columns: [iban, '*token']}, hr: {parent: root, exclude_columns:"
            + " []}}");
  }

  @Test
  void refusesLossOfAnInheritedOrQualifiedExclusion() {
    cli.apply(
        "folders: {root: {exclude_columns: [staff.iban]}, hr: {parent: root, exclude_columns:"
            + " '*_token'}}");
    assertRefused("folders: {hr: {consistent: true}}", "iban from hr.staff");
    assertRefused("datasets: {hr.people: {connection: db, table: staff}}", "iban from hr.people");
    assertRefused(
        "{connections: {db: {url: source.db}}, datasets: {hr.staff: {connection: db, table:"
            + " staff}}}",
        "iban from hr.staff",
        "--prune");
  }

  @Test
  void refusesLossOfADatasetsOwnExclusion() {
    define("hr.staff: {connection: db, table: staff, exclude: name}");
    assertRefused(
        "datasets: {hr.staff: {connection: db, table: staff, steps: [drop: name]}}",
        "name from hr.staff");
    define("hr.staff: {connection: db, table: staff, columns: id}");
    assertRefused(
        "datasets: {hr.staff: {connection: db, table: staff}}", "all other columns from hr.staff");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          [drop: name]                          | name
          [rename: {name: n}, drop: n]          | name
          [select: id]                          | all other columns
          [add: {name: "'hidden'"}]             | name
          """)
  void refusesRemovalOfStepsThatHideAColumn(String steps, String expectedColumns) {
    define("hr.staff: {connection: db, table: staff, steps: %s}".formatted(steps));
    update("hr.staff");
    assertRefused(
        "datasets: {hr.staff: {connection: db, table: staff, steps: [filter: id > 0]}}",
        expectedColumns + " from hr.staff");
  }

  @Test
  void acceptsAnyChangeOfTheStepsOfAView() {
    define("open.staff: {from: hr.staff, steps: [drop: name]}");

    assertThat(cli.apply("datasets: {open.staff: {from: hr.staff, steps: [filter: id > 0]}}").out())
        .contains("Changed dataset open.staff: steps");
  }

  @Test
  void requiresConfirmationToReplaceSoftDeletedRowsWithAView() {
    define("hr.staff: {connection: db, table: staff, keep_deleted: true}");
    String yaml = "datasets: {hr.staff: {view: select 1 as id}}";
    assertThat(cli.tryApply(yaml).expect(2).err())
        .contains("replaces the rows of hr.staff", "--yes");
    cli.apply(yaml, "--yes");
  }

  private void assertRefused(String yaml, String expectedEffect, String... options) {
    String exported = cli.ok("export").out();
    assertThat(cli.tryApply(yaml, options).expect(2).err())
        .contains("stops excluding " + expectedEffect + " (old: ", "; new: ", "--yes");
    assertThat(cli.ok("export").out()).isEqualTo(exported);
  }
}
