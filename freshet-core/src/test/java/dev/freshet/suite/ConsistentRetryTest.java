package dev.freshet.suite;

import static dev.freshet.testing.Poll.until;
import static dev.freshet.testing.Vendor.POSTGRES;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.Daemons;
import dev.freshet.testing.TestDatabase;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;

/** Two accounts in a {@code consistent} folder, whose balances always sum to zero. */
class ConsistentRetryTest extends EndToEnd {
  @BeforeEach
  void defineAccounts() {
    source.execute(
        "create table debit as select 0 as balance",
        "create table credit as select 0 as balance",
        "create table fault (raise_code text)",
        """
        create function check_fault() returns int language plpgsql as $$
        declare code text := (select raise_code from fault);
        begin
          if code is not null then
            perform pg_advisory_xact_lock(1);
            raise exception 'injected' using errcode = code;
          end if;
          return 0;
        end $$
        """);
    cli.apply(
        """
        folders: {sales: {consistent: true}}
        datasets:
          sales.debit: {connection: shop, table: debit}
          sales.credit: {connection: shop, retries: 1, query: select balance + check_fault() as balance from credit}
          sales.total: {view: 'select d.balance + c.balance as total from sales.debit d, sales.credit c'}
        """);
  }

  @On(POSTGRES)
  void transientErrorRepeatsTheWholeFolderInOneNewSnapshot() {
    source.execute("insert into fault values ('40P01')");
    CompletableFuture<JsonNode> run;
    try (TestDatabase blocker = source.transaction()) {
      blocker.rows("select pg_advisory_xact_lock(1)");
      run = CompletableFuture.supplyAsync(() -> cli.json("update", "sales"), Daemons.POOL);
      until(
          () ->
              !source
                  .rows(
                      "select 1 from pg_stat_activity where wait_event = 'advisory' and datname ="
                          + " current_database()")
                  .isEmpty());
      transferAndClearFault();
    }

    assertThat(run.join().get("datasets").findValuesAsText("net_added"))
        .containsExactly("1", "1", "1");
    assertThat(copy("debit")).containsExactly("-5");
    assertThat(copy("total")).containsExactly("0");
  }

  @On(POSTGRES)
  void retryCommandRepeatsTheDatasetsThatHadSucceeded() {
    source.execute("insert into fault values ('22012')");
    cli.run("update", "sales").expect(1);
    assertThat(copy("debit")).containsExactly("0");
    transferAndClearFault();

    cli.ok("retry", "1");
    assertThat(copy("total")).containsExactly("0");
  }

  private void transferAndClearFault() {
    source.execute(
        "update debit set balance = -5; update credit set balance = 5; delete from fault");
  }
}
