package dev.freshet.source.jdbc.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.definition.ColumnType;
import dev.freshet.definition.Json;
import dev.freshet.engine.Session;
import dev.freshet.source.Division;
import dev.freshet.source.Read;
import dev.freshet.source.Share;
import dev.freshet.source.Snapshot;
import dev.freshet.source.Sources;
import dev.freshet.testing.Cli;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Partitions and child tables whose rows differ from what their parent returns. */
class PartitionTest extends PostgresTestBase {
  private static final String ROWS = "select g, repeat('x', 1000) from generate_series(1, 18000) g";
  private static final String PARTITIONED =
      "create table t (id int, pad text) partition by range (id); create table p partition of t for"
          + " values from (1) to (20000); insert into t "
          + ROWS;

  private void assertReadThroughParent(boolean tracksChanges) {
    try (Snapshot snapshot = source.snapshot(List.of(table("t")))) {
      Read read = all(snapshot, table("t"));
      assertThat(snapshot.divide(read)).isInstanceOf(Division.Whole.class);
      assertThat(snapshot.track(read, Optional.empty()).mark().isPresent())
          .isEqualTo(tracksChanges);
    }
  }

  private void assertSplit() {
    try (Snapshot snapshot = source.snapshot(List.of(table("t")))) {
      Division division = snapshot.divide(all(snapshot, table("t")));
      assertThat(division).isInstanceOfSatisfying(Division.Shares.class, Division.Shares::close);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "alter table north drop depth; alter table north add depth int default 55",
        "alter table north rename depth to tmp; alter table north rename height to depth; alter"
            + " table north rename tmp to height"
      })
  void updateSeesColumnsChangedWhilePartitionWasDetached(String change) {
    execute(
        """
        create table wells (id int primary key, depth int, height int) partition by list (id);
        create table north partition of wells for values in (1); insert into wells values (1, 12, 55)
        """);
    Cli cli = new Cli(directory);
    cli.ok("sync", server.url(database), "--into", "app");
    execute(
        "alter table wells detach partition north; "
            + change
            + "; alter table wells attach partition north for values in (1)");

    cli.ok("update", "app");

    assertThat(cli.ok("query", "from app.wells select depth", "--format", "csv").out().lines())
        .containsExactly("depth", "55");
  }

  @Test
  void readHasAsManyRowsAsParentCounts() {
    execute(PARTITIONED + "; create table late as select 20001 id, 'y'::text pad");
    Snapshot snapshot = snapshot(table("t"));
    execute("alter table t attach partition late for values from (20000) to (30000)");
    Read read = as(all(snapshot, table("t")), ColumnType.INT);

    assertThat(snapshot.count(read)).isEqualTo(18001);
    assertThat(rows(snapshot, read)).hasSize(18001);
  }

  @Test
  void timescaleChunksAreReadThroughHypertable() {
    execute(
        "create table t (id int, pad text); create table chunk () inherits (t); insert into chunk "
            + ROWS);
    assertSplit();

    execute("create schema _timescaledb_catalog");
    closeLater(() -> execute("drop schema _timescaledb_catalog"));

    assertReadThroughParent(false);
  }

  @Test
  void citusTableIsTreatedAsForeign() {
    execute(
        """
        set allow_system_table_mods = on; create table pg_catalog.pg_dist_partition (logicalrelid regclass);
        create table t (id int, pad text); insert into t
        """
            + ROWS);
    closeLater(() -> execute("drop table pg_catalog.pg_dist_partition"));
    assertSplit();

    execute("insert into pg_dist_partition values ('t')");

    assertReadThroughParent(false);
  }

  @Test
  void partitionWithVirtualColumnIsReadThroughParent() {
    execute(PARTITIONED);
    assertSplit();

    // The catalog entry of a virtual column in PostgreSQL 18.
    execute("alter table t add doubled int generated always as (id * 2) stored");
    execute(
        "update pg_attribute set attgenerated = 'v' where attrelid = 'p'::regclass and attname ="
            + " 'doubled'");

    assertReadThroughParent(true);
  }

  @Test
  void sharesHoldEachRowOnceAfterSerialization() {
    execute(PARTITIONED);
    Snapshot snapshot = snapshot(table("t"));
    Division.Shares division =
        closeLater((Division.Shares) snapshot.divide(all(snapshot, table("t"))));

    long rowCount =
        division.shares().stream()
            .map(share -> Json.read(Json.write(share), Share.class))
            .mapToLong(
                share ->
                    Sources.read(share, directory, session, _ -> {}, Session::count).getFirst())
            .sum();

    assertThat(rowCount).isEqualTo(18000);
  }
}
