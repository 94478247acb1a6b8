package dev.freshet.source.jdbc.sqlite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.Daemons;
import dev.freshet.source.PassingFault;
import dev.freshet.source.Relation;
import dev.freshet.source.Snapshot;
import dev.freshet.source.Source;
import dev.freshet.source.SourceTestBase;
import dev.freshet.testing.RecordedWaits;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class SqliteLockTest extends SourceTestBase {
  @Test
  void waitForWriterIsReportedAndLimited() throws SQLException {
    String url = "jdbc:sqlite:" + directory.resolve("shop.db");
    Statement writer = closeLater(closeLater(DriverManager.getConnection(url)).createStatement());
    writer.executeUpdate(
        "create table ledger (id integer); begin exclusive; insert into ledger values (7)");
    Source source = open(url, 2);
    RecordedWaits waits = new RecordedWaits();
    List<Relation> ledger = List.of(table("ledger"));

    assertThatThrownBy(() -> source.snapshot(ledger, waits.createPolicy(1, 60)))
        .isInstanceOf(PassingFault.class)
        .hasMessageContaining("a lock on table ledger of shop exceeded lock_timeout (1s)");

    RecordedWaits laterWaits = new RecordedWaits();
    CompletableFuture<Snapshot> opening =
        CompletableFuture.supplyAsync(
            () -> source.snapshot(ledger, laterWaits.createPolicy(60, 60)), Daemons.POOL);
    laterWaits.waitFor("a lock on table ledger of shop");
    writer.executeUpdate("commit");
    Snapshot snapshot = closeLater(opening.join());
    assertThat(rows(snapshot, all(snapshot, table("ledger")))).containsExactly("7");
  }
}
