package dev.freshet.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.app.Updates;
import dev.freshet.registry.RunReport;
import dev.freshet.registry.RunState;
import dev.freshet.strategy.UpdateOptions;
import dev.freshet.testing.Cli;
import dev.freshet.testing.ServedCase;
import dev.freshet.testing.SqliteFile;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Runs in a server whose registry rejects some writes, as it does on a full disk. */
class RegistryFailureTest extends ServedCase {
  @Test
  void serverRunsUpdatesAgainAfterARunCouldNotBeCommitted() {
    // A deferred constraint fails at the commit, after the insert has returned the run's id.
    executeInRegistry(
        """
        create table rejection (run integer references runs deferrable initially deferred);
        create trigger reject_run after insert on runs begin insert into rejection values (-1); end
        """);
    assertThatThrownBy(() -> updateSales()).hasMessageContaining("Cannot use the registry");

    executeInRegistry("drop trigger reject_run");
    assertThat(updateSales().state()).isEqualTo(RunState.SUCCEEDED);
  }

  @Test
  void failureAfterTheCommitIsAWarningAndKeepsTheReport() {
    cli.apply("notify: [{events: [stale], webhook: '%s'}]".formatted(served.url()));
    executeInRegistry(
        """
        insert into troubles values ('sales.orders', true, false);
        create trigger reject_change before delete on troubles begin select raise(abort, 'rejected'); end
        """);
    db.execute("insert into orders values (4, 'Peru', 40)");

    Cli.Result result = cli.ok("update", "sales.orders", "--json");
    assertThat(result.json().at("/datasets/0/rows").asInt()).isEqualTo(4);
    assertThat(result.err()).contains("Cannot send notifications");
  }

  private void executeInRegistry(String sql) {
    new SqliteFile(cli.home().resolve("registry.db")).execute(sql);
  }

  private RunReport updateSales() {
    return new Updates(served.freshet(), "test", Progress.NONE)
        .update(List.of("sales"), false, UpdateOptions.BY_POLICY);
  }
}
