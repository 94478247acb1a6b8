package dev.freshet.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.testing.SqliteCase;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScheduleDefinitionsTest extends SqliteCase {
  private static final String ALL =
      """
      folders: {s: {schedules: [{name: hourly, every: 1h, start: 2030-01-01 02:00, runs: 3}]}}
      schedules: [{name: nightly, cron: "0 2 * * SUN", zone: Europe/Berlin}]
      notify:
        - {events: [failed], webhook: "http://127.0.0.1:1/hook-secret"}
        - email: ops@example.com
          smtp: {host: 127.0.0.1, from: me@example.com, user: me, password: mail-secret}
      """;

  @Test
  void anExportHoldsNoSecretAndAppliesWithNoChange() {
    assertThat(cli.apply(ALL).out()).contains("Added schedule nightly", "Added notification 2");
    String exported = cli.ok("export").out();
    assertThat(exported).contains("0 2 * * SUN", "notify:").doesNotContain("-secret");
    assertThat(cli.apply(exported, "--prune").out()).contains("No changes");
    assertThat(cli.apply(ALL).out()).contains("No changes");
    assertThat(cli.apply(ALL.replace("hook-secret", "other")).out())
        .isEqualToIgnoringNewLines("Changed notification 1: webhook");
  }

  @Test
  void theGlobalListsStayUntilAFileHasThemOrPrunes() {
    cli.apply(ALL);
    assertThat(cli.apply("folders: {t: {}}").out()).doesNotContain("Removed");
    assertThat(cli.apply("schedules: []").out())
        .isEqualToIgnoringNewLines("Removed schedule nightly");
    assertThat(cli.apply("folders: {t: {}}", "--prune").out()).contains("Removed notification 1");
  }

  @Test
  void noneOfTheKeysDecidesRows() {
    db.execute("create table a (id integer primary key); insert into a values (1)");
    String datasets =
        """
        s.a: {connection: db, table: a%1$s}
        s.stepped: {connection: db, table: a, steps: [{filter: id > 0}]%1$s}
        s.v: {view: from s.a%1$s}
        """;
    define(datasets.formatted(""));
    update("s");
    define(
        datasets.formatted(
            ", retries: 2, timeout: 1h, stale_after: 2d, keep_versions: 1d, schedules: {name: n,"
                + " every: 1d}"));
    assertThat(cli.json("update", "s").findValuesAsText("method")).containsOnly("incremental");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          schedules | {every: 1h} | it needs a name
          schedules | {name: a} | exactly one of at, every, cron
          schedules | {name: a, every: 0s} | at least 1s
          schedules | {name: a, at: noon} | is not a time
          schedules | {name: a, cron: "61 * * * *"} | is invalid
          schedules | {name: a, cron: "0 0 30 2 *"} | no day matches
          schedules | {name: a, cron: "0 0 2 * * *"} | must be ?
          schedules | {name: a, every: 1h, zone: Europe/Berln} | Europe/Berlin
          schedules | {name: a, every: 1h, runs: 2, end: 2030-01-01} | Keep one
          notify | {events: [failed]} | exactly one of webhook, email
          notify | {webhook: hook-secret} | must be an http
          notify | {email: a@example.com} | needs smtp
          """)
  void aMistakeIsRefusedWithItsLine(String key, String entry, String message) {
    assertThat(cli.tryApply(key + ":\n  - " + entry).expect(2).err())
        .contains("freshet.yaml:2: " + key + ": ", message)
        .doesNotContain("hook-secret");
  }
}
